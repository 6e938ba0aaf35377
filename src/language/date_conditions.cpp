// The grammar of dates in a query: "date is ...", and the period of a figure.
#include "mimsy/language/phrases.h"

#include "mimsy/language/dates.h"
#include "mimsy/language/marks.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using enum Token::Kind;

Name parse_date_text(Tokens& tokens) {
  if (tokens.peek().kind == kSign || tokens.peek().kind == kEnd) throw tokens.expected("a date");
  const Token* last = &tokens.take();
  Name date{last->text, last->begin, last->kind == kString};
  const auto continues = [&](const Token& next) {
    return last->touches(next) &&
           (next.kind == kWord || next.kind == kNumber || next.is_any({"-", "/", ":", "+"}));
  };
  while (!date.quoted && continues(tokens.peek())) {
    last = &tokens.take();
    date.text += last->text;
  }
  return date;
}

DayRange compared_with(Comparison op, DayRange date) {
  switch (op) {
    case Comparison::kLess: return {kFirstDay, date.first - 1};
    case Comparison::kAtMost: return {kFirstDay, date.last};
    case Comparison::kAtLeast: return {date.first, kLastDay};
    case Comparison::kGreater: return {date.last + 1, kLastDay};
    default: return date;
  }
}

// "after D", "before D", or the two joined by "and".
DayRange parse_bounds(Tokens& tokens) {
  const size_t position = tokens.peek().begin;
  const bool after = tokens.take().is("after");
  DayRange range =
      compared_with(after ? Comparison::kGreater : Comparison::kLess, parse_date(tokens));
  const bool is_unknown = tokens.peek(2).is_argument || range.empty();
  if (after && tokens.accept("and before")) range.last = parse_date(tokens).first - 1;
  if (!after && tokens.accept("and after")) range.first = parse_date(tokens).last + 1;
  if (!is_unknown && range.first > range.last + 2) throw_backward(position);
  return range;
}

DayRange parse_from_to(Tokens& tokens) {
  const size_t position = tokens.take().begin;
  const Day first = parse_date(tokens).first;
  tokens.expect("to");
  const DayRange range{first, parse_date(tokens).last};
  if (range.empty()) throw_backward(position);
  return range;
}

// After "on" or "in", the name of a weekday or a month means every one of them.
Node::Form parse_on_or_in(Tokens& tokens) {
  tokens.take();
  std::string_view word = trim(tokens.peek().text);
  if (tokens.peek().touches(tokens.peek(1)) && tokens.peek(1).is_any({"-", "/"})) word = {};
  const auto month = month_named(word);
  const auto weekday =
      weekday_named(lower(word).ends_with("days") ? word.substr(0, word.size() - 1) : word);
  if (!month && !weekday) return DateIn{parse_date(tokens)};
  tokens.take();
  return DateField{month.has_value(), month ? *month : *weekday};
}

// "[the] first day of [the] month [of sp500]", if that comes next.
std::optional<PeriodEdge> accept_period_edge(Tokens& tokens) {
  size_t side = tokens.peek().is("on") ? 1 : 0;
  if (tokens.peek(side).is("the")) ++side;
  const size_t day = side + (tokens.peek(side + 1).is("trading") ? 2 : 1);
  if (!tokens.peek(side).is_any({"first", "last"}) || unit_span(tokens.peek(day)) != Span{} ||
      !tokens.peek(day + 1).is("of")) {
    return {};
  }
  tokens.accept("on");
  tokens.accept("the");
  PeriodEdge edge{tokens.take().is("last"), {}, {}};
  tokens.accept("trading");
  tokens.take();
  tokens.take();
  tokens.accept("the");
  edge.unit = unit_span(tokens.peek()).value_or(Span{});
  if (edge.unit == Span{}) throw tokens.expected("week, month, quarter or year");
  tokens.take();
  if (tokens.accept("of")) {
    const Name symbol = parse_name(tokens, Sort::kSymbol);
    edge.operand = make_node(symbol.position, PropertyOf{{"close", symbol.position}, symbol});
  }
  return edge;
}

bool is_calendar_unit(const Token& token) { return unit_span(token).value_or(Span{}) != Span{}; }

bool starts_to_date(const Tokens& tokens, size_t ahead) {
  return is_calendar_unit(tokens.peek(ahead)) && tokens.comes("to date", ahead + 1);
}

std::optional<Recent> accept_recent(Tokens& tokens) {
  if (starts_to_date(tokens, 0) || (starts_to_date(tokens, 2) && tokens.accept("in the"))) {
    const Span unit = *unit_span(tokens.take());
    tokens.expect("to date");
    return Recent{unit, Recent::Kind::kToDate};
  }
  if (is_calendar_unit(tokens.peek(3)) && tokens.accept("in the previous"))
    return Recent{*unit_span(tokens.take()), Recent::Kind::kPrevious};
  if (tokens.accept("before latest")) return Recent{1, Recent::Kind::kBeforeLast};
  if (tokens.accept("latest") || tokens.accept("the latest")) return Recent{1};
  // "in last week" means the previous calendar week, so it is left to be parsed as a date.
  if (tokens.accept("in the last") || tokens.accept("over the last") ||
      (period_length(tokens, 2) != 0 && tokens.accept("in last"))) {
    return Recent{parse_window_or_unit(tokens)};
  }
  return {};
}

std::variant<DayRange, Recent> parse_extent_dates(Tokens& tokens) {
  if (tokens.accept("over all days")) return DayRange{};
  if (tokens.accept("today")) return Recent{1};
  if (const std::optional<Recent> recent = accept_recent(tokens)) return *recent;
  if (tokens.peek().is("from")) return parse_from_to(tokens);
  if (tokens.peek().is_any({"after", "before"})) return parse_bounds(tokens);
  const bool since = tokens.take().is("since");
  return compared_with(since ? Comparison::kAtLeast : Comparison::kEqual, parse_date(tokens));
}

}  // namespace

bool starts_extent(const Tokens& tokens, size_t ahead) {
  const Token& word = tokens.peek(ahead);
  if (starts_currency(tokens, ahead) || tokens.comes("in bands", ahead) ||
      tokens.comes("in portfolio", ahead))
    return false;
  if (word.is_any({"in", "on", "since", "from", "after", "before"})) {
    return (tokens.comes("in the", ahead) && starts_to_date(tokens, ahead + 2)) ||
           tokens.comes("in the last", ahead) || tokens.comes("in the previous", ahead) ||
           !tokens.peek(ahead + 1).is_any({"the", "event", "previous", "current", "next"});
  }
  return word.is("today") || starts_to_date(tokens, ahead) ||
         tokens.comes("over the last", ahead) || tokens.comes("over all days", ahead);
}

std::optional<Extent> accept_extent(Tokens& tokens) {
  if (!starts_extent(tokens)) return {};
  Extent extent{parse_extent_dates(tokens)};
  if (is_calendar_unit(tokens.peek(1)) && tokens.accept("by"))
    extent.by = *unit_span(tokens.take());
  return extent;
}

DayRange parse_date(Tokens& tokens) {
  const bool is_unknown = tokens.peek().is_argument;
  const Name text = marked(tokens, Sort::kDate, [&] { return parse_date_text(tokens); });
  if (is_unknown) return {kFirstDay, kLastDay};
  if (const std::optional<DayRange> date = parse_date(text.text, tokens.today())) return *date;
  throw Error(sqlstate::kBadDate, "\"{}\" is not a date", abbreviate(text.text))
      .with_hint(R"(Write a date as 1990-01-02, 1/2/90, "January 2, 1990" or "three days ago".)")
      .at(text.position);
}

NodePtr accept_date_condition(Tokens& tokens) {
  if (!tokens.peek().is("date") ||
      !tokens.peek(1).is_any({"is", "=", "!=", "<>", "<", "<=", ">", ">="})) {
    return nullptr;
  }
  const size_t position = tokens.take().begin;
  const bool negated = tokens.accept("is") && tokens.accept("not");
  const auto condition = [&](Node::Form form) {
    return negate_if(negated, make_node(position, std::move(form)));
  };
  if (std::optional<PeriodEdge> edge = accept_period_edge(tokens)) return condition(*edge);
  if (const std::optional<Recent> recent = accept_recent(tokens)) return condition(*recent);
  if (tokens.peek().is("from")) return condition(DateIn{parse_from_to(tokens)});
  if (tokens.peek().is_any({"after", "before"})) return condition(DateIn{parse_bounds(tokens)});
  if (tokens.peek().is_any({"on", "in"})) return condition(parse_on_or_in(tokens));
  const Comparison op = accept_comparison(tokens).value_or(Comparison::kEqual);
  if (op == Comparison::kEqual && tokens.accept("latest")) return condition(Recent{1});
  return negate_if(op == Comparison::kUnequal,
                   condition(DateIn{compared_with(op, parse_date(tokens))}));
}

}  // namespace mimsy::language
