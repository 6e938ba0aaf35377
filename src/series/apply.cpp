// Runs an operation: checks its arguments, and carries excerpts through it.
#include "mimsy/error.h"
#include "mimsy/interrupt.h"
#include "mimsy/series/operations.h"

namespace mimsy {
namespace {

std::vector<Argument> made_whole(std::vector<Argument> arguments) {
  for (Argument& argument : arguments) {
    if (auto* value = std::get_if<ValuePtr>(&argument)) *value = whole(*value);
  }
  return arguments;
}

}  // namespace

void check_period(std::string_view name, Kind kind, Period period) {
  const Span length =
      std::holds_alternative<int>(period) ? Span{0, std::get<int>(period)} : std::get<Span>(period);
  const auto too_long = [](int count) { return count < -kLastDay || count > kLastDay; };
  if (too_long(length.months) || too_long(length.days)) {
    throw Error(sqlstate::kOutOfRange, "{} is longer than the calendar", name);
  }
  if (kind == Kind::kWindow && (length.months < 0 || length.days < 0 || length == Span{})) {
    throw Error(sqlstate::kBadArgument, "{} must be positive", name);
  }
}

ValuePtr apply(const Operation& operation, std::vector<Argument> arguments) {
  check_interrupt();
  Cuts cuts;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (const auto* period = std::get_if<Period>(&arguments[i])) {
      check_period(operation.parameters[i].name, operation.parameters[i].kind, *period);
    } else if (const auto* value = std::get_if<ValuePtr>(&arguments[i])) {
      cuts.start |= (*value)->cuts().start;
      cuts.end |= (*value)->cuts().end;
    }
  }
  if (!cuts.any() || operation.needs == Needs::kItsOwn) return operation.run(arguments);
  if (operation.needs == Needs::kAllDays) return operation.run(made_whole(std::move(arguments)));

  ValuePtr result = operation.run(arguments);
  result->mark_excerpt(cuts, [&operation, arguments = std::move(arguments)] {
    check_interrupt();
    return operation.run(made_whole(arguments));
  });
  return result;
}

}  // namespace mimsy
