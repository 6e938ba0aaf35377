// Refuses a file whose rows would mean something else if a column of theirs were left out.
#include "mimsy/feed/other_meanings.h"

#include "mimsy/feed/naming.h"
#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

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
  // Purchases alone are holdings as they stand, and anything else shows in its first rows.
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
            ? "Holdings are the lots that are still held, with shares below 0 for a short one."
            : "The price of a trade is not a close, and would overwrite it.");
  }
}

}  // namespace

void refuse_other_meanings(const Input& input, const FileLayout& layout, const Options& options) {
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    const FileColumn& column = layout.columns[i];
    if (is_mapped(column.heading, i, options)) continue;
    if (is_row_type(column.heading)) refuse_trades(input, layout, i, options);
    if (layout.feed == Feed::kPrices && column.name != "date" && is_filing_date(column.heading)) {
      throw options.fault(fmt::format(R"(has figures that were not known until the date in "{}")",
                                      abbreviate(column.heading)),
                          fmt::format("Date its rows by that with --map {}=date, and keep them "
                                      "apart from the prices with --table.",
                                      abbreviate(column.heading)));
    }
  }
}

}  // namespace mimsy::feed
