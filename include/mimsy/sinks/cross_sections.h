// Cross-sections: what many stocks' series give together, date by date.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>

#include "mimsy/error.h"
#include "mimsy/packing/bytes.h"
#include "mimsy/series/by_day.h"
#include "mimsy/sinks/day_folds.h"
#include "mimsy/sinks/series_store.h"

namespace mimsy {

template <class Entry>
using ByKey = std::map<std::string, Entry, std::less<>>;

class SeriesByKey {
 public:
  SeriesByKey(size_t most_bytes, MakeSpill make_spill)
      : store_(most_bytes, std::move(make_spill)) {}

  // The first series that a key is given is the one that it keeps. It gives the series' number.
  size_t add(std::string_view key, const Series& series) {
    numbers_.emplace(key, store_.size());
    return store_.add(series);
  }
  // It is empty for an unknown key.
  Series find(std::string_view key) const;
  // In byte order.
  std::vector<std::string> keys() const;

  // As SeriesStore::settle().
  void settle() { store_.settle(); }

  // As SeriesStore::visit_dates().
  void visit_dates(std::span<const size_t> numbers, const DateVisitor& visitor) {
    store_.visit_dates(numbers, visitor);
  }

 private:
  SeriesStore store_;
  ByKey<size_t> numbers_;
};

// Takes each stock's series in turn, as the state of an SQL aggregate takes rows.
class CrossSectionState {
 public:
  virtual ~CrossSectionState() = default;
  virtual void add(std::string_view key, const Series& series) = 0;
  // May be called once.
  virtual SeriesByKey finish(const RunJobs& run_jobs) = 0;

  // A shard gives up what it has added as a partial result, which the server that asked merges into
  // a state that was made alike. These two are only for a method that `merges`.
  virtual packing::Bytes partial();
  virtual void merge(packing::ByteView partial);
};

// What a cross-section and its result may hold. Values that do not fit are spilled; one that needs
// more for anything else is refused.
struct CrossSectionMemory {
  MakeSpill make_spill;
  size_t bytes = memory_account.left() / 4 * 3;
};

// Where each symbol gets a result of its own, a key may be a group, this, and the symbol. The stock
// is then compared only with those of its group.
inline constexpr char kBeforeSymbol = '\x1f';
// The count of a quantile is its level, of which this is 100%.
inline constexpr int kWholeLevel = 1'000'000;

struct CrossSectionMethod {
  enum class Gives {
    kAggregate,  // a series for each key, from all the series that have that key
    kRank,       // the keys are symbols, and each gets its standing among all
    kNtile,      // likewise, as one of `count` quantiles
    kChoice,     // likewise, but only `count` symbols a day get a value
  };

  // A count that the method cannot use is an error.
  std::unique_ptr<CrossSectionState> start(int count, const CrossSectionMemory& memory) const;

  std::string_view name;
  Gives gives;
  bool merges;
  std::unique_ptr<CrossSectionState> (*make)(size_t count, const CrossSectionMemory& memory);
};

std::span<const CrossSectionMethod> cross_section_methods();
// The name may be in any case.
const CrossSectionMethod* find_cross_section_method(std::string_view name);

std::unique_ptr<CrossSectionState> make_top(size_t count, const CrossSectionMemory& memory);
std::unique_ptr<CrossSectionState> make_bottom(size_t count, const CrossSectionMemory& memory);

inline size_t sixteenths_of(const CrossSectionMemory& memory, size_t sixteenths) {
  return memory.bytes / 16 * sixteenths;
}

inline constexpr size_t kResultSixteenths = 2;

inline SeriesByKey make_results(const CrossSectionMemory& memory) {
  return {sixteenths_of(memory, kResultSixteenths), memory.make_spill};
}

// Counts the memory that cannot be spilled.
class CrossSectionBudget {
 public:
  CrossSectionBudget(const CrossSectionMemory& memory, size_t sixteenths, const char* hint)
      : bound_(memory.bytes), left_(sixteenths_of(memory, sixteenths)), hint_(hint) {}

  void spend(size_t bytes) {
    if (bytes > left_) {
      throw Error(sqlstate::kMemoryLimit, "cross-section needs more than {} MB of memory",
                  bound_ >> 20)
          .with_detail("That is its share of mimsy.max_memory.")
          .with_hint(hint_);
    }
    left_ -= bytes;
  }
  // For the key, and its places in maps and lists.
  void spend_on(std::string_view key) { spend(256 + 2 * key.size()); }

 private:
  size_t bound_;
  size_t left_;
  const char* hint_;
};

class DecileMeans {
 public:
  using Reader = std::function<Series(std::string_view symbol)>;

  DecileMeans(std::span<const std::string> symbols, const Reader& key_of, const Reader& value_of,
              const CrossSectionMemory& memory);

  // On the days of the stock's key, the mean of its decile. It must be one of the symbols.
  Series mean_for(std::string_view symbol) const;

 private:
  SeriesByKey deciles_;
  ByDay<std::array<Total, 10>> groups_;
};

}  // namespace mimsy
