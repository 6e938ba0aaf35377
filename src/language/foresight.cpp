// How far into the future a formula looks.
#include "mimsy/language/foresight.h"

namespace mimsy::language {
namespace {

template <class Form>
Period own_reach(const Form& form) {
  if constexpr (std::is_same_v<Form, Offset>) return form.distance;
  if constexpr (std::is_same_v<Form, Aggregate>) return form.ahead ? *form.period : 0;
  if constexpr (std::is_same_v<Form, DaysFrom>) return form.until ? 1 : 0;
  if constexpr (requires { form.stretch; }) return form.stretch ? form.stretch->to : 0;
  return 0;
}

}  // namespace

Foresight foresight_of(const Node& node) {
  std::optional<Foresight> furthest;
  for_each_child(node.form, [&](const NodePtr& child) {
    if (child->dates == Node::Dates::kNone) return;
    const Foresight own = foresight_of(*child);
    if (!furthest || own.horizon.length() > furthest->horizon.length()) furthest = own;
  });
  Foresight result = furthest.value_or(Foresight{});
  const Period reach = std::visit([](const auto& form) { return own_reach(form); }, node.form);
  if (reach == Period(0)) return result;
  if (!is_backward(reach)) result.phrase = node.phrase;
  if (const auto* span = std::get_if<Span>(&reach)) {
    result.horizon.calendar_days += span->months * 30.4375 + span->days;
  } else {
    result.horizon.days += std::get<int>(reach);
  }
  return result;
}

}  // namespace mimsy::language
