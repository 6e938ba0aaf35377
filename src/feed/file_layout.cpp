// Finds a price file's header, what each column is, and how it writes numbers and dates.
#include "mimsy/feed/file_layout.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "mimsy/error.h"
#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

constexpr size_t kMostTitleLines = 30;

std::string column_name(std::string_view heading) {
  static const std::map<std::string, std::string, std::less<>> kSynonyms{
      {"datetime", "date"}, {"timestamp", "date"},           {"trade_date", "date"},
      {"ticker", "symbol"}, {"adjusted_close", "adj_close"}, {"adjclose", "adj_close"},
      {"vol", "volume"},    {"close_last", "close"}};
  const std::string name(prefix(snake_case(heading), kLongestName));
  const auto synonym = kSynonyms.find(name);
  return synonym == kSynonyms.end() ? name : synonym->second;
}

bool is_price_column(std::string_view name) {
  constexpr std::array kNames{"open", "high", "low", "close", "adj_close", "volume"};
  return std::ranges::count(kNames, name) != 0;
}

// The header is the first record that has a date column beside another, under any delimiter.
// A title such as "Date:,2020-01-02" has a value in it, which no header has.
FileLayout find_header(std::string_view text, const Options& options) {
  std::optional<CsvReader> best;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    CsvReader reader(text, delimiter);
    for (size_t i = 0; i < kMostTitleLines && reader.next(); ++i) {
      const auto& cells = reader.cells();
      const auto is_date_heading = [](auto cell) { return column_name(cell) == "date"; };
      const auto is_date = [&](auto cell) { return read_date(cell, {}, options.last_year); };
      if (cells.size() < 2 || reader.fault() != nullptr ||
          std::ranges::none_of(cells, is_date_heading) ||
          std::ranges::any_of(cells, [&](auto cell) { return is_date(cell).has_value(); })) {
        continue;
      }
      if (!best || reader.line() < best->line()) best = std::move(reader);
      break;
    }
  }
  if (!best) {
    throw Error(sqlstate::kBadFile, "{} has no header with a date column",
                options.file.empty() ? "the data" : options.file)
        .with_hint(
            "The first line should name the columns, as in Date,Open,High,Low,Close,Volume.");
  }
  return {best->ahead(), {best->cells().begin(), best->cells().end()}, 0, {}, {}, {}};
}

bool is_number(std::string_view cell) {
  return read_number(cell, DecimalMark::kPoint) || read_number(cell, DecimalMark::kComma);
}

// Of the columns whose names do not say, those that hold a number anywhere are numeric.
void keep_numeric(FileLayout& layout, std::vector<NumberColumn> unknown) {
  std::set<size_t> with_text;
  for (CsvReader reader = layout.records.ahead(); !unknown.empty() && reader.next();) {
    std::erase_if(unknown, [&](const NumberColumn& column) {
      if (column.cell >= reader.cells().size()) return false;
      const std::string_view cell = reader.cells()[column.cell];
      if (is_missing(cell)) return false;
      with_text.insert(column.cell);
      if (!is_number(cell)) return false;
      layout.numbers.push_back(column);
      return true;
    });
  }
  for (const NumberColumn& column : unknown) {
    if (with_text.contains(column.cell)) layout.ignored.push_back(layout.header[column.cell]);
  }
  std::ranges::sort(layout.numbers, {}, &NumberColumn::cell);
}

void assign_columns(FileLayout& layout, const Options& options) {
  const std::string& file = options.file.empty() ? "the data" : options.file;
  std::set<std::string> seen;
  std::vector<NumberColumn> unknown;
  for (size_t i = 0; i < layout.header.size(); ++i) {
    std::string name = column_name(layout.header[i]);
    if (name.empty()) continue;
    if (!seen.insert(name).second) {
      throw Error(sqlstate::kBadFile, "{} has two columns for \"{}\"", file, name);
    }
    if (name == "date") {
      layout.date = i;
    } else if (name == "symbol") {
      layout.symbol = i;
    } else {
      const bool known =
          is_price_column(name) || std::ranges::count(options.known_columns, name) != 0;
      (known ? layout.numbers : unknown).push_back({i, std::move(name)});
    }
  }
  keep_numeric(layout, std::move(unknown));
  if (layout.numbers.empty()) throw Error(sqlstate::kBadFile, "{} has no column of numbers", file);
}

template <class Convention>
struct Evidence {
  std::optional<Convention> settled;
  std::string doubt;  // a cell that reads both ways, to different values
  size_t doubt_line = 0;
};

// `read(cell, convention)` gives an optional value. A Convention has the values 0 and 1.
template <class Convention, class Read>
Evidence<Convention> weigh(const FileLayout& layout, const std::vector<size_t>& columns,
                           Read read) {
  Evidence<Convention> evidence;
  for (CsvReader reader = layout.records.ahead(); reader.next();) {
    for (const size_t column : columns) {
      if (column >= reader.cells().size()) continue;
      const std::string_view cell = reader.cells()[column];
      const auto first = read(cell, Convention{0});
      const auto second = read(cell, Convention{1});
      if (first.has_value() != second.has_value()) return {Convention{first ? 0 : 1}, {}};
      if (first != second && evidence.doubt.empty()) {
        evidence = {{}, std::string(cell), reader.line()};
      }
    }
  }
  return evidence;
}

DecimalMark find_decimal_mark(const FileLayout& layout, const Options& options) {
  std::vector<size_t> columns(layout.numbers.size());
  std::ranges::transform(layout.numbers, columns.begin(), &NumberColumn::cell);
  const auto evidence = weigh<DecimalMark>(layout, columns, read_number);
  if (evidence.settled) return *evidence.settled;
  // 1.234 is in doubt only where semicolons suggest that commas have another use.
  if (evidence.doubt.find(',') == std::string::npos &&
      (evidence.doubt.empty() || layout.records.delimiter() != ';')) {
    return DecimalMark::kPoint;
  }
  throw Error(sqlstate::kBadFile, "{}: the mark in \"{}\" could be for decimals or thousands",
              place_in(options, evidence.doubt_line), evidence.doubt)
      .with_hint("Set --decimal (in SQL, decimal_mark) to point or comma.");
}

DateOrder find_date_order(const FileLayout& layout, const Options& options) {
  const auto evidence = weigh<DateOrder>(layout, {layout.date}, [&](auto cell, DateOrder order) {
    return read_date(cell, order, options.last_year);
  });
  if (evidence.settled || evidence.doubt.empty()) {
    return evidence.settled.value_or(DateOrder::kMonthFirst);
  }
  throw Error(sqlstate::kBadFile, "{}: date \"{}\" could have the month or the day first",
              place_in(options, evidence.doubt_line), evidence.doubt)
      .with_hint("Set --date-order (in SQL, date_order) to mdy or dmy.");
}

}  // namespace

std::string place_in(const Options& options, size_t line) {
  return fmt::format("{}{}line {}", options.file, options.file.empty() ? "" : ", ", line);
}

FileLayout find_layout(std::string_view text, const Options& options) {
  if (text.starts_with("\ufeff")) text.remove_prefix(3);
  FileLayout layout = find_header(text, options);
  assign_columns(layout, options);
  layout.decimal_mark =
      options.decimal_mark ? *options.decimal_mark : find_decimal_mark(layout, options);
  layout.date_order = options.date_order ? *options.date_order : find_date_order(layout, options);
  return layout;
}

}  // namespace mimsy::feed
