// One stock's numbers as queries see them, from what is stored and what is on record.
//
// With a verdict on record for each split, restating is a multiplication, and reads only the prices
// beside those splits. A split that has none, as after a change with SQL, is weighed when read.
#pragma once

#include <functional>

#include "mimsy/market/verdicts.h"

namespace mimsy {

// What a split does to a property.
struct Scaling {
  // The stored prices that contain the same splits as the property. With kNothing it has none.
  enum Follows { kClose, kAdjustedClose, kNothing };

  // Makes the property per share unless it has a measure. For a column that its owner so declares.
  void ensure_measure() { measure = measure.value_or(Measure::kPerShare); }

  std::optional<Measure> measure;
  Follows follows = kNothing;
  bool is_volume = false;
};

// A stock's closes and adjusted closes, as they are stored.
struct Prices {
  Series close;
  Series adjusted;
};

class Restatement {
 public:
  struct Inputs {
    std::function<Series(ActionColumn)> recorded;
    // Reads stored prices: at least the days of the range, and the price on either side of it.
    std::function<Series(Scaling::Follows, DayRange)> stored;
    Day today;
    bool is_of_first_release = false;
    // Where a policy or a view may hide later prices, the splits after this day are hidden too.
    Day last_visible = kLastDay;
  };

  explicit Restatement(Inputs inputs) : inputs_(std::move(inputs)) {}

  const Series& recorded(ActionColumn column);

  // A verdict for each split on record from `since` on, even a split whose ex-date has not come.
  Verdicts verdicts(Day since = kFirstDay);
  // The verdicts on record that still hold.
  Verdicts stored_verdicts(Day since = kFirstDay);
  // The symbol's splits whose ex-date has come, whether or not the prices contain them.
  Splits splits(Day since = kFirstDay);
  // The splits and seams for which a property's values from `since` on must be restated.
  Splits steps(const Scaling& scaling, Day since);
  // The seams on record that still hold. A ratio of 1 only marks where two loads met.
  Splits seams(Scaling::Follows prices, Day since = kFirstDay);

  Series restate(const Series& stored, const Scaling& scaling);
  Series restated(Scaling::Follows prices);
  Series dividends();
  // The dividends that the restated closes do not contain, and that must be added to them.
  Series dividends_not_in_close();

 private:
  Series stored_around(Scaling::Follows prices, const Splits& splits) const;
  Verdicts all_verdicts(Day since);
  Splits past_splits(Day since, bool only_lacking, bool with_hidden = false);
  Splits lacking_in_adjusted_since(Day since);

  Inputs inputs_;
  std::array<std::optional<Series>, kActionColumns.size()> columns_;
  std::optional<std::pair<Day, Verdicts>> verdicts_;  // a cache: the verdicts from that day on
};

}  // namespace mimsy
