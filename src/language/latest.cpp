// Finds the latest date while a query is translated.
#include "mimsy/language/latest.h"

#include "mimsy/language/planner.h"

namespace mimsy::language {

void LatestDates::offer(const Attribute& resolved) {
  if (first_ == nullptr && !query_.for_each && resolved.expression->dates != Node::Dates::kNone) {
    first_ = &resolved;
  }
}

const Days& LatestDates::market_days(size_t count) {
  if (count > market_count_) {
    market_days_ = catalog_.market_days(query_.universe, count);
    market_count_ = count;
  }
  return market_days_;
}

DayRange LatestDates::last(Period period) {
  if (first_ != nullptr && !days_of_first_) {
    Query alone;
    alone.attributes.push_back({first_->expression, "first", {}, {}});
    if (first_->expression->since_event) alone.attributes.back().repeat = Stretch{0, 0, false};
    days_of_first_ = catalog_.dates_of(make_plan(alone, Purpose::kRows));
  }
  const int* count = std::get_if<int>(&period);
  const Days& days =
      first_ != nullptr ? *days_of_first_ : market_days(count != nullptr ? *count : 1);
  if (days.empty()) return kNoDays;
  return {count != nullptr ? days.at(days.size() - std::min<size_t>(*count, days.size()))
                           : add_span(days.last(), -std::get<Span>(period)) + 1,
          days.last()};
}

Day LatestDates::of_market() {
  const Days days = market_days(1).empty() ? catalog_.market_days({}, 1) : market_days_;
  return days.empty() ? kFirstDay : days.last();
}

}  // namespace mimsy::language
