// Reads what to delete: a symbol or *, and a date, *, D1:D2, D1: or :D2.
#include "mimsy/feed/row_reader.h"
#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

// `read` parses one date. It gets the whole text first, since a colon may belong to a time of day.
template <class Read>
std::optional<DayRange> read_range(std::string_view text, Read read) {
  if (text == "*") return DayRange{};
  if (const std::optional<Day> day = read(text)) return DayRange{*day, *day};
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos || text.size() == 1) return {};
  const auto end = [&](std::string_view part, Day open) {
    return trim(part).empty() ? open : read(trim(part));
  };
  const std::optional<Day> first = end(text.substr(0, colon), kFirstDay);
  const std::optional<Day> last = end(text.substr(colon + 1), kLastDay);
  return first && last && *first <= *last ? std::optional(DayRange{*first, *last}) : std::nullopt;
}

constexpr std::string_view kNoRange = "is not a date, *, D1:D2, D1: or :D2";

void add(std::vector<Record>& records, std::string_view symbol, DayRange range,
         std::string_view group) {
  constexpr size_t kMostRanges = 1'000'000;
  if (records.size() == kMostRanges)
    throw Error(sqlstate::kLimit, "a purge has more than {} rows", kMostRanges);
  records.push_back({std::string(symbol == "*" ? "" : symbol), std::string(group),
                     format_day(range.first), format_day(range.last)});
}

// Splits a line into its symbol and its dates.
std::pair<std::string_view, std::string_view> halves_of(std::span<const std::string_view> cells) {
  if (cells.size() > 1) return {cells[0], cells.size() == 2 ? cells[1] : ""};
  const size_t gap = std::min(cells[0].find_first_of(" \t;|"), cells[0].size());
  return {cells[0].substr(0, gap), trim(cells[0].substr(std::min(gap + 1, cells[0].size())))};
}

}  // namespace

std::optional<std::vector<Record>> read_bare_purge(const Input& input, const Options& options,
                                                   BadRows& bad_rows) {
  // An ambiguous date is an error, so that nothing is deleted on a guess.
  const auto read = [&](std::string_view text) {
    const std::optional<Day> day =
        read_date(text, options.date_order.value_or(DateOrder::kMonthFirst), options.last_year);
    const std::optional<Day> other =
        read_date(text, options.date_order.value_or(DateOrder::kDayFirst), options.last_year);
    if (day && other && day != other) throw ambiguous_date(text);
    return day ? day : other;
  };
  std::vector<Record> records;
  Records lines(input, {});
  for (bool is_first = true; lines.next(); is_first = false) {
    const auto [symbol, dates] = halves_of(lines.cells());
    const bool has_dates =
        std::ranges::any_of(dates, [](char c) { return is_digit(c) || c == '*'; });
    if (is_first && !has_dates) return {};
    if (const std::optional<DayRange> range = read_range(dates, read); range && !symbol.empty()) {
      add(records, symbol, *range, options.group);
    } else {
      bad_rows.add(lines.line(), symbol.empty()
                                     ? "it has no symbol"
                                     : fmt::format("\"{}\" {}", abbreviate(dates), kNoRange));
    }
  }
  return records;
}

std::vector<Record> read_purge(RowReader& rows) {
  const Options& options = rows.options();
  // Fundamentals are purged by the date on which they became known.
  const std::optional<size_t> date_column =
      rows.layout().find(rows.layout().feed == Feed::kFundamentals ? "known" : "date");
  if (!date_column && !options.date && !is_list(rows.layout().feed)) {
    throw options.fault("has no date column", "To purge every date, write * for it.");
  }
  NameColumn symbols(rows, "symbol", options.symbol);
  const Feed feed = rows.layout().feed;
  std::optional<NameColumn> owners;
  if (feed >= Feed::kMembers) {
    owners.emplace(rows, feed == Feed::kMembers ? "group" : "portfolio", options.group);
  }
  std::vector<Record> records;
  while (rows.next()) {
    const std::string_view group = owners ? owners->read() : "";
    // Only a purge of every symbol deletes a ledger's lines of cash.
    if (const auto column = rows.layout().find("symbol");
        feed == Feed::kTrades && column && rows.text(*column).empty())
      continue;
    const std::string_view symbol = symbols.read();
    const std::optional<DayRange> range =
        date_column ? read_range(rows.text(*date_column),
                                 [&](std::string_view text) {
                                   return rows.conventions().date(text, rows.line());
                                 })
                    : DayRange{options.date.value_or(kFirstDay), options.date.value_or(kLastDay)};
    if (!range) rows.reject(*date_column, kNoRange);
    if (rows.is_good()) add(records, symbol, *range, group);
  }
  return records;
}

}  // namespace mimsy::feed
