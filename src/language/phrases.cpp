// The small phrases of the grammar.
#include "mimsy/language/phrases.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "mimsy/language/marks.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using enum Token::Kind;

struct TimeUnit {
  std::string_view singular;
  std::string_view plural;
  Span span;  // zero for a series' own days
};

constexpr std::array<TimeUnit, 6> kUnits{{{"day", "days", {}},
                                          {"bar", "bars", {}},
                                          {"week", "weeks", {0, 7}},
                                          {"month", "months", {1, 0}},
                                          {"quarter", "quarters", {3, 0}},
                                          {"year", "years", {12, 0}}}};

const TimeUnit* time_unit_of(const Token& token) {
  for (const TimeUnit& unit : kUnits) {
    if (token.is(unit.singular) || token.is(unit.plural)) return &unit;
  }
  return nullptr;
}

const TimeUnit& parse_unit(Tokens& tokens) {
  const TimeUnit* unit = time_unit_of(tokens.peek());
  if (unit == nullptr) throw tokens.expected("days, weeks, months, quarters or years");
  tokens.take();
  return *unit;
}

Period parse_range_end(Tokens& tokens) {
  tokens.accept("the");
  if (tokens.accept("previous")) return reversed(parse_period(tokens));
  if (tokens.accept("next")) return parse_period(tokens);
  if (!tokens.accept("current")) throw tokens.expected(R"("previous", "current" or "next")");
  parse_unit(tokens);
  return 0;
}

// Periods in different units can be ordered only by their signs.
bool is_after(Period a, Period b) {
  const auto measure = [](Period period) {
    if (const auto* days = std::get_if<int>(&period)) return std::pair(0, *days);
    const Span span = std::get<Span>(period);
    return span.months != 0 ? std::pair(1, span.months) : std::pair(2, span.days);
  };
  const auto [unit_a, count_a] = measure(a);
  const auto [unit_b, count_b] = measure(b);
  return count_a > count_b && (unit_a == unit_b || (count_a >= 0 && count_b <= 0));
}

}  // namespace

void throw_backward(size_t position) {
  throw Error(sqlstate::kBadArgument, "this range ends before it starts").at(position);
}

Name parse_name(Tokens& tokens, std::string_view what) {
  const size_t position = tokens.peek().begin;
  const bool caret = tokens.peek().is("^") && tokens.peek().touches(tokens.peek(1)) &&
                     (tokens.peek(1).kind == kWord || tokens.peek(1).kind == kNumber);
  if (caret) tokens.take();
  if (tokens.peek().kind == kSign || tokens.peek().kind == kEnd) throw tokens.expected(what);
  const Token& token = tokens.take();
  return {(caret ? "^" : "") + token.text, position, token.kind == kString};
}

std::optional<Span> unit_span(const Token& token) {
  const TimeUnit* unit = time_unit_of(token);
  return unit == nullptr ? std::nullopt : std::optional(unit->span);
}

std::optional<Span> bar_unit_of(const Token& token) {
  for (const TimeUnit& unit : kUnits) {
    if (unit.span != Span{} && token.text.size() == unit.singular.size() + 2 &&
        token.is(std::string(unit.singular) + "ly")) {
      return unit.span;
    }
  }
  return {};
}

Universe parse_universe(Tokens& tokens) {
  using enum Universe::Kind;
  const size_t in = tokens.index() - 1;
  Universe universe;
  if (tokens.accept("(")) {
    universe.kind = kList;
    do {
      universe.names.push_back(parse_name(tokens, Sort::kSymbol));
    } while (tokens.accept(","));
    tokens.expect(")");
    mark(tokens, Sort::kStocks, in);
    return universe;
  }
  const auto ends_it = [&](size_t ahead) {
    const Token& token = tokens.peek(ahead);
    return token.kind == kEnd || token.kind == kSign ||
           token.is_any(
               {"select", "show", "graph", "summarize", "analyze", "correlate", "when", "where"});
  };
  if (ends_it(0) && !ends_it(1) && !tokens.peek().is("^"))
    throw tokens.expected(R"(a group, "portfolio" or "(")");
  if (!ends_it(1)) tokens.accept("the");
  universe.kind = !ends_it(1) && tokens.accept("portfolio") ? kPortfolio : kGroup;
  universe.names = {parse_name(tokens, universe.kind == kGroup ? Sort::kGroup : Sort::kPortfolio)};
  mark(tokens, Sort::kStocks, in);
  return universe;
}

size_t period_length(const Tokens& tokens, size_t ahead) {
  const Token& count = tokens.peek(ahead);
  const Token& next = tokens.peek(ahead + 1);
  if (count.kind != kNumber) return 0;
  const bool hyphen = next.is("-") && count.touches(next) && next.touches(tokens.peek(ahead + 2));
  const size_t length = hyphen ? 3 : 2;
  return time_unit_of(tokens.peek(ahead + length - 1)) != nullptr ? length : 0;
}

int parse_count(Tokens& tokens, std::string_view what) {
  if (tokens.peek().kind != kNumber) throw tokens.expected("a number");
  const Token& token = tokens.take();
  mark(tokens, Sort::kCount, tokens.index() - 1);
  const double number = *parse_double(token.text);
  if (number > kLongestPeriod) {
    throw Error(sqlstate::kOutOfRange, "{} cannot count more than {}", what, kLongestPeriod)
        .at(token.begin);
  }
  if (number != std::floor(number) || number < 0) {
    throw Error(sqlstate::kSyntax, "{} needs a whole number, not {}", what, abbreviate(token.text))
        .at(token.begin);
  }
  return static_cast<int>(number);
}

Period parse_period(Tokens& tokens) {
  if (tokens.peek().kind != kNumber) throw tokens.expected(R"(a period, such as "3 days")");
  const size_t first = tokens.index();
  const int count = parse_count(tokens, "a period");
  tokens.accept("-");
  const Span span = parse_unit(tokens).span;
  mark(tokens, Sort::kPeriod, first);
  if (span == Span{} || count == 0) return count;
  return Span{span.months * count, span.days * count};
}

Period parse_window(Tokens& tokens) {
  const size_t position = tokens.peek().begin;
  const Period period = parse_period(tokens);
  if (period == Period(0)) {
    throw Error(sqlstate::kBadArgument, "this period must be at least 1 day").at(position);
  }
  return period;
}

Period parse_window_or_unit(Tokens& tokens) {
  if (tokens.peek().kind == kNumber) return parse_window(tokens);
  const size_t first = tokens.index();
  tokens.accept("a");
  if (time_unit_of(tokens.peek()) == nullptr) return parse_window(tokens);
  const Span span = parse_unit(tokens).span;
  mark(tokens, Sort::kPeriod, first);
  return span == Span{} ? Period(1) : span;
}

std::optional<Comparison> accept_comparison(Tokens& tokens) {
  using enum Comparison;
  static constexpr std::array<std::pair<std::string_view, Comparison>, 15> kSpellings{{
      {"<", kLess},
      {"less than", kLess},
      {"below", kLess},
      {"<=", kAtMost},
      {"at most", kAtMost},
      {"=", kEqual},
      {"exactly", kEqual},
      {"!=", kUnequal},
      {"<>", kUnequal},
      {">=", kAtLeast},
      {"at least", kAtLeast},
      {">", kGreater},
      {"more than", kGreater},
      {"greater than", kGreater},
      {"above", kGreater},
  }};
  if (tokens.comes("at most once")) return {};
  for (const auto& [spelling, op] : kSpellings) {
    if (tokens.accept(spelling)) return op;
  }
  return {};
}

std::optional<TestPeriod> accept_test_period(Tokens& tokens) {
  if (tokens.accept("over")) {
    const Period length = tokens.peek().kind == kNumber ? parse_window(tokens) : 1;
    return TestPeriod{reversed(length), 0, true};
  }
  const size_t position = tokens.peek().begin;
  if (!tokens.accept("from")) return {};
  const Period from = parse_range_end(tokens);
  tokens.expect("to");
  const Period to = parse_range_end(tokens);
  if (is_after(from, to)) throw_backward(position);
  return TestPeriod{from, to, false};
}

std::optional<TestPeriod> accept_repeat(Tokens& tokens) {
  const size_t position = tokens.peek().begin;
  const size_t first = tokens.index();
  if (!tokens.accept("repeated")) return {};
  if (!tokens.peek().is_any({"for", "from"})) throw tokens.expected(R"("for" or "from")");
  std::optional<TestPeriod> range = accept_test_period(tokens);
  if (!range) {
    tokens.take();
    tokens.accept("the");
    const Period end =
        tokens.peek().kind == kNumber ? parse_period(tokens) : parse_range_end(tokens);
    range = is_backward(end) ? TestPeriod{end, 0, false} : TestPeriod{0, end, false};
  }
  if (std::max(most_days_in(range->from), most_days_in(range->to)) > kLongestRepeat) {
    throw Error(sqlstate::kLimit, "a repeat cannot reach more than {} days from its event",
                kLongestRepeat)
        .at(position);
  }
  mark(tokens, Sort::kClause, first);
  return range;
}

double parse_number(Tokens& tokens, std::string_view what) {
  const size_t first = tokens.index();
  const double sign = tokens.peek().is_any({"-", "+"}) && tokens.take().is("-") ? -1 : 1;
  if (tokens.peek().kind != kNumber) throw tokens.expected(what);
  const Token& token = tokens.take();
  const double value = *parse_double(token.text);
  if (!std::isfinite(value)) {
    throw Error(sqlstate::kOutOfRange, "number {} is too large", abbreviate(token.text))
        .at(token.begin);
  }
  mark(tokens, Sort::kNumber, first);
  return sign * value;
}

}  // namespace mimsy::language
