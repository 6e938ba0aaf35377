// The mean of a value within each decile of a key.
#include "mimsy/series/deciles.h"

namespace mimsy {

DecileMeans::DecileMeans(std::span<const std::string> symbols, const Reader& key_of,
                         const Reader& value_of) {
  const std::unique_ptr<Section> section = find_section_method("decile")->make(0);
  for (const std::string& symbol : symbols) section->add(symbol, key_of(symbol));
  deciles_ = section->finish();

  for (const auto& [symbol, kept] : deciles_) {
    const Series deciles = kept.series();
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
  const auto found = deciles_.find(symbol);
  if (found == deciles_.end()) return {};
  Series means = found->second.series();
  double* mean = means.values.data();
  means.days.for_each([&](Day day) {
    *mean = groups_[day][static_cast<size_t>(*mean) - 1].mean();
    ++mean;
  });
  return keep_finite(means.days, means.values);
}

}  // namespace mimsy
