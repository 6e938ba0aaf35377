// The mean of a value within each decile of a key, across stocks and day by day.
#pragma once

#include <array>
#include <functional>

#include "mimsy/sinks/by_day.h"
#include "mimsy/sinks/cross_sections.h"

namespace mimsy {

class DecileMeans {
 public:
  using Reader = std::function<Series(std::string_view symbol)>;

  DecileMeans(std::span<const std::string> symbols, const Reader& key_of, const Reader& value_of,
              const SectionMemory& memory);

  // On the days of the stock's key, the mean of its decile. It must be one of the symbols.
  Series mean_for(std::string_view symbol) const;

 private:
  SeriesByKey deciles_;
  ByDay<std::array<Total, 10>> groups_;
};

}  // namespace mimsy
