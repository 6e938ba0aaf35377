// Turns a definition that uses its own previous value into steps. One that is linear in that value,
// as averages and running totals are, becomes vector arithmetic and one quick kernel.
#include <fmt/format.h>

#include "mimsy/language/expressions.h"
#include "mimsy/series/recurrences.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

// A factor times the previous value, plus a term. One that is absent is 0.
struct Linear {
  std::optional<Term> factor;
  std::optional<Term> term;
};

class RecurrencePlanner {
 public:
  explicit RecurrencePlanner(ExpressionPlanner& expressions) : expressions_(expressions) {}

  static bool is_linear(const Node& node) {
    if (node.open_depth == 0 || node.is<Previous>()) return true;
    const auto* both = std::get_if<Calculation>(&node.form);
    if (both == nullptr) return false;
    const auto& [op, left, right] = *both;
    using enum Arithmetic;
    const bool keeps_degree = op == kAdd || op == kSubtract ||
                              ((op == kMultiply || op == kDivide) && right->open_depth == 0) ||
                              (op == kMultiply && left->open_depth == 0);
    return keeps_degree && is_linear(*left) && is_linear(*right);
  }

  Linear plan_linear(const Node& node) {
    if (node.open_depth == 0) return {{}, expressions_.plan(node)};
    if (node.is<Previous>()) return {1.0, {}};
    const auto& both = std::get<Calculation>(node.form);
    Linear a = plan_linear(*both.left);
    Linear b = plan_linear(*both.right);
    if (both.op == Arithmetic::kAdd || both.op == Arithmetic::kSubtract)
      return {sum(both.op, a.factor, b.factor), sum(both.op, a.term, b.term)};
    if (!a.factor) std::swap(a, b);
    return {product(both.op, a.factor, *b.term), product(both.op, a.term, *b.term)};
  }

  // Adds the node to the program.
  void write(const Node& node) {
    if (node.open_depth == 0) return write_input(expressions_.plan(node));
    const std::string_view word = word_for(node);
    // The planner says why any other node cannot have a previous value in it.
    if (word.empty()) expressions_.plan(node);
    if (const auto* choice = std::get_if<Choice>(&node.form)) write(*choice->condition);
    for_each_child(node.form, [&](const NodePtr& child) {
      if (!node.is<Choice>() || !child->is_condition()) write(*child);
    });
    add_word(word);
  }

  engine::Recurrence recurrence;

 private:
  std::optional<Term> sum(Arithmetic op, const std::optional<Term>& a,
                          const std::optional<Term>& b) {
    if (!b || (!a && op == Arithmetic::kAdd)) return a ? a : b;
    return expressions_.calculate(op, a.value_or(0.0), *b);
  }

  std::optional<Term> product(Arithmetic op, const std::optional<Term>& a, const Term& b) {
    if (!a) return {};
    return op == Arithmetic::kMultiply && *a == Term(1.0) ? b : expressions_.calculate(op, *a, b);
  }

  static std::string_view word_for(const Node& node) {
    if (const auto* both = std::get_if<Calculation>(&node.form)) return operation_for(both->op);
    if (const auto* test = std::get_if<Compare>(&node.form))
      return test->period ? "" : operation_for(test->op);
    if (const auto* logic = std::get_if<Logic>(&node.form))
      return logic->conjunction ? "and" : "or";
    if (const auto* function = std::get_if<Function>(&node.form)) {
      return is_recurrence_word(function->operation->name)
                 ? std::string_view(function->operation->name)
                 : "";
    }
    return node.is<Previous>() ? "previous"
           : node.is<Not>()    ? "not"
           : node.is<Choice>() ? "choose"
                               : "";
  }

  void add_word(std::string_view word) {
    (recurrence.program += recurrence.program.empty() ? "" : " ") += word;
  }

  void write_input(const Term& term) {
    if (!is_series(term)) return add_word(fmt::format("{}", constant_of(term)));
    std::vector<Ref>& inputs = recurrence.arguments;
    const size_t place = position_in(inputs, std::get<Ref>(term)).value_or(inputs.size());
    if (place == inputs.size()) inputs.push_back(std::get<Ref>(term));
    add_word(fmt::format("${}", place + 1));
  }

  ExpressionPlanner& expressions_;
};

}  // namespace

Term ExpressionPlanner::plan(const Recursive& recursive, const Place& place) {
  constexpr size_t kMostInputs = 90;  // which an SQL function can take
  RecurrencePlanner planner(*this);
  if (RecurrencePlanner::is_linear(*recursive.left)) {
    const auto [factor, term] = planner.plan_linear(*recursive.left);
    std::vector<Term> arguments{factor.value_or(0.0), term.value_or(0.0), plan(*recursive.right)};
    if (std::ranges::any_of(arguments, is_series))
      return call("linear_recurrence", std::move(arguments));
  } else {
    planner.write(*recursive.right);
    planner.write(*recursive.left);
  }
  const size_t inputs = planner.recurrence.arguments.size();
  if (inputs != 0 && inputs <= kMostInputs) return add(std::move(planner.recurrence));
  throw Error(sqlstate::kTypeMismatch,
              "a recursive definition needs from 1 to {} series, whose days it takes", kMostInputs)
      .at(place.position());
}

}  // namespace mimsy::language
