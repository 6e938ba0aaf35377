// Gathers a file's rows by symbol in bounded memory, and passes them on as parts.
#include "mimsy/feed/stock_stream.h"

#include <cmath>

#include "mimsy/interrupt.h"
#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

using packing::Rows;

// A part is small enough to stay in cache, and large enough to outweigh a statement's overhead.
constexpr size_t kPartBytes = size_t{2} << 20;
constexpr size_t kMostBytesInMemory = size_t{96} << 20;

// A row for every day of a thousand years. One symbol's rows must fit in memory.
constexpr size_t kMostRowsOfSymbol = 400'000;

}  // namespace

StockStream::StockStream(Part blank, size_t width, Sink& sink, BadRows& bad_rows, bool may_stream,
                         Finish finish_stock)
    : blank_(std::move(blank)),
      sink_(sink),
      bad_rows_(bad_rows),
      finish_stock_(std::move(finish_stock)),
      rows_(width, sink.make_spill()),
      may_stream_(may_stream) {}

bool StockStream::add(std::string_view symbol, Day day, size_t line,
                      std::span<const double> numbers) {
  if (may_stream_ && (held_.empty() || symbol != held_.back()) && !start_symbol(symbol))
    return false;
  Rows& rows = rows_.add(symbol, day, std::min<size_t>(line, UINT32_MAX));
  for (size_t column = 0; column < numbers.size(); ++column) {
    if (!std::isnan(numbers[column]))
      rows.set(rows.size() - 1, column, std::bit_cast<packing::Cell>(numbers[column]));
  }
  if (rows_.bytes_in_memory() >= kMostBytesInMemory) rows_.spill();
  return true;
}

bool StockStream::start_symbol(std::string_view symbol) {
  if (rows_.contains(symbol)) {
    may_stream_ = false;
    if (has_streamed_) sink_.undo();
    return !has_streamed_;
  }
  if (rows_.bytes_in_memory() >= kPartBytes) {
    has_streamed_ = may_stream_ = has_streamed_ || sink_.mark();
    if (has_streamed_) pass_on(sorted_unique(std::exchange(held_, {})));
  }
  held_.emplace_back(symbol);
  return true;
}

void StockStream::finish() {
  pass_on(has_streamed_ ? sorted_unique(std::move(held_)) : rows_.symbols());
}

void StockStream::pass_on(std::vector<std::string> symbols) {
  Part part = blank_;
  size_t bytes = 0;
  const auto send = [&] {
    if (!part.stocks.empty() && (blank_.skip_bad || bad_rows_.count() == 0))
      sink_.take(std::move(part));
    part = blank_;
    bytes = 0;
  };
  for (std::string& symbol : symbols) {
    check_interrupt();
    if (rows_.count_of(symbol) > kMostRowsOfSymbol) {
      throw Error(sqlstate::kLimit, "{} has more than {} rows", symbol, kMostRowsOfSymbol)
          .with_hint(blank_.feed == Feed::kFundamentals
                         ? "Each value counts as one. Split the file."
                         : "Mimsy takes a row a day.");
    }
    Rows rows = rows_.take(symbol);
    const bool has_duplicates = rows.sort_by_day().has_value();
    Stock stock{std::move(symbol), std::move(rows)};
    finish_stock_(stock, has_duplicates);
    if (stock.rows.empty() && stock.filed.empty()) continue;
    bytes += stock.rows.words().size_bytes();
    for (const Filed& filed : stock.filed) bytes += std::span(filed.versions).size_bytes();
    part.stocks.push_back(std::move(stock));
    if (bytes >= 2 * kPartBytes) send();
  }
  send();
}

}  // namespace mimsy::feed
