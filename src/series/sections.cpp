// Cross-sections. A fold needs memory for each day, and a choice for each day and stock chosen.
// Medians and ranks keep every value.
#include "mimsy/series/sections.h"

#include <algorithm>
#include <array>

#include "mimsy/error.h"
#include "mimsy/interrupt.h"
#include "mimsy/series/by_day.h"
#include "mimsy/series/points.h"
#include "mimsy/series/sorting.h"
#include "mimsy/series/spread.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

template <class Entry>
Entry& entry_for(std::map<std::string, Entry, std::less<>>& entries, std::string_view key) {
  const auto found = entries.find(key);
  return found != entries.end() ? found->second : entries[std::string(key)];
}

// Each of these takes the values of one day.

template <class Fold>
struct Extreme {
  void add(double value) { total = Fold::combine(total, value); }
  double result() const { return total; }
  typename Fold::Total total = Fold::kNothing;
};

// A compensated sum, which stays accurate for any number of stocks.
template <bool average>
struct Sum {
  void add(double value) {
    const double next = sum + value;
    const double part = next - sum;
    lost += (sum - (next - part)) + (value - part);
    sum = next;
    ++count;
  }
  double result() const { return (sum + lost) / (average ? count : 1); }
  double sum = 0;
  double lost = 0;
  double count = 0;
};

struct Deviation {
  void add(double value) { total = SpreadFold::combine(total, SpreadFold::of(value)); }
  double result() const { return total.deviation().value_or(NAN); }
  SpreadFold::Total total = SpreadFold::kNothing;
};

template <class Entry>
class Folding final : public Section {
 public:
  explicit Folding(size_t /*count*/) {}

  void add(std::string_view key, const Series& series) override {
    entry_for(tables_, key).update(series, [](Entry& entry, double value) { entry.add(value); });
  }

  SeriesByKey finish() override {
    SeriesByKey results;
    for (const auto& [key, table] : std::exchange(tables_, {})) {
      results.emplace(key, table.series([](const Entry& entry) { return entry.result(); }));
    }
    return results;
  }

 private:
  std::map<std::string, ByDay<Entry>, std::less<>> tables_;
};

// Gives `visit` each date in turn with the stocks' values on it, and keeps what it changes.
template <class Visit>
void for_each_date(std::span<KeptSeries> stocks, Visit visit) {
  Days all;
  for (const KeptSeries& stock : stocks) all = all | stock.days;
  std::vector<size_t> done(stocks.size());
  // A word of days at a time, so that each stock is read in long stretches.
  std::vector<double> table(64 * stocks.size());
  for (size_t word = all.first_word(); word < all.first_word() + all.words().size(); ++word) {
    if (all.words()[word - all.first_word()] == 0) continue;
    std::array<double*, 64> ends{};
    const auto move = [&](bool back) {
      for (size_t day = 0; day < 64; ++day) ends[day] = &table[day * stocks.size()];
      for (size_t i = 0; i < stocks.size(); ++i) {
        const Days& days = stocks[i].days;
        if (word - days.first_word() >= days.words().size()) continue;
        double* value = stocks[i].values.data() + done[i];
        for (uint64_t bits = days.words()[word - days.first_word()]; bits != 0; bits &= bits - 1) {
          double* cell = ends[std::countr_zero(bits)]++;
          (back ? *value : *cell) = back ? *cell : *value;
          ++value;
        }
        if (back) done[i] = value - stocks[i].values.data();
      }
    };
    move(false);
    for (size_t day = 0; day < 64; ++day) {
      check_interrupt();
      const std::span values(&table[day * stocks.size()], ends[day]);
      if (!values.empty()) visit(static_cast<Day>(word * 64 + day), values);
    }
    move(true);
  }
}

class Budget {
 public:
  KeptSeries keep(const Series& series) {
    if ((kept_ += series.size()) <= kMostKeptValues) return KeptSeries(series);
    throw Error(sqlstate::kLimit, "cross-section has more than {} values", kMostKeptValues)
        .with_hint("Take fewer stocks or dates.");
  }

 private:
  size_t kept_ = 0;
};

class Medians final : public Section {
 public:
  explicit Medians(size_t /*count*/) {}

  void add(std::string_view key, const Series& series) override {
    entry_for(groups_, key).push_back(budget_.keep(series));
  }

  SeriesByKey finish() override {
    SeriesByKey results;
    for (auto& [key, stocks] : std::exchange(groups_, {})) {
      std::vector<Point> medians;
      for_each_date(stocks, [&](Day day, std::span<double> values) {
        sort_numbers(values);
        medians.push_back({day, median_of_sorted(values)});
      });
      results.emplace(key, series_of(std::move(medians)));
    }
    return results;
  }

 private:
  std::map<std::string, std::vector<KeptSeries>, std::less<>> groups_;
  Budget budget_;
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
  explicit Ranks(size_t /*count*/) {}

  void add(std::string_view key, const Series& series) override {
    symbols_.emplace_back(key);
    stocks_.push_back(budget_.keep(series));
  }

  SeriesByKey finish() override {
    std::vector<double> sorted;
    for_each_date(stocks_, [&](Day, std::span<double> values) {
      const Indexes order = order_of(values);
      sorted.resize(order.size());
      for (size_t i = 0; i < order.size(); ++i) sorted[i] = values[order[i]];
      for (size_t i = 0, greater = 0; i < order.size(); ++i) {
        greater = std::max(greater, i + 1);
        while (greater < sorted.size() && !exceeds(sorted[greater], sorted[i])) ++greater;
        values[order[i]] = standing(sorted.size() - greater, sorted.size());
      }
    });
    SeriesByKey results;
    for (size_t i = 0; i < stocks_.size(); ++i) results.emplace(symbols_[i], std::move(stocks_[i]));
    return results;
  }

 private:
  std::vector<std::string> symbols_;
  std::vector<KeptSeries> stocks_;
  Budget budget_;
};

// A chosen stock has 1 on that day.
template <int sign>
class Choice final : public Section {
 public:
  explicit Choice(size_t count) : count_(count) {}

  void add(std::string_view key, const Series& series) override {
    if (series.days.empty()) return;
    const size_t stock = symbols_.size();
    symbols_.emplace_back(key);
    const auto better = [&](const Entrant& a, const Entrant& b) {
      if (exceeds(a.value, b.value)) return true;
      return !exceeds(b.value, a.value) && symbols_[a.stock] < symbols_[b.stock];
    };
    // Each day's heap has the worst in front.
    heaps_.update(series, [&](std::vector<Entrant>& heap, double value) {
      const Entrant entrant{sign * value, stock};
      if (heap.size() == count_) {
        if (!better(entrant, heap.front())) return;
        std::pop_heap(heap.begin(), heap.end(), better);
        heap.pop_back();
      }
      heap.push_back(entrant);
      std::push_heap(heap.begin(), heap.end(), better);
    });
  }

  SeriesByKey finish() override {
    std::vector<std::vector<Point>> chosen(symbols_.size());
    heaps_.days().for_each([&](Day day) {
      check_interrupt();
      for (const Entrant& entrant : std::exchange(heaps_[day], {})) {
        chosen[entrant.stock].push_back({day, 1});
      }
    });
    SeriesByKey results;
    for (size_t i = 0; i < chosen.size(); ++i) {
      if (!chosen[i].empty()) results.emplace(symbols_[i], series_of(std::move(chosen[i])));
    }
    return results;
  }

 private:
  struct Entrant {
    double value;
    size_t stock;
  };

  size_t count_;
  std::vector<std::string> symbols_;
  ByDay<std::vector<Entrant>> heaps_;
};

template <class Kind>
std::unique_ptr<Section> make(size_t count) {
  return std::make_unique<Kind>(count);
}

}  // namespace

KeptSeries::KeptSeries(const Series& series)
    : days(series.days), values(series.values.span().begin(), series.values.span().end()) {}

Series KeptSeries::series() const {
  Values copy(values.size());
  std::copy(values.begin(), values.end(), copy.data());
  return {days, std::move(copy)};
}

std::span<const SectionMethod> section_methods() {
  using enum SectionMethod::Gives;
  static constexpr std::array<SectionMethod, 11> kMethods{{
      {"average", kAggregate, make<Folding<Sum<true>>>},
      {"sum", kAggregate, make<Folding<Sum<false>>>},
      {"min", kAggregate, make<Folding<Extreme<MinFold>>>},
      {"max", kAggregate, make<Folding<Extreme<MaxFold>>>},
      {"stdev", kAggregate, make<Folding<Deviation>>},
      {"median", kAggregate, make<Medians>},
      {"rank", kRank, make<Ranks<rank>>},
      {"percentile", kRank, make<Ranks<percentile>>},
      {"decile", kRank, make<Ranks<decile>>},
      {"top", kChoice, make<Choice<1>>},
      {"bottom", kChoice, make<Choice<-1>>},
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
