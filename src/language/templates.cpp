// The phrases that the builder offers.
#include "mimsy/language/templates.h"

#include <array>

#include "mimsy/text.h"

namespace mimsy::language {

// clang-format off
std::span<const Template> formula_templates() {
  using enum Sort;
  static constexpr auto kTemplates = std::to_array<Template>({
    {kSeries, "Data", "Series", "[property] of [symbol]"},
    {kSeries, "Data", "Each stock's property", "[property]"},
    {kSeries, "Data", "Number", "[number]"},
    {kSeries, "Data", "Percentage", "[number]%"},
    {kSeries, "Data", "Portfolio", "portfolio [portfolio property] of [portfolio]"},
    {kSeries, "Data", "Bars", "weekly [series]"},
    {kSeries, "Data", "Raw", "raw [series]"},
    {kSeries, "Data", "Trailing quarters", "trailing 4 quarter sum of [series]"},

    {kSeries, "Arithmetic", "A + B", "[series] + [series]"},
    {kSeries, "Arithmetic", "A - B", "[series] - [series]"},
    {kSeries, "Arithmetic", "A * B", "[series] * [series]"},
    {kSeries, "Arithmetic", "A / B", "[series] / [series]"},
    {kSeries, "Arithmetic", "A ^ B", "[series] ^ [series]"},
    {kSeries, "Arithmetic", "-A", "-[series]"},
    {kSeries, "Arithmetic", "Function", "[function]([series])"},
    {kSeries, "Arithmetic", "Larger of two", "max([series], [series])"},
    {kSeries, "Arithmetic", "If", "if [condition] then [series]"},

    {kSeries, "Over time", "Aggregate", "the [window] [aggregate] of [series]"},
    {kSeries, "Over time", "Ago", "[series] [period] ago"},
    {kSeries, "Over time", "Later", "[series] [period] later"},
    {kSeries, "Over time", "Running aggregate", "the [aggregate] of [series]"},
    {kSeries, "Over time", "Figure for a year", "the [aggregate] of [series] in [year]"},
    {kSeries, "Over time", "Correlation", "the [window] correlation of [series] with [series]"},
    {kSeries, "Over time", "True range", "the [window] atr of [symbol]"},
    {kSeries, "Over time", "Count of days", "the [window] count of ([condition])"},
    {kSeries, "Over time", "Last known", "the last known [series]"},

    {kSeries, "Research", "Rank", "the rank of [series]"},
    {kSeries, "Research", "Across stocks", "the [aggregate] of [series] across stocks"},
    {kSeries, "Research", "Aggregate ahead", "the next [window] [aggregate] of [series]"},
    {kSeries, "Research", "Since the event", "the pcmove of [series] since the event"},
    {kSeries, "Research", "Days since", "days since ([condition])"},

    {kCondition, "Tests", "A > B", "[series] > [series]"},
    {kCondition, "Tests", "A < B", "[series] < [series]"},
    {kCondition, "Tests", "Is up", "[series] is up"},
    {kCondition, "Tests", "Is down", "[series] is down"},
    {kCondition, "Tests", "Crosses", "[series] crosses [series]"},
    {kCondition, "Tests", "Is missing", "[series] is missing"},

    {kCondition, "Logic", "A and B", "[condition] and [condition]"},
    {kCondition, "Logic", "A or B", "[condition] or [condition]"},
    {kCondition, "Logic", "Not", "not [condition]"},
    {kCondition, "Logic", "Held", "held from ([condition]) until ([condition])"},
    {kCondition, "Logic", "First day after", "the first day after ([condition])"},

    {kCondition, "Date", "On a date", "date is [date]"},
    {kCondition, "Date", "Before", "date is before [date]"},
    {kCondition, "Date", "After", "date is after [date]"},
    {kCondition, "Date", "Between", "date is from [date] to [date]"},
    {kCondition, "Date", "In a year", "date is in [year]"},
    {kCondition, "Date", "In a month", "date is in january"},
    {kCondition, "Date", "On a weekday", "date is on monday"},
    {kCondition, "Date", "Latest", "date is latest"},
    {kCondition, "Date", "Recent", "date is in the last [period]"},
    {kCondition, "Date", "End of a period", "date is the last day of the month"},

    {kCondition, "Others", "Atom", "[atom]"},
  });
  return kTemplates;
}

std::span<const Template> clause_templates() {
  using enum Sort;
  static constexpr auto kTemplates = std::to_array<Template>({
    {kStatement, "Add", "for each stock", "for each stock"},
    {kStatement, "Add", "series", ", [series]"},
    {kStatement, "Add", "when", "when [condition]"},
    {kStatement, "Add", "by", "by [key]"},
    {kStatement, "Add", "at most once", "at most once in [period]"},
    {kStatement, "Add", "top", "top [count] by [series]"},
    {kStatement, "Add", "order by", "order by [series]"},
    {kStatement, "Add", "limit", "limit [count]"},
    {kStatement, "Add", "save", "save as [name]"},
    {kStatement, "Add", "save as view", "save as view [name]"},

    {kStatement, "Add", "sell when", ", sell when [condition]"},
    {kStatement, "Add", "sell after", ", sell after 20 days"},
    {kStatement, "Add", "stop loss", ", stop loss [number]%"},
    {kStatement, "Add", "take profit", ", take profit [number]%"},
    {kStatement, "Add", "costs", ", costs [number] bp"},
    {kStatement, "Add", "from", ", from [date]"},
    {kStatement, "Add", "to", ", to [date]"},
    {kStatement, "Add", "against", ", against [symbol]"},

    {kClause, "Add", "in a group", "in [group]"},
    {kClause, "Add", "in a portfolio", "in portfolio [portfolio]"},
    {kClause, "Add", "in some symbols", "in ([symbol])"},
    {kClause, "Add", "within each", "within each [column]"},
    {kClause, "Add", "series", ", [series]"},
    {kClause, "Add", "replacing", "replacing"},
    {kStocks, "Add", "symbol", ", [symbol]"},

    {kAttribute, "Add", "as", "as [name]"},
    {kAttribute, "Add", "repeat", "repeated for the next [period]"},
    {kAttribute, "Add", "repeat around", "repeated from previous [period] to next [period]"},
    {kAttribute, "Add", "desc", "desc"},

    {kSeries, "Add", "argument", ", [number]"},
    {kSeries, "Add", "else", "else [series]"},
    {kSeries, "Add", "within", "within [period]"},
    {kSeries, "Add", "in a group", "in [group]"},
    {kSeries, "Add", "among", "among ([condition])"},
    {kSeries, "Add", "where", "where ([condition])"},
    {kSeries, "Add", "since a date", "since [date]"},
    {kSeries, "Add", "over the last", "over the last [period]"},
    {kSeries, "Add", "periods ago", "[count] periods ago"},

    {kCondition, "Add", "percentage", "more than [number]%"},
    {kCondition, "Add", "amount", "by more than [series]"},
    {kCondition, "Add", "over a period", "over [period]"},
    {kCondition, "Add", "around the day", "from the previous [period] to the next [period]"},
  });
  return kTemplates;
}

const std::vector<std::vector<std::string_view>>& word_sets() {
  static const std::vector<std::vector<std::string_view>> kSets{
    {"select", "graph", "summarize", "show"},
    {"and", "or"},
    {"+", "-", "*", "/", "^"},
    {">", ">=", "<", "<=", "=", "!="},
    {"more than", "at least", "less than", "at most", "exactly"},
    {"is up", "is down", "is not up", "is not down"},
    {"is missing", "is not missing"},
    {"is above", "is below"},
    {"crosses", "crosses above", "crosses below", "does not cross", "does not cross above",
     "does not cross below"},
    {"ago", "later"},
    {"previous", "next"},
    {"days since", "days until"},
    {"daily", "weekly", "monthly", "quarterly", "yearly"},
    {"top", "bottom"},
    {"asc", "desc"},
    {"date is", "date is not"},
    {"before", "after"},
    {"first day after", "first day on or after"},
    {"first day of", "last day of"},
    {"week", "month", "quarter", "year"},
    {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"},
    {"january", "february", "march", "april", "may", "june", "july", "august", "september",
     "october", "november", "december"},
    // Each of these is read as a whole, and has nothing to take its place.
    {"for each stock"}, {"at most once in"}, {"order by"}, {"save as"}, {"last known"},
    {"held from"}, {"since the event"}, {"across stocks"}, {"in the last"}, {"over the last"},
    {"buy when"}, {"sell when"}, {"sell after"}, {"short when"}, {"cover when"}, {"stop loss"},
    {"take profit"}, {"trailing stop"}, {"or until delisted"}, {"as first reported"},
  };
  return kSets;
}
// clang-format on

KnownWords known_words(const Tokens& tokens, size_t most) {
  KnownWords longest{0, false};
  for (const std::vector<std::string_view>& set : word_sets()) {
    for (const std::string_view phrase : set) {
      if (!tokens.comes(phrase)) continue;
      const size_t length = std::ranges::count(phrase, ' ') + 1;
      if (length <= most && length > longest.length) longest = {length, set.size() > 1};
    }
  }
  return longest.length == 0 ? KnownWords{1, false} : longest;
}

}  // namespace mimsy::language
