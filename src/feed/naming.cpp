// Gives a file's columns our names.
#include "mimsy/feed/file_layout.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace mimsy::feed {
namespace {

bool matches(const std::string& theirs, std::string_view heading, size_t index) {
  return same_word(theirs, heading) || theirs == std::to_string(index + 1) ||
         (!plain_name(theirs).empty() && plain_name(theirs) == plain_name(heading));
}

const std::string* mapping_of(std::string_view heading, size_t index, const Options& options) {
  for (const auto& [theirs, ours] : options.map) {
    if (matches(theirs, heading, index)) return &ours;
  }
  return nullptr;
}

bool is_bar_heading(std::string_view heading) {
  const std::optional<Meaning> meaning = meaning_of(heading, Vocabulary::kPrices);
  return meaning && meaning->is_sure && is_bar_column(meaning->name);
}

// The symbol and the field of a heading such as R's AAPL.Close, or pandas' Close_AAPL.
std::optional<std::pair<std::string, std::string>> halves_of(const std::string& heading) {
  const size_t mark = heading.find_last_of("._");
  if (mark == 0 || mark == std::string::npos || meaning_of(heading, Vocabulary::kPrices)) return {};
  const std::string start = heading.substr(0, mark);
  const std::string end = heading.substr(mark + 1);
  if (is_bar_heading(end) && !has_lower_case(start)) return std::pair(start, end);
  if (is_bar_heading(start) && !end.empty() && !has_lower_case(end)) return std::pair(end, start);
  return {};
}

// Splits headings such as AAPL.Close, unless a plain one exists: then PREV_CLOSE names no symbol.
void split_off_symbols(std::vector<FileColumn>& columns, std::vector<std::string>& fields) {
  if (std::ranges::any_of(fields, is_bar_heading)) return;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (auto halves = halves_of(fields[i]))
      std::tie(columns[i].symbol, fields[i]) = std::move(*halves);
  }
}

bool is_usable(const Meaning& meaning, size_t index, const Header& header, const Options& options) {
  if (meaning.is_sure) return true;
  const std::string key = plain_name(header.headings[index]);
  if (meaning.name == "symbol") {
    const bool is_numbered = key == "name" && index < header.first_row.size() &&
                             is_number(header.first_row[index]) &&
                             !header.first_row[index].starts_with('0');
    return options.symbol.empty() && header.symbols.empty() && !is_numbered;
  }
  // In a file of company reports, a price belongs to some other day than the row's.
  if (meaning.name == "close" && std::ranges::any_of(header.headings, is_filing_date)) return false;
  // "Value" is the close only if no unknown column could say what it is the value of.
  if (meaning.name == "close" && key == "value") {
    return std::ranges::all_of(header.headings, [](const std::string& heading) {
      return heading.empty() || meaning_of(heading, Vocabulary::kPrices) ||
             same_word(heading, "year") || same_word(heading, "month");
    });
  }
  return meaning.name != "date" || header.dates_at.value_or(index) == index;
}

}  // namespace

bool is_mapped(std::string_view heading, size_t index, const Options& options) {
  return mapping_of(heading, index, options) != nullptr;
}

std::vector<FileColumn> name_columns(const Header& header, Vocabulary vocabulary,
                                     const Options& options) {
  std::vector<FileColumn> columns;
  for (size_t i = 0; i < header.headings.size(); ++i) {
    columns.push_back(
        {header.headings[i],
         {},
         header.symbols.empty() || (i == header.dates_at && !header.has_date_for_each_symbol)
             ? ""
             : header.symbols[i],
         {}});
  }
  std::vector<std::string> fields = header.headings;
  if (vocabulary == Vocabulary::kPrices) split_off_symbols(columns, fields);

  // For each symbol and name, the rank and place of the best column.
  std::map<std::pair<std::string, std::string>, std::pair<int, size_t>> best;
  for (size_t i = 0; i < columns.size(); ++i) {
    const std::string* mapped = mapping_of(columns[i].heading, i, options);
    const std::optional<Meaning> meaning = meaning_of(fields[i], vocabulary);
    if (mapped != nullptr) {
      columns[i].name = plain_name(*mapped);
      best[{columns[i].symbol, columns[i].name}] = {0, i};
      continue;
    }
    if (header.records == 0 && header.format.fields.empty() && !header.is_supposed) continue;
    // A second column of symbols or dates is no number, even if it is all digits.
    const bool is_label =
        meaning && (meaning->name.empty() || meaning->name == "date" ||
                    (meaning->name == "symbol" && vocabulary < Vocabulary::kLists));
    if (!is_label) columns[i].name = plain_name(fields[i]);
    if (!meaning || meaning->name.empty() || !is_usable(*meaning, i, header, options)) continue;
    const std::pair claim{meaning->rank, i};
    auto& held =
        best.try_emplace({columns[i].symbol, std::string(meaning->name)}, claim).first->second;
    held = std::min(held, claim);
  }
  for (const auto& [key, claim] : best) columns[claim.second].name = key.second;
  // A column that the user maps to a name displaces any other column with that name.
  for (size_t i = 0; i < columns.size(); ++i) {
    const auto winner = best.find({columns[i].symbol, columns[i].name});
    if (winner != best.end() && winner->second.first == 0 &&
        !is_mapped(columns[i].heading, i, options)) {
      columns[i].name.clear();
    }
  }
  if (vocabulary != Vocabulary::kLists && header.dates_at && *header.dates_at < columns.size() &&
      !options.date && !best.contains({"", "date"}) &&
      !is_bar_column(columns[*header.dates_at].name) &&
      columns[*header.dates_at].name != "symbol" &&
      // An action has several dates, and only the ex-date will do.
      (vocabulary == Vocabulary::kPrices ||
       !is_other_action_date(columns[*header.dates_at].heading))) {
    columns[*header.dates_at].name = "date";
  }
  return columns;
}

void number_duplicate_names(std::span<FileColumn> columns, const Options& options) {
  std::map<std::pair<std::string, std::string>, int> seen;
  for (size_t i = 0; i < columns.size(); ++i) {
    FileColumn& column = columns[i];
    if (!column.holds_numbers() || meaning_of(column.name, Vocabulary::kPrices) ||
        is_mapped(column.heading, i, options))
      continue;
    const int count = ++seen[{column.symbol, column.name}];
    if (count > 1) column.name = fmt::format("{}_{}", prefix(column.name, kLongestName - 7), count);
  }
}

void check_names(std::span<const FileColumn> columns, const Options& options) {
  std::set<std::pair<std::string, std::string>> seen;
  for (const FileColumn& column : columns) {
    if (column.name.empty() || column.vintage || seen.emplace(column.symbol, column.name).second)
      continue;
    throw options.fault(
        fmt::format("has two columns for \"{}\"",
                    abbreviate(column.symbol.empty() ? column.name : column.symbol)),
        fmt::format("Rename one by its place, or leave it out with --map {}=",
                    &column - columns.data() + 1));
  }
  for (const auto& pair : options.map) {
    const auto is_it = [&](const FileColumn& column) {
      return matches(pair.first, column.heading, &column - columns.data());
    };
    if (std::ranges::none_of(columns, is_it)) {
      throw options.fault(fmt::format("has no column \"{}\" to map", abbreviate(pair.first)));
    }
  }
}

}  // namespace mimsy::feed
