// Cross-sections: what many stocks' series give together, date by date.
#pragma once

#include <map>
#include <string>

#include "mimsy/series/series.h"

namespace mimsy {

// A series that is kept for long, and so takes no more memory than its values do.
struct KeptSeries {
  KeptSeries() = default;
  explicit KeptSeries(const Series& series);
  Series series() const;

  Days days;
  std::vector<double> values;
};

using SeriesByKey = std::map<std::string, KeptSeries, std::less<>>;

class Section {
 public:
  virtual ~Section() = default;
  virtual void add(std::string_view key, const Series& series) = 0;
  // May be called once.
  virtual SeriesByKey finish() = 0;
};

struct SectionMethod {
  enum class Gives {
    kAggregate,  // a series for each key, from all the series that have that key
    kRank,       // the keys are symbols, and each gets its standing among all
    kChoice,     // likewise, but only `count` symbols a day get a value
  };

  std::string_view name;
  Gives gives;
  std::unique_ptr<Section> (*make)(size_t count);
};

std::span<const SectionMethod> section_methods();
// The name may be in any case.
const SectionMethod* find_section_method(std::string_view name);

}  // namespace mimsy
