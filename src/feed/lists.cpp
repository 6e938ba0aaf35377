// Reads the feeds that are lists: master, aliases, members and holdings.
#include <cmath>
#include <map>
#include <set>

#include "mimsy/feed/headings.h"
#include "mimsy/feed/row_reader.h"
#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

std::string optional_date(RowReader& rows, std::optional<size_t> column) {
  if (!column) return {};
  const std::string_view cell = rows.text(*column);
  const bool is_open = is_missing(cell) || same_word(cell, "present") || same_word(cell, "current");
  return is_open ? "" : format_day(rows.date(*column));
}

// Gathers a list's rows by key. Identical rows count as one, and rows that disagree are rejected.
class Entries {
 public:
  explicit Entries(RowReader& rows) : rows_(rows) {}

  void add(std::string key, std::vector<Record> records) {
    if (!rows_.is_good()) return;
    check_list_size(size_ += records.size());
    entries_[std::move(key)].emplace_back(rows_.line(), std::move(records));
  }

  std::vector<Record> finish() {
    std::vector<Record> result;
    for (auto& [key, rows] : entries_) {
      const auto& first = rows.front();
      const auto other =
          std::ranges::find_if(rows, [&](const auto& row) { return row.second != first.second; });
      if (other == rows.end()) std::ranges::copy(first.second, std::back_inserter(result));
      for (auto row = rows.begin(); other != rows.end() && row != rows.end(); ++row) {
        rows_.bad_rows().add(row->first,
                             fmt::format("{} has other values on line {}", abbreviate(key),
                                         row < other ? other->first : first.first));
      }
    }
    return result;
  }

 private:
  RowReader& rows_;
  size_t size_ = 0;
  std::map<std::string, std::vector<std::pair<size_t, std::vector<Record>>>> entries_;
};

std::vector<Record> read_master(RowReader& rows) {
  const size_t symbol_column = require_column(rows, "symbol");
  Entries entries(rows);
  while (rows.next()) {
    const std::string symbol(rows.symbol(symbol_column));
    // This first record lists the symbol even if it has no attributes.
    std::vector<Record> records{{symbol}};
    for (size_t i = 0; i < rows.layout().columns.size(); ++i) {
      const std::string& name = rows.layout().columns[i].name;
      const std::string_view value = rows.text(i);
      // NA is kept, since it is also the code of a country and of a region.
      const bool has_value = !is_missing(value) || value == "NA";
      if (i != symbol_column && !name.empty())
        records.push_back({symbol, name, std::string(has_value ? value : "")});
    }
    entries.add(symbol, std::move(records));
  }
  return entries.finish();
}

// With no alias column, each other column is a scheme: symbol, CUSIP, PERMNO.
std::vector<Record> read_aliases(RowReader& rows) {
  const size_t symbol_column = require_column(rows, "symbol");
  const std::optional<size_t> alias_column = rows.layout().find("alias");
  const std::optional<size_t> scheme_column = rows.layout().find("scheme");
  Entries entries(rows);
  while (rows.next()) {
    const std::string symbol(rows.symbol(symbol_column));
    for (size_t i = 0; i < rows.layout().columns.size(); ++i) {
      const FileColumn& column = rows.layout().columns[i];
      if (alias_column ? i != alias_column
                       : i == symbol_column || column.name == "name" || column.name.empty() ||
                             rows.text(i).empty())
        continue;
      const std::string alias(rows.symbol(i));
      const std::string scheme = lower(!alias_column   ? plain_name(column.heading)
                                       : scheme_column ? rows.text(*scheme_column)
                                                       : "");
      entries.add(std::string(trim(scheme + " " + lower(alias))), {{symbol, alias, scheme}});
    }
  }
  return entries.finish();
}

std::vector<Record> read_intervals(RowReader& rows) {
  const size_t symbol_column = require_column(rows, "symbol");
  NameColumn groups(rows, "group", rows.options().group);
  Entries entries(rows);
  while (rows.next()) {
    Record record{std::string(rows.symbol(symbol_column)), std::string(groups.read()),
                  optional_date(rows, rows.layout().find("start")),
                  optional_date(rows, rows.layout().find("end"))};
    const auto& [symbol, group, start, end, unused] = record;
    if (!end.empty() && end < start) rows.reject("it ends before it starts");
    entries.add(
        fmt::format("{} in {}{}{}", symbol, lower(group), start.empty() ? "" : " from ", start),
        {record});
  }
  return entries.finish();
}

// Reads dated lists of all members. A symbol is a member from one that has it until one that lacks
// it.
std::vector<Record> read_full_lists(RowReader& rows) {
  const std::optional<size_t> date_column = rows.layout().find("date");
  const std::optional<size_t> list_column = rows.layout().find("symbols");
  const size_t column = list_column ? *list_column : require_column(rows, "symbol");
  if (!date_column && !rows.options().date) require_column(rows, "date");
  NameColumn groups(rows, "group", rows.options().group);
  struct GroupHistory {
    std::set<Day> dates;
    std::map<std::string, std::vector<Day>> listings;
  };
  std::map<std::string, GroupHistory> by_name;
  for (size_t count = 0; rows.next();) {
    const Day day = date_column ? rows.date(*date_column) : *rows.options().date;
    const std::string name(groups.read());
    const std::string_view cell = list_column ? rows.text(column) : rows.symbol(column);
    if (!rows.is_good()) continue;
    GroupHistory& group = by_name[name];
    group.dates.insert(day);
    const bool has_spaces = !list_column && cell.find(',') == std::string_view::npos;
    for (const std::string_view symbol : split(cell, has_spaces ? "" : ",;| []'\"")) {
      check_list_size(++count / 50);
      group.listings[std::string(symbol)].push_back(day);
    }
  }
  std::vector<Record> records;
  for (auto& [name, group] : by_name) {
    records.push_back(
        {"", name, format_day(*group.dates.begin()), format_day(*group.dates.rbegin())});
    for (auto& [symbol, days] : group.listings) {
      std::ranges::sort(days);
      for (auto next = days.begin(); next != days.end();) {
        const Day start = *next;
        auto date = group.dates.find(start);
        for (; next != days.end() && date != group.dates.end() && *next == *date; ++date)
          next = std::upper_bound(next, days.end(), *date);
        records.push_back(
            {symbol, name, format_day(start), date == group.dates.end() ? "" : format_day(*date)});
      }
      check_list_size(records.size());
    }
  }
  return records;
}

std::vector<Record> read_members(RowReader& rows) {
  const FileLayout& layout = rows.layout();
  const bool has_intervals = layout.find("start") || layout.find("end");
  return layout.find("symbols") || (!has_intervals && (layout.find("date") || rows.options().date))
             ? read_full_lists(rows)
             : read_intervals(rows);
}

// Rows for one symbol and date that differ are separate lots.
std::vector<Record> read_holdings(RowReader& rows) {
  const size_t symbol_column = require_column(rows, "symbol");
  // If there is a cost basis, a broker's "Price" column is today's price and not the price paid.
  const std::optional<size_t> price_column = rows.layout().find("price");
  const bool is_total =
      rows.layout().find("cost") &&
      (!price_column || same_word(rows.layout().columns[*price_column].heading, "price"));
  const std::array number_columns{require_column(rows, "shares"),
                                  require_column(rows, is_total ? "cost" : "price")};
  NameColumn portfolios(rows, "portfolio", rows.options().group);
  std::vector<Record> records;
  std::set<Record> seen;
  while (rows.next()) {
    Record record{std::string(rows.symbol(symbol_column)),
                  std::string(portfolios.read()),
                  {},
                  {},
                  optional_date(rows, rows.layout().find("date"))};
    if (record[4].empty() && rows.options().date) record[4] = format_day(*rows.options().date);
    std::array<double, 2> numbers{};
    for (size_t i = 0; i < numbers.size(); ++i) {
      numbers[i] = rows.number(number_columns[i]) / (is_total && i == 1 ? numbers[0] : 1);
      if (!std::isfinite(numbers[i])) rows.reject(number_columns[i], "is not a number");
      record[2 + i] = fmt::format("{}", numbers[i]);
    }
    if (record[1].size() > kLongestName)
      rows.reject(fmt::format("its portfolio's name is longer than {} bytes", kLongestName));
    if (rows.is_good() && seen.insert(record).second) records.push_back(std::move(record));
    check_list_size(records.size());
  }
  return records;
}

}  // namespace

void check_list_size(size_t records) {
  constexpr size_t kMostRecords = 1'000'000;
  if (records > kMostRecords) {
    throw Error(sqlstate::kLimit, "the list has more than {} entries", kMostRecords)
        .with_hint("Split the file.");
  }
}

size_t require_column(const RowReader& rows, std::string_view name) {
  if (const std::optional<size_t> column = rows.layout().find(name)) return *column;
  throw rows.options().fault(
      fmt::format("has no {} column, which the {} feed needs", name, name_of(rows.layout().feed)),
      fmt::format("Name one with --map, as in --map THEIRS={}.", name));
}

std::vector<Record> read_list(RowReader& rows) {
  switch (rows.layout().feed) {
    case Feed::kMaster: return read_master(rows);
    case Feed::kAliases: return read_aliases(rows);
    case Feed::kMembers: return read_members(rows);
    default: return read_holdings(rows);
  }
}

}  // namespace mimsy::feed
