// Narrows reads to the dates that a query's condition allows.
#include "mimsy/language/pushdown.h"

#include <algorithm>

namespace mimsy::language {
namespace {

constexpr int64_t kEverything = kLastDay;

DayRange outside(DayRange range) {
  if (range.empty()) return {};
  if (range.first == kFirstDay) return {range.last + 1, kLastDay};
  if (range.last == kLastDay) return {kFirstDay, range.first - 1};
  return {};
}

// The dates on which `node` can have the value `truth`.
DayRange dates_when(const Node& node, bool truth) {
  if (const auto* date = std::get_if<DateIn>(&node.form)) {
    return truth ? date->range : outside(date->range);
  }
  if (const auto* negation = std::get_if<Not>(&node.form)) {
    return dates_when(*negation->operand, !truth);
  }
  const auto* logic = std::get_if<Logic>(&node.form);
  if (logic == nullptr) return {};
  const DayRange a = dates_when(*logic->left, truth);
  const DayRange b = dates_when(*logic->right, truth);
  return logic->conjunction == truth ? overlap(a, b) : hull(a, b);
}

// How many days of its inputs a step needs around the range, given how many are needed of it.
int64_t margin_of_inputs(const Step& step, int64_t margin) {
  const Operation* operation = find_operation(step.function, step.arguments.size());
  if (operation == nullptr || operation->needs == Needs::kAllDays) return kEverything;
  // One more for a cross or a move with no period.
  margin += 1;
  for (const Term& argument : step.arguments) {
    if (const auto* period = std::get_if<Period>(&argument)) margin += most_days_in(*period);
  }
  return std::min(margin, kEverything);
}

}  // namespace

DayRange possible_dates(const Node& condition) {
  const DayRange range = dates_when(condition, true);
  return range.empty() ? kNoDays : range;
}

std::pair<Date, Date> ends_of(DayRange range) {
  if (range.empty()) range = kNoDays;
  return {Date{range.first}, Date{range.last}};
}

void focus_reads(Plan& plan, DayRange range) {
  if (range == DayRange{}) return;
  Steps& steps = plan.steps;
  std::vector<int64_t> margins(steps.size());
  for (const Output& output : plan.outputs) {
    // A repeat shows days outside the range.
    if (const auto* value = std::get_if<Ref>(&output.value)) {
      margins[value->step] = plan.anchor ? kEverything : 0;
    }
  }
  for (size_t i = steps.size(); i-- > 0;) {
    Step& step = steps[i];
    if ((step.function == kRead || step.function == kReadRaw) && margins[i] < kEverything) {
      const auto [first, last] = ends_of(range);
      step.arguments.insert(step.arguments.end(),
                            {first, last, Period(static_cast<int>(margins[i]))});
    }
    // between() needs one day at or beyond each end to know that it has enough.
    const int64_t margin = step.function == "between" ? 1 : margin_of_inputs(step, margins[i]);
    for (const Term& argument : step.arguments) {
      if (const auto* input = std::get_if<Ref>(&argument)) {
        margins[input->step] = std::max(margins[input->step], margin);
      }
    }
  }
}

}  // namespace mimsy::language
