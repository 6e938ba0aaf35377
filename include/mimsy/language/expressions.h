// Turns expressions into steps.
#pragma once

#include "mimsy/language/catalog.h"
#include "mimsy/language/plan.h"
#include "mimsy/language/syntax.h"

namespace mimsy::language {

inline bool is_series(const Term& term) { return std::holds_alternative<Ref>(term); }

// NaN for NoValue.
double constant_of(const Term& term);

class ExpressionPlanner {
 public:
  ExpressionPlanner(const Catalog& catalog, Plan& plan) : catalog_(catalog), plan_(plan) {}

  // A Ref, a double or NoValue.
  Term plan(const Node& node);

  // `need` completes "... needs a series, not a constant".
  Ref plan_series(const Node& node, std::string_view need);

  Term calculate(Arithmetic op, const Term& left, const Term& right);
  Ref shift(Ref series, Period distance);

 private:
  Term plan(const Number& number);
  Term plan(const BareName& bare);
  Term plan(const PropertyOf& property);
  Term plan(const Aggregate& aggregate);
  Term plan(const Offset& offset);
  Term plan(const Calculation& calculation);

  Ref read(const Term& symbol, const std::string& property);
  [[noreturn]] void throw_unknown(const Name& name) const;

  const Catalog& catalog_;
  Plan& plan_;
};

}  // namespace mimsy::language
