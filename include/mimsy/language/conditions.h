// Turns resolved conditions into steps.
#pragma once

#include "mimsy/language/expressions.h"

namespace mimsy::language {

// A comparison of two constants is the same on every date: true, false or unknown.
using Verdict = std::optional<bool>;
using Test = std::variant<Ref, Verdict>;

// `node` is a Compare, a Change, a Cross, a Held or a FirstDay.
Test plan_test(const Node& node, ExpressionPlanner& expressions);

// Parts such as date conditions are known on any date, so a condition is planned in two stages: its
// tests, and then its logic on the dates in question.
class ConditionPlanner {
 public:
  ConditionPlanner(const Node& condition, ExpressionPlanner& expressions);

  // The series on whose days a test is known, or an atom matches.
  const std::vector<Ref>& own_days() const { return own_days_; }
  // Whether its worth lies in being known on other dates as well.
  bool needs_calendar() const { return needs_calendar_ || own_days_.empty(); }

  // Its DateIn and DateField parts.
  const std::vector<const Node*>& dates() const { return date_conditions_; }

  // Right on the days of `dates`. Nothing if it is true on all of them that are in `range`. Unless
  // it is `exact`, it may be unknown where it should be false.
  std::optional<Ref> plan(Ref dates, bool exact, DayRange range = {});

 private:
  void plan_tests(const Node& node);
  std::optional<Ref> plan_logic(const Node& node, bool exact);
  std::optional<Ref> plan_part(const Node& node);
  Ref never();

  const Node& condition_;
  ExpressionPlanner& expressions_;
  std::map<const Node*, Test> tests_;
  std::vector<Ref> own_days_;
  std::vector<const Node*> date_conditions_;
  bool needs_calendar_ = false;
  Ref dates_{};
  DayRange range_;
};

// A condition inside an expression. It is judged on its own days and those of `others`, or if it
// needs more and there are no others, on the calendar.
Ref plan_condition(const Node& condition, ExpressionPlanner& expressions,
                   std::vector<Ref> others = {});

// For a condition that marks events, which may fall on days when nothing trades. It is also judged
// on any single date that it names, or with `on_every_date`, on all if it names any.
Ref plan_events(const Node& condition, ExpressionPlanner& expressions, bool on_every_date = false);

}  // namespace mimsy::language
