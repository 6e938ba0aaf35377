// Finds the steps whose results matter only on the days on which some condition is true.
//
// Each use of a result names conditions outside which it does not look, and a step has those that
// all its uses name. They are only ever conditions that come earlier in a walk of the plan, which
// is why no guard needs what it guards.
#include "mimsy/engine/guards.h"

namespace mimsy::engine {
namespace {

// In order. Leaving some out loses only speed, and keeps the time for a long query linear.
using Conditions = std::vector<Ref>;
constexpr size_t kMostConditions = 8;

Conditions united(const Conditions& a, const Conditions& b) {
  Conditions all;
  std::ranges::set_union(a, b, std::back_inserter(all));
  if (all.size() > kMostConditions) all.erase(all.begin(), all.end() - kMostConditions);
  return all;
}

struct Use {
  Conditions only_where = {};
  bool is_for_truth = false;  // so that false need not differ from unknown
  DayRange dates = {};
};

class GuardFinder {
 public:
  GuardFinder(const Steps& steps, const Pass& pass)
      : steps_(steps), implied_(steps.size()), uses_(steps.size()) {
    for (size_t i = 0; i < steps.size(); ++i) note_implied({i});
    const auto* rows = std::get_if<Rows>(&pass.output);
    if (rows != nullptr && !rows->anchor) {
      use(rows->dates, {{}, true});
      for (const Attribute& attribute : rows->attributes) {
        for_each_input(attribute.value,
                       [&](Ref value) { use(value, {implied_[rows->dates.step]}); });
      }
    } else {
      for_each_input(pass.output, [&](Ref root) { use(root, {}); });
    }
    for (const Ref prefilter : pass.prefilters) use(prefilter, {{}, true, pass.prefilter_dates});
  }

  Guards find() {
    Guards guards;
    for (size_t i = steps_.size(); i-- > 0;) {
      if (!uses_[i] || steps_[{i}].scope == Step::Scope::kQuery) continue;
      const Call* call = call_at({i});
      if (call != nullptr) {
        use_arguments(*call, *uses_[i]);
      } else {
        for_each_input(steps_[{i}].form, [&](Ref input) { use(input, {}); });
      }
      if (call != nullptr ? call->operation->run_on == nullptr : steps_[{i}].as<Read>() == nullptr)
        continue;
      const Conditions& conditions = uses_[i]->only_where;
      guards[{i}] = {conditions.empty() ? std::nullopt : std::optional(conditions.back()),
                     uses_[i]->dates};
    }
    return guards;
  }

 private:
  const Call* call_at(Ref ref) const {
    return steps_[ref].scope == Step::Scope::kStock ? steps_[ref].as<Call>() : nullptr;
  }

  // The conditions that are true wherever the step is.
  void note_implied(Ref ref) {
    Conditions& implied = implied_[ref.step] = {ref};
    const Call* call = call_at(ref);
    const std::string_view name = call != nullptr ? call->operation->name : std::string_view();
    const auto add = [&](size_t i) { implied = united(implied, implied_by(call->arguments[i])); };
    if (name == "both" || name == "between") add(0);
    if (name == "both" || name == "among") add(1);
  }

  const Conditions& implied_by(const Term& term) const {
    return implied_[std::get<Ref>(term).step];
  }

  void use(Ref ref, Use more) {
    std::optional<Use>& all = uses_[ref.step];
    if (all) {
      std::erase_if(more.only_where, [&](Ref condition) {
        return !std::ranges::binary_search(all->only_where, condition);
      });
      more.is_for_truth &= all->is_for_truth;
      more.dates = hull(more.dates, all->dates);
    }
    all = std::move(more);
  }

  void use_arguments(const Call& call, const Use& own) {
    const std::string_view name = call.operation->name;
    const bool is_by_day = call.operation->needs == Needs::kSameDay || name == "between";
    // Such an operation takes nothing from its other argument unless the test is true.
    const bool has_test =
        name == "only" || (own.is_for_truth && (name == "among" || name == "both"));
    const size_t test = name == "both" ? 0 : 1;
    for (size_t i = 0; i < call.arguments.size(); ++i) {
      const auto* input = std::get_if<Ref>(&call.arguments[i]);
      if (input == nullptr) continue;
      Use needed;
      if (is_by_day && call.operation->parameters[i].kind != Kind::kWhole) needed = own;
      if (name == "between") needed.dates = overlap(own.dates, dates_among(call.arguments));
      if (has_test && i != test)
        needed.only_where = united(needed.only_where, implied_by(call.arguments[test]));
      needed.is_for_truth =
          (has_test && i == test) ||
          (own.is_for_truth && (name == "both" || name == "or" || name == "between"));
      use(*input, std::move(needed));
    }
  }

  const Steps& steps_;
  std::vector<Conditions> implied_;
  std::vector<std::optional<Use>> uses_;
};

}  // namespace

Guards guards_for(const Steps& steps, const Pass& pass) { return GuardFinder(steps, pass).find(); }

}  // namespace mimsy::engine
