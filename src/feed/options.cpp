// What a caller tells the reader about a file.
#include "mimsy/feed/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mimsy/currency.h"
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

// "45", "45 days", "6 weeks", "3m" or "1 year".
std::optional<Span> read_span(std::string_view what, std::string_view text) {
  if (text.empty()) return {};
  std::string_view rest = trim(text);
  const std::string_view digits = take_while(rest, is_digit);
  const std::string unit = lower(trim(rest));
  const auto is = [&](std::string_view word) { return word.starts_with(unit); };
  const int count = digits.empty() || digits.size() > 4 ? -1 : std::stoi(std::string(digits));
  if (count >= 0 && (is("days") || is("weeks"))) return Span{0, count * (is("days") ? 1 : 7)};
  if (count >= 0 && (is("months") || is("years"))) return Span{count * (is("months") ? 1 : 12), 0};
  throw Error(sqlstate::kBadArgument,
              R"({} must be a time such as 45, "45 days" or "3 months", not "{}")", what,
              abbreviate(text));
}

int read_expiry(std::string_view text) {
  if (same_word(text, "never")) return kLastDay;
  const std::optional<Span> span = read_span("the expiry", text);
  if (span == Span{})
    throw Error(sqlstate::kBadArgument, R"(the expiry must be at least 1 day, or "never")");
  return span ? std::min(span->days + static_cast<int>(std::ceil(span->months * 365.25 / 12)),
                         kLastDay)
              : 0;
}

std::string read_currency(std::string_view text) {
  return text.empty() ? "" : require_currency(text);
}

constexpr std::array<std::string_view, 3> kDateOrders{"mdy", "dmy", "ymd"};
constexpr std::array<std::string_view, 2> kDecimalMarks{"point", "comma"};
constexpr std::array<std::string_view, 2> kDividendChoices{"apart", "included"};

}  // namespace

Options::Options(const Arguments& arguments, std::string file_name, Day date_today)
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
      currency(read_currency(arguments.currency)),
      base(read_currency(arguments.base)),
      lag(read_span("the lag", arguments.lag)),
      expires(read_expiry(arguments.expires)),
      today(date_today),
      last_year(year_of(today) + 1) {
  const auto imply = [&](bool is_given, std::string_view option, Feed implied) {
    if (is_given && feed.value_or(implied) != implied)
      throw Error(sqlstate::kBadArgument, "--{} is only for the {} feed", option, name_of(implied));
    if (is_given) feed = implied;
  };
  imply(!base.empty(), "base", Feed::kRates);
  imply(lag.has_value(), "lag", Feed::kFundamentals);
  imply(expires != 0, "expires", Feed::kFundamentals);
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
