// What a mimsy.series holds while a query runs.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "mimsy/series/condition.h"

namespace mimsy {

class Value;
using ValuePtr = std::shared_ptr<Value>;

// Which ends of a series have been left out.
struct Cuts {
  bool start = false;
  bool end = false;

  bool any() const { return start || end; }
};

inline Cuts cuts_of(DayRange range) { return {range.first > kFirstDay, range.last < kLastDay}; }

// The dates that an unbroken stretch of a series' days is known to cover.
DayRange range_covered_by(const Days& days, Cuts cuts);

// The dates that a reader cares for, and how many rows it expects to need on either side.
struct Focus {
  DayRange range;
  size_t margin = 0;
  bool wants_margin_alone = true;  // even if the range itself has no row
  bool wants_values = true;        // or else any numbers will do
};

// What a read with a Focus gives.
struct PartialSeries {
  Series series;
  DayRange range;  // in which `series` lacks nothing
};

// A series or a condition, each of which can stand for the other.
//
// A value may be *partial*: it is then the real one within a range of dates, and has a way to get
// the rest. A window that is not full has no value, so an operation on nearby days turns partial
// values into a part of its real result. A date filter can therefore read little, and whatever
// finds that too little calls whole(). A poor guess at the look-back costs time and never changes
// an answer.
class Value {
 public:
  explicit Value(Series series) : series_(std::move(series)) {}
  explicit Value(Condition condition) : condition_(std::move(condition)) {}

  // Drops any days outside the range.
  template <class MakeWhole>
  void mark_partial(DayRange range, MakeWhole make_whole) {
    struct Maker final : WholeMaker {
      explicit Maker(MakeWhole function) : function(std::move(function)) {}
      ValuePtr make() const override { return function(); }
      MakeWhole function;
    };
    make_whole_ = make_pooled<Maker>(std::move(make_whole));
    cut_to(range);
  }
  DayRange range() const { return range_; }
  // Whether it lacks none of the real value's days in `range`, nor so many days before them.
  bool covers(DayRange range, size_t earlier_days = 0) const;

  const Days& days() const { return series_ ? series_->days : condition_->known; }
  const Series& series();
  const Condition& condition();

  friend ValuePtr whole(const ValuePtr& value);

  // The real value on the days in `range`.
  friend ValuePtr between(const ValuePtr& value, DayRange range);
  // Whether the real value is true on any of those days.
  friend bool is_ever_true(const ValuePtr& value, DayRange range);
  // Just what it holds on those days.
  friend ValuePtr only_on(const ValuePtr& value, const Days& days);

 private:
  // A std::function would not take its memory from the pool.
  struct WholeMaker {
    virtual ~WholeMaker() = default;
    virtual ValuePtr make() const = 0;
  };

  void cut_to(DayRange range);

  std::optional<Series> series_;
  std::optional<Condition> condition_;
  bool numeric_ = series_.has_value();
  DayRange range_;
  std::shared_ptr<const WholeMaker> make_whole_;
  ValuePtr whole_;
};

template <class Content>
ValuePtr make_value(Content content) {
  return make_pooled<Value>(std::move(content));
}

// `make_whole` is kept only if the series lacks some dates.
template <class MakeWhole>
ValuePtr partial_value(PartialSeries found, MakeWhole make_whole) {
  ValuePtr value = make_value(std::move(found.series));
  if (found.range != DayRange{}) value->mark_partial(found.range, std::move(make_whole));
  return value;
}

}  // namespace mimsy
