// Reads a price file into rows.
#include "mimsy/feed/prices.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "mimsy/error.h"
#include "mimsy/feed/file_layout.h"
#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

constexpr size_t kMostReports = 20;

std::string only_symbol(const FileLayout& layout, const Options& options) {
  if (layout.symbol && options.symbol) {
    throw Error(sqlstate::kBadArgument, "a symbol was given, but the file has a symbol column");
  }
  if (layout.symbol) return {};
  std::string symbol(
      trim(options.symbol.value_or(std::filesystem::path(options.file).stem().string())));
  if (!symbol.empty()) return symbol;
  throw Error(sqlstate::kBadArgument, "the data has no symbol column, and no symbol was given")
      .with_hint("Set --symbol (in SQL, symbol).");
}

class PriceReader {
 public:
  PriceReader(std::string_view text, const Options& options)
      : options_(options),
        layout_(find_layout(text, options)),
        only_symbol_(only_symbol(layout_, options)) {
    for (const NumberColumn& column : layout_.numbers) prices_.columns.push_back(column.name);
    // Growing by doubling would need three times the memory.
    const size_t lines = std::ranges::count(text, '\n');
    prices_.values.reserve(std::min(lines * prices_.columns.size(), text.size()));
    prices_.ignored_columns = layout_.ignored;
    prices_.has_symbol_column = layout_.symbol.has_value();
    const auto last = std::find_if(layout_.header.rbegin(), layout_.header.rend(),
                                   [](const std::string& heading) { return !heading.empty(); });
    width_ = layout_.header.rend() - last;
  }

  Prices read() {
    for (CsvReader& reader = layout_.records; reader.next();) {
      const size_t first_value = prices_.values.size();
      const std::string cause = read_row(reader);
      if (cause.empty()) continue;
      prices_.values.resize(first_value);
      // Files that have been joined end to end repeat their header.
      if (!std::ranges::equal(reader.cells(), layout_.header)) {
        prices_.bad_rows.add(options_, reader.line(), cause);
      }
    }
    for (auto& [symbol, rows] : prices_.stocks) settle_repeats(symbol, rows);
    std::erase_if(prices_.stocks, [](const auto& stock) { return stock.second.empty(); });
    return std::move(prices_);
  }

 private:
  // Gives the cause if the row is bad.
  std::string read_row(const CsvReader& reader) {
    if (reader.fault() != nullptr) return reader.fault();
    const std::span cells(reader.cells());
    const auto extra = cells.subspan(std::min(cells.size(), layout_.header.size()));
    if (cells.size() < width_ || !std::ranges::all_of(extra, &std::string_view::empty)) {
      return fmt::format("it has {} cells, and the header has {}", cells.size(), width_);
    }
    const auto complaint = [&](size_t cell, std::string_view problem) {
      return fmt::format(R"(column "{}": "{}" {})", abbreviate(layout_.header[cell]),
                         abbreviate(cells[cell]), problem);
    };
    const std::optional<Day> day =
        read_date(cells[layout_.date], layout_.date_order, options_.last_year);
    if (!day) return complaint(layout_.date, "is not a date");
    const std::string_view symbol = layout_.symbol ? cells[*layout_.symbol] : only_symbol_;
    if (symbol.empty()) return "it has no symbol";
    if (symbol.size() > kLongestSymbol) {
      return fmt::format("its symbol is longer than {} bytes", kLongestSymbol);
    }

    const size_t first_value = prices_.values.size();
    for (const NumberColumn& column : layout_.numbers) {
      const std::optional<double> number = read_number(cells[column.cell], layout_.decimal_mark);
      if (!number && !is_missing(cells[column.cell])) {
        return complaint(column.cell, "is not a number");
      }
      prices_.values.push_back(number.value_or(NAN));
    }
    rows_of(symbol).push_back({*day, static_cast<uint32_t>(reader.line()), first_value});
    return {};
  }

  std::vector<Row>& rows_of(std::string_view symbol) {
    if (latest_ == nullptr || latest_->first != symbol) {
      auto found = prices_.stocks.find(symbol);
      if (found == prices_.stocks.end()) {
        found = prices_.stocks.try_emplace(std::string(symbol)).first;
      }
      latest_ = &*found;
    }
    return latest_->second;
  }

  // Rows that repeat one another are one row. If they disagree, none of them can be trusted.
  void settle_repeats(const std::string& symbol, std::vector<Row>& rows) {
    if (!std::ranges::is_sorted(rows, {}, &Row::day)) std::ranges::stable_sort(rows, {}, &Row::day);
    auto kept = rows.begin();
    for (auto first = rows.begin(), end = first; first != rows.end(); first = end) {
      end = std::find_if(first, rows.end(), [&](const Row& row) { return row.day != first->day; });
      const auto other = std::find_if(first + 1, end, [&](const Row& row) {
        return !std::ranges::equal(
            prices_.values_of(*first), prices_.values_of(row),
            [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); });
      });
      if (other == end) {
        *kept++ = *first;
        continue;
      }
      for (auto row = first; row != end; ++row) {
        prices_.bad_rows.add(
            options_, row->line,
            fmt::format("{} has other values for {} on line {}", symbol, format_day(row->day),
                        (row < other ? other : first)->line));
      }
    }
    rows.erase(kept, rows.end());
  }

  const Options& options_;
  FileLayout layout_;
  std::string only_symbol_;
  size_t width_ = 0;
  Prices prices_;
  decltype(Prices::stocks)::value_type* latest_ = nullptr;
};

}  // namespace

void BadRows::add(const Options& options, size_t line, std::string_view cause) {
  if (++count_ <= kMostReports) {
    reports_.push_back(fmt::format("{}: {}", place_in(options, line), cause));
  }
}

void BadRows::refuse_any() const {
  if (count_ == 0) return;
  Error error(sqlstate::kBadFile, "{}", reports_.front());
  if (count_ > 1) {
    error.detail = fmt::format("{} rows are bad. The next are:\n{}", count_,
                               fmt::join(std::span(reports_).subspan(1), "\n"));
  }
  throw std::move(error).with_hint(
      "Nothing was loaded. To load the other rows, set --skip-bad (in SQL, skip_bad).");
}

Prices read_prices(std::string_view text, const Options& options) {
  return PriceReader(text, options).read();
}

}  // namespace mimsy::feed
