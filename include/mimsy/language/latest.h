// Finds the latest date while a query is translated, so that its plan has plain dates.
#pragma once

#include "mimsy/language/catalog.h"
#include "mimsy/language/statement.h"

namespace mimsy::language {

class LatestDates {
 public:
  LatestDates(const Query& query, const Catalog& catalog) : query_(query), catalog_(catalog) {}

  // Without "for each stock", dates are from then on those of the first of these that has any.
  void offer(const Attribute& resolved);

  // The period that ends with the latest date.
  DayRange last(Period period);

  // Of the query's stocks, or if it has none, of all.
  Day of_market();

 private:
  const Days& market_days(size_t count);

  const Query& query_;
  const Catalog& catalog_;
  const Attribute* first_ = nullptr;
  std::optional<Days> days_of_first_;
  Days market_days_;
  size_t market_count_ = 0;
};

}  // namespace mimsy::language
