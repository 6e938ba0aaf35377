// Turns "latest", "the last 3 months" and "year to date" into plain dates.
#include "mimsy/language/latest_dates.h"

#include "mimsy/language/planner.h"
#include "mimsy/series/calendar.h"

namespace mimsy::language {
namespace {

bool goes_across_stocks(const Node& node) {
  bool found = node.is<CrossSection>();
  for_each_child(node.form,
                 [&](const NodePtr& child) { found = found || goes_across_stocks(*child); });
  return found;
}

}  // namespace

void LatestDates::offer(const NodePtr& resolved) {
  if (was_offered_ || query_.for_each || resolved->dates == Node::Dates::kNone) return;
  if (resolved->dates != Node::Dates::kFigure) {
    was_offered_ = true;
    first_ = resolved;
  } else if (const auto* figure = std::get_if<Aggregate>(&resolved->form)) {
    was_offered_ = goes_across_stocks(*figure->operand);
    // Two series meet on the days that both have.
    offer(figure->others.size() == 1
              ? make_node(resolved->position,
                          Calculation{Arithmetic::kLeast, figure->operand, figure->others.front()})
              : figure->operand);
  } else {
    was_offered_ = resolved->is<CrossSection>();
    for_each_child(resolved->form, [&](const NodePtr& child) { offer(child); });
  }
}

const Days& LatestDates::market_days(size_t count) {
  if (count > market_count_) {
    market_ = catalog_.market_days(query_.universe, count);
    market_count_ = count;
  }
  return market_->days;
}

const Days& LatestDates::final_days(size_t count) {
  if (!first_) return market_days(count);
  if (!days_of_first_) {
    Query alone;
    alone.attributes.push_back({first_, "first", {}, {}});
    if (first_->since_event) alone.attributes.back().repeat = TestPeriod{0, 0, false};
    std::vector<std::string> notices;
    days_of_first_ = catalog_.dates_of(make_plan(alone, Purpose::kRows, notices));
  }
  return *days_of_first_;
}

DayRange LatestDates::dates_of(const Recent& recent) {
  was_asked_ = true;
  const int* count = std::get_if<int>(&recent.period);
  const Days& days = final_days(count != nullptr ? *count : 1);
  if (days.empty()) return kNoDays;
  if (recent.kind == Recent::Kind::kBeforeLast) return {kFirstDay, days.last() - 1};
  if (count != nullptr)
    return {days.at(days.size() - std::min<size_t>(*count, days.size())), days.last()};
  const Span span = std::get<Span>(recent.period);
  if (recent.kind == Recent::Kind::kLast) return {add_span(days.last(), -span) + 1, days.last()};
  const Day start = start_of_period(days.last(), span);
  if (recent.kind == Recent::Kind::kToDate) return {start, days.last()};
  return overlap({}, {add_span(start, -span), start - 1});
}

Day LatestDates::of_market() {
  const Days days = market_days(1).empty() ? catalog_.market_days({}, 1)->days : market_->days;
  return days.empty() ? kFirstDay : days.last();
}

}  // namespace mimsy::language
