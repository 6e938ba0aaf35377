// The colours and numbers of a heat map's cells.
#include "mimsy/chart/shades.h"

#include <fmt/format.h>

#include <cmath>

namespace mimsy::chart {

Shades::Shades(const HeatMap& map) : least(HUGE_VAL), most(-HUGE_VAL) {
  for (const double value : map.values) {
    if (!std::isfinite(value)) continue;
    least = std::min(least, value);
    most = std::max(most, value);
  }
}

double Shades::depth_of(double value) const {
  const double nearest = least > 0 ? least : most < 0 ? -most : 0;
  const double range = std::max(most, -least) - nearest;
  return range > 0 ? (std::abs(value) - nearest) / range : 0.5;
}

std::array<int, 3> Shades::colour_of(double value) const {
  const std::array<int, 3> deepest = value < 0 ? std::array{178, 44, 44} : std::array{24, 84, 160};
  std::array<int, 3> colour{};
  for (size_t i = 0; i < colour.size(); ++i)
    colour.at(i) = static_cast<int>(std::lerp(246.0, deepest.at(i), 0.04 + 0.96 * depth_of(value)));
  return colour;
}

std::string Shades::text_of(double value) const {
  const double size = std::max(most, -least);
  if (size < 1e-3 || size >= 1e5) return fmt::format("{:.3g}", value);
  const int decimals = size < 0.2 ? 3 : size < 10 ? 2 : size < 100 ? 1 : 0;
  // What rounds to zero has no sign.
  return fmt::format("{:.{}f}", std::abs(value) < 0.5 / std::pow(10, decimals) ? 0 : value,
                     decimals);
}

}  // namespace mimsy::chart
