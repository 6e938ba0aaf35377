// Decides, for each split, whether the stored prices already contain it.
#include "mimsy/market/verdicts.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace mimsy {
namespace {

constexpr std::array<std::string_view, 12> kDescriptions{
    "an option says so",
    "the layout of the file says so",
    "the closes jump and the adjusted closes do not",
    "the closes show it",
    "the closes jump where one load met another",
    "there are no closes on one side of it",
    "it repeats a split of a few days before or after",
    "release 0.1.0 took it so",
    "the closes jump near its date, and not on it",
    "the closes cannot tell it from a day's move",
    "the closes contradict the layout of the file",
    "the closes move by its inverse, so its ratio may be upside down"};

// The relative error between `ratio` and the jump from price next - 1 to price `next`.
double miss_at(const Series& prices, size_t next, double ratio) {
  return next == 0 || next >= prices.size()
             ? INFINITY
             : std::abs(prices.values[next - 1] / prices.values[next] / ratio - 1);
}

// The verdicts for one list of splits. The two ways of weighing differ only in judge().
class Weighing {
 public:
  Weighing(const Splits& splits, const Clues& clues) : clues_(clues), close_(clues.close) {
    for (const Split& split : splits) verdicts_.push_back({split, {}, Evidence::kCloses});
    mark_repeats();
  }

  // Splits between the same two prices show as one jump. So for each split that the user has not
  // decided, `judge` gets the product of those splits' ratios, and that of the splits which the
  // user says the prices lack.
  template <class Judge>
  Verdicts decide(Judge judge) && {
    for (auto first = verdicts_.begin(), end = first; first != verdicts_.end(); first = end) {
      const size_t next = index_of(first->split.day);
      end = std::find_if(first, verdicts_.end(),
                         [&](const Verdict& other) { return index_of(other.split.day) != next; });
      std::vector<Verdict*> open;
      double together = 1;
      double known = 1;
      for (Verdict& verdict : std::span(first, end)) {
        if (verdict.evidence == Evidence::kRepeat) continue;
        const double said = step_on(clues_.said, verdict.split.day);
        if (said == kNotKnown) {
          open.push_back(&verdict);
          together *= verdict.split.ratio;
          continue;
        }
        verdict.evidence = Evidence::kOption;
        if (said != kPricesLack) continue;
        verdict.applied = verdict.split.day;
        known *= verdict.split.ratio;
      }
      for (Verdict* verdict : open) *verdict = judge(*this, verdict->split, together, known);
    }
    return std::move(verdicts_);
  }

  Verdict judge_by_closes_alone(const Split& split, double together, double known) const {
    const bool has_jumped =
        jumps(value_before(close_, split.day) / known, value_from(close_, split.day), together);
    return {split, has_jumped ? split.day : jump_near(split, 0.1), Evidence::kFirstRelease};
  }

  Verdict judge(const Split& split, double together, double known) const {
    const size_t next = index_of(split.day);
    const bool is_outside = next == 0 || next == close_.size();
    if (!is_outside && adjusted_shows(split.day, together * known))
      return {split, split.day, Evidence::kAdjustedClose};
    const Verdict verdict = is_outside ? Verdict{split, split.day, Evidence::kOutside}
                                       : judge_on_date(split, together, known);
    if (next == 0 || (verdict.applied && !is_outside)) return verdict;
    // A vendor restates at once, so rows that were appended after a split may start well before it.
    for (const Day day : clues_.joins.between({kFirstDay, split.day}).list()) {
      if (is_free_jump(index_of(day), split, 0.15)) return {split, day, Evidence::kJoin};
    }
    if (verdict.evidence == Evidence::kLayout ||
        step_on(clues_.layout, split.day) == kPricesContain)
      return verdict;
    if (const std::optional<Day> day = jump_near(split, 0.03))
      return {split, day, Evidence::kNearbyJump};
    return jump_near(split, 0.1) ? Verdict{split, {}, Evidence::kUnclear} : verdict;
  }

 private:
  size_t index_of(Day day) const { return close_.days.count_before(day); }

  // Two vendors may date one split a few days apart. Both count only if the closes jump for both.
  void mark_repeats() {
    constexpr Day kFewDays = 5;
    Verdict* kept = nullptr;
    for (Verdict& verdict : verdicts_) {
      const Split& split = verdict.split;
      const auto shows = [&](Day first, double known) {
        return index_of(first) > 0 && index_of(split.day) < close_.size() &&
               jumps(value_before(close_, first) / known, value_from(close_, split.day),
                     split.ratio);
      };
      if (kept == nullptr || kept->split.ratio != split.ratio ||
          split.day - kept->split.day > kFewDays || shows(kept->split.day, split.ratio)) {
        kept = &verdict;
      } else {
        (shows(split.day, 1) ? std::exchange(kept, &verdict) : &verdict)->evidence =
            Evidence::kRepeat;
      }
    }
  }

  // Whether the jump into price `next` fits the split, and belongs to no split yet. Only a jump
  // that no ordinary day brings can be matched away from the split's date.
  bool is_free_jump(size_t next, const Split& split, double tolerance) const {
    const auto is_there = [&](const Verdict& other) {
      return other.evidence != Evidence::kRepeat &&
             (index_of(other.split.day) == next ||
              (other.applied && index_of(*other.applied) == next));
    };
    return is_clear_ratio(split.ratio) && miss_at(close_, next, split.ratio) < tolerance &&
           std::ranges::none_of(verdicts_, is_there);
  }

  // Finds the split's jump near its date, which may be the record or payment date and not the
  // ex-date. Up to that date a jump may be 10% off the ratio, and after it `tolerance_after`.
  std::optional<Day> jump_near(const Split& split, double tolerance_after) const {
    constexpr size_t kRowsBefore = 25;
    constexpr size_t kRowsAfter = 3;
    const size_t next = index_of(split.day);
    for (size_t at = next + kRowsAfter; at > 0 && at + kRowsBefore >= next; --at) {
      if (is_free_jump(at, split, at > next ? tolerance_after : 0.1) &&
          std::abs(close_.days.at(at) - split.day) <= kMostDaysMoved) {
        return close_.days.at(at);
      }
    }
    return {};
  }

  // The fall on `day` in close / adjusted close, as a logarithm. NaN with no adjusted close.
  double fall_against_adjusted(Day day) const {
    const size_t next = index_of(day);
    const auto factor = [&](size_t index) {
      return close_.values[index] / value_on(clues_.adjusted, close_.days.at(index));
    };
    return std::log(factor(next - 1) / factor(next));
  }

  bool adjusted_shows(Day day, double ratio) const {
    return std::abs(fall_against_adjusted(day) - std::log(ratio)) < std::abs(std::log(ratio)) / 4;
  }

  Verdict judge_on_date(const Split& split, double ratio, double known) const {
    const size_t next = index_of(split.day);
    const Series paid =
        clues_.dividends.between({close_.days.at(next - 1) + 1, close_.days.at(next)});
    const double after = close_.values[next] + (paid.days.empty() ? 0 : paid.values[0]);
    const double fall = std::log(std::abs(close_.values[next - 1] / known / after));
    if (!std::isfinite(fall)) return {split, split.day, Evidence::kUnclear};
    const double if_lacking = std::abs(fall - std::log(ratio));
    const double if_contained = std::abs(fall);
    const auto [better, worse] = std::minmax(if_lacking, if_contained);
    const double unusual = std::max(5 * usual_move(close_, next), 0.06);
    bool lacks = if_lacking < if_contained;
    bool is_clear = worse > std::max(unusual, 2 * better) && better < std::max(unusual, 0.15);
    if (lacks && is_bad_tick(next, ratio)) lacks = is_clear = false;

    const auto verdict = [&](bool is_applied, Evidence evidence) {
      return Verdict{split, is_applied ? std::optional(split.day) : std::nullopt, evidence};
    };
    if (const double layout = step_on(clues_.layout, split.day); layout != kNotKnown) {
      const bool is_raw = layout != kPricesContain;
      // A small split may hide in an unusual day's move, so only a large one overrules the layout.
      const bool is_overruled =
          is_clear && lacks != is_raw && std::abs(std::log(ratio)) > 2 * unusual;
      return is_overruled ? verdict(lacks, Evidence::kAgainstLayout)
                          : verdict(is_raw, Evidence::kLayout);
    }
    if (is_clear) return verdict(lacks, Evidence::kCloses);
    if (is_clear_ratio(ratio) && miss_at(close_, next, 1 / ratio) < 0.1)
      return verdict(false, Evidence::kUpsideDown);
    // Closes that keep step with an adjusted close are nearly always Yahoo's, which are restated.
    const bool is_in_step = std::isfinite(fall_against_adjusted(split.day));
    return verdict(lacks && !(is_in_step && worse < 3 * better && !is_clear_ratio(ratio)),
                   Evidence::kUnclear);
  }

  // Whether the jump into price `next` is reversed a day before or after, so one price is wrong.
  bool is_bad_tick(size_t next, double ratio) const {
    const auto is_undone_at = [&](size_t at) {
      const auto is_there = [&](const Verdict& other) { return index_of(other.split.day) == at; };
      return miss_at(close_, at, 1 / ratio) < 0.1 && std::ranges::none_of(verdicts_, is_there);
    };
    return is_clear_ratio(ratio) && (is_undone_at(next + 1) || is_undone_at(next - 1));
  }

  const Clues& clues_;
  const Series& close_;
  Verdicts verdicts_;
};

}  // namespace

std::string_view describe(Evidence evidence) {
  return kDescriptions.at(static_cast<size_t>(evidence) - 1);
}

std::optional<Evidence> evidence_numbered(double number) {
  return number >= 1 && number <= kDescriptions.size()
             ? std::optional(static_cast<Evidence>(number))
             : std::nullopt;
}

Verdicts weigh(const Splits& splits, const Clues& clues) {
  return Weighing(splits, clues).decide(std::mem_fn(&Weighing::judge));
}

Verdicts weigh_as_first_release(const Splits& splits, const Clues& clues) {
  return Weighing(splits, clues).decide(std::mem_fn(&Weighing::judge_by_closes_alone));
}

}  // namespace mimsy
