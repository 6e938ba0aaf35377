// Reads the cells of a row of prices, splits or dividends as the numbers that are stored.
#include "mimsy/feed/number_cells.h"

#include <map>

#include "mimsy/feed/crsp.h"
#include "mimsy/feed/file_layout.h"

namespace mimsy::feed {
namespace {

using Reading = NumberCells::Reading;

Reading reading_of(std::string_view name, const FileLayout& layout) {
  if (name == kSplit) return Reading::kSplit;
  if (name == "split_to") return Reading::kNewShares;
  if (name == "split_from") return Reading::kOldShares;
  if (name == kDividend) return Reading::kDividend;
  if (is_crsp(layout.feed)) return Reading::kCrsp;
  // J-Quants gives, on the ex-date alone, the factor by which to multiply the earlier prices.
  if (name == "adjustmentfactor" && !layout.find(kSplit)) return Reading::kPriceFactor;
  if (name == "ret") return Reading::kReturn;
  const bool is_price = is_bar_column(name) && !name.ends_with("volume");
  return is_price || layout.kind == SymbolKind::kFactor ? Reading::kPrice : Reading::kPlain;
}

bool is_missing_code(double price) {
  return price == -99.99 || price == -999 || price == -999.99 || price == -9999 || price == -99999;
}

}  // namespace

NumberCells::NumberCells(RowReader& rows) : rows_(rows), layout_(rows.layout()) {
  plan_symbols();
  close_ = find("close");
  const auto factor = std::ranges::find_if(columns_, is_share_factor);
  if (factor != columns_.end() && !find(kSplit)) {
    factor_ = factor - columns_.begin();
    place_of(kSplit);
  }
  // Chinese exchanges restate the previous close for any bonus issue or dividend.
  if (close_ && find("pre_close") && !find("ret")) {
    previous_close_ = find("pre_close");
    place_of("ret");
  }
  if (layout_.type_column) place_of(kSplit);
  needs_more_ = previous_close_ || (layout_.type_column && find(kDividend));
  constexpr size_t kMostColumns = 1500;
  if (columns_.size() > kMostColumns) {
    throw rows.options().fault(fmt::format("has more than {} columns of numbers", kMostColumns),
                               "If they are symbols, set --feed wide.");
  }
}

void NumberCells::plan_symbols() {
  std::map<std::string, SymbolCells> by_symbol;
  for (size_t cell = 0; cell < layout_.columns.size(); ++cell) {
    const FileColumn& column = layout_.columns[cell];
    if (column.name == "date" && !column.symbol.empty()) by_symbol[column.symbol].own_date = cell;
    if (!column.holds_numbers()) continue;
    const Reading reading = reading_of(column.name, layout_);
    const bool is_half = reading == Reading::kNewShares || reading == Reading::kOldShares;
    if (is_half &&
        (layout_.find(kSplit) || !layout_.find("split_to") || !layout_.find("split_from")))
      continue;
    if (reading == Reading::kOldShares) continue;
    const bool is_split = is_half || reading == Reading::kPriceFactor;
    by_symbol[column.symbol].sources.push_back(
        {cell, place_of(is_split ? kSplit : column.name), reading});
    if (column.symbol.size() > kLongestSymbol)
      throw rows_.options().fault("has a heading that is too long for a symbol");
  }
  for (auto& [symbol, cells] : by_symbol) {
    cells.symbol = symbol;
    symbols_.push_back(std::move(cells));
  }
}

size_t NumberCells::place_of(std::string_view name) {
  if (const std::optional<size_t> place = find(name)) return *place;
  columns_.emplace_back(name);
  return columns_.size() - 1;
}

double NumberCells::read_special(const Source& source) {
  const bool may_be_ratio =
      source.reading == Reading::kSplit ||
      (layout_.type_column && action_named(rows_.text(*layout_.type_column)) == kSplit);
  double number = may_be_ratio ? rows_.ratio(source.cell) : rows_.number(source.cell);
  if (source.reading == Reading::kCrsp) return from_crsp(layout_.columns[source.cell].name, number);
  if (source.reading == Reading::kReturn)
    return rows_.text(source.cell).ends_with('%') ? number / 100 : number;
  if (source.reading == Reading::kNewShares) number /= rows_.number(*layout_.find("split_from"));
  if (source.reading == Reading::kPriceFactor && number != 0) number = 1 / number;
  // In a file of prices, 0 marks a day with no split. In a file of splits, 0 is a mistake.
  const bool is_split = source.reading != Reading::kDividend;
  if (number < 0 && is_crsp(layout_.feed)) return NAN;
  if (number < 0 || std::isinf(number) ||
      (number == 0 && is_split && layout_.feed == Feed::kSplits)) {
    rows_.reject(source.cell, is_split ? "is not a ratio above 0" : "is negative");
  }
  return number == 0 || (number == 1 && is_split) ? NAN : number;
}

// Clears codes such as -99.99, and the zeros of a suspended stock. A rate can really be 0, so a
// zero is cleared only if the volume is 0 too, or if the row has several prices and all are 0.
void NumberCells::clear_missing_prices(const SymbolCells& cells, double* numbers) {
  has_low_price_ = false;
  size_t prices = 0;
  bool has_other_than_zero = false;
  for (const Source& source : cells.sources) {
    const double number = numbers[source.column];
    if (source.reading != Reading::kPrice || std::isnan(number)) continue;
    ++prices;
    has_other_than_zero = has_other_than_zero || number != 0;
  }
  const std::optional<size_t> volume = find("volume");
  const bool has_no_trades = volume && numbers[*volume] == 0;
  const bool is_suspended = close_ && counts_as_stock(layout_.kind.value_or(SymbolKind::kStock)) &&
                            (has_other_than_zero ? has_no_trades : prices > 1 || has_no_trades);
  bool has_cleared = false;
  for (const Source& source : cells.sources) {
    double& number = numbers[source.column];
    if (source.reading == Reading::kPrice &&
        (is_missing_code(number) || (number == 0 && is_suspended))) {
      number = NAN;
      has_cleared = true;
    }
  }
  missing_prices_ += has_cleared ? 1 : 0;
}

void NumberCells::derive(double* numbers) {
  if (!previous_close_) return sort_by_type(numbers);
  const double ratio = numbers[*close_] / numbers[*previous_close_];
  numbers[columns_.size() - 1] = std::isfinite(ratio) && ratio > 0 ? ratio - 1 : NAN;
}

// The value was read as a dividend. This makes it a split, or drops it, if the row's type says so.
void NumberCells::sort_by_type(double* numbers) {
  const std::string_view type = rows_.text(*layout_.type_column);
  const std::optional<std::string_view> action = action_named(type);
  double& dividend = numbers[*find(kDividend)];
  double& split = numbers[*find(kSplit)];
  if (!layout_.find(kSplit)) split = NAN;
  if (action == kSplit && std::isnan(split)) {
    // pandas-datareader, which has no column of symbols, writes 2:1 as 0.5.
    const bool is_inverse = type == "SPLIT" && layout_.columns.size() == 3 &&
                            is_number(rows_.text(*layout_.find(kDividend)));
    split = is_inverse ? 1 / dividend : dividend;
    dividend = NAN;
    if (std::isinf(split)) split = NAN;
  }
  // Under Type, a dividend may be regular, special or any code of the vendor's.
  const bool names_actions =
      !lower(layout_.columns[*layout_.type_column].heading).starts_with("type");
  if (!action && (names_actions || lower(type).find("stock") != std::string::npos)) {
    dividend = NAN;
    if (other_actions_++ == 0) first_other_action_ = abbreviate(type);
  }
}

void NumberCells::add_factor_splits(packing::Rows& rows) const {
  double before = NAN;
  for (size_t row = 0; factor_ && row < rows.size(); ++row) {
    const double factor = rows.number(row, *factor_);
    if (!(factor > 0)) continue;
    const double ratio = std::exchange(before, factor) / factor;
    if (std::isnormal(ratio) && ratio != 1)
      rows.set(row, *find(kSplit), std::bit_cast<packing::Cell>(ratio));
  }
}

std::vector<std::string> NumberCells::notes() const {
  std::vector<std::string> notes;
  if (missing_prices_ != 0) {
    notes.push_back(
        fmt::format("in {} of its rows, prices of 0 or codes such as -99.99 stand for no value",
                    missing_prices_));
  }
  if (other_actions_ != 0) {
    notes.push_back(fmt::format(
        R"(passed over what is neither a split nor a cash dividend, such as "{}", in {} of its rows)",
        first_other_action_, other_actions_));
  }
  return notes;
}

}  // namespace mimsy::feed
