// The grammar of "date is ...".
#include "mimsy/language/date_conditions.h"

#include "mimsy/language/phrases.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using enum Token::Kind;

// A string, or tokens with no space between them, as in 1990-01-02.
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

Day parse_date(Tokens& tokens) {
  const Name date = parse_date_text(tokens);
  if (const std::optional<Day> day = parse_iso_day(trim(date.text))) return *day;
  throw Error(sqlstate::kBadDate, "\"{}\" is not a date", abbreviate(date.text))
      .with_hint("Write a date as 1990-01-02.")
      .at(date.position);
}

DayRange compared_with(Comparison op, Day day) {
  switch (op) {
    case Comparison::kLess: return {kFirstDay, day - 1};
    case Comparison::kAtMost: return {kFirstDay, day};
    case Comparison::kAtLeast: return {day, kLastDay};
    case Comparison::kGreater: return {day + 1, kLastDay};
    default: return {day, day};
  }
}

// "after D", "before D", or the two joined by "and".
DayRange parse_bounds(Tokens& tokens) {
  const bool after = tokens.take().is("after");
  const Day day = parse_date(tokens);
  DayRange range = compared_with(after ? Comparison::kGreater : Comparison::kLess, day);
  if (after && tokens.accept("and before")) range.last = parse_date(tokens) - 1;
  if (!after && tokens.accept("and after")) range.first = parse_date(tokens) + 1;
  return range;
}

DayRange parse_range(Tokens& tokens) {
  const size_t position = tokens.peek().begin;
  if (!tokens.accept("from")) return parse_bounds(tokens);
  const Day first = parse_date(tokens);
  tokens.expect("to");
  const DayRange range{first, parse_date(tokens)};
  if (range.empty()) {
    throw Error(sqlstate::kBadArgument, "this range ends before it starts").at(position);
  }
  return range;
}

}  // namespace

std::optional<DateCondition> accept_date_condition(Tokens& tokens) {
  if (!tokens.peek().is("date") ||
      !tokens.peek(1).is_any({"is", "=", "!=", "<>", "<", "<=", ">", ">="})) {
    return {};
  }
  tokens.take();
  const bool negated = tokens.accept("is") && tokens.accept("not");
  if (tokens.peek().is_any({"from", "after", "before"})) {
    return DateCondition{DateIn{parse_range(tokens)}, negated};
  }
  const Comparison op = accept_comparison(tokens).value_or(Comparison::kEqual);
  return DateCondition{DateIn{compared_with(op, parse_date(tokens))},
                       negated != (op == Comparison::kUnequal)};
}

}  // namespace mimsy::language
