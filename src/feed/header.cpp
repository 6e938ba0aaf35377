// Finds how a file is delimited, where its rows start, and what it calls its columns.
#include "mimsy/feed/header.h"

#include <set>

#include <fmt/format.h>
#include "mimsy/feed/crsp.h"
#include "mimsy/feed/headings.h"
#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

constexpr size_t kMostTitleLines = 100;
constexpr size_t kRowsToCheck = 5;

std::vector<Cells> first_records(const Input& input, Format format) {
  std::vector<Cells> lines;
  for (Records records(input, format);
       lines.size() < kMostTitleLines + kRowsToCheck && records.next();) {
    lines.emplace_back(records.cells().begin(), records.cells().end());
  }
  return lines;
}

bool means(std::string_view heading, std::string_view name) {
  const std::optional<Meaning> meaning = meaning_of(heading, Vocabulary::kPrices);
  return meaning && meaning->name == name;
}

bool is_known(const std::string& heading, const Options& options) {
  const auto is_in = [&](Vocabulary vocabulary) {
    return meaning_of(heading, vocabulary).has_value();
  };
  return std::ranges::any_of(
             std::array{Vocabulary::kPrices, Vocabulary::kActions, Vocabulary::kLists}, is_in) ||
         std::ranges::any_of(options.map,
                             [&](const auto& pair) { return same_word(pair.first, heading); });
}

bool has_values(const Cells& cells) {
  return std::ranges::any_of(cells,
                             [](const auto& cell) { return is_date(cell) || is_number(cell); });
}

std::optional<size_t> first_date_in(std::span<const Cells> rows) {
  for (const Cells& row : rows) {
    // A volume of eight digits can pass for a date, but seldom one of these centuries.
    const auto found = std::ranges::find_if(row, [](const std::string& cell) {
      return is_date(cell) &&
             (!is_number(cell) || cell.starts_with("19") || cell.starts_with("20"));
    });
    if (found != row.end()) return found - row.begin();
  }
  const auto starts_with_month = [](const Cells& row) {
    return read_month(row.front()).has_value();
  };
  return !rows.empty() && std::ranges::all_of(rows.first(std::min<size_t>(rows.size(), 2)),
                                              starts_with_month)
             ? std::optional<size_t>(0)
             : std::nullopt;
}

std::span<const Cells> rows_after(std::span<const Cells> lines, size_t line) {
  return lines.subspan(line + 1, std::min(kRowsToCheck, lines.size() - line - 1));
}

// How much a line looks like a header. Titles have few known words, and not the rows' width.
int score(std::span<const Cells> lines, size_t line, const Options& options) {
  const Cells& cells = lines[line];
  if (std::ranges::any_of(cells, is_date)) return 0;
  const std::span rows = rows_after(lines, line);
  const std::set<std::string> distinct(cells.begin(), cells.end());
  const auto known =
      std::ranges::count_if(distinct, [&](const auto& cell) { return is_known(cell, options); });
  const auto filled =
      static_cast<size_t>(std::ranges::count_if(cells, std::not_fn(&std::string::empty)));
  const bool fits = std::ranges::any_of(rows, [&](const Cells& row) {
    return row.size() <= cells.size() + 1 && filled + 2 >= row.size() && has_values(row);
  });
  const bool heads_dates = fits && cells.size() > 1 && first_date_in(rows.first(1));
  if (known == 0 && (!heads_dates || has_values(cells))) return 0;
  return static_cast<int>(2 * known) + (fits ? 2 : 0) + (heads_dates ? 1 : 0);
}

// Whether `cells`, a line above or below the headings, gives each column's symbol. Headings that
// repeat, such as Close, Close, suggest that it does.
bool names_symbols(const Cells& cells, const Cells& headings) {
  if (cells.size() > headings.size() || cells.size() < 2 || cells[1].empty() ||
      first_date_in({&cells, 1}))
    return false;
  // pandas leaves the first cell empty once the dates are no longer the index.
  if (cells[0].empty() && cells.size() > 2 &&
      std::ranges::count(cells, cells[1]) + 1 == std::ssize(cells) &&
      std::ranges::none_of(headings,
                           [](const auto& heading) { return means(heading, "symbol"); }) &&
      std::ranges::any_of(headings, [](const auto& heading) { return means(heading, "close"); })) {
    return !has_lower_case(cells[1]) && !is_in_list(cells[1], "USD EUR GBP JPY CHF $ %");
  }
  if (means(cells[0], "symbol"))
    return cells.size() == headings.size() && !means(headings[0], "symbol");
  const bool repeats =
      std::set<std::string>(headings.begin() + 1, headings.end()).size() + 1 < headings.size();
  return repeats && cells.size() + 1 >= headings.size() && !has_values({cells[0]}) &&
         (cells[1].size() <= 3 || !means(cells[1], "close"));
}

// Whether a line under the headings is only an entry, with no date, number or symbol.
bool is_note(const Cells& cells, const Cells& headings, const Options& options) {
  for (size_t i = 0; i < std::min(cells.size(), headings.size()); ++i) {
    const auto is_mapped = [&](const auto& pair) {
      return same_word(pair.first, headings[i]) && means(pair.second, "symbol");
    };
    if (!cells[i].empty() &&
        (means(headings[i], "symbol") || std::ranges::any_of(options.map, is_mapped))) {
      return false;
    }
  }
  return !has_values(cells);
}

// Bloomberg's add-in gives each security its own column of dates, under its name.
bool read_pairs(Header& header, const Cells& above) {
  const Cells& headings = header.headings;
  Cells symbols(headings.size());
  std::set<std::string> seen;
  for (size_t first = 0, end = 0; first < headings.size(); first = end) {
    if (!means(headings[first], "date")) return false;
    for (end = first + 1; end < headings.size() && headings[end] != headings[first];) ++end;
    std::string name;
    for (size_t i = first; i < std::min(end, above.size()) && name.empty(); ++i) name = above[i];
    if (name.empty() || !seen.insert(name).second) return false;
    std::ranges::fill(std::span(symbols).subspan(first, end - first), name);
  }
  if (seen.size() < 2) return false;
  header.symbols = std::move(symbols);
  return header.has_date_for_each_symbol = true;
}

// pandas writes a line of fields and a line of symbols, in either order, and then one for the
// index's name. Bloomberg gives a symbol once for its columns. Other files add a line of units.
void read_other_lines(Header& header, std::span<const Cells> lines, const Options& options) {
  const size_t line = header.records - 1;
  Cells& headings = header.headings;
  if (line > 0) header.title = lines.front().front();
  if (!header.dates_at || (line > 0 && read_pairs(header, lines[line - 1]))) return;
  if (line > 0 && headings.size() > 1 && lines[line - 1].size() == headings.size() &&
      std::all_of(headings.begin() + 1, headings.end(), std::mem_fn(&std::string::empty))) {
    std::copy(lines[line - 1].begin() + 1, lines[line - 1].end(), headings.begin() + 1);
  } else if (line + 1 < lines.size() && names_symbols(lines[line + 1], headings)) {
    header.symbols = lines[header.records++];
  } else {
    for (size_t above = 1; above <= std::min<size_t>(line, 2) && header.symbols.empty(); ++above) {
      if (names_symbols(lines[line - above], headings)) header.symbols = lines[line - above];
    }
  }
  while (header.records < line + kRowsToCheck && header.records < lines.size() &&
         is_note(lines[header.records], headings, options)) {
    ++header.records;
  }
  if (header.symbols.empty() || *header.dates_at >= headings.size()) return;
  header.symbols.resize(headings.size());
  for (size_t i = 2; i < headings.size(); ++i) {
    if (header.symbols[i].empty()) header.symbols[i] = header.symbols[i - 1];
  }
  headings[*header.dates_at] = "Date";
}

// MetaTrader's rows are a date, a time and a bar, recognised by its high and low bounding the rest.
std::optional<Cells> metatrader_headings(std::span<const Cells> lines) {
  const Cells& first = lines.front();
  Cells headings{"Date"};
  if (read_clock(first[1])) headings.emplace_back("Time");
  const size_t open = headings.size();
  const auto is_bar = [&](const Cells& row) {
    if (row.size() < open + 5 || !is_date(row[0])) return false;
    std::array<double, 4> bar{};
    for (size_t i = 0; i < bar.size(); ++i) bar.at(i) = parse_double(row[open + i]).value_or(NAN);
    return bar[1] >= std::max(bar[0], bar[3]) && bar[2] <= std::min(bar[0], bar[3]);
  };
  if ((open == 1 && !read_clock(first[0])) || !std::ranges::all_of(lines, is_bar)) return {};
  headings.insert(headings.end(), {"Open", "High", "Low", "Close", "Volume"});
  headings.resize(first.size());
  return headings;
}

// Makes up a header for a file with none, if it is MetaTrader's or --map numbers its columns.
std::optional<Header> supposed_header(const Input& input, const Options& options) {
  const bool is_numbered =
      !options.map.empty() && std::ranges::all_of(options.map.front().first, is_digit);
  for (const char delimiter : {';', '\t', '|', ','}) {
    const std::vector<Cells> lines = first_records(input, {delimiter, {}});
    if (lines.empty() || lines.front().size() < 2 || !has_values(lines.front())) continue;
    Header header{{delimiter, {}}, 0, {}, {}, first_date_in(lines), lines.front()};
    if (is_numbered) {
      for (size_t i = 1; i <= lines.front().size(); ++i)
        header.headings.push_back(std::to_string(i));
      return header;
    }
    if (std::optional<Cells> headings = metatrader_headings(lines)) {
      header.headings = std::move(*headings);
      header.is_supposed = true;
      return header;
    }
  }
  return {};
}

}  // namespace

Records Header::rows(const Input& input) const {
  Records result(input, format);
  for (size_t i = 0; i < records; ++i) result.next();
  return result;
}

Header find_header(const Input& input, const Options& options) {
  Header best;
  int best_score = 0;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    const std::vector<Cells> lines = first_records(input, {delimiter, {}});
    for (size_t line = 0; line < std::min(lines.size(), kMostTitleLines); ++line) {
      const int points = score(lines, line, options);
      // The earlier line wins a tie, since a row's cells may happen to look like headings.
      if (points <= best_score) continue;
      best_score = points;
      best = {
          {delimiter, {}}, line + 1, lines[line], {}, first_date_in(rows_after(lines, line)), {}};
      read_other_lines(best, lines, options);
      if (best.records < lines.size()) best.first_row = lines[best.records];
    }
  }
  for (const std::string& name : joined(best.headings, best.symbols)) require_utf8(name);
  if (best_score != 0) return best;
  if (std::optional<Header> header = crsp_header(input, options)) return std::move(*header);
  if (std::optional<Header> header = supposed_header(input, options)) return std::move(*header);
  const std::vector<Cells> lines = first_records(input, {});
  const std::string first_line =
      lines.empty() ? "" : fmt::format("{}", fmt::join(lines.front(), ","));
  require_utf8(first_line);
  throw options.fault(
      "has no header",
      "A line should name the columns, as in Date,Open,High,Low,Close,Volume. Or name each by its "
      "place from 1, with --map PLACE=date and --map PLACE=close.");
}

}  // namespace mimsy::feed
