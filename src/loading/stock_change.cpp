// Updates one stock's record of actions for a load.
#include "mimsy/loading/stock_change.h"

#include "mimsy/loading/settling.h"
#include "mimsy/market/checks.h"
#include "mimsy/market/returns.h"
#include "mimsy/pg/datums.h"
#include "mimsy/series/series.h"

namespace mimsy::postgres {
namespace {

// A row of the file with an empty cell takes away the stored value.
Series overwritten(const Series& stored, const Series& loaded, const Days& replaced) {
  return stored.days.empty() ? loaded : fill_gaps(loaded, stored.without(replaced));
}

Series returns_under(Restatement& known) {
  return daily_returns(known.restated(Scaling::kClose), known.restated(Scaling::kAdjustedClose),
                       known.dividends_not_in_close());
}

// Counts the dividends whose share basis is not recorded, though a later split makes it matter.
size_t count_unsure_dividends(const ActionRecord& record) {
  const Days splits = record.series(kSplitColumn).days;
  return splits.empty() ? 0
                        : (record.series(kDividendColumn).days - record.series(kAsOfColumn).days)
                              .count_before(splits.last());
}

}  // namespace

StockChange::StockChange(const feed::Stock& stock, ActionRecord record, Prices stored, Day since,
                         LoadNotices& notices)
    : stock_(stock),
      old_record_(std::move(record)),
      old_prices_(std::move(stored)),
      since_(since),
      notices_(notices),
      record_(old_record_),
      prices_(old_prices_) {
  if (!record_.empty()) drop_stale(record_, old_prices_, since_);
}

// When a history is replaced by one on another share basis, its dividends keep the old basis.
void StockChange::leave_old_shares(DayRange days) {
  Day contained = kFirstDay;
  for (const auto& [split, applied, evidence] :
       restatement_of(old_record_, old_prices_).verdicts()) {
    if (applied != split.day && split.day <= old_prices_.close.days.last()) contained = split.day;
  }
  for (auto& [day, as_of] : record_[kAsOfColumn]) {
    if (as_of == kAsThePrices && days.contains(day)) as_of = date_number(std::max(day, contained));
  }
  for (const ActionColumn column : {kAdjustedColumn, kLayoutColumn})
    record_.set_steps(column, days, kNotKnown);
  forget_verdicts(record_, {days.first, kLastDay});
}

void StockChange::add_seams(ActionColumn column, const Series& loaded,
                            const std::vector<Join>& joins) {
  if (loaded.days.empty()) return;
  record_.erase(column, {loaded.days.first() + 1, loaded.days.last()});
  std::map<Day, double>& seams = record_[column];
  for (const auto& [day, seam, has_overlap, is_unverified, is_step] : joins) {
    const bool was_there = seams.contains(day);
    const double ratio = seam * (has_overlap && was_there ? seams[day] : 1);
    const bool is_mark = column == kCloseSeamColumn && (has_overlap ? was_there : is_step);
    seams.erase(day);
    if (std::abs(ratio - 1) > 1e-9 || is_mark) seams[day] = ratio;
    if (!is_unverified) continue;
    notices_.add("join",
                 fmt::format("the adjusted prices of {} meet the stored ones on {} with too few "
                             "days in common, so that "
                             "day's return may miss a dividend or a split",
                             stock_.symbol, format_day(day)),
                 "let each download overlap the last by two days");
  }
}

void StockChange::take_prices(const Download& download, const BasisGuard::Decision& decision) {
  const auto& [close, adjusted] = download.prices;
  const DayRange span = stock_.rows.day_range();
  if (decision.replaces) leave_old_shares(span);
  const auto merge = [&](Series& stored, const Series& loaded) {
    const bool is_overwritten = !stored.days.empty() && !loaded.days.empty();
    stored =
        overwritten(stored, loaded,
                    is_overwritten ? stock_.rows.day_set() | decision.stranded : decision.stranded);
  };
  merge(prices_.close, close);
  merge(prices_.adjusted, adjusted);
  const Prices kept{old_prices_.close.without(decision.stranded),
                    old_prices_.adjusted.without(decision.stranded)};
  add_seams(kAdjustedSeamColumn, adjusted, adjusted_joins(kept, download));
  if (close.days.empty()) return;
  add_seams(kCloseSeamColumn, close,
            close_joins(kept.close, record_.series(kDividendsInCloseColumn), download));

  // With no day in common, the seam has taken in any dividend of the first day.
  const Day first = close.days.first();
  const bool covers_first = download.closes_have_dividends && !kept.close.days.contains(first) &&
                            kept.close.days.count_before(first) > 0;
  const Day from =
      covers_first ? kept.close.days.at(kept.close.days.count_before(first) - 1) + 1 : first + 1;
  const size_t next = kept.close.days.count_before(close.days.last() + 1);
  const bool covers_next = download.closes_have_dividends && next < kept.close.size() &&
                           !kept.close.days.contains(close.days.last());
  record_.set_steps(kDividendsInCloseColumn,
                    {from, covers_next ? kept.close.days.at(next) : close.days.last()},
                    download.closes_have_dividends ? 1 : kNotKnown);

  // Only verdicts near the loaded days are dropped, so a later append cannot restate old history.
  constexpr Day kReach = 10;
  forget_verdicts(record_, {std::max(span.first - kReach, since_), span.last + kMostDaysMoved});
  for (const auto& [day, applied] : std::map(record_[kAppliedColumn])) {
    const std::optional<Day> from_day = day_numbered(applied);
    if (from_day && *from_day >= span.first && *from_day <= span.last + kReach)
      forget_verdicts(record_, {day, day});
  }
}

// Finds splits from a change of factor where loaded rows meet stored ones. Two downloads may scale
// their factors differently, so the closes must confirm the split.
void StockChange::find_splits_at_joins(const Series& stored_factors, const Series& loaded_factors) {
  if (loaded_factors.days.empty() || stored_factors.days.empty()) return;
  const Series factors = fill_gaps(loaded_factors, stored_factors);
  const size_t next = factors.days.count_before(loaded_factors.days.last() + 1);
  for (const auto& [edge, day] :
       {std::pair(loaded_factors.days.first(), loaded_factors.days.first()),
        std::pair(loaded_factors.days.last(),
                  factors.days.at(std::min(next, factors.size() - 1)))}) {
    const double ratio = value_before(factors, day) / value_on(factors, day);
    if (stored_factors.days.contains(edge) || !std::isnormal(ratio) || ratio < 0) continue;
    // A split inside a gap was recorded at the gap's end, so remove it now that the gap is filled.
    // The two downloads' factors may differ in scale, so the change within this one also counts.
    const double filled = loaded_factors.values[0] / value_on(loaded_factors, edge);
    const double provisional = value_on(record_.series(kSplitColumn), day);
    if (day > edge && (ratio == 1 || std::abs(filled / provisional - 1) < 1e-6))
      record_[kSplitColumn].erase(day);
    if (ratio == 1 ||
        !jumps(value_before(prices_.close, day), value_from(prices_.close, day), ratio))
      continue;
    record_[kSplitColumn].try_emplace(day, ratio);
    record_.set_steps(kLayoutColumn, {day, day}, kPricesLack);
  }
}

void StockChange::report_verdicts(Restatement& before, Restatement& after) {
  const Verdicts earlier = before.stored_verdicts();
  for (const Verdict& verdict : after.stored_verdicts()) {
    const auto& [split, applied, evidence] = verdict;
    const auto is_same = [&](const Verdict& other) {
      return other.split.day == verdict.split.day && other.applied == verdict.applied &&
             other.evidence == verdict.evidence;
    };
    // Tonight's splits may well be loaded just before tonight's prices.
    constexpr Day kLongWeekend = 5;
    const bool is_after_end = evidence == Evidence::kOutside &&
                              split.day > prices_.close.days.last() + kLongWeekend &&
                              split.day <= today();
    if ((!is_doubtful(evidence) && !is_after_end) || std::ranges::any_of(earlier, is_same))
      continue;
    notices_.add(describe(evidence),
                 fmt::format("the prices of {} are taken to {} its split of {:.4g} on {}, but {}",
                             stock_.symbol, applied ? "lack" : "contain", split.ratio,
                             format_day(split.day), describe(evidence)),
                 "loading the split with --adjusted or --raw settles it, and mimsy.splits lists "
                 "the verdicts");
  }
}

void StockChange::report_dividends() {
  if (count_unsure_dividends(record_) <= count_unsure_dividends(old_record_)) return;
  notices_.add("unsure",
               fmt::format("the dividends of {} before its split may be as paid or in today's "
                           "shares, and their amounts decide",
                           stock_.symbol),
               "loading them with --raw or --adjusted settles it");
}

void StockChange::report_returns(Restatement& before, Restatement& after) {
  const Series old_returns = returns_under(before);
  const Series new_returns = returns_under(after);
  const Series changes =
      calculate(Arithmetic::kSubtract, &new_returns, &old_returns).between({since_, kLastDay});
  // Less than this is the rounding of an adjusted close.
  const auto is_change = [](double change) { return std::abs(change) > 1e-4; };
  const std::span values = changes.values.span();
  const auto count = std::ranges::count_if(values, is_change);
  if (count == 0) return;
  const Day day = changes.days.at(
      std::ranges::max_element(values, {}, [](double change) { return std::abs(change); }) -
      values.begin());
  notices_.add("returns",
               fmt::format("{} past return{} of {} changed, most on {}, from {:.2f}% to {:.2f}%",
                           count, count == 1 ? "" : "s", stock_.symbol, format_day(day),
                           100 * value_on(old_returns, day), 100 * value_on(new_returns, day)));
}

void StockChange::settle() {
  if (!record_.empty()) {
    note_prices_before(record_, prices_, since_);
    if (since_ == kFirstDay) store_verdicts(record_, prices_);
  }
  Restatement before = restatement_of(old_record_, old_prices_);
  Restatement after = restatement_of(record_, prices_);
  if (since_ == kFirstDay && !record_[kSplitColumn].empty()) {
    report_verdicts(before, after);
    report_dividends();
  }
  const Days old_days = old_prices_.close.days | old_prices_.adjusted.days;
  if (!old_days.empty() && (old_days.last() >= stock_.rows.day(0) || since_ == kFirstDay))
    report_returns(before, after);
}

void StockChange::check(const feed::Part& part) {
  Restatement known = restatement_of(record_, prices_);
  const DayRange span = stock_.rows.day_range();
  const Series& stored = prices_.close;
  const Series close = known.restate(
      stored.slice(std::max<size_t>(stored.days.count_before(span.first), 1) - 1,
                   std::min(stored.days.count_before(span.last + 1) + 1, stored.size())),
      usual_scaling("close"));
  Findings findings;
  if (part.find("close")) {
    if (part.is_of_stocks && counts_as_stock(kind_by_sign(stock_.symbol))) {
      check_steps(
          close, known.splits(),
          [&] { return known.restate(part.series(stock_, "volume"), usual_scaling("volume")); },
          findings);
    }
    check_gaps(close.days, findings);
  }
  const std::optional<size_t> high = part.find("high");
  const std::optional<size_t> low = part.find("low");
  // Scan the rows for a high below its low first, since building both series is much slower.
  bool has_crossing = false;
  for (size_t row = 0; high && low && row < stock_.rows.size(); ++row) {
    has_crossing |= stock_.rows.number(row, *high) < stock_.rows.number(row, *low);
  }
  if (has_crossing) check_ranges(part.series(stock_, "high"), part.series(stock_, "low"), findings);
  if (!record_[kDividendColumn].empty())
    check_dividends(close, known.dividends_not_in_close(), findings);
  for (const auto& [day, problem, detail] : findings) {
    notices_.add(problem, fmt::format("on {}, {} {}", format_day(day), stock_.symbol, detail),
                 "\"mimsy check\" and mimsy.check() list all such");
  }
}

}  // namespace mimsy::postgres
