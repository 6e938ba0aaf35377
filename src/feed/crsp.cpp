// The layouts and codes of the Center for Research in Security Prices.
#include "mimsy/feed/crsp.h"

#include <cmath>

#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

using Field = std::pair<int, int>;

constexpr std::array<Field, 12> kStockFields{{{1, 8},
                                              {44, 51},
                                              {52, 62},
                                              {63, 73},
                                              {74, 84},
                                              {85, 96},
                                              {97, 109},
                                              {110, 121},
                                              {122, 133},
                                              {164, 179},
                                              {180, 191},
                                              {192, 203}}};
constexpr std::string_view kStockHeadings =
    "symbol date bidlo askhi prc vol ret shrout betaret cap stdev beta";

constexpr std::array<Field, 11> kIndexFields{{{1, 6},
                                              {7, 20},
                                              {21, 34},
                                              {35, 48},
                                              {49, 62},
                                              {63, 78},
                                              {79, 84},
                                              {85, 100},
                                              {101, 106},
                                              {107, 114},
                                              {115, 128}}};
constexpr std::string_view kIndexHeadings =
    "date vwretd vwretx ewretd ewretx totval totcnt usdval usdcnt close ret";

// Whether one of the first lines has a date and a close where the layout does.
bool fits(const Input& input, const Header& header, size_t close) {
  constexpr size_t kLinesToTry = 3;
  Records records = header.rows(input);
  for (size_t line = 0; line < kLinesToTry && records.next(); ++line) {
    const std::span cells = records.cells();
    if (cells.size() > close && is_number(cells[close]) &&
        read_date(cells[*header.dates_at], DateOrder::kYearFirst, 2000)) {
      return true;
    }
  }
  return false;
}

Header header_for(std::span<const Field> fields, std::string_view headings, size_t date) {
  const std::vector<std::string_view> names = split(headings, " ");
  return {{' ', fields}, 0, {names.begin(), names.end()}, {}, date, {}};
}

}  // namespace

std::optional<Header> crsp_header(const Input& input, const Options& options) {
  const Header stock = header_for(kStockFields, kStockHeadings, 1);
  const Header index = header_for(kIndexFields, kIndexHeadings, 0);
  if (options.feed == Feed::kCrsp || (options.feed != Feed::kCrspIndex && fits(input, stock, 4)))
    return stock;
  return options.feed == Feed::kCrspIndex || fits(input, index, 9) ? std::optional(index)
                                                                   : std::nullopt;
}

std::optional<Feed> crsp_feed(const Header& header) {
  if (header.format.fields.data() == kIndexFields.data()) return Feed::kCrspIndex;
  const auto is_crsp_heading = [](const std::string& heading) {
    return is_in_list(lower(heading), "permno prc dlyprc shrout");
  };
  return std::ranges::any_of(header.headings, is_crsp_heading) ? std::optional(Feed::kCrsp)
                                                               : std::nullopt;
}

bool is_crsp_code(std::string_view cell) {
  if (cell.starts_with('.')) cell.remove_prefix(1);
  return cell.size() == 1 && is_letter(cell.front());
}

double from_crsp(std::string_view name, double number) {
  // With no trade, a price is the bid, the ask or their midpoint, negated.
  if (name == "close" || name == "open" || name == "high" || name == "low") {
    return number == 0 ? NAN : std::abs(number);
  }
  if (name == "shares" || name == "cap") return number > 0 ? number * 1000 : NAN;
  if (name == "volume" || name == "stdev") return number < 0 ? NAN : number;
  if (name == "beta") return number <= -44 ? NAN : number;
  return name.find("ret") != std::string_view::npos && number < -1 ? NAN : number;
}

}  // namespace mimsy::feed
