// What happens where newly loaded prices meet stored ones.
#include "mimsy/market/seams.h"

#include "mimsy/series/series.h"

namespace mimsy {
namespace {

// Treats a seam near 1 as 1, since adjusted prices differ by rounding between downloads.
double without_noise(double seam) {
  return std::isnormal(seam) && seam > 0 && std::abs(seam - 1) > 2e-6 ? seam : 1;
}

struct Meeting {
  Day day;
  bool is_at_start;
  bool has_overlap;
  // The earlier side's price over the later side's, on the day in common or else across the join.
  double ratio;
};

std::vector<Meeting> meetings_of(const Series& stored, const Series& loaded) {
  if (loaded.days.empty()) return {};
  std::vector<Meeting> meetings;
  const Day first = loaded.days.first();
  const Day last = loaded.days.last();
  if (stored.days.count_before(first) > 0) {
    const bool overlaps = stored.days.contains(first);
    meetings.push_back({first, true, overlaps,
                        value_before(stored, overlaps ? first + 1 : first) / loaded.values[0]});
  }
  if (const size_t next = stored.days.count_before(last + 1); next < stored.size()) {
    const bool overlaps = stored.days.contains(last);
    meetings.push_back(
        {stored.days.at(next), false, overlaps,
         loaded.values[loaded.size() - 1] / stored.values[overlaps ? next - 1 : next]});
  }
  return meetings;
}

// The seam that the download's own dividends imply for the stored prices before it.
double seam_from_dividends(const Series& stored, const Download& download) {
  const Series& close = download.prices.close;
  double scale = 1;
  for (size_t i = download.dividends.size(); i-- > 0;) {
    const Day day = download.dividends.days.at(i);
    const double amount = download.dividends.values[i];
    const double before = value_before(close, day);
    const double split = value_on(download.splits, day);
    if (!std::isnan(before)) {
      scale *= before / (before + scale * amount);
    } else if (!stored.days.contains(day)) {
      scale *= 1 - amount * (std::isnan(split) ? 1 : split) / value_before(stored, day);
    }
  }
  return 1 / scale;
}

// Whether the overlap goes beyond the last stored price, which may have been taken during trading
// and so differ for another reason.
bool is_confirmed(const Series& stored, const Series& loaded) {
  return stored.days.last() > loaded.days.first();
}

}  // namespace

std::vector<Join> adjusted_joins(const Prices& stored, const Download& download) {
  // Compare adjusted close / close, which does not move with the market or with a correction.
  const bool has_closes = !stored.close.days.empty() && !download.prices.close.days.empty();
  const auto scale_of = [&](const Prices& prices) {
    return has_closes ? calculate(Arithmetic::kDivide, &prices.adjusted, &prices.close)
                      : prices.adjusted;
  };
  if (stored.adjusted.days.empty() || download.prices.adjusted.days.empty()) return {};
  const Series old_scale = scale_of(stored);
  const Series new_scale = scale_of(download.prices);
  std::vector<Join> joins;
  for (const auto& [day, is_at_start, has_overlap, ratio] : meetings_of(old_scale, new_scale)) {
    const bool is_unverified = !has_overlap && !download.lists_dividends;
    // A later download can only lower the scale, so a small rise is a dividend on that very day.
    const bool is_dividend = is_unverified && is_at_start && ratio < 1 && ratio > 0.84;
    const bool is_known =
        has_closes || (has_overlap && (!is_at_start || is_confirmed(old_scale, new_scale)));
    joins.push_back({day, is_dividend || !is_known ? 1 : without_noise(ratio), has_overlap,
                     is_unverified || !is_known});
  }
  return joins;
}

std::vector<Join> close_joins(const Series& stored, const Series& dividends_in_stored,
                              const Download& download) {
  const Series& loaded = download.prices.close;
  std::vector<Join> joins;
  for (const auto& [day, is_at_start, has_overlap, ratio] : meetings_of(stored, loaded)) {
    const bool has_dividends = download.closes_have_dividends ||
                               step_on(dividends_in_stored, day + (is_at_start ? 0 : 1)) == 1;
    const double expected = is_at_start && download.closes_have_dividends
                                ? without_noise(seam_from_dividends(stored, download))
                                : 1;
    const bool is_split_sized = split_size(ratio) > 1.3;
    if (has_dividends && has_overlap) {
      const bool is_measured =
          !is_at_start || std::abs(ratio / expected - 1) < 1e-4 || is_confirmed(stored, loaded);
      joins.push_back({day, is_measured ? without_noise(ratio) : expected, true, !is_measured});
    } else if (!has_overlap) {
      joins.push_back(
          {day, expected, false, has_dividends || download.closes_have_splits, is_split_sized});
    }
  }
  return joins;
}

}  // namespace mimsy
