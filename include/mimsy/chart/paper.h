// What the parts of a picture are drawn on, from the top down.
#pragma once

#include <span>

#include "mimsy/chart/markup.h"
#include "mimsy/chart/strokes.h"

namespace mimsy::chart {

inline constexpr double kLineHeight = 19;
// No font is measured, so text is taken to be this wide for each byte.
inline constexpr double kLetterWidth = 6.4;

struct Paper {
  void text(Position at, std::string_view words, Element::Attributes style = {});
  void path(std::string steps, Element::Attributes style);
  // Writes labels under their places, slanted if they would otherwise touch, and moves y below
  // them.
  void labels(std::span<const Tick> ticks, double left, double width);

  std::vector<Element> elements;
  double y = 0;  // of the bottom of what has been drawn
};

// To a tenth of a pixel.
std::string pixels(double length);
double width_of(std::string_view text);
std::string shortened(std::string_view text, double width);

// The map keeps within `size` if its rows can still be labelled there. A height of 0 is no limit.
void draw_map(const HeatMap& map, Position size, Paper& paper);

}  // namespace mimsy::chart
