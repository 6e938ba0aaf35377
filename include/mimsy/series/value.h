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

// A series or a condition, each of which can stand for the other.
//
// A value may be an *excerpt*: an unbroken stretch of the days of the real one, with a way to get
// the rest. A window that is not full has no value, so a local operation turns excerpts into an
// excerpt of its real result. A date filter can therefore read little, and whatever finds that too
// little takes whole(). A poor guess at the look-back costs time and never changes an answer.
class Value {
 public:
  explicit Value(Series series) : series_(std::move(series)) {}
  explicit Value(Condition condition) : condition_(std::move(condition)) {}

  void mark_excerpt(Cuts cuts, std::function<ValuePtr()> make_whole);
  Cuts cuts() const { return cuts_; }

  const Days& days() const { return series_ ? series_->days : condition_->known; }
  const Series& series();
  const Condition& condition();

  friend ValuePtr whole(const ValuePtr& value);

  // The real value on the days in `range`.
  friend ValuePtr between(const ValuePtr& value, DayRange range);

 private:
  std::optional<Series> series_;
  std::optional<Condition> condition_;
  bool numeric_ = series_.has_value();
  Cuts cuts_;
  std::function<ValuePtr()> make_whole_;
  ValuePtr whole_;
};

template <class Content>
ValuePtr make_value(Content content) {
  return make_pooled<Value>(std::move(content));
}

}  // namespace mimsy
