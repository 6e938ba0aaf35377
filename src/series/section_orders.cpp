// The cross-sections that need all of a day's values at once: medians and ranks.
#include "mimsy/interrupt.h"
#include "mimsy/series/points.h"
#include "mimsy/series/section_kinds.h"
#include "mimsy/series/sorting.h"

namespace mimsy {
namespace {

// The values' share holds a word of days for as many stocks as the keys' share allows.
constexpr size_t kKeyShare = 4;
constexpr size_t kDateShare = 1;
constexpr size_t kValueShare = 16 - kKeyShare - kDateShare - kResultShare;

SectionBudget key_budget(const SectionMemory& memory) {
  return {memory, kKeyShare, "Take fewer stocks."};
}

class Medians final : public Section {
 public:
  explicit Medians(const SectionMemory& memory)
      : memory_(memory),
        budget_(key_budget(memory)),
        stocks_(share_of(memory, kValueShare), memory.make_spill) {}

  void add(std::string_view key, const Series& series) override {
    budget_.spend_on(key);
    groups_[std::string(key)].push_back(stocks_.add(series));
  }

  SeriesByKey finish() override {
    SeriesStore stocks = std::move(stocks_);
    SeriesByKey results = make_results(memory_);
    for (auto next = groups_.begin(); next != groups_.end(); next = groups_.erase(next)) {
      check_interrupt();
      std::vector<Point> medians;
      const auto visit = [&](Day day, std::span<double> values) {
        medians.push_back({day, median_of(values)});
      };
      stocks.visit_dates(next->second, {visit, false, share_of(memory_, kDateShare)});
      results.add(next->first, series_of(std::move(medians)));
    }
    return results;
  }

 private:
  SectionMemory memory_;
  SectionBudget budget_;
  SeriesStore stocks_;
  ByKey<std::vector<size_t>> groups_;
};

// Each of these takes how many stocks have a greater value, and how many have any.
double rank(uint32_t above, uint32_t /*all*/) { return above + 1; }
double percentile(uint32_t above, uint32_t all) { return 100.0 * (all - above) / all; }
double decile(uint32_t above, uint32_t all) {
  const uint32_t passed = 10 * above / all;
  return 10 - passed;
}

template <double (*standing)(uint32_t, uint32_t)>
class Ranks final : public Section {
 public:
  explicit Ranks(const SectionMemory& memory)
      : date_bytes_(share_of(memory, kDateShare)),
        budget_(key_budget(memory)),
        stocks_(share_of(memory, kValueShare + kResultShare), memory.make_spill) {}

  void add(std::string_view key, const Series& series) override {
    budget_.spend_on(key);
    stocks_.add(key, series);
  }

  SeriesByKey finish() override {
    stocks_.visit_dates(
        {[&](Day, std::span<double> values) { replace(values); }, true, date_bytes_});
    return std::move(stocks_);
  }

 private:
  // From the greatest down. Those that exceed a value also exceed the lesser ones.
  void replace(std::span<double> values) {
    const Indexes order = order_of(values);
    const size_t all = order.size();
    sorted_.resize(all);
    size_t above = 0;
    for (size_t i = 0; i < all; ++i) {
      double& place = values[order[all - 1 - i]];
      const double value = sorted_[i] = place;
      if (i > 0 && exceeds(sorted_[i - 1], value)) {
        above = i;
      } else {
        while (exceeds(sorted_[above], value)) ++above;
      }
      place = standing(above, all);
    }
  }

  size_t date_bytes_;
  SectionBudget budget_;
  SeriesByKey stocks_;
  std::vector<double> sorted_;
};

}  // namespace

std::unique_ptr<Section> make_medians(const SectionMemory& memory) {
  return std::make_unique<Medians>(memory);
}

std::unique_ptr<Section> make_ranks(Standing standing, const SectionMemory& memory) {
  switch (standing) {
    case Standing::kRank: return std::make_unique<Ranks<rank>>(memory);
    case Standing::kPercentile: return std::make_unique<Ranks<percentile>>(memory);
    case Standing::kDecile: break;
  }
  return std::make_unique<Ranks<decile>>(memory);
}

}  // namespace mimsy
