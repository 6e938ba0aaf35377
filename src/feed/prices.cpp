// Reads the feeds of numbers by symbol and date: prices, splits and dividends.
#include <cmath>
#include <map>

#include "mimsy/feed/crsp.h"
#include "mimsy/feed/feeds.h"
#include "mimsy/feed/stock_stream.h"
#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

enum class Kind { kPlain, kCrsp, kReturn, kSplit, kNewShares, kOldShares, kDividend };

struct Source {
  size_t cell;
  size_t column;  // of the part
  Kind kind;
};

Kind kind_of(std::string_view name, Feed feed) {
  if (name == kSplit) return Kind::kSplit;
  if (name == "split_to") return Kind::kNewShares;
  if (name == "split_from") return Kind::kOldShares;
  if (name == kDividend) return Kind::kDividend;
  return is_crsp(feed) ? Kind::kCrsp : name == "ret" ? Kind::kReturn : Kind::kPlain;
}

size_t place_of(std::vector<std::string>& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  names.emplace_back(name);
  return names.size() - 1;
}

class NumberReader {
 public:
  NumberReader(RowReader& rows, Sink& sink)
      : rows_(rows),
        sink_(sink),
        layout_(rows.layout()),
        options_(rows.options()),
        date_(layout_.find("date")),
        symbol_(layout_.find("symbol")),
        ticker_(layout_.find("alias")),
        blank_(part_for(options_, layout_.feed)) {
    plan_columns();
    blank_.symbols_ignore_case = !options_.symbol.empty() || (!symbol_ && by_symbol_.contains(""));
    if (!blank_.basis_is_given) blank_.basis = layout_.basis;
    if (date_ && options_.date) throw options_.fault("has a date column, but a date was given");
    if (!options_.symbol.empty() && by_symbol_.size() > 1) throw_several_symbols();
    if (by_symbol_.contains(""))
      given_symbol_ = layout_.default_for("symbol", options_.symbol, options_);
    if (!options_.symbol.empty()) given_symbol_ = options_.symbol;
    if (given_symbol_.size() > kLongestSymbol) {
      throw Error(sqlstate::kLimit, "the symbol is longer than {} bytes", kLongestSymbol);
    }
  }

  bool read(bool may_stream) {
    StockStream stocks(blank_, sink_, rows_.bad_rows(), may_stream,
                       [&](packing::Rows& rows) { add_crsp_splits(rows); });
    const size_t width = blank_.columns.size();
    std::vector<double> numbers(by_symbol_.size() * width, NAN);
    while (rows_.next()) {
      const Day day = date_ ? rows_.date(*date_) : *options_.date;
      const std::string_view row_symbol = symbol_ ? rows_.symbol(*symbol_) : "";
      double* next = numbers.data();
      for (const auto& [symbol, sources] : by_symbol_)
        read_cells(sources, std::exchange(next, next + width));
      if (!rows_.is_good()) continue;
      note_ticker(row_symbol, day);
      next = numbers.data();
      for (const auto& [symbol, sources] : by_symbol_) {
        const std::span own(std::exchange(next, next + width), width);
        // Some vendors give holidays a row with no values.
        if (std::ranges::all_of(own, [](double number) { return std::isnan(number); })) continue;
        if (!stocks.add(symbol_for(symbol.empty() ? row_symbol : symbol), day, rows_.line(), own))
          return false;
      }
    }
    stocks.finish();
    send_tickers();
    return true;
  }

 private:
  void plan_columns() {
    for (size_t cell = 0; cell < layout_.columns.size(); ++cell) {
      const FileColumn& column = layout_.columns[cell];
      if (!column.holds_numbers()) continue;
      const Kind kind = kind_of(column.name, layout_.feed);
      const bool is_half = kind == Kind::kNewShares || kind == Kind::kOldShares;
      if (is_half &&
          (layout_.find(kSplit) || !layout_.find("split_to") || !layout_.find("split_from")))
        continue;
      if (kind == Kind::kOldShares) continue;
      by_symbol_[column.symbol].push_back(
          {cell, place_of(blank_.columns, is_half ? kSplit : column.name), kind});
      if (column.symbol.size() > kLongestSymbol)
        throw options_.fault("has a heading that is too long for a symbol");
    }
    if (is_crsp(layout_.feed) && layout_.find("cfacpr") && !layout_.find(kSplit)) {
      factor_ = place_of(blank_.columns, "cfacpr");
      blank_.columns.emplace_back(kSplit);
    }
    constexpr size_t kMostColumns = 1500;
    if (blank_.columns.size() > kMostColumns) {
      throw options_.fault(fmt::format("has more than {} columns of numbers", kMostColumns),
                           "If they are symbols, set --feed wide.");
    }
  }

  void read_cells(std::span<const Source> sources, double* numbers) {
    for (const Source& source : sources) {
      numbers[source.column] =
          source.kind == Kind::kPlain ? rows_.number(source.cell) : read_special(source);
    }
  }

  double read_special(const Source& source) {
    double number =
        source.kind == Kind::kSplit ? rows_.ratio(source.cell) : rows_.number(source.cell);
    if (source.kind == Kind::kCrsp) return from_crsp(layout_.columns[source.cell].name, number);
    if (source.kind == Kind::kReturn)
      return rows_.text(source.cell).ends_with('%') ? number / 100 : number;
    if (source.kind == Kind::kNewShares) number /= rows_.number(*layout_.find("split_from"));
    // In a price file, 0 marks a day with no split. Alone, it is a mistake.
    const bool is_split = source.kind != Kind::kDividend;
    if (number < 0 && is_crsp(layout_.feed)) return NAN;
    if (number < 0 || std::isinf(number) ||
        (number == 0 && is_split && layout_.feed == Feed::kSplits)) {
      rows_.spoil(source.cell, is_split ? "is not a ratio above 0" : "is negative");
    }
    return number == 0 || (number == 1 && is_split) ? NAN : number;
  }

  [[noreturn]] void throw_several_symbols() const {
    throw options_.fault("has several symbols, but one was given",
                         "Leave out --symbol (in SQL, symbol).");
  }

  // A symbol that is given takes the place of a file's only one.
  std::string_view symbol_for(std::string_view in_file) {
    if (given_symbol_.empty() || (options_.symbol.empty() && !in_file.empty())) return in_file;
    if (only_symbol_.empty()) only_symbol_ = in_file;
    if (!in_file.empty() && in_file != only_symbol_) throw_several_symbols();
    return given_symbol_;
  }

  // CRSP's factor is the shares of today for each share of that day.
  void add_crsp_splits(packing::Rows& rows) const {
    double before = NAN;
    for (size_t row = 0; factor_ && row < rows.size(); ++row) {
      const double factor = rows.number(row, *factor_);
      if (!(factor > 0)) continue;
      const double ratio = std::exchange(before, factor) / factor;
      if (std::isnormal(ratio) && ratio != 1)
        rows.set(row, rows.columns() - 1, std::bit_cast<packing::Cell>(ratio));
    }
  }

  // A ticker passes from company to company, and means the latest.
  void note_ticker(std::string_view symbol, Day day) {
    if (!ticker_ || rows_.text(*ticker_).empty()) return;
    auto& latest = tickers_[std::string(rows_.text(*ticker_))];
    if (day >= latest.first) latest = {day, std::string(symbol)};
  }

  void send_tickers() {
    Part part = part_for(options_, Feed::kAliases);
    for (const auto& [ticker, latest] : tickers_)
      part.records.push_back({latest.second, ticker, "ticker"});
    part.is_by_product = true;
    if (!part.records.empty() && options_.symbol.empty()) sink_.take(std::move(part));
  }

  RowReader& rows_;
  Sink& sink_;
  const FileLayout& layout_;
  const Options& options_;
  std::optional<size_t> date_;
  std::optional<size_t> symbol_;
  std::optional<size_t> ticker_;
  std::optional<size_t> factor_;
  Part blank_;
  std::map<std::string, std::vector<Source>> by_symbol_;  // under "" if the row gives it
  std::string given_symbol_;
  std::string only_symbol_;
  std::map<std::string, std::pair<Day, std::string>> tickers_;
};

}  // namespace

bool read_numbers(RowReader& rows, Sink& sink, bool may_stream) {
  return NumberReader(rows, sink).read(may_stream);
}

}  // namespace mimsy::feed
