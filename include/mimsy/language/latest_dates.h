// Turns "latest", "the last 3 months" and "year to date" into plain dates.
#pragma once

#include "mimsy/language/catalog.h"
#include "mimsy/language/statement.h"

namespace mimsy::language {

class LatestDates {
 public:
  LatestDates(const Query& query, const Catalog& catalog) : query_(query), catalog_(catalog) {}

  // Without "for each stock", dates are from then on those of the first of these that has any. For
  // a figure they are those of its operand, and for one across stocks, the market's.
  void offer(const NodePtr& resolved);

  DayRange dates_of(const Recent& recent);
  bool was_asked() const { return was_asked_; }
  // Null unless dates_of() has used the market's days.
  std::shared_ptr<const MarketDays> market_used() const {
    return was_asked_ && !first_ ? market_ : nullptr;
  }

  // Of the query's stocks, or if it has none, of all.
  Day of_market();

 private:
  const Days& market_days(size_t count);
  const Days& final_days(size_t count);

  const Query& query_;
  const Catalog& catalog_;
  bool was_offered_ = false;
  bool was_asked_ = false;
  NodePtr first_;
  std::optional<Days> days_of_first_;
  std::shared_ptr<const MarketDays> market_;
  size_t market_count_ = 0;
};

}  // namespace mimsy::language
