// Turns resolved expressions into steps.
#pragma once

#include "mimsy/language/plan.h"
#include "mimsy/language/syntax.h"

namespace mimsy::language {

inline bool is_series(const Term& term) { return std::holds_alternative<Ref>(term); }

// NaN for NoValue.
double constant_of(const Term& term);

class ExpressionPlanner {
 public:
  explicit ExpressionPlanner(Plan& plan) : plan_(plan) {}

  // A Ref, a double or NoValue.
  Term plan(const Node& node);

  // `need` completes "... needs a series, not a constant".
  Ref plan_series(const Node& node, std::string_view need);

  Term plan(const Lookup& lookup);
  Term calculate(Arithmetic op, const Term& left, const Term& right);
  Ref shift(Ref series, Period distance);

 private:
  Term plan(const Number& number);
  Term plan(const Read& read);
  Term plan(const PortfolioRead& read);
  Term plan(const Aggregate& aggregate);
  Term plan(const Offset& offset);
  Term plan(const Calculation& calculation);

  Ref plan_row_aggregate(const Aggregate& aggregate, Ref series);

  Plan& plan_;
};

}  // namespace mimsy::language
