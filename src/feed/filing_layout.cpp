// Finds the columns of a file of fundamentals or macro data.
#include "mimsy/feed/file_layout.h"

#include "mimsy/feed/dates.h"
#include "mimsy/market/market.h"

namespace mimsy::feed {
namespace {

// The headings of each column that says what a row's numbers are, best first.
struct Label {
  std::string_view name;
  std::string_view headings;
};

constexpr auto kLabels = std::to_array<Label>({
    {"date",
     "reportperiod periodend periodending periodenddate periodofreport fiscaldateending "
     "fiscalperiodend fiscaldate "
     "quarterend enddate end datadate ddate perioddate period observationdate periodstartdate date "
     "calendardate "
     "reportdate asofdate quarter fiscalperiod month year fiscalyear"},
    {"start", "start startdate periodstart"},
    {"frequency", "dimension periodtype timeframe frequency freq fp fiscalperiod period"},
    {"restated", "lastupdated"},
    {"item", "tag concept metric item field indicator variable property"},
    {"symbol", "seriesid series"},
});

// These hold numbers that are no figures.
constexpr std::string_view kNotFigures =
    "fy fiscalyear calendaryear fyear fyearq fqtr cik gvkey accn realtimeend";

// A fiscal period may be a date or a word such as Q1, and only its cells tell.
bool fits(std::string_view label, const Header& header, size_t column) {
  const std::string_view cell =
      column < header.first_row.size() ? header.first_row[column] : std::string_view();
  const bool has_year = std::ranges::count_if(cell, is_digit) >= 4;
  return label == "date" ? has_year || header.first_row.empty() : label != "frequency" || !has_year;
}

std::optional<size_t> find_label(const Label& label, const Header& header, const Options& options) {
  for (const std::string_view wanted : split(label.headings, " ")) {
    for (size_t i = 0; i < header.headings.size(); ++i) {
      if (key_of(header.headings[i]) == wanted && fits(label.name, header, i) &&
          !is_mapped(header.headings[i], i, options))
        return i;
    }
  }
  return {};
}

// Of several dates of filing, the first in the file counts.
std::optional<size_t> find_known(const Header& header, const Options& options) {
  for (size_t i = 0; i < header.headings.size(); ++i) {
    if (is_filing_date(header.headings[i]) && !is_mapped(header.headings[i], i, options)) return i;
  }
  return {};
}

bool maps_to(const Options& options, std::string_view name) {
  return std::ranges::any_of(options.map,
                             [&](const auto& pair) { return same_word(pair.second, name); });
}

// ALFRED heads each vintage with its series and its date, as in GDP_20200130.
std::optional<Day> vintage_of(std::string_view heading) {
  constexpr size_t kDigits = 8;
  if (heading.size() <= kDigits + 1 || heading[heading.size() - kDigits - 1] != '_') return {};
  const std::string_view digits = heading.substr(heading.size() - kDigits);
  return std::ranges::all_of(digits, is_digit) ? read_date(digits, DateOrder::kYearFirst, 0)
                                               : std::nullopt;
}

void name_labels(FileLayout& layout, const Options& options) {
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    FileColumn& column = layout.columns[i];
    const std::string key = key_of(column.heading);
    if (is_mapped(column.heading, i, options)) {
      if (column.name == "period") column.name = "date";
      column.is_label = column.name == "known" || position_in(kLabels, column.name, &Label::name);
    } else if (column.name != "symbol") {
      const auto is_it = [&](const Label& label) { return is_in_list(key, label.headings); };
      const std::optional<Meaning> meaning = meaning_of(column.heading, Vocabulary::kPrices);
      const bool is_figure =
          !is_filing_date(column.heading) && !is_in_list(key, kNotFigures) &&
          !key.ends_with("date") && std::ranges::none_of(kLabels, is_it) &&
          !(meaning && meaning->is_sure && is_in_list(meaning->name, "symbol date"));
      column.name = !is_figure                             ? ""
                    : meaning && meaning->name == "shares" ? "shares"
                                                           : plain_name(column.heading);
    }
  }
  const auto name = [&](std::optional<size_t> place, std::string_view label) {
    if (!place || layout.find(label)) return;
    layout.columns[*place].name = label;
    layout.columns[*place].is_label = true;
  };
  name(find_known(layout.header, options), "known");
  for (const Label& label : kLabels) name(find_label(label, layout.header, options), label.name);
  if (const std::optional<size_t> first = layout.header.dates_at;
      first && *first < layout.columns.size() && layout.columns[*first].name.empty() &&
      !is_mapped(layout.columns[*first].heading, *first, options))
    name(first, "date");
}

// A file with one column of plain values, or one that is named as FRED does, has a symbol's closes.
void name_closes(FileLayout& layout, const Options& options) {
  const auto count = std::ranges::count_if(layout.columns, &FileColumn::holds_numbers);
  const bool is_from_fred =
      std::ranges::any_of(layout.header.headings, [](const std::string& heading) {
        return heading == "DATE" ||
               is_in_list(key_of(heading), "observationdate realtimestart realtimestartdate");
      });
  for (FileColumn& column : layout.columns) {
    if (!column.holds_numbers() ||
        is_mapped(column.heading, &column - layout.columns.data(), options))
      continue;
    column.vintage = vintage_of(column.heading);
    const bool names_series =
        !layout.find("symbol") && !has_lower_case(column.heading) && is_from_fred;
    if (count == 1 && is_in_list(column.name, "value val obs_value close")) {
      column.name = "close";
    } else if (column.vintage || names_series) {
      column.name = "close";
      column.symbol =
          column.heading.substr(0, column.vintage ? column.heading.rfind('_') : std::string::npos);
    } else {
      column.name = filed_name(column.name);
    }
  }
}

}  // namespace

std::string filed_name(std::string_view heading) {
  const std::string name = plain_name(heading);
  const bool is_of_prices = name == "price" || is_bar_column(name) || find_derived(name) != nullptr;
  return is_of_prices ? "filed_" + name : name;
}

bool has_filings(const Header& header, const Options& options) {
  if (std::ranges::count_if(header.headings, [](const std::string& heading) {
        return vintage_of(heading).has_value();
      }) > 1)
    return true;
  const auto is_bar = [](const std::string& heading) {
    const std::optional<Meaning> meaning = meaning_of(heading, Vocabulary::kPrices);
    return meaning && meaning->is_sure && is_in_list(meaning->name, "close adj_close");
  };
  const bool has_period = maps_to(options, "period") || maps_to(options, "date") ||
                          find_label(kLabels.front(), header, options);
  return has_period &&
         (maps_to(options, "known") ||
          (find_known(header, options) && std::ranges::none_of(header.headings, is_bar)));
}

void lay_out_filings(const Input& input, FileLayout& layout, const Options& options) {
  name_labels(layout, options);
  if (options.purge) return;
  keep_numbers(input, layout, options);
  name_closes(layout, options);
  const auto count = std::ranges::count_if(layout.columns, &FileColumn::holds_numbers);
  if (count == 0) throw options.fault("has no column of numbers");
  // A column such as "Field" names each row's figure only where there is just one.
  if (const std::optional<size_t> item = layout.find("item"); item && count > 1)
    layout.columns[*item].name.clear();
  if (!layout.find("date") && !layout.find("known")) {
    throw options.fault("has no column of periods",
                        "Name one with --map, as in --map THEIRS=period.");
  }
  const auto is_dated = [](const FileColumn& column) {
    return !column.holds_numbers() || column.vintage;
  };
  if (!layout.find("known") && !options.lag && !options.date &&
      !std::ranges::all_of(layout.columns, is_dated)) {
    throw options.fault(
        "does not say when its figures became known",
        R"(Name that column with --map THEIRS=known, or give a delay, as in --lag "45 days".)");
  }
}

}  // namespace mimsy::feed
