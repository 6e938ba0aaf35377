// Takes "raw", "in usd", "4 periods ago" and the like down to the properties that they apply to.
#include "mimsy/language/name_resolver.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

bool is_never_converted(std::string_view property) {
  return unit_of_property(property).kind == Unit::Kind::kCount || same_word(property, "split") ||
         measure_of_filed(property) == Measure::kShares;
}

View combined(View outer, const View& inner, size_t position) {
  if (inner.shares == Shares::kAsStored) outer.shares = inner.shares;
  // Whatever is in between, the outer currency is the one that is asked for.
  if (outer.currency.empty()) outer.currency = inner.currency;
  Periods& periods = outer.periods;
  if (periods.is_trailing() && inner.periods.is_trailing()) {
    throw Error(sqlstate::kUnsupported, "a trailing window cannot be taken of another")
        .at(position);
  }
  const Periods both{std::min(periods.back + inner.periods.back, 2 * kMostPeriods),
                     periods.is_first_reported || inner.periods.is_first_reported};
  if (inner.periods.is_trailing()) periods = inner.periods;
  periods.back = both.back;
  periods.is_first_reported = both.is_first_reported;
  return outer;
}

}  // namespace

NodePtr Resolver::resolve(const Viewed& viewed, const Place& place) {
  return with_view(viewed, place.position,
                   [&] { return resolve_like(viewed.operand, place.scope); });
}

NodePtr Resolver::with_view(const Viewed& viewed, size_t position,
                            const std::function<NodePtr()>& resolve_operand) {
  const View outer = std::exchange(view_, combined(view_, viewed.view, position));
  std::set<std::string> earlier = std::exchange(viewed_, {});
  NodePtr result = resolve_operand();
  view_ = outer;
  if (viewed.view.periods.is_trailing() && !result->is<Read>()) {
    throw Error(sqlstate::kUnsupported,
                "a trailing window is of one property, and not of a formula")
        .with_hint(
            R"(Take it of each property, as in "the trailing 4 quarter sum of a / the trailing 4 quarter sum of b".)")
        .at(position);
  }
  const auto unknown = std::ranges::find_if(viewed_, [](const std::string& property) {
    return !is_money(property) && !is_never_converted(property) && !same_word(property, "ret");
  });
  if (!viewed.view.currency.empty() && !assumed_ && unknown != viewed_.end() &&
      (viewed_.size() > 1 || !viewed.is_written)) {
    throw Error(sqlstate::kAmbiguous, R"(it is not known whether "{}" is an amount of money)",
                *unknown)
        .with_hint(fmt::format(R"(Write "in {}" after each property that is one.)",
                               lower(viewed.view.currency)))
        .at(position);
  }
  if (viewed.is_written && !viewed.view.is_plain() && viewed_.empty()) {
    throw Error(sqlstate::kTypeMismatch,
                "this has no property of a stock, and so no currency or periods")
        .at(position);
  }
  viewed_.merge(earlier);
  return result;
}

NodePtr Resolver::under_views(Read read, const Place& place) {
  if (view_ == View{}) return place.make(std::move(read));
  const std::string& property = read.property;
  const size_t position = place.position;
  viewed_.insert(property);
  View& view = read.view = view_;
  if (view.periods != Periods{} && !catalog_.is_filed(read)) {
    throw Error(sqlstate::kTypeMismatch,
                R"("{}" has no periods, since it was not loaded as fundamentals)", property)
        .with_hint(
            R"(For a daily series, write a window or an offset, such as "the 1 year sum of" or "1 year ago".)")
        .at(position);
  }
  if (view.periods.is_trailing() && view.periods.months % 12 != 0 &&
      property.ends_with(kAnnualSuffix)) {
    throw Error(sqlstate::kTypeMismatch,
                R"("{}" is filed by year, so its window must be in years or periods)", property)
        .at(position);
  }
  if (!view.currency.empty() && is_in_list(lower(property), "stdev beta betaret")) {
    throw Error(sqlstate::kUnsupported, R"(the property "{}" cannot be converted)", property)
        .with_hint(R"(Work it out from "ret" in that currency, with a window.)")
        .at(position);
  }
  if (is_never_converted(property)) view.currency.clear();
  return place.make(std::move(read));
}

}  // namespace mimsy::language
