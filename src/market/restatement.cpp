// One stock's numbers as queries see them.
#include "mimsy/market/restatement.h"

#include <algorithm>

#include "mimsy/series/series.h"

namespace mimsy {
namespace {

Splits in_order(Splits first, const Splits& second) {
  first.insert(first.end(), second.begin(), second.end());
  std::ranges::stable_sort(first, {}, &Split::day);
  return first;
}

// Whether the close before a split, `then` and `now`, differs by no more than a correction would. A
// correction leaves the split's verdict standing, and a restated history does not.
bool is_same_basis(double then, double now, double ratio) {
  if (std::isnan(then) || std::isnan(now)) return std::isnan(then) && std::isnan(now);
  return then == now ||
         std::abs(std::log(then / now)) < std::min(std::abs(std::log(ratio)) / 2, 0.15);
}

}  // namespace

const Series& Restatement::recorded(ActionColumn column) {
  std::optional<Series>& series = columns_.at(column);
  return series ? *series : series.emplace(inputs_.recorded(column));
}

Series Restatement::stored_around(Scaling::Follows prices, const Splits& splits) const {
  return splits.empty() ? Series()
                        : inputs_.stored(prices, {std::max(splits.front().day - 1, kFirstDay),
                                                  splits.back().day});
}

Verdicts Restatement::stored_verdicts(Day since) {
  const Splits splits = splits_in(recorded(kSplitColumn).between({since, kLastDay}));
  if (splits.empty() || recorded(kEvidenceColumn).days.empty()) return {};
  const Series close = stored_around(Scaling::kClose, splits);
  Verdicts verdicts;
  for (const Split& split : splits) {
    const std::optional<Evidence> evidence =
        evidence_numbered(value_on(recorded(kEvidenceColumn), split.day));
    const double applied = value_on(recorded(kAppliedColumn), split.day);
    if (!evidence || std::isnan(applied)) continue;
    if (split.day <= inputs_.last_visible &&
        !is_same_basis(value_on(recorded(kCloseBeforeColumn), split.day),
                       value_before(close, split.day), split.ratio))
      continue;
    // The verdict was made with no closes on one side. If SQL has added some, weigh it again.
    if (evidence == Evidence::kOutside &&
        !std::isnan(value_before(close, split.day) + value_from(close, split.day)))
      continue;
    // What the user says of the splits, perhaps later with SQL, overrules a verdict that differs.
    const double said = step_on(recorded(kAdjustedColumn), split.day);
    const bool is_overruled =
        said == kNotKnown ? evidence == Evidence::kOption : (said == kPricesLack) != (applied != 0);
    if (!is_overruled || evidence == Evidence::kRepeat)
      verdicts.push_back({split, day_numbered(applied), *evidence});
  }
  return verdicts;
}

Verdicts Restatement::verdicts(Day since) {
  Verdicts verdicts = all_verdicts(since);
  std::erase_if(verdicts,
                [&](const Verdict& verdict) { return verdict.split.day > inputs_.last_visible; });
  return verdicts;
}

Verdicts Restatement::all_verdicts(Day since) {
  if (!verdicts_ || verdicts_->first > since) {
    Verdicts found = stored_verdicts(since);
    if (found.size() != splits_in(recorded(kSplitColumn).between({since, kLastDay})).size()) {
      std::vector<Day> joins;
      for (const Split& seam : seams(Scaling::kClose)) joins.push_back(seam.day);
      const Clues clues{inputs_.stored(Scaling::kClose, {}),
                        mimsy::restate(inputs_.stored(Scaling::kAdjustedClose, {}),
                                       seams(Scaling::kAdjustedClose), Measure::kPerShare),
                        recorded(kDividendColumn),
                        recorded(kAdjustedColumn),
                        recorded(kLayoutColumn),
                        Days::of(joins)};
      const Verdicts standing =
          std::exchange(found, (inputs_.is_of_first_release ? weigh_as_first_release : weigh)(
                                   splits_in(recorded(kSplitColumn)), clues));
      for (const Verdict& verdict : standing) {
        *std::ranges::lower_bound(found, verdict.split.day, {},
                                  [](const Verdict& each) { return each.split.day; }) = verdict;
      }
    }
    verdicts_ = {since, std::move(found)};
  }
  Verdicts verdicts = verdicts_->second;
  std::erase_if(verdicts, [&](const Verdict& verdict) { return verdict.split.day < since; });
  return verdicts;
}

Splits Restatement::past_splits(Day since, bool only_lacking, bool with_hidden) {
  Splits splits;
  for (const auto& [split, applied, evidence] :
       with_hidden ? all_verdicts(since) : verdicts(since)) {
    const bool is_to_come =
        split.day > inputs_.today &&
        std::isnan(value_from(stored_around(Scaling::kClose, {split}), split.day));
    if (is_to_come || evidence == Evidence::kRepeat || (only_lacking && !applied)) continue;
    splits.push_back({only_lacking ? *applied : split.day, split.ratio});
  }
  return in_order(std::move(splits), {});
}

Splits Restatement::splits(Day since) { return past_splits(since, false); }

Splits Restatement::seams(Scaling::Follows prices, Day since) {
  const bool is_close = prices == Scaling::kClose;
  const Series ratios =
      recorded(is_close ? kCloseSeamColumn : kAdjustedSeamColumn).between({since, kLastDay});
  Splits seams;
  ratios.for_each([&](Day day, double ratio) { seams.push_back({day, ratio}); });
  const Series stored = stored_around(prices, seams);
  std::erase_if(seams, [&](const Split& seam) {
    return !(seam.ratio > 0) ||
           value_before(stored, seam.day) !=
               value_on(recorded(is_close ? kCloseBeforeColumn : kAdjustedBeforeColumn), seam.day);
  });
  return seams;
}

Splits Restatement::lacking_in_adjusted_since(Day since) {
  const Splits lacking = past_splits(since, true);
  const Splits closed = seams(Scaling::kAdjustedClose, since);
  const Series adjusted =
      mimsy::restate(stored_around(Scaling::kAdjustedClose, lacking), closed, Measure::kPerShare);
  return in_order(lacking_in_adjusted(adjusted, stored_around(Scaling::kClose, lacking), lacking),
                  closed);
}

Splits Restatement::steps(const Scaling& scaling, Day since) {
  since = std::max(since - kMostDaysMoved, kFirstDay);
  if (scaling.follows == Scaling::kNothing) return splits(since);
  const bool is_price = scaling.measure == Measure::kPerShare;
  if (scaling.follows == Scaling::kAdjustedClose && is_price)
    return lacking_in_adjusted_since(since);
  Splits lacking = past_splits(since, true);
  if (scaling.follows == Scaling::kAdjustedClose) {
    return lacking_in_adjusted(stored_around(Scaling::kAdjustedClose, lacking),
                               stored_around(Scaling::kClose, lacking), lacking);
  }
  if (is_price) {
    Splits closed = seams(Scaling::kClose, since);
    std::erase_if(closed, [](const Split& seam) { return seam.ratio == 1; });
    return in_order(std::move(lacking), closed);
  }
  std::erase_if(lacking, [&](const Split& split) {
    return scaling.is_volume && step_on(recorded(kLayoutColumn), split.day) == kOnlyVolumesContain;
  });
  return lacking;
}

Series Restatement::restate(const Series& stored, const Scaling& scaling) {
  if (!scaling.measure || stored.days.empty()) return stored;
  return mimsy::restate(stored, steps(scaling, stored.days.first()), *scaling.measure);
}

Series Restatement::restated(Scaling::Follows prices) {
  return restate(inputs_.stored(prices, {}), {Measure::kPerShare, prices});
}

Series Restatement::dividends() {
  const Series& amounts = recorded(kDividendColumn);
  const Splits all = amounts.days.empty() ? Splits() : past_splits(kFirstDay, false, true);
  if (all.empty()) return amounts;
  // A dividend may be stated in the shares that follow a hidden split. So all dividends are put
  // into today's shares, and from there into the shares of the visible prices.
  const Splits lacking = past_splits(kFirstDay, true, true);
  const double growth = split_factor_since(lacking, inputs_.last_visible);
  const bool are_all_dated = (amounts.days - recorded(kAsOfColumn).days).empty();
  const Series close = are_all_dated ? Series() : restated(Scaling::kClose);
  const Series today = restate_dividends(amounts, recorded(kAsOfColumn), all, lacking,
                                         calculate(Arithmetic::kDivide, &close, growth));
  return calculate(Arithmetic::kMultiply, &today, growth);
}

Series Restatement::dividends_not_in_close() {
  Series all = dividends();
  if (all.days.empty() || recorded(kDividendsInCloseColumn).days.empty()) return all;
  std::vector<Point> apart;
  all.for_each([&](Day day, double amount) {
    if (step_on(recorded(kDividendsInCloseColumn), day) != 1) apart.push_back({day, amount});
  });
  return mimsy::restate(series_of(std::move(apart)), seams(Scaling::kClose), Measure::kPerShare);
}

}  // namespace mimsy
