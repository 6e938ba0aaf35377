// Cross-sections: what many stocks' series give together, date by date.
#pragma once

#include <map>
#include <string>

#include "mimsy/series/mergeable.h"
#include "mimsy/series/series_store.h"

namespace mimsy {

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

}  // namespace mimsy
