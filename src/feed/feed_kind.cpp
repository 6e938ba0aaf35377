// Tells which feed a file is, and refuses a file that only looks like one of the feeds.
#include "mimsy/feed/file_layout.h"

#include <set>

namespace mimsy::feed {
namespace {

class Names {
 public:
  Names(const Header& header, Vocabulary vocabulary, const Options& options) {
    for (const FileColumn& column : name_columns(header, vocabulary, options))
      names_.insert(column.name);
  }

  bool has(std::string_view name) const { return names_.contains(name); }
  bool has_bars() const { return std::ranges::any_of(names_, is_bar_column); }

 private:
  std::set<std::string, std::less<>> names_;
};

// Whether the file has a column that says if each row is a split or a dividend.
bool has_typed_actions(const Header& header) {
  for (size_t i = 0; i < std::min(header.headings.size(), header.first_row.size()); ++i) {
    if (same_word(header.headings[i], "action") ||
        (is_row_type(header.headings[i]) && action_named(header.first_row[i])))
      return true;
  }
  return false;
}

// Whether every column of numbers is about a split or a dividend.
bool has_only_actions(const Header& header, const Options& options) {
  constexpr std::string_view kExpected =
      "symbol split split_to split_from dividend frequency yield id";
  const std::vector<FileColumn> columns = name_columns(header, Vocabulary::kActions, options);
  for (size_t i = 0; i < columns.size(); ++i) {
    const std::string& name = columns[i].name;
    // A column headed "value" holds prices, unless it is mapped or the rows name their actions.
    if (name == "dividend" && plain_name(columns[i].heading) == "value" &&
        !is_mapped(columns[i].heading, i, options) && !has_typed_actions(header))
      return false;
    const bool has_number = i < header.first_row.size() && is_number(header.first_row[i]);
    const bool is_expected = name.empty() || name.ends_with("date") || is_in_list(name, kExpected);
    if (!is_expected && (has_number || meaning_of(columns[i].heading, Vocabulary::kPrices)))
      return false;
  }
  return true;
}

std::optional<Feed> guess_list(const Header& header, const Options& options) {
  const Names list(header, Vocabulary::kLists, options);
  const Names prices(header, Vocabulary::kPrices, options);
  const bool dated = prices.has("date") || options.date;
  if (list.has("alias")) return Feed::kAliases;
  const bool has_cost = list.has("price") || list.has("cost");
  if (list.has("shares") && list.has("symbol") &&
      (list.has("portfolio") ||
       (dated ? has_cost && !options.group.empty() : has_cost || !list.has("sector")))) {
    return Feed::kHoldings;
  }
  if (!options.group.empty()) return Feed::kMembers;
  if (prices.has_bars() && (dated || !list.has("sector"))) return {};
  const bool has_intervals =
      list.has("start") && (list.has("end") || !(list.has("name") || list.has("sector")));
  if (list.has("symbols") ||
      (list.has("symbol") && (list.has("group") ? !list.has("name") : has_intervals))) {
    return Feed::kMembers;
  }
  // A column such as "Date added" does not make a series.
  const bool has_date =
      list.has("date") || options.date || std::ranges::any_of(header.headings, is_filing_date);
  return list.has("symbol") && !has_date ? std::optional(Feed::kMaster) : std::nullopt;
}

bool has_word(std::string_view cell, std::string_view words) {
  const std::string text = lower(cell);
  return std::ranges::any_of(split(text, " -_/"),
                             [&](std::string_view word) { return is_in_list(word, words); });
}

// Whether the price is under a heading such as Price or Amount, and not Close or Dividend.
bool has_loose_price(const FileLayout& layout) {
  const bool is_of_prices = layout.feed == Feed::kPrices;
  const std::optional<size_t> column = layout.find(is_of_prices ? "close" : "dividend");
  if (!column) return false;
  const auto meaning = meaning_of(layout.columns[*column].heading,
                                  is_of_prices ? Vocabulary::kPrices : Vocabulary::kActions);
  return meaning && !meaning->is_sure;
}

void refuse_trades(const Input& input, const FileLayout& layout, size_t column,
                   const Options& options) {
  const bool is_of_holdings = layout.feed == Feed::kHoldings;
  if (!is_of_holdings && !has_loose_price(layout)) return;
  // Purchases alone are valid holdings, so every row is searched for a sale. In any other feed, a
  // trade would show in the first rows.
  const std::string_view sides =
      is_of_holdings ? "sell sold sale short s sld" : "buy bought bot sell sold sld b s";
  size_t rows_left = is_of_holdings ? SIZE_MAX : 1000;
  for (Records records = layout.header.rows(input); rows_left-- > 0 && records.next();) {
    if (column >= records.cells().size() || !has_word(records.cells()[column], sides)) continue;
    throw options.fault(
        fmt::format(R"(is a list of trades: on line {}, column "{}" says "{}")", records.line(),
                    abbreviate(layout.columns[column].heading),
                    abbreviate(records.cells()[column])),
        is_of_holdings
            ? "Holdings are the lots that are still held. To load a ledger, set --feed trades."
            : "The price of a trade is not a close. To load a ledger, set --feed trades.");
  }
}

}  // namespace

Feed guess_feed(const Input& input, const Header& header, const Options& options) {
  if (has_trades(input, header, options)) return Feed::kTrades;
  if (has_filings(header, options)) return Feed::kFundamentals;
  const Names actions(header, Vocabulary::kActions, options);
  const bool has_action_dates =
      std::ranges::any_of(header.headings, [](const std::string& heading) {
        const std::optional<Meaning> meaning = meaning_of(heading, Vocabulary::kActions);
        return is_other_action_date(heading) ||
               (meaning && meaning->name == "date" && !meaning_of(heading, Vocabulary::kPrices));
      });
  if (has_action_dates || has_only_actions(header, options)) {
    if (actions.has("dividend")) return Feed::kDividends;
    if (actions.has("split") || actions.has("split_to")) return Feed::kSplits;
  }
  return guess_list(header, options).value_or(Feed::kPrices);
}

std::optional<std::string_view> action_named(std::string_view type) {
  const std::string text = lower(type);
  const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
  if (has("split")) return "split";
  if ((has("div") || has("cash") || has("distribution")) && !has("stock")) return "dividend";
  return {};
}

Vocabulary vocabulary_of(Feed feed) {
  if (feed == Feed::kTrades) return Vocabulary::kTrades;
  if (is_list(feed)) return Vocabulary::kLists;
  return feed == Feed::kSplits || feed == Feed::kDividends ? Vocabulary::kActions
                                                           : Vocabulary::kPrices;
}

void refuse_other_meanings(const Input& input, const FileLayout& layout, const Options& options) {
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    const FileColumn& column = layout.columns[i];
    if (is_mapped(column.heading, i, options)) continue;
    if (is_row_type(column.heading)) refuse_trades(input, layout, i, options);
    if (layout.feed == Feed::kPrices && column.name != "date" && is_filing_date(column.heading)) {
      throw options.fault(
          fmt::format(R"(has figures that were not known until the date in "{}")",
                      abbreviate(column.heading)),
          fmt::format("Set --feed fundamentals. Or date its rows by that with --map {}=date.",
                      abbreviate(column.heading)));
    }
  }
}

}  // namespace mimsy::feed
