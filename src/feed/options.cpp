// What a caller tells the reader about a file.
#include "mimsy/feed/options.h"

#include <fmt/format.h>

#include <algorithm>

#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

template <class Choice>
std::optional<Choice> choose(std::string_view what, std::string_view value,
                             std::span<const std::string_view> choices) {
  if (value.empty()) return {};
  if (const auto place = position_in(choices, lower(value))) return static_cast<Choice>(*place);
  throw Error(sqlstate::kBadArgument, "{} must be {} or {}, not \"{}\"", what,
              fmt::join(choices.first(choices.size() - 1), ", "), choices.back(),
              abbreviate(value));
}

bool strip_extension(std::string_view& name, std::string_view extension) {
  if (!lower(name).ends_with(extension)) return false;
  name.remove_suffix(extension.size());
  return true;
}

bool strip_data_extension(std::string_view& name) {
  strip_extension(name, ".gz");
  return std::ranges::any_of(
      std::array{".csv", ".tsv", ".psv", ".txt", ".dat", ".xlsx", ".zip"},
      [&](const char* extension) { return strip_extension(name, extension); });
}

constexpr std::array<std::string_view, 3> kDateOrders{"mdy", "dmy", "ymd"};
constexpr std::array<std::string_view, 2> kDecimalMarks{"point", "comma"};
constexpr std::array<std::string_view, 2> kDividendChoices{"apart", "included"};

}  // namespace

Options::Options(const Arguments& arguments, std::string file_name, Day today)
    : file(std::move(file_name)),
      symbol(trim(arguments.symbol)),
      group(trim(arguments.group)),
      feed(choose<Feed>("the feed", arguments.feed, kFeedNames)),
      date_order(choose<DateOrder>("the date order", arguments.date_order, kDateOrders)),
      decimal_mark(choose<DecimalMark>("the decimal mark", arguments.decimal_mark, kDecimalMarks)),
      basis(arguments.adjusted ? Basis::kAdjusted
            : arguments.raw    ? Basis::kRaw
                               : Basis::kUnknown),
      skip_bad(arguments.skip_bad),
      purge(arguments.purge),
      closes_have_dividends(choose<bool>("dividends", arguments.dividends, kDividendChoices)),
      kind(choose<SymbolKind>("the kind", arguments.kind, kKindNames)),
      last_year(year_of(today) + 1) {
  if (arguments.adjusted && arguments.raw) {
    throw Error(sqlstate::kBadArgument, "a file cannot be both adjusted and raw");
  }
  if (!arguments.date.empty()) {
    date = read_date(arguments.date, date_order.value_or(DateOrder::kMonthFirst), last_year);
    if (!date ||
        (!date_order && date != read_date(arguments.date, DateOrder::kDayFirst, last_year))) {
      throw Error(sqlstate::kBadDate, "the date must be written like 2021-05-06, not \"{}\"",
                  abbreviate(arguments.date));
    }
  }
  for (const std::string_view pair : arguments.map) {
    const size_t sign = pair.rfind('=');
    if (sign == std::string_view::npos) {
      throw Error(sqlstate::kBadArgument, "a column is mapped as THEIRS=OURS, not \"{}\"",
                  abbreviate(pair));
    }
    map.emplace_back(trim(pair.substr(0, sign)), trim(pair.substr(sign + 1)));
  }
}

std::string Options::stem() const {
  std::string_view name = file;
  name.remove_prefix(name.find_last_of("/\\") + 1);
  strip_data_extension(name);
  const size_t bracket = name.rfind('(');
  if (bracket != std::string_view::npos && bracket > 0 && name.ends_with(')') &&
      std::all_of(name.begin() + bracket + 1, name.end() - 1, is_digit)) {
    name = name.substr(0, bracket);
  }
  return std::string(trim(name));
}

std::string Options::about(std::string_view text) const {
  return fmt::format("{}{}{}", file, file.empty() ? "" : ": ", text);
}

Error Options::fault(std::string_view predicate, std::string hint) const {
  return Error(sqlstate::kBadFile, "{} {}", file.empty() ? "the data" : file, predicate)
      .with_hint(std::move(hint));
}

bool has_data_extension(std::string_view file) { return strip_data_extension(file); }

std::string place_in(std::string_view file, size_t line) {
  return fmt::format("{}{}line {}", file, file.empty() ? "" : ", ", line);
}

}  // namespace mimsy::feed
