// Narrows reads to the dates that a query's condition allows.
#include "mimsy/language/planner.h"

#include <algorithm>

namespace mimsy::language {
namespace {

using engine::Ref;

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
int64_t margin_of_input(const engine::Step& step, Ref input, int64_t margin) {
  if (step.as<engine::Pick>() != nullptr) return margin;
  // A cross-section has no way to get more days later.
  if (step.as<engine::CrossSection>() != nullptr) return margin == 0 ? 0 : kEverything;
  const auto* call = step.as<engine::Call>();
  if (call == nullptr || call->operation->needs == Needs::kAllDays) return kEverything;
  const auto& [operation, arguments] = *call;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (operation->parameters[i].kind == Kind::kWhole && arguments[i] == engine::Term(input))
      return kEverything;
  }
  if (operation->needs == Needs::kItsDates) return operation->earlier_days;
  if (operation->needs == Needs::kSameDay) return margin;
  int64_t periods = operation->earlier_days;
  for (const engine::Term& argument : arguments) {
    if (const auto* period = std::get_if<Period>(&argument)) periods += most_days_in(*period);
  }
  // A few more days for the series to change in.
  if (operation->needs == Needs::kFadingDays) periods = periods * (operation->fading + 1) + 16;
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

void add_prefilters(engine::Plan& plan, DayRange range) {
  constexpr Day kMostDays = 366;
  constexpr size_t kMostPrefilters = 4;
  engine::Pass& pass = plan.answer;
  const auto* rows = std::get_if<engine::Rows>(&pass.output);
  if (!pass.stocks || rows == nullptr || range.empty() || range.last - range.first >= kMostDays)
    return;
  pass.prefilter_dates = range;
  for (std::vector<Ref> left{rows->dates};
       !left.empty() && pass.prefilters.size() < kMostPrefilters;) {
    const Ref part = left.back();
    left.pop_back();
    const engine::Step& step = plan.steps[part];
    const auto* call = step.as<engine::Call>();
    const std::string_view name = call != nullptr ? call->operation->name : std::string_view();
    if (name == "both" || name == "between") {
      std::ranges::reverse_copy(inputs_of(*call), std::back_inserter(left));
    } else if (step.scope == engine::Step::Scope::kStock && name != "known" &&
               step.as<engine::Pick>() == nullptr) {
      pass.prefilters.push_back(part);
    }
  }
}

void focus_reads(engine::Plan& plan, DayRange range) {
  struct Need {
    DayRange dates;
    int64_t margin;
  };
  std::vector<std::optional<Need>> needs(plan.steps.size());
  const auto need = [&](Ref ref, DayRange dates, int64_t margin) {
    const Need before = needs[ref.step].value_or(Need{kNoDays, 0});
    needs[ref.step] = {hull(before.dates, dates), std::max(before.margin, margin)};
  };
  for (const Ref root : roots_of(plan.answer)) need(root, range, 0);
  // A repeat shows days outside the range.
  if (!std::holds_alternative<engine::BacktestInputs>(plan.answer.output) &&
      plan.answer.rows().anchor) {
    const engine::Rows& rows = plan.answer.rows();
    need(*rows.anchor, range, kEverything);
    for (const engine::Attribute& attribute : rows.attributes)
      for_each_input(attribute.value, [&](Ref value) { need(value, range, kEverything); });
  }

  for (size_t i = needs.size(); i-- > 0;) {
    if (!needs[i]) continue;
    const auto [dates, margin] = *needs[i];
    engine::Step& step = plan.steps[{i}];
    const auto* call = step.as<engine::Call>();
    const DayRange of_inputs = call != nullptr && call->operation->needs == Needs::kItsDates
                                   ? dates_among(call->arguments)
                                   : dates;
    for_each_input(step.form, [&, margin = margin](Ref input) {
      need(input, of_inputs, margin_of_input(step, input, margin));
    });
    if (dates == DayRange{}) continue;
    const DayRange focus = dates.empty() ? kNoDays : dates;
    if (auto* section = std::get_if<engine::CrossSection>(&step.form);
        section != nullptr && margin == 0)
      section->dates = focus;
    if (auto* read = std::get_if<engine::Read>(&step.form);
        read != nullptr && margin < kEverything) {
      read->dates = focus;
      // between() needs one day at or beyond each end to know that it has enough.
      read->margin = margin + 1;
    }
  }
}

}  // namespace mimsy::language
