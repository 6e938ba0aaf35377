// Draws a heat map in a picture.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mimsy/chart/paper.h"
#include "mimsy/chart/shades.h"

namespace mimsy::chart {
namespace {

constexpr double kMapMargin = 16;
constexpr double kMostMapHeight = 720;
// What the label, the names of the columns and the key take of the height.
constexpr double kLetteringHeight = 96;
// Labels need this much room each, so where cells are smaller only some have one.
constexpr double kLabelRoom = 13;

Element rectangle(Position corner, Position size, Element::Attributes style) {
  style.insert(style.end(), {{"x", pixels(corner.x)},
                             {"y", pixels(corner.y)},
                             {"width", pixels(size.x)},
                             {"height", pixels(size.y)}});
  return {"rect", std::move(style)};
}

class MapDrawing {
 public:
  MapDrawing(const HeatMap& map, Position size, Paper& paper)
      : map_(map), shades_(map), paper_(paper) {
    const double width = size.x;
    const auto rows = static_cast<double>(map.rows.size());
    const double fitting = size.y == 0 ? HUGE_VAL : (size.y - kLetteringHeight) / rows;
    double widest = 0;
    for (const std::string& name : map.rows) widest = std::max(widest, width_of(name));
    corner_.x = std::max(64.0, kMapMargin + std::min(widest + 12, width / 3));
    cell_ = {
        std::min((width - corner_.x - kMapMargin) / static_cast<double>(map.columns.size()), 110.0),
        std::min(kMostMapHeight / rows, std::clamp(fitting, kLabelRoom, 28.0))};
    paper.text({corner_.x, paper.y += kLineHeight + 8}, shortened(map.label, width - corner_.x),
               {{"fill", "#1a1a1a"}});
    corner_.y = paper.y + 10;
  }

  void draw() {
    for (size_t i = 0; i < map_.values.size(); ++i) draw_cell(i);
    if (map_.chosen) {
      paper_.elements.push_back(rectangle(
          corner_of(*map_.chosen), cell_,
          {{"class", "chosen"}, {"fill", "none"}, {"stroke", "#e07b00"}, {"stroke-width", "2.5"}}));
    }
    for (size_t row = 0; row < map_.rows.size(); row += stride_for(cell_.y)) {
      paper_.text({corner_.x - 8, corner_of(row * map_.columns.size()).y + cell_.y / 2 + 4},
                  shortened(map_.rows[row], corner_.x - kMapMargin), {{"text-anchor", "end"}});
    }
    paper_.y = corner_of(map_.values.size()).y;
    std::vector<Tick> ticks;
    for (size_t column = 0; column < map_.columns.size(); column += stride_for(cell_.x))
      ticks.push_back({static_cast<double>(column) + 0.5, shortened(map_.columns[column], 100)});
    paper_.labels(ticks, corner_.x, cell_.x);
    if (shades_.least < shades_.most) draw_key();
  }

 private:
  static size_t stride_for(double room) {
    return static_cast<size_t>(std::ceil(kLabelRoom / room));
  }

  Position corner_of(size_t index) const {
    const size_t row = index / map_.columns.size();
    return {corner_.x + cell_.x * static_cast<double>(index % map_.columns.size()),
            corner_.y + cell_.y * static_cast<double>(row)};
  }

  std::string fill_for(double value) const {
    return fmt::format("#{:02x}", fmt::join(shades_.colour_of(value), ""));
  }

  void draw_cell(size_t index) {
    const double value = map_.values[index];
    if (!std::isfinite(value)) return;
    const Position corner = corner_of(index);
    const double gap = std::min(cell_.x, cell_.y) > 8 ? 1 : 0;
    const std::string text = shades_.text_of(value);
    Element& cell = paper_.elements.emplace_back(
        rectangle(corner, {std::max(cell_.x - gap, 0.2), std::max(cell_.y - gap, 0.2)},
                  {{"class", "cell"}, {"fill", fill_for(value)}}));
    cell.children.push_back({"title",
                             {},
                             fmt::format("{}, {}: {}", map_.rows[index / map_.columns.size()],
                                         map_.columns[index % map_.columns.size()], text)});
    if (cell_.y < kLabelRoom || cell_.x < 0.9 * width_of(shades_.text_of(shades_.least)) + 2)
      return;
    paper_.text({corner.x + cell_.x / 2, corner.y + cell_.y / 2 + 3.5}, text,
                {{"text-anchor", "middle"},
                 {"font-size", "11"},
                 {"pointer-events", "none"},
                 {"fill", shades_.needs_white_text(value) ? "#fff" : "#1a1a1a"}});
  }

  void draw_key() {
    constexpr int kSteps = 12;
    paper_.y += kLineHeight + 4;
    const std::string least = shades_.text_of(shades_.least);
    paper_.text({corner_.x, paper_.y}, least);
    double x = corner_.x + width_of(least) + 6;
    for (int i = 0; i <= kSteps; ++i, x += 8) {
      const double value = std::lerp(shades_.least, shades_.most, 1.0 * i / kSteps);
      paper_.elements.push_back(rectangle({x, paper_.y - 9}, {8, 10}, {{"fill", fill_for(value)}}));
    }
    paper_.text({x + 6, paper_.y}, shades_.text_of(shades_.most) +
                                       (map_.chosen ? "; the chosen set is outlined" : ""));
  }

  const HeatMap& map_;
  Shades shades_;
  Paper& paper_;
  Position corner_{};
  Position cell_{};
};

}  // namespace

void draw_map(const HeatMap& map, Position size, Paper& paper) {
  if (!map.values.empty()) MapDrawing(map, size, paper).draw();
}

}  // namespace mimsy::chart
