// The mean of a value within each decile of a key.
#include "mimsy/sinks/deciles.h"

namespace mimsy {
namespace {

SeriesByKey deciles_of(std::span<const std::string> symbols, const DecileMeans::Reader& key_of,
                       const SectionMemory& memory) {
  const std::unique_ptr<Section> section = find_section_method("decile")->make(0, memory);
  for (const std::string& symbol : symbols) section->add(symbol, key_of(symbol));
  return section->finish();
}

}  // namespace

DecileMeans::DecileMeans(std::span<const std::string> symbols, const Reader& key_of,
                         const Reader& value_of, const SectionMemory& memory)
    : deciles_(deciles_of(symbols, key_of, memory)) {
  for (const std::string_view symbol : deciles_.keys()) {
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
