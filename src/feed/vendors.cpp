// What a file's headings show of its vendor.

#include "mimsy/feed/file_layout.h"
#include "mimsy/feed/headings.h"
#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

// A heading tells of the vendor even if its column is left out.
bool has_heading(const FileLayout& layout, std::string_view names) {
  return std::ranges::any_of(layout.header.headings, [&](const std::string& heading) {
    return is_in_list(plain_name(heading), names);
  });
}

bool has_adjusted_close(const FileLayout& layout) {
  return std::ranges::any_of(layout.header.headings, [](const std::string& heading) {
    const std::optional<Meaning> meaning = meaning_of(heading, Vocabulary::kPrices);
    return meaning && meaning->name == "adj_close";
  });
}

// yfinance drops Adj Close when it puts the dividends into Close, as it does by default. Its
// history() has columns of actions, and its download() a line of symbols, with Close first.
bool includes_dividends(const FileLayout& layout) {
  const Cells& headings = layout.header.headings;
  const bool is_history = has_heading(layout, "stock_splits") && has_heading(layout, "dividends");
  const bool is_download = !layout.header.symbols.empty() && headings.size() > 2 &&
                           headings[1] == "Close" && has_heading(layout, "high") &&
                           has_heading(layout, "volume") &&
                           std::ranges::find(headings, "Low") < std::ranges::find(headings, "Open");
  const bool is_stooq = has_heading(layout, "openint") && has_heading(layout, "per");
  return !has_adjusted_close(layout) && (is_history || is_download || is_stooq);
}

bool is_eodhd(const FileLayout& layout) {
  return std::ranges::count(layout.header.headings, "Adjusted_close") != 0 && !layout.find("split");
}

Basis basis_of(const FileLayout& layout) {
  if (layout.feed == Feed::kCrsp) return Basis::kRaw;
  // Yahoo's files of dividends are adjusted for splits.
  if (layout.feed == Feed::kDividends && !layout.find("symbol") &&
      has_heading(layout, "dividends")) {
    return Basis::kAdjusted;
  }
  // So are the dividends in Sharadar's file of actions.
  if (layout.feed == Feed::kDividends && has_heading(layout, "contraticker"))
    return Basis::kAdjusted;
  if (!layout.find("close")) return Basis::kUnknown;
  if (has_heading(layout, "stock_splits") || layout.closes_have_dividends) return Basis::kAdjusted;
  // These closes are raw: Compustat, J-Quants and Tushare give a factor, and the other vendors give
  // adjusted prices in separate columns.
  const bool is_raw = has_heading(layout, "ajexdi adjustmentfactor pre_close") ||
                      is_eodhd(layout) ||
                      (has_adjusted_close(layout) &&
                       has_heading(layout, "split_ratio splitfactor split_coefficient"));
  return is_raw ? Basis::kRaw : Basis::kUnknown;
}

std::optional<SymbolKind> kind_in(const FileLayout& layout) {
  const Cells& headings = layout.header.headings;
  if (layout.header.title.starts_with("This file was created") || has_heading(layout, "mkt_rf"))
    return SymbolKind::kFactor;
  if (layout.feed == Feed::kCrspIndex) return SymbolKind::kIndex;
  if (layout.feed != Feed::kWide) return {};
  // These headings are those of the European Central Bank's exchange rates.
  if (has_heading(layout, "usd") && has_heading(layout, "jpy")) return SymbolKind::kCurrency;
  const bool is_fred =
      headings[0] == "observation_date" || (headings[0] == "DATE" && headings.size() == 2);
  return is_fred ? std::optional(SymbolKind::kSeries) : std::nullopt;
}

}  // namespace

void recognise_vendor(FileLayout& layout, const Options& options) {
  layout.closes_have_dividends =
      layout.find("close") && options.closes_have_dividends.value_or(options.basis != Basis::kRaw &&
                                                                     includes_dividends(layout));
  layout.basis = basis_of(layout);
  layout.volumes_are_restated = options.basis != Basis::kAdjusted && is_eodhd(layout);
  const std::optional<SymbolKind> kind = layout.kind ? layout.kind : kind_in(layout);
  layout.ends_at_text = kind == SymbolKind::kFactor;
  layout.kind = options.kind ? options.kind : kind;
}

}  // namespace mimsy::feed
