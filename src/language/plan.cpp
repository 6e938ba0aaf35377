// The plan of a query.
#include "mimsy/language/plan.h"

#include <algorithm>

#include "mimsy/error.h"

namespace mimsy::language {

bool Step::is_read() const { return function == kRead || function == kReadRaw; }

bool Steps::reads(const std::string& property) const {
  return std::ranges::any_of(steps_, [&](const Step& step) {
    return step.is_read() && step.arguments[1] == Term(property);
  });
}

bool Steps::calls(std::string_view function) const {
  return std::ranges::count(steps_, function, &Step::function) != 0;
}

Ref Steps::call(std::string_view function, std::vector<Term> arguments, std::string label) {
  const auto [known, added] = known_.try_emplace({std::string(function), arguments}, size());
  if (!added) return {known->second};
  if (size() == kMostSteps) {
    throw Error(sqlstate::kTooComplex, "query needs more than {} operations", kMostSteps);
  }
  if (function == kSection && ++sections_ > kMostSections) {
    throw Error(sqlstate::kTooComplex, "query goes across stocks more than {} times",
                kMostSections);
  }
  const bool per_stock =
      function != kSection && std::ranges::any_of(arguments, [&](const Term& term) {
        const auto* ref = std::get_if<Ref>(&term);
        return ref != nullptr ? steps_[ref->step].per_stock
                              : std::holds_alternative<CurrentStock>(term);
      });
  if (label.empty()) label = function == kVerbatim ? "given" : function;
  steps_.push_back({std::string(function), std::move(arguments), std::move(label), per_stock});
  return {known->second};
}

std::vector<Term> Plan::repeat_terms() const {
  std::vector<Term> terms{rows, anchor.value_or(rows)};
  for (const Output& output : outputs) {
    terms.insert(terms.end(), output.formula.begin(), output.formula.end());
    terms.insert(terms.end(), {output.from, output.to});
  }
  return terms;
}

std::vector<Term> Plan::results() const {
  if (!anchor && !summary) {
    std::vector<Term> terms{rows};
    for (const Output& output : outputs) terms.push_back(output.formula.front());
    return terms;
  }
  std::vector<Term> terms = repeat_terms();
  if (summary) terms.insert(terms.begin(), {summary->key, summary->allowed});
  return terms;
}

}  // namespace mimsy::language
