// Narrows reads to the dates that a query's condition allows.
#include "mimsy/language/pushdown.h"

#include <algorithm>

namespace mimsy::language {
namespace {

constexpr int64_t kUnused = -1;
constexpr int64_t kEverything = kLastDay;

DayRange outside(DayRange range) {
  if (range.empty()) return {};
  if (range.first == kFirstDay) return {range.last + 1, kLastDay};
  if (range.last == kLastDay) return {kFirstDay, range.first - 1};
  return {};
}

// A condition of date ranges that is true wherever `node` can have the value `truth`.
NodePtr ranges_when(const NodePtr& node, bool truth) {
  if (node->is<DateIn>()) return negate_if(!truth, node);
  if (const auto* negation = std::get_if<Not>(&node->form)) {
    return ranges_when(negation->operand, !truth);
  }
  const auto* logic = std::get_if<Logic>(&node->form);
  if (logic == nullptr) return nullptr;
  const NodePtr a = ranges_when(logic->left, truth);
  const NodePtr b = ranges_when(logic->right, truth);
  const bool both = logic->conjunction == truth;
  if (a && b) return make_node(node->position, Logic{both, a, b});
  return !both ? nullptr : a ? a : b;
}

DayRange hull_of(const Node& ranges) {
  if (const auto* date = std::get_if<DateIn>(&ranges.form)) return date->range;
  if (const auto* negation = std::get_if<Not>(&ranges.form)) {
    return outside(hull_of(*negation->operand));
  }
  const auto& [conjunction, left, right] = std::get<Logic>(ranges.form);
  return (conjunction ? overlap : hull)(hull_of(*left), hull_of(*right));
}

// How many days of an input a step needs around the range, given how many are needed of it.
int64_t margin_of_input(const Step& step, size_t input, int64_t margin) {
  if (step.function == kPick || step.function == kKeys) return margin;
  // A section has no way to get more days later.
  if (step.function == kSection) return margin == 0 ? 0 : kEverything;
  const Operation* operation = find_operation(step.function, step.arguments.size());
  if (operation == nullptr || operation->needs == Needs::kAllDays ||
      operation->parameters[input].kind == Kind::kWhole) {
    return kEverything;
  }
  if (operation->needs == Needs::kItsOwn) return 0;
  if (operation->needs == Needs::kSameDay) return margin;
  int64_t periods = 0;
  for (const Term& argument : step.arguments) {
    if (const auto* period = std::get_if<Period>(&argument)) periods += most_days_in(*period);
  }
  // One more for a cross or a move with no period.
  return std::min(
      operation->needs == Needs::kWholePeriods ? (margin + 2) * periods : margin + periods + 1,
      kEverything);
}

}  // namespace

NodePtr date_ranges_in(const NodePtr& condition) { return ranges_when(condition, true); }

DayRange possible_dates(const NodePtr& condition) {
  const NodePtr ranges = date_ranges_in(condition);
  const DayRange range = ranges ? hull_of(*ranges) : DayRange{};
  return range.empty() ? kNoDays : range;
}

std::pair<Date, Date> ends_of(DayRange range) {
  if (range.empty()) range = kNoDays;
  return {Date{range.first}, Date{range.last}};
}

void add_gates(Plan& plan, DayRange range) {
  constexpr Day kMostDays = 366;
  constexpr size_t kMostGates = 4;
  if (!plan.stocks || plan.summary || range.empty() || range.last - range.first >= kMostDays)
    return;
  plan.gate_dates = range;
  for (std::vector<Ref> left{plan.rows}; !left.empty() && plan.gates.size() < kMostGates;) {
    const Ref part = left.back();
    left.pop_back();
    const Step& step = plan.steps[part.step];
    if (step.function == "both") left.push_back(std::get<Ref>(step.arguments[1]));
    if (step.function == "both" || step.function == "between") {
      left.push_back(std::get<Ref>(step.arguments[0]));
    } else if (step.per_stock && step.function != "known" && step.function != kPick) {
      plan.gates.push_back(part);
    }
  }
}

void focus_reads(Plan& plan, DayRange range) {
  if (range == DayRange{}) return;
  Steps& steps = plan.steps;
  std::vector<int64_t> margins(steps.size(), kUnused);
  const auto need = [&](const Term& term, int64_t margin) {
    if (const auto* ref = std::get_if<Ref>(&term)) {
      margins[ref->step] = std::max(margins[ref->step], margin);
    }
  };
  need(plan.rows, 0);
  if (plan.stocks) need(*plan.stocks, 0);
  if (plan.summary) {
    need(plan.summary->key, 0);
    need(plan.summary->allowed, 0);
  }
  // A repeat shows days outside the range.
  if (plan.anchor) need(*plan.anchor, kEverything);
  for (const Output& output : plan.outputs) {
    for (const Term& term : output.formula) need(term, plan.anchor ? kEverything : 0);
  }

  const auto [first, last] = ends_of(range);
  for (size_t i = steps.size(); i-- > 0;) {
    if (margins[i] == kUnused) continue;
    std::vector<Term>& arguments = steps[i].arguments;
    for (size_t input = 0; input < arguments.size(); ++input) {
      if (std::holds_alternative<Ref>(arguments[input])) {
        need(arguments[input], margin_of_input(steps[i], input, margins[i]));
      }
    }
    if (steps[i].function == kSection && margins[i] == 0) {
      arguments.resize(arguments.size() - 2);
      arguments.insert(arguments.end(), {first, last});
    } else if (steps[i].is_read() && margins[i] < kEverything) {
      // between() needs one day at or beyond each end to know that it has enough.
      arguments.insert(arguments.end(), {first, last, Period(static_cast<int>(margins[i] + 1))});
    }
  }
}

}  // namespace mimsy::language
