// Decides which feed a file is, and what each of its columns holds.
#include "mimsy/feed/file_layout.h"

#include <map>

#include "mimsy/currency.h"
#include "mimsy/feed/crsp.h"
#include "mimsy/feed/file_name.h"

namespace mimsy::feed {
namespace {

constexpr size_t kSampleRows = 1000;

bool is_of_action(std::string_view name) { return name.starts_with("split") || name == "dividend"; }

bool is_part_of_date(const FileLayout& layout, size_t column) {
  return column == layout.month_column || column == layout.day_column ||
         column == layout.time_column;
}

// Whether the headings are symbols, as opposed to properties of one symbol.
bool is_wide(const FileLayout& layout, const Options& options) {
  std::vector<std::string> headings;
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    const FileColumn& column = layout.columns[i];
    if (column.name == "date" || column.heading.empty() || is_part_of_date(layout, i)) continue;
    const std::optional<Meaning> meaning = meaning_of(column.heading, Vocabulary::kPrices);
    // LOW, C and V are tickers too, but no market has a CLOSE.
    if (column.name == "symbol" ? meaning && meaning->is_sure
                                : meaning && meaning->is_sure && meaning->name == "close")
      return false;
    if (!column.symbol.empty() || is_mapped(column.heading, i, options)) return false;
    // "IBM US Equity" counts by its first word.
    headings.push_back(meaning ? column.heading
                               : column.heading.substr(0, column.heading.find(' ')));
  }
  const bool has_bars = layout.find("high").has_value();
  const auto known =
      static_cast<size_t>(std::ranges::count_if(headings, [&](const std::string& heading) {
        return meaning_of(heading, Vocabulary::kPrices) &&
               (has_bars || heading.size() > 3 || has_lower_case(heading) || headings.size() < 3);
      }));
  if (headings.empty() || known * 2 >= headings.size()) return false;
  // FRED names its one column after the series.
  if (headings.size() == 1) {
    const std::string& date = layout.columns[layout.find("date").value_or(0)].heading;
    if (same_word(headings.front(), options.symbol.empty() ? options.stem() : options.symbol))
      return true;
    return !has_lower_case(headings.front()) &&
           (date == "DATE" || date == "observation_date" ||
            std::ranges::any_of(headings.front(), is_digit) ||
            (options.symbol.empty() && (options.file.empty() || has_lower_case(options.stem()))));
  }
  if (!options.symbol.empty()) return false;
  const auto is_like_ticker = [](const std::string& word) {
    return !has_lower_case(word) || word.size() <= 5;
  };
  return options.file.empty() ||
         static_cast<size_t>(std::ranges::count_if(headings, has_lower_case)) * 2 <=
             headings.size() ||
         (has_lower_case(options.stem()) && std::ranges::all_of(headings, is_like_ticker));
}

void make_wide(const Input& input, FileLayout& layout, const Options& options) {
  layout.feed = Feed::kWide;
  for (FileColumn& column : layout.columns) {
    if (column.name != "date" && !column.heading.empty() &&
        !is_part_of_date(layout, &column - layout.columns.data()) &&
        !(column.name.empty() &&
          is_mapped(column.heading, &column - layout.columns.data(), options)))
      column.name = "value";
  }
  keep_numbers(input, layout, options);
  if (!options.symbol.empty() &&
      std::ranges::count_if(layout.columns, &FileColumn::holds_numbers) > 1) {
    throw options.fault("has a column for each symbol, but one symbol was given");
  }
  for (FileColumn& column : layout.columns) {
    if (column.holds_numbers())
      column = {column.heading, "close", options.symbol.empty() ? column.heading : "", {}};
  }
}

// Each column becomes the closes of a pair, such as EURUSD=X.
void name_rates(FileLayout& layout, const Options& options) {
  const std::string base = options.base.empty() ? "EUR" : options.base;
  for (FileColumn& column : layout.columns) {
    if (!column.holds_numbers()) continue;
    std::string letters = lower(column.heading).ends_with("=x")
                              ? column.heading.substr(0, column.heading.size() - 2)
                              : column.heading;
    std::erase_if(letters, std::not_fn(is_letter));
    const bool is_pair = letters.size() == 6;
    const std::optional<std::string> from = is_pair ? currency_code(letters.substr(0, 3)) : base;
    const std::optional<std::string> to = currency_code(letters.substr(is_pair ? 3 : 0));
    if (!to) {
      throw options.fault(
          fmt::format(
              R"(has a column "{}", which is no currency such as USD, and no pair such as EURUSD)",
              abbreviate(column.heading)),
          "Leave it out with --map THEIRS=.");
    }
    if (to == from && options.base.empty()) {
      throw options.fault("has a column of euros, so its rates are for some other currency",
                          "Name that with --base.");
    }
    column = to == from ? FileColumn{column.heading, {}, {}, {}}
                        : FileColumn{column.heading, "close", *from + *to + "=X", {}};
  }
  layout.kind = SymbolKind::kCurrency;
}

// The first column that the user has not named, and whose heading fits.
template <class Fits>
std::optional<size_t> find_heading(const FileLayout& layout, const Options& options, Fits fits) {
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    const std::string& heading = layout.columns[i].heading;
    if (fits(heading) && !is_mapped(heading, i, options)) return i;
  }
  return {};
}

void find_parts_of_date(FileLayout& layout, const Options& options) {
  const auto find = [&](std::string_view name) {
    return find_heading(layout, options,
                        [&](const std::string& heading) { return plain_name(heading) == name; });
  };
  const std::optional<size_t> date = layout.find("date");
  if (const std::optional<size_t> time = find("time"); time != date) layout.time_column = time;
  const std::optional<size_t> year = find("year");
  const std::optional<size_t> month = find("month");
  if (!year || !month || options.date || layout.header.dates_at || (date && date != find("day")))
    return;
  layout.month_column = month;
  layout.day_column = date;
  layout.columns[*month].name.clear();
  if (date) layout.columns[*date].name.clear();
  layout.columns[*year].name = "date";
}

void lay_out_numbers(const Input& input, FileLayout& layout, const Options& options) {
  find_parts_of_date(layout, options);
  if (layout.feed == Feed::kDividends)
    layout.type_column = find_heading(layout, options, is_row_type);
  if (!layout.find("date") && !options.date) {
    throw options.fault(
        vocabulary_of(layout.feed) == Vocabulary::kActions ? "has no column of ex-dates"
                                                           : "has no date column",
        "If it is all of one day, set --date (in SQL, date). Or name the column with --map.");
  }
  if (layout.feed == Feed::kRates) {
    make_wide(input, layout, options);
    return name_rates(layout, options);
  }
  if (layout.feed == Feed::kWide || (layout.feed == Feed::kPrices && is_wide(layout, options))) {
    return make_wide(input, layout, options);
  }
  for (FileColumn& column : layout.columns) {
    const bool wanted = layout.feed == Feed::kSplits || layout.feed == Feed::kDividends
                            ? is_of_action(column.name)
                            : !column.name.ends_with("date") && !column.name.ends_with("time");
    if ((!wanted && column.holds_numbers()) || column.name == "alias") column.name.clear();
    if (layout.feed == Feed::kCrsp && column.name.empty() && same_word(column.heading, "ticker") &&
        !is_mapped(column.heading, &column - layout.columns.data(), options)) {
      column.name = "alias";
    }
  }
  if (layout.feed == Feed::kPrices) {
    layout.currency_column = find_heading(layout, options, [](const std::string& heading) {
      return is_in_list(plain_name(heading), "currency ccy curcdd");
    });
    if (layout.currency_column) {
      layout.columns[*layout.currency_column] = {
          layout.columns[*layout.currency_column].heading, "currency", {}, {}, true};
    }
  }
  keep_numbers(input, layout, options);
  if (std::ranges::none_of(layout.columns, &FileColumn::holds_numbers)) {
    throw options.fault(
        layout.feed == Feed::kSplits ? "has no column of ratios" : "has no column of numbers",
        "Name one with --map, as in --map Kurs=close.");
  }
  number_duplicate_names(layout.columns, options);
}

// In a master file, headings such as "Type" and "Date added" keep their own words as names.
void name_descriptions(FileLayout& layout, const Options& options) {
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    FileColumn& column = layout.columns[i];
    const bool is_kept = is_in_list(column.name, "symbol name sector industry");
    if (!is_kept && !is_mapped(column.heading, i, options))
      column.name = plain_name(column.heading);
  }
}

}  // namespace

// A column with an unknown heading is loaded if, in the first rows that have it, it holds numbers.
void keep_numbers(const Input& input, FileLayout& layout, const Options& options) {
  struct Tally {
    size_t numbers = 0;
    size_t texts = 0;
  };
  std::map<size_t, Tally> unsure;
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    const FileColumn& column = layout.columns[i];
    if (column.holds_numbers() && !is_bar_column(column.name) && !is_of_action(column.name) &&
        !is_mapped(column.heading, i, options)) {
      unsure[i];
    }
  }
  const auto settle = [&](const std::pair<const size_t, Tally>& entry) {
    const auto& [numbers, texts] = entry.second;
    if (numbers + texts == 0) return false;
    if (texts > numbers)
      layout.columns[entry.first] = {layout.columns[entry.first].heading, {}, {}, "it holds text"};
    return true;
  };
  Records records = layout.header.rows(input);
  for (size_t row = 1; !unsure.empty() && records.next(); ++row) {
    // A line with one cell is a title or a footnote, and not a row.
    if (records.cells().size() < 2) continue;
    for (auto& [column, tally] : unsure) {
      const std::string_view cell = column < records.cells().size() ? records.cells()[column] : "";
      if (is_missing(cell) || (is_crsp(layout.feed) && is_crsp_code(cell))) continue;
      ++(is_number(cell) ? tally.numbers : tally.texts);
    }
    if (row % kSampleRows == 0) std::erase_if(unsure, settle);
  }
  std::erase_if(unsure, settle);
  for (const auto& [column, tally] : unsure) layout.columns[column].name.clear();
}

std::string FileLayout::default_for(std::string_view name, const std::string& option,
                                    const Options& options) const {
  if (!option.empty() || find(name)) return option;
  if (feed == Feed::kCrspIndex) return "SP500";
  std::string named = name == "symbol" ? symbol_in_name(options, feed).symbol : options.stem();
  if (!named.empty()) return named;
  throw Error(sqlstate::kBadArgument, "the data has no {0} column, and no {0} was given", name)
      .with_hint(name == "symbol" ? "Set --symbol (in SQL, symbol)."
                                  : "Set --group (in SQL, group_name).");
}

FileLayout find_layout(const Input& input, const Options& options) {
  FileLayout layout{find_header(input, options), {}, {}, {}};
  lay_out(input, layout, options);
  return layout;
}

void lay_out(const Input& input, FileLayout& layout, const Options& options) {
  layout.feed = options.feed ? *options.feed : guess_feed(input, layout.header, options);
  if (layout.feed == Feed::kPrices) layout.feed = crsp_feed(layout.header).value_or(Feed::kPrices);
  layout.columns = name_columns(layout.header, vocabulary_of(layout.feed), options);
  if (layout.feed == Feed::kMaster) name_descriptions(layout, options);
  if (layout.feed == Feed::kFundamentals) {
    lay_out_filings(input, layout, options);
    return check_names(layout.columns, options);
  }
  if (!options.purge && layout.feed != Feed::kTrades) refuse_other_meanings(input, layout, options);
  if (!is_list(layout.feed) && !options.purge) {
    lay_out_numbers(input, layout, options);
    recognise_vendor(layout, options);
  }
  check_names(layout.columns, options);
}

}  // namespace mimsy::feed
