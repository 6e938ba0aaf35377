// Cross-sections, whole, merged and spilled, against answers worked out a day at a time.
#include "mimsy/sinks/cross_sections.h"

#include <algorithm>
#include <numeric>

#include "mimsy/series/folds.h"
#include "mimsy/series/sorting.h"
#include "support.h"

namespace mimsy {
namespace {

constexpr size_t kCount = 5;
constexpr size_t kAmple = size_t{1} << 28;

class VectorSpill final : public packing::Spill {
 public:
  void write(std::span<const uint64_t> words) override {
    words_.insert(words_.end(), words.begin(), words.end());
    written += words.size();
  }
  void read(size_t first, std::span<uint64_t> words) const override {
    for (uint64_t& word : words) word = words_.at(first++);
  }

  static inline size_t written = 0;

 private:
  std::vector<uint64_t> words_;
};

std::unique_ptr<CrossSectionState> make(std::string_view method, size_t bytes = kAmple,
                                        size_t count = kCount) {
  return find_cross_section_method(method)->make(
      count, {[] { return std::make_unique<VectorSpill>(); }, bytes});
}

// Any rank may be taken so, and this one stands for them all.
bool is_by_sector(const CrossSectionMethod& method) {
  return method.name == "ntile" || method.name.ends_with("in group");
}

struct Entrant {
  // Of its result.
  const std::string& key(const CrossSectionMethod& method) const {
    return method.gives == CrossSectionMethod::Gives::kAggregate ? sector : symbol;
  }
  // As it is added.
  std::string full_key(const CrossSectionMethod& method) const {
    return is_by_sector(method) ? sector + kBeforeSymbol + symbol : key(method);
  }

  std::string symbol;
  std::string sector;
  Series series;
};

// With and without gaps and ties. A few have no days, or only days long before the others'.
std::vector<Entrant> market(std::mt19937_64& random, size_t size, Day days) {
  std::vector<Entrant> stocks;
  for (size_t i = 0; i < size; ++i) {
    const Day start = day(i % 23 == 22 ? "1900-01-01" : "2020-01-01");
    const Day first = i % 3 == 0 ? static_cast<Day>(random() % days) : 0;
    const Day end = i % 5 == 0 ? static_cast<Day>(random() % days) : days;
    const size_t missing = std::array{0, 0, 0, 2, 0, 50, 98}[i % 7];
    std::vector<Point> points;
    for (Day d = first; d < end; ++d) {
      if (d % 7 >= 5 || random() % 100 < missing) continue;
      const double value = std::normal_distribution<double>(0, 5)(random);
      points.push_back({start + d, d % 2 == 0 ? value : std::round(value) * 0.1 + (i % 3) * 0.1});
    }
    stocks.push_back({fmt::format("S{:03}", i), i % 4 == 0 ? "few" : "many", series_of(points)});
  }
  return stocks;
}

using Answer = ByKey<std::map<Day, double>>;

Answer answer_of(const SeriesByKey& results) {
  Answer answer;
  for (const std::string_view key : results.keys()) {
    const Series series = results.find(key);
    size_t i = 0;
    series.days.for_each([&](Day day) { answer[std::string(key)][day] = series.values[i++]; });
  }
  return answer;
}

Answer run(const CrossSectionMethod& method, std::span<const Entrant> stocks,
           size_t bytes = kAmple) {
  const auto section =
      make(method.name, bytes, method.name == "quantile" ? kWholeLevel / 4 : kCount);
  for (const Entrant& stock : stocks) section->add(stock.full_key(method), stock.series);
  return answer_of(section->finish(run_in_turn));
}

double aggregate(std::string_view method, std::vector<double> values) {
  std::sort(values.begin(), values.end());
  const long double sum = std::accumulate(values.begin(), values.end(), 0.0L);
  if (method == "sum") return static_cast<double>(sum);
  if (method == "average") return static_cast<double>(sum / values.size());
  if (method == "min") return values.front();
  if (method == "max") return values.back();
  if (method == "quantile") {
    const size_t quarters = values.size() - 1;
    return part_way(values[quarters / 4], values[(quarters + 3) / 4],
                    static_cast<double>(quarters % 4) / 4);
  }
  if (method == "median") return median_of_sorted(values);
  return SpreadFold::of(values).deviation().value_or(NAN);
}

// The values are in order of symbol.
double standing(std::string_view method, std::span<const double> values, size_t own) {
  size_t above = 0;
  size_t below = 0;
  size_t earlier = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    if (exceeds(values[i], values[own])) {
      ++above;
    } else if (exceeds(values[own], values[i])) {
      ++below;
    } else if (i < own) {
      ++earlier;
    }
  }
  const double place = (above + values.size() - below - 1) / 2.0;  // the mean of its ties', from 0
  if (method == "rank") return above + 1;
  if (method == "percentile") return 100.0 * (values.size() - place) / values.size();
  if (method == "decile") return 10 - std::floor(10 * place / values.size());
  if (method == "ntile") return kCount - std::floor(kCount * place / values.size());
  const size_t better = (method.starts_with("top") ? above : below) + earlier;
  return better < kCount ? better + 1 : NAN;
}

Answer expected(const CrossSectionMethod& method, std::span<const Entrant> stocks) {
  const bool grouped = method.gives == CrossSectionMethod::Gives::kAggregate;
  std::map<std::pair<Day, std::string>, std::pair<std::vector<double>, std::vector<std::string>>>
      all;
  for (const Entrant& stock : stocks) {
    size_t i = 0;
    stock.series.days.for_each([&](Day day) {
      auto& [values, keys] = all[{day, grouped || is_by_sector(method) ? stock.sector : ""}];
      values.push_back(stock.series.values[i++]);
      keys.push_back(stock.key(method));
    });
  }
  Answer answer;
  for (const auto& [where, entries] : all) {
    const auto& [values, keys] = entries;
    for (size_t i = 0; i < (grouped ? 1 : keys.size()); ++i) {
      const double value =
          grouped ? aggregate(method.name, values) : standing(method.name, values, i);
      if (std::isfinite(value)) answer[keys[i]][where.first] = value;
    }
  }
  return answer;
}

void expect_same(const CrossSectionMethod& method, const Answer& actual, const Answer& wanted) {
  SCOPED_TRACE(method.name);
  const bool rounds = method.name == "sum" || method.name == "average" || method.name == "stdev";
  ASSERT_EQ(actual.size(), wanted.size());
  for (const auto& [key, points] : wanted) {
    ASSERT_EQ(actual.at(key).size(), points.size()) << key;
    for (const auto& [day, value] : points) {
      ASSERT_NEAR(actual.at(key).at(day), value, rounds ? 1e-14 * std::abs(value) + 1e-17 : 0)
          << key;
    }
  }
}

ON_EVERY_TARGET(Sections);

TEST_P(Sections, AgreeWithADayAtATime) {
  std::vector<Entrant> stocks = market(random_, 90, 300);
  std::vector<Entrant> shuffled = stocks;
  std::shuffle(shuffled.begin(), shuffled.end(), random_);
  for (const CrossSectionMethod& method : cross_section_methods()) {
    const Answer wanted = expected(method, stocks);
    expect_same(method, run(method, stocks), wanted);
    expect_same(method, run(method, shuffled), wanted);
  }
}

TEST_P(Sections, MergeToTheAnswerOfOneProcess) {
  const std::vector<Entrant> stocks = market(random_, 60, 300);
  for (const CrossSectionMethod& method : cross_section_methods()) {
    if (!method.merges) continue;
    for (const size_t processes : {1, 3, 40}) {
      std::vector<std::unique_ptr<CrossSectionState>> parts(processes);
      for (auto& part : parts) part = make(method.name);
      for (const Entrant& stock : stocks)
        parts[below(processes)]->add(stock.key(method), stock.series);
      const auto whole = make(method.name);
      for (const auto& part : parts) whole->merge(part->partial());
      expect_same(method, answer_of(whole->finish(run_in_turn)), run(method, stocks));
    }
  }
}

TEST_P(Sections, MeasureDeviationsOfAnySize) {
  for (const auto& [centre, unit] : {std::pair(1e9, 1.0), {0, 1e300}, {0, 1e-300}, {0, 5e307}}) {
    std::vector<Entrant> stocks;
    for (const double step : {3, -3, 0, 1, -2}) {
      stocks.push_back({"", "", daily(std::vector(9, centre + step * unit))});
    }
    const CrossSectionMethod& method = *find_cross_section_method("stdev");
    const double wanted = expected(method, stocks).at("").begin()->second;
    const Answer answer = run(method, stocks);
    for (const auto& [day, value] : answer.at("")) EXPECT_NEAR(value / wanted, 1, 1e-15);
  }
}

TEST_P(Sections, LetNoRoundingDecideATie) {
  for (const auto& [method, wanted] : {std::pair("rank", "A1 B1 C3 "), std::pair("top", "A1 ")}) {
    const auto section = make(method, kAmple, 1);
    section->add("B", daily({0.1 + 0.2}));
    section->add("C", daily({0.2}));
    section->add("A", daily({0.3}));
    std::string result;
    for (const auto& [symbol, points] : answer_of(section->finish(run_in_turn))) {
      result += fmt::format("{}{} ", symbol, points.begin()->second);
    }
    EXPECT_EQ(result, wanted);
  }
}

TEST(SectionParts, KeepASumThatOverflowedOut) {
  const auto part = make("sum");
  const auto whole = make("sum");
  for (int i = 0; i < 2; ++i) part->add("", daily({1e308, 1}));
  whole->merge(part->partial());
  EXPECT_EQ(format_series(whole->finish(run_in_turn).find("")), "{2020-01-02: 2}");
}

TEST(SectionParts, AreCheckedAsTheyAreRead) {
  std::mt19937_64 random(1);  // NOLINT(cert-msc51-cpp): tests repeat
  for (const char* method : {"stdev", "top"}) {
    const auto part = make(method);
    for (const Entrant& stock : market(random, 3, 9)) part->add(stock.symbol, stock.series);
    packing::Bytes bytes = part->partial();
    const auto merge = [&](packing::ByteView view) {
      return std::string(error_from([&] {
                           const auto whole = make(method);
                           whole->merge(view);
                           whole->finish(run_in_turn);
                         }).state.code);
    };
    for (size_t i = 0; i < bytes.size(); ++i) {
      ASSERT_EQ(merge(std::span(bytes).first(i)), "XX001");
      bytes[i] = ~bytes[i];
      ASSERT_THAT(merge(bytes), testing::AnyOf("XX001", "00000"));
      bytes[i] = ~bytes[i];
    }
    bytes.emplace_back();
    EXPECT_EQ(merge(bytes), "XX001");
  }
}

TEST(CrossSectionMemory, SpillingChangesNoAnswer) {
  std::mt19937_64 random(2);  // NOLINT(cert-msc51-cpp): tests repeat
  const std::vector<Entrant> stocks = market(random, 70, 2000);
  for (const char* name : {"median", "rank", "percentile", "decile"}) {
    const CrossSectionMethod& method = *find_cross_section_method(name);
    VectorSpill::written = 0;
    const Answer wanted = run(method, stocks);
    EXPECT_EQ(VectorSpill::written, 0);
    for (const size_t bytes : {76'000, 200'000, 500'000}) {
      expect_same(method, run(method, stocks, bytes), wanted);
      EXPECT_GT(std::exchange(VectorSpill::written, 0), 0);
    }
  }
}

TEST(CrossSectionMemory, WhatCannotSpillIsRefused) {
  const Series series = daily(std::vector(500, 1.0));
  for (const CrossSectionMethod& method : cross_section_methods()) {
    const Error error = error_from([&] {
      const auto section = make(method.name, size_t{1} << 20, 1'000'000'000);
      for (int i = 0; i < 2000; ++i) section->add(std::to_string(i), series);
    });
    EXPECT_STREQ(error.what(), "cross-section needs more than 1 MB of memory") << method.name;
  }
}

}  // namespace
}  // namespace mimsy
