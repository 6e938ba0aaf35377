// Finds the phrases that are legal and often not meant.
#include "mimsy/language/remarks.h"

#include <cmath>

#include "mimsy/language/aggregates.h"
#include "mimsy/language/planner.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using Remarks = std::vector<std::string>;

std::optional<double> plain_number(const Node& node) {
  if (const auto* number = std::get_if<Number>(&node.form))
    return number->is_percent ? std::nullopt : std::optional(number->value);
  const auto* product = std::get_if<Calculation>(&node.form);
  if (product == nullptr || product->op != Arithmetic::kMultiply || !product->left->is<Number>() ||
      !product->right->is<Number>()) {
    return {};
  }
  const std::optional<double> a = plain_number(*product->left);
  const std::optional<double> b = plain_number(*product->right);
  return a && b ? std::optional(*a * *b) : std::nullopt;
}

void check_scale(const Node& series, const Node& constant, Remarks& remarks) {
  const double number = plain_number(constant).value_or(0);
  if (series.unit == kPercentage && number != 0 && std::abs(number) < 0.5) {
    remarks.push_back(
        fmt::format(R"(This series is in percent, so {0:g} is {0:g}%. For {1:g}%, write "{1:g}%".)",
                    number, 100 * number));
  } else if (series.unit == kFraction && std::abs(number) >= 2) {
    remarks.push_back(
        fmt::format(R"(This series is a fraction, so {0:g} is {1:g}%. For {0:g}%, write "{0:g}%".)",
                    number, 100 * number));
  }
}

// A price is never above the max of a window of highs that includes its own day.
void check_extreme(const Node& price, Comparison op, const Node& other, Remarks& remarks) {
  const auto* window = std::get_if<Aggregate>(&other.form);
  if (window == nullptr || window->ahead || window->extent) return;
  const auto* read = std::get_if<Read>(&price.form);
  const auto* inside = std::get_if<Read>(&window->operand->form);
  const bool is_max = window->name.text == "max" && op == Comparison::kGreater;
  const bool is_min = window->name.text == "min" && op == Comparison::kLess;
  if (read == nullptr || inside == nullptr || read->symbol != inside->symbol || !(is_max || is_min))
    return;
  const bool is_bounded =
      inside->property == read->property ||
      (price.unit == window->operand->unit && same_word(inside->property, is_max ? "high" : "low"));
  if (!is_bounded) return;
  remarks.push_back(fmt::format(
      R"(This {} includes the day itself, so {} is never {} it. For that of the earlier days, add "1 day ago".)",
      window->name.text, read->property, is_max ? "above" : "below"));
}

void check_window(const Aggregate& aggregate, Remarks& remarks) {
  const auto* choice = std::get_if<Choice>(&aggregate.operand->form);
  if (choice == nullptr || !aggregate.period || !std::holds_alternative<int>(*aggregate.period) ||
      !std::isnan(plain_number(*choice->right).value_or(0))) {
    return;
  }
  remarks.push_back(fmt::format(
      R"(With no "else", this window is the last {} days on which the condition held, however long ago. To count every day, add "else 0".)",
      std::get<int>(*aggregate.period)));
}

void check_tree(const Node& node, Remarks& remarks) {
  if (const auto* test = std::get_if<Compare>(&node.form)) {
    check_scale(*test->left, *test->right, remarks);
    check_scale(*test->right, *test->left, remarks);
    check_extreme(*test->left, test->op, *test->right, remarks);
    check_extreme(*test->right, mirrored(test->op), *test->left, remarks);
  } else if (const auto* aggregate = std::get_if<Aggregate>(&node.form)) {
    check_window(*aggregate, remarks);
  }
  for_each_child(node.form, [&](const NodePtr& child) { check_tree(*child, remarks); });
}

void check_running(const Attribute& attribute, const Query& query, Remarks& remarks) {
  const auto* aggregate = std::get_if<Aggregate>(&attribute.expression->form);
  if (aggregate == nullptr || aggregate->period || aggregate->extent || aggregate->user ||
      is_in_list(aggregate->name.text, "move pcmove")) {
    return;
  }
  const DayRange dates = query.condition ? possible_dates(query.condition) : DayRange{};
  std::string period;
  if (query.key.kind == KeyKind::kYear || query.key.kind == KeyKind::kMonth) {
    period = query.key.kind == KeyKind::kYear ? "over all days by year" : "over all days by month";
  } else if (dates.first > kFirstDay && dates.first < dates.last) {
    period = dates.last == kLastDay
                 ? "since " + format_day(dates.first)
                 : fmt::format("from {} to {}", format_day(dates.first), format_day(dates.last));
  } else {
    return;
  }
  remarks.push_back(fmt::format(
      R"(This {} runs from the first day of all, whichever dates are shown. For one figure, write "{} {}".)",
      aggregate->name.text, attribute.text, period));
}

}  // namespace

Remarks remarks_on(const Query& query) {
  Remarks remarks;
  if (query.backtest) {
    for_each_formula(query.backtest->strategies.front(),
                     [&](const NodePtr& formula) { check_tree(*formula, remarks); });
    return remarks;
  }
  for (const Attribute& attribute : query.attributes) {
    check_running(attribute, query, remarks);
    check_tree(*attribute.expression, remarks);
  }
  if (query.condition) check_tree(*query.condition, remarks);
  return remarks;
}

}  // namespace mimsy::language
