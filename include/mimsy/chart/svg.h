// A chart as an SVG picture.
#pragma once

#include "mimsy/chart/chart.h"
#include "mimsy/chart/markup.h"

namespace mimsy::chart {

struct Frame {
  double width = 900;
  double height = 0;  // that the panels should fill; with 0 they take what suits them
  bool has_title = true;
};

struct Picture {
  Element root;
  // Where the x axis starts, and its length.
  double left;
  double width;
};

// The picture has no script, and refers to no other file. Each label in a legend has its trace's
// number as `data-trace`.
Picture draw(const Chart& chart, Frame frame = {});

inline std::string to_svg(const Chart& chart) { return markup_of(draw(chart).root); }

// "#1f63b5"
std::string code_of(Colour colour);

}  // namespace mimsy::chart
