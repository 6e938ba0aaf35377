// The table of cross-sections, and those that fold, order or rank each day's values.
#include "mimsy/sinks/cross_sections.h"

#include <mutex>
#include <numeric>

#include "mimsy/interrupt.h"
#include "mimsy/packing/messages.h"
#include "mimsy/series/series.h"
#include "mimsy/series/sorting.h"
#include "mimsy/sinks/standings.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

size_t bytes_of(const DayTotals& totals) {
  return totals.days().size() * totals.width() * sizeof(double) +
         2 * totals.days().word_count() * sizeof(uint64_t);
}

class Folding final : public CrossSectionState {
 public:
  Folding(DayFold fold, const CrossSectionMemory& memory)
      : fold_(fold),
        budget_(memory, 16 - kResultSixteenths, "Take fewer groups or dates."),
        results_(make_results(memory)) {}

  void add(std::string_view key, const Series& series) override {
    update(key, [&](DayTotals& totals) { totals.add(series); });
  }

  SeriesByKey finish(const RunJobs& /*run_jobs*/) override {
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
  CrossSectionBudget budget_;
  ByKey<DayTotals> totals_;
  SeriesByKey results_;
};

// The group, which is empty if the key is just a symbol, and the symbol.
std::pair<std::string_view, std::string_view> parts_of_key(std::string_view key) {
  const size_t start = key.rfind(kBeforeSymbol) + 1;
  return {key.substr(0, start), key.substr(start)};
}

// The memory for values holds 64 days of as many stocks as the memory for keys allows.
constexpr size_t kKeySixteenths = 4;
constexpr size_t kDateSixteenths = 1;
constexpr size_t kValueSixteenths = 16 - kKeySixteenths - kDateSixteenths - kResultSixteenths;

CrossSectionBudget key_budget(const CrossSectionMemory& memory) {
  return {memory, kKeySixteenths, "Take fewer stocks."};
}

class Quantiles final : public CrossSectionState {
 public:
  Quantiles(double level, const CrossSectionMemory& memory)
      : level_(level),
        memory_(memory),
        budget_(key_budget(memory)),
        stocks_(sixteenths_of(memory, kValueSixteenths), memory.make_spill) {}

  void add(std::string_view key, const Series& series) override {
    budget_.spend_on(key);
    groups_[std::string(key)].push_back(stocks_.add(series));
  }

  SeriesByKey finish(const RunJobs& run_jobs) override {
    SeriesStore stocks = std::move(stocks_);
    SeriesByKey results = make_results(memory_);
    for (auto next = groups_.begin(); next != groups_.end(); next = groups_.erase(next)) {
      check_interrupt();
      std::vector<Point> points;
      std::mutex mutex;
      const auto visit = [&](Day day, std::span<double> values) {
        const double quantile = quantile_of(values, level_);
        const std::lock_guard lock(mutex);
        points.push_back({day, quantile});
      };
      stocks.visit_dates(next->second,
                         {visit, false, sixteenths_of(memory_, kDateSixteenths), run_jobs});
      results.add(next->first, series_of(std::move(points)));
    }
    return results;
  }

 private:
  double level_;
  CrossSectionMemory memory_;
  CrossSectionBudget budget_;
  SeriesStore stocks_;
  ByKey<std::vector<size_t>> groups_;
};

// A stock's standing among those of its group, by `count`.
template <double (*standing)(Standing, uint32_t)>
class Ranks final : public CrossSectionState {
 public:
  Ranks(uint32_t count, const CrossSectionMemory& memory)
      : count_(count),
        date_bytes_(sixteenths_of(memory, kDateSixteenths)),
        budget_(key_budget(memory)),
        stocks_(sixteenths_of(memory, kValueSixteenths + kResultSixteenths), memory.make_spill) {}

  void add(std::string_view key, const Series& series) override {
    budget_.spend_on(key);
    const auto [group, symbol] = parts_of_key(key);
    groups_[std::string(group)].push_back(stocks_.add(symbol, series));
  }

  SeriesByKey finish(const RunJobs& run_jobs) override {
    const auto replace = [&](Day /*day*/, std::span<double> values) {
      for_each_standing(values, order_of(values),
                        [&](size_t i, Standing own) { values[i] = standing(own, count_); });
    };
    for (const auto& [group, numbers] : groups_)
      stocks_.visit_dates(numbers, {replace, true, date_bytes_, run_jobs});
    return std::move(stocks_);
  }

 private:
  uint32_t count_;
  size_t date_bytes_;
  CrossSectionBudget budget_;
  SeriesByKey stocks_;
  ByKey<std::vector<size_t>> groups_;
};

double rank(Standing own, uint32_t /*count*/) { return own.above + 1; }
double percentile(Standing own, uint32_t /*count*/) { return 100.0 * own.from_bottom() / own.all; }
double ntile(Standing own, uint32_t count) { return own.quantile(count); }

// A top or a bottom in each group.
class Choices final : public CrossSectionState {
 public:
  using Make = std::unique_ptr<CrossSectionState> (*)(size_t, const CrossSectionMemory&);

  Choices(Make make, size_t count, CrossSectionMemory memory)
      : make_(make), count_(count), memory_(std::move(memory)) {}

  void add(std::string_view key, const Series& series) override {
    const auto [group, symbol] = parts_of_key(key);
    std::unique_ptr<CrossSectionState>& state = groups_[std::string(group)];
    if (state == nullptr) state = make_(count_, memory_);
    state->add(symbol, series);
  }

  SeriesByKey finish(const RunJobs& run_jobs) override {
    SeriesByKey results = make_results(memory_);
    for (auto next = groups_.begin(); next != groups_.end(); next = groups_.erase(next)) {
      const SeriesByKey places = next->second->finish(run_jobs);
      for (const std::string& symbol : places.keys()) results.add(symbol, places.find(symbol));
    }
    return results;
  }

 private:
  Make make_;
  size_t count_;
  CrossSectionMemory memory_;
  ByKey<std::unique_ptr<CrossSectionState>> groups_;
};

[[noreturn]] void throw_unmergeable() { throw std::logic_error("this cross-section has no parts"); }

// For the kinds that have no use for a count.
template <class State, auto... variant>
std::unique_ptr<CrossSectionState> make_kind(size_t /*count*/, const CrossSectionMemory& memory) {
  return std::make_unique<State>(variant..., memory);
}

template <class State, auto... variant>
std::unique_ptr<CrossSectionState> make_counted(size_t count, const CrossSectionMemory& memory) {
  return std::make_unique<State>(variant..., count, memory);
}

std::unique_ptr<CrossSectionState> make_quantiles(size_t millionths,
                                                  const CrossSectionMemory& memory) {
  return std::make_unique<Quantiles>(static_cast<double>(millionths) / kWholeLevel, memory);
}

std::unique_ptr<CrossSectionState> make_medians(size_t /*count*/,
                                                const CrossSectionMemory& memory) {
  return make_quantiles(kWholeLevel / 2, memory);
}

SeriesByKey deciles_of(std::span<const std::string> symbols, const DecileMeans::Reader& key_of,
                       const CrossSectionMemory& memory) {
  const std::unique_ptr<CrossSectionState> section =
      find_cross_section_method("decile")->make(0, memory);
  for (const std::string& symbol : symbols) section->add(symbol, key_of(symbol));
  return section->finish(run_in_turn);
}

}  // namespace

Series SeriesByKey::find(std::string_view key) const {
  const auto found = numbers_.find(key);
  return found == numbers_.end() ? Series() : store_.get(found->second);
}

std::vector<std::string> SeriesByKey::keys() const {
  std::vector<std::string> keys;
  keys.reserve(numbers_.size());
  for (const auto& [key, number] : numbers_) keys.emplace_back(key);
  return keys;
}

packing::Bytes CrossSectionState::partial() { throw_unmergeable(); }
void CrossSectionState::merge(packing::ByteView /*partial*/) { throw_unmergeable(); }

std::unique_ptr<CrossSectionState> CrossSectionMethod::start(
    int count, const CrossSectionMemory& memory) const {
  if ((gives == Gives::kChoice || gives == Gives::kNtile) && count < 1)
    throw Error(sqlstate::kBadArgument, "count must be positive");
  if (name == "quantile" && (count < 0 || count > kWholeLevel))
    throw Error(sqlstate::kBadArgument, "a quantile must be from 0% to 100%");
  return make(count, memory);
}

std::span<const CrossSectionMethod> cross_section_methods() {
  using enum CrossSectionMethod::Gives;
  static constexpr std::array<CrossSectionMethod, 15> kMethods{{
      {"average", kAggregate, true, make_kind<Folding, DayFold::kAverage>},
      {"sum", kAggregate, true, make_kind<Folding, DayFold::kSum>},
      {"min", kAggregate, true, make_kind<Folding, DayFold::kMin>},
      {"max", kAggregate, true, make_kind<Folding, DayFold::kMax>},
      {"stdev", kAggregate, true, make_kind<Folding, DayFold::kDeviation>},
      {"median", kAggregate, false, make_medians},
      {"quantile", kAggregate, false, make_quantiles},
      {"rank", kRank, false, make_counted<Ranks<rank>>},
      {"percentile", kRank, false, make_counted<Ranks<percentile>>},
      {"decile", kRank, false, make_kind<Ranks<ntile>, 10>},
      {"ntile", kNtile, false, make_counted<Ranks<ntile>>},
      {"top in group", kChoice, false, make_counted<Choices, make_top>},
      {"bottom in group", kChoice, false, make_counted<Choices, make_bottom>},
      {"top", kChoice, true, make_top},
      {"bottom", kChoice, true, make_bottom},
  }};
  return kMethods;
}

const CrossSectionMethod* find_cross_section_method(std::string_view name) {
  for (const CrossSectionMethod& method : cross_section_methods()) {
    if (same_word(method.name, name)) return &method;
  }
  return nullptr;
}

DecileMeans::DecileMeans(std::span<const std::string> symbols, const Reader& key_of,
                         const Reader& value_of, const CrossSectionMemory& memory)
    : deciles_(deciles_of(symbols, key_of, memory)) {
  for (const std::string& symbol : deciles_.keys()) {
    const Series deciles = deciles_.find(symbol);
    const Series values = value_of(symbol).only_on(deciles.days);
    const Values places = deciles.on(values.days);
    size_t next = 0;
    groups_.cover(deciles.days);
    groups_.update(values, [&](std::array<Total, 10>& groups, double value) {
      groups[static_cast<size_t>(places[next++]) - 1] += {value, 1};
    });
  }
}

Series DecileMeans::mean_for(std::string_view symbol) const {
  Series means = deciles_.find(symbol);
  double* mean = means.values.data();
  means.days.for_each([&](Day day) {
    *mean = groups_[day][static_cast<size_t>(*mean) - 1].mean();
    ++mean;
  });
  return keep_finite(means.days, means.values);
}

}  // namespace mimsy
