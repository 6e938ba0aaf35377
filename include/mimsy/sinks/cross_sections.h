// Cross-sections: what many stocks' series give together, date by date.
#pragma once

#include <map>
#include <string>

#include "mimsy/error.h"
#include "mimsy/packing/bytes.h"
#include "mimsy/sinks/day_folds.h"
#include "mimsy/sinks/series_store.h"

namespace mimsy {

class Mergeable {
 public:
  virtual ~Mergeable() = default;
  // Gives up what has been added so far.
  virtual packing::Bytes partial() = 0;
  // Takes in the partial() of one that was made alike.
  virtual void merge(packing::ByteView partial) = 0;
};


template <class Entry>
using ByKey = std::map<std::string, Entry, std::less<>>;

class SeriesByKey {
 public:
  SeriesByKey(size_t most_bytes, MakeSpill make_spill)
      : store_(most_bytes, std::move(make_spill)) {}

  // The first series that a key is given is the one that it keeps.
  void add(std::string_view key, const Series& series) {
    numbers_.emplace(key, store_.add(series));
  }
  // It is empty for an unknown key.
  Series find(std::string_view key) const;
  // In byte order.
  std::vector<std::string_view> keys() const;

  // As SeriesStore::settle().
  void settle() { store_.settle(); }

  // False if that would make `out` longer than `most_bytes`.
  bool write(packing::Bytes& out, size_t most_bytes) const;
  void read(packing::ByteReader& in);

  // Of all that have been added. It may be called once.
  void visit_dates(const DateVisitor& visitor);

 private:
  SeriesStore store_;
  ByKey<size_t> numbers_;
};

class Section : public Mergeable {
 public:
  virtual void add(std::string_view key, const Series& series) = 0;
  // May be called once.
  virtual SeriesByKey finish() = 0;

  // These two are only for a method that `merges`.
  packing::Bytes partial() override;
  void merge(packing::ByteView partial) override;
};

// What a section and its result may hold. Values that do not fit are spilled; a section that needs
// more for anything else is refused.
struct SectionMemory {
  MakeSpill make_spill;
  size_t bytes = memory_account.left() / 4 * 3;
};

struct SectionMethod {
  enum class Gives {
    kAggregate,  // a series for each key, from all the series that have that key
    kRank,       // the keys are symbols, and each gets its standing among all
    kChoice,     // likewise, but only `count` symbols a day get a value
  };

  std::string_view name;
  Gives gives;
  bool merges;
  std::unique_ptr<Section> (*make)(size_t count, const SectionMemory& memory);
};

std::span<const SectionMethod> section_methods();
// The name may be in any case.
const SectionMethod* find_section_method(std::string_view name);


enum class Standing { kRank, kPercentile, kDecile };

std::unique_ptr<Section> make_folding(DayFold fold, const SectionMemory& memory);
std::unique_ptr<Section> make_medians(const SectionMemory& memory);
std::unique_ptr<Section> make_ranks(Standing standing, const SectionMemory& memory);
std::unique_ptr<Section> make_top(size_t count, const SectionMemory& memory);
std::unique_ptr<Section> make_bottom(size_t count, const SectionMemory& memory);

// Shares are in sixteenths.
inline size_t share_of(const SectionMemory& memory, size_t share) {
  return memory.bytes / 16 * share;
}

inline constexpr size_t kResultShare = 2;

inline SeriesByKey make_results(const SectionMemory& memory) {
  return {share_of(memory, kResultShare), memory.make_spill};
}

// Counts the memory that cannot be spilled.
class SectionBudget {
 public:
  SectionBudget(const SectionMemory& memory, size_t share, const char* hint)
      : bound_(memory.bytes), left_(share_of(memory, share)), hint_(hint) {}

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

}  // namespace mimsy
