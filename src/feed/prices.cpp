// Reads the feeds of numbers by symbol and date: prices, splits and dividends.
#include <cmath>
#include <map>

#include "mimsy/currency.h"
#include "mimsy/feed/daily_rows.h"
#include "mimsy/feed/file_layout.h"
#include "mimsy/feed/file_name.h"
#include "mimsy/feed/number_cells.h"
#include "mimsy/feed/row_reader.h"
#include "mimsy/feed/stock_stream.h"
#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

class NumberReader {
 public:
  NumberReader(RowReader& rows, Sink& sink)
      : rows_(rows),
        sink_(sink),
        layout_(rows.layout()),
        options_(rows.options()),
        cells_(rows),
        date_(layout_.header.has_date_for_each_symbol ? std::nullopt : layout_.find("date")),
        symbol_(layout_.find("symbol")),
        ticker_(layout_.find("alias")),
        blank_(part_for(options_, layout_.feed)) {
    blank_.columns = cells_.columns();
    const bool needs_symbol = !cells_.symbols().empty() && cells_.symbols().front().symbol.empty();
    blank_.symbols_ignore_case = !options_.symbol.empty() || (!symbol_ && needs_symbol);
    if (!blank_.basis_is_given) blank_.basis = layout_.basis;
    blank_.closes_have_dividends = layout_.closes_have_dividends;
    blank_.is_of_stocks = counts_as_stock(layout_.kind.value_or(SymbolKind::kStock));
    blank_.volumes_are_restated = layout_.volumes_are_restated;
    if (layout_.find("date") && options_.date)
      throw options_.fault("has a date column, but a date was given");
    if (!options_.symbol.empty() && cells_.symbols().size() > 1) throw_several_symbols();
    if (needs_symbol) given_symbol_ = layout_.default_for("symbol", options_.symbol, options_);
    if (!options_.symbol.empty()) given_symbol_ = options_.symbol;
    if (given_symbol_.size() > kLongestSymbol) {
      throw Error(sqlstate::kLimit, "the symbol is longer than {} bytes", kLongestSymbol);
    }
    rules_.last_day_may_come_twice = blank_.has_prices() && !symbol_;
    if (layout_.feed == Feed::kDividends) rules_.dividend = blank_.find(kDividend);
    if (rows.stamps().is_intraday()) bars_.emplace(blank_.columns);
    find_other_date_columns();
  }

  bool read(bool may_stream) {
    const size_t width = blank_.columns.size() + (rules_.dividend ? 1 : 0);
    StockStream stocks(blank_, width, sink_, rows_.bad_rows(), may_stream && !bars_,
                       std::bind_front(&NumberReader::finish_stock, this));
    const std::span symbols = cells_.symbols();
    std::vector<double> numbers(symbols.size() * width, NAN);
    std::vector<Day> days(symbols.size());
    while (rows_.next()) {
      const Day day = date_ ? read_date() : options_.date.value_or(kFirstDay);
      const std::string_view row_symbol = symbol_ ? rows_.symbol(*symbol_) : "";
      const auto numbers_of = [&](size_t i) {
        return std::span(numbers).subspan(i * width, width);
      };
      // Some vendors give holidays a row with no values.
      const auto has_values = [&](size_t i) {
        return !std::ranges::all_of(numbers_of(i).first(blank_.columns.size()),
                                    [](double number) { return std::isnan(number); });
      };
      for (size_t i = 0; i < symbols.size(); ++i) {
        cells_.read(symbols[i], numbers_of(i).data());
        days[i] = symbols[i].own_date && has_values(i) ? rows_.date(*symbols[i].own_date) : day;
        if (rules_.dividend) numbers_of(i).back() = fingerprint();
      }
      if (layout_.currency_column && rows_.is_good()) note_currency(symbol_for(row_symbol));
      if (!rows_.is_good()) continue;
      note_ticker(row_symbol, day);
      for (size_t i = 0; i < symbols.size(); ++i) {
        if (!has_values(i)) continue;
        const std::string_view symbol =
            symbol_for(symbols[i].symbol.empty() ? row_symbol : symbols[i].symbol);
        if (bars_) {
          add_bar(stocks, symbol, days[i], numbers_of(i));
        } else if (!stocks.add(symbol, days[i], rows_.line(), numbers_of(i))) {
          return false;
        }
      }
    }
    if (bars_) {
      for (const auto& [symbol, bar] : bars_->unfinished())
        stocks.add(symbol, bar.day, bar.line, bar.numbers);
    }
    stocks.finish();
    send_tickers();
    send_by_product(Feed::kMaster, std::move(descriptions_));
    send_notes();
    return true;
  }

 private:
  // Finds repeats of the date heading, since tables pasted side by side may have different dates.
  void find_other_date_columns() {
    for (size_t i = 0; date_ && i < layout_.columns.size(); ++i) {
      const std::string& heading = layout_.columns[*date_].heading;
      const FileColumn& column = layout_.columns[i];
      const bool is_duplicate =
          column.heading == heading || column.heading.starts_with(heading + ".");
      if (i != *date_ && !heading.empty() && is_duplicate && column.name.empty() &&
          !is_mapped(column.heading, i, options_))
        other_date_columns_.push_back(i);
    }
  }

  Day read_date() {
    for (const size_t column : other_date_columns_) {
      if (!rows_.text(column).empty() && rows_.text(column) != rows_.text(*date_)) {
        rows_.reject(
            column,
            "is not the date in the first column of dates; put each symbol's name above its own");
      }
    }
    return rows_.date(*date_);
  }

  // A hash of the row's text that leaves out columns with no heading, such as a row number.
  double fingerprint() const {
    std::string text;
    for (size_t i = 0; i < layout_.columns.size(); ++i) {
      if (!layout_.columns[i].heading.empty()) (text += rows_.text(i)) += '\n';
    }
    return static_cast<double>(std::hash<std::string>()(text));
  }

  void add_bar(StockStream& stocks, std::string_view symbol, Day day,
               std::span<const double> numbers) {
    const auto done = bars_->add(
        symbol,
        {day, rows_.line(), rows_.second(), rows_.second(), {numbers.begin(), numbers.end()}});
    if (done) stocks.add(symbol, done->day, done->line, done->numbers);
  }

  void finish_stock(Stock& stock, bool has_duplicates) {
    if (has_duplicates || rules_.dividend) {
      stock.rows =
          without_duplicates(stock, blank_.columns.size(), rules_, rows_.bad_rows(), notes_);
    }
    cells_.add_factor_splits(stock.rows);
    if (layout_.kind) {
      descriptions_.push_back(
          {stock.symbol, std::string(kKindColumn), std::string(name_of(*layout_.kind))});
    }
    const auto listed = currencies_.find(stock.symbol);
    const std::string& currency = options_.currency.empty() && listed != currencies_.end()
                                      ? listed->second
                                      : options_.currency;
    if (!currency.empty() && blank_.has_prices())
      descriptions_.push_back({stock.symbol, std::string(kCurrencyColumn), currency});
  }

  // A symbol has one currency, so a row in another is bad.
  void note_currency(std::string_view symbol) {
    const size_t column = *layout_.currency_column;
    const std::optional<std::string> code = currency_code(rows_.text(column));
    if (!code) return;
    auto known = currencies_.find(symbol);
    if (known == currencies_.end()) known = currencies_.emplace(symbol, *code).first;
    if (known->second != *code) {
      rows_.reject(column,
                   fmt::format("is not the {} of this symbol's earlier rows", known->second));
    }
  }

  void send_notes() {
    constexpr size_t kMostNotes = 10;
    if (notes_.size() > kMostNotes) {
      const size_t more = notes_.size() - kMostNotes;
      notes_.resize(kMostNotes);
      notes_.push_back(fmt::format("and so on for {} more days", more));
    }
    const NamedSymbol named = symbol_in_name(options_, layout_.feed);
    const bool is_from_name =
        options_.symbol.empty() && !given_symbol_.empty() && given_symbol_ == named.symbol;
    if (is_from_name && (!named.is_plausible || given_symbol_ != options_.stem() ||
                         options_.file.ends_with(").csv"))) {
      notes_.push_back(fmt::format(
          R"(its symbol is taken from its name, as "{}"; --symbol (in SQL, symbol) gives another)",
          given_symbol_));
    }
    for (const std::string& note : joined(joined(rows_.stamps().notes(), cells_.notes()), notes_))
      sink_.note(options_.about(note));
  }

  [[noreturn]] void throw_several_symbols() const {
    throw options_.fault("has several symbols, but one was given",
                         "Leave out --symbol (in SQL, symbol).");
  }

  // A symbol that the user gives replaces the one in the file, which must then have only one.
  std::string_view symbol_for(std::string_view in_file) {
    if (given_symbol_.empty() || (options_.symbol.empty() && !in_file.empty())) return in_file;
    if (only_symbol_.empty()) only_symbol_ = in_file;
    if (!in_file.empty() && in_file != only_symbol_) throw_several_symbols();
    return given_symbol_;
  }

  // Tickers are reused, so each becomes an alias of the company that had it last.
  void note_ticker(std::string_view symbol, Day day) {
    if (!ticker_ || rows_.text(*ticker_).empty()) return;
    auto& latest = tickers_[std::string(rows_.text(*ticker_))];
    if (day >= latest.first) latest = {day, std::string(symbol)};
  }

  void send_tickers() {
    std::vector<Record> records;
    for (const auto& [ticker, latest] : tickers_)
      records.push_back({latest.second, ticker, "ticker"});
    if (options_.symbol.empty()) send_by_product(Feed::kAliases, std::move(records));
  }

  void send_by_product(Feed feed, std::vector<Record> records) {
    Part part = part_for(options_, feed);
    part.records = std::move(records);
    part.is_by_product = true;
    part.symbols_ignore_case = blank_.symbols_ignore_case;
    if (!part.records.empty()) sink_.take(std::move(part));
  }

  RowReader& rows_;
  Sink& sink_;
  const FileLayout& layout_;
  const Options& options_;
  NumberCells cells_;
  std::optional<size_t> date_;
  std::vector<size_t> other_date_columns_;
  std::optional<size_t> symbol_;
  std::optional<size_t> ticker_;
  Part blank_;
  DuplicateRules rules_;
  std::optional<DailyBars> bars_;
  std::vector<Record> descriptions_;  // for the master
  std::map<std::string, std::string, std::less<>> currencies_;
  std::vector<std::string> notes_;
  std::string given_symbol_;
  std::string only_symbol_;
  std::map<std::string, std::pair<Day, std::string>> tickers_;
};

}  // namespace

bool read_numbers(RowReader& rows, Sink& sink, bool may_stream) {
  return NumberReader(rows, sink).read(may_stream);
}

}  // namespace mimsy::feed
