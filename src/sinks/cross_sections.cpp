// The table of cross-sections, and those that fold, order or rank each day's values.
#include "mimsy/sinks/cross_sections.h"

#include <array>
#include <numeric>

#include "mimsy/interrupt.h"
#include "mimsy/packing/parts.h"
#include "mimsy/series/points.h"
#include "mimsy/series/sorting.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

size_t bytes_of(const DayTotals& totals) {
  return totals.days().size() * totals.width() * sizeof(double) +
         2 * totals.days().words().size_bytes();
}

class Folding final : public Section {
 public:
  Folding(DayFold fold, const SectionMemory& memory)
      : fold_(fold),
        budget_(memory, 16 - kResultShare, "Take fewer groups or dates."),
        results_(make_results(memory)) {}

  void add(std::string_view key, const Series& series) override {
    update(key, [&](DayTotals& totals) { totals.add(series); });
  }

  SeriesByKey finish() override {
    drain(
        [&](std::string_view key, const DayTotals& totals) { results_.add(key, totals.result()); });
    return std::move(results_);
  }

  // The number of keys, and then each with its columns.
  packing::Bytes partial() override {
    packing::Bytes out;
    packing::append_number<uint32_t>(out, totals_.size());
    drain([&](std::string_view key, const DayTotals& totals) {
      append_key(out, key);
      for (size_t i = 0; i < totals.width(); ++i) {
        append_series(out, {totals.days(), totals.column(i)});
      }
    });
    return out;
  }

  void merge(packing::ByteView partial) override {
    packing::ByteReader in(partial);
    for (auto keys = in.number<uint32_t>(); keys != 0; --keys) {
      check_interrupt();
      update(read_key(in), [&](DayTotals& totals) {
        const Series first = read_series(in);
        std::vector<Values> columns{first.values};
        while (columns.size() < totals.width()) {
          columns.push_back(read_series(in).spread_over(first.days));
        }
        totals.merge(first.days, columns);
      });
    }
    expect_end(in);
  }

 private:
  template <class Change>
  void update(std::string_view key, Change change) {
    auto found = totals_.find(key);
    if (found == totals_.end()) {
      budget_.spend_on(key);
      found = totals_.emplace(key, fold_).first;
    }
    const size_t before = bytes_of(found->second);
    change(found->second);
    budget_.spend(bytes_of(found->second) - before);
  }

  template <class Visit>
  void drain(Visit visit) {
    for (auto next = totals_.begin(); next != totals_.end(); next = totals_.erase(next)) {
      check_interrupt();
      visit(next->first, next->second);
    }
  }

  DayFold fold_;
  SectionBudget budget_;
  ByKey<DayTotals> totals_;
  SeriesByKey results_;
};

}  // namespace

std::unique_ptr<Section> make_folding(DayFold fold, const SectionMemory& memory) {
  return std::make_unique<Folding>(fold, memory);
}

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

namespace {

[[noreturn]] void throw_unmergeable() { throw std::logic_error("this cross-section has no parts"); }

// For the kinds that have no use for a count.
template <auto make, auto... variant>
std::unique_ptr<Section> make_kind(size_t /*count*/, const SectionMemory& memory) {
  return make(variant..., memory);
}

}  // namespace

Series SeriesByKey::find(std::string_view key) const {
  const auto found = numbers_.find(key);
  return found == numbers_.end() ? Series() : store_.get(found->second);
}

std::vector<std::string_view> SeriesByKey::keys() const {
  std::vector<std::string_view> keys;
  keys.reserve(numbers_.size());
  for (const auto& [key, number] : numbers_) keys.emplace_back(key);
  return keys;
}

bool SeriesByKey::write(packing::Bytes& out, size_t most_bytes) const {
  packing::append_number<uint32_t>(out, numbers_.size());
  for (const auto& [key, number] : numbers_) {
    append_key(out, key);
    append_series(out, store_.get(number));
    if (out.size() > most_bytes) return false;
  }
  return true;
}

void SeriesByKey::read(packing::ByteReader& in) {
  for (auto left = in.number<uint32_t>(); left != 0; --left) {
    const std::string_view key = read_key(in);
    add(key, read_series(in));
  }
}

void SeriesByKey::visit_dates(const DateVisitor& visitor) {
  std::vector<size_t> all(store_.size());
  std::iota(all.begin(), all.end(), 0);
  store_.visit_dates(all, visitor);
}

packing::Bytes Section::partial() { throw_unmergeable(); }
void Section::merge(packing::ByteView /*partial*/) { throw_unmergeable(); }

std::span<const SectionMethod> section_methods() {
  using enum SectionMethod::Gives;
  static constexpr std::array<SectionMethod, 11> kMethods{{
      {"average", kAggregate, true, make_kind<make_folding, DayFold::kAverage>},
      {"sum", kAggregate, true, make_kind<make_folding, DayFold::kSum>},
      {"min", kAggregate, true, make_kind<make_folding, DayFold::kMin>},
      {"max", kAggregate, true, make_kind<make_folding, DayFold::kMax>},
      {"stdev", kAggregate, true, make_kind<make_folding, DayFold::kDeviation>},
      {"median", kAggregate, false, make_kind<make_medians>},
      {"rank", kRank, false, make_kind<make_ranks, Standing::kRank>},
      {"percentile", kRank, false, make_kind<make_ranks, Standing::kPercentile>},
      {"decile", kRank, false, make_kind<make_ranks, Standing::kDecile>},
      {"top", kChoice, true, make_top},
      {"bottom", kChoice, true, make_bottom},
  }};
  return kMethods;
}

const SectionMethod* find_section_method(std::string_view name) {
  for (const SectionMethod& method : section_methods()) {
    if (same_word(method.name, name)) return &method;
  }
  return nullptr;
}

}  // namespace mimsy
