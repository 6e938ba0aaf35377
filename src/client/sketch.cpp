// A chart drawn in a terminal.
#include "mimsy/client/sketch.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "mimsy/chart/shades.h"
#include "mimsy/chart/strokes.h"

namespace mimsy::client {
namespace {

using chart::Position;
using Shape = chart::Trace::Shape;

constexpr size_t kLabelWidth = 8;
constexpr std::array<int, chart::kColourCount> kColours{34, 33, 32, 31, 35, 39, 36, 93, 90};
// A candle needs a character to itself, since that has only one colour.
constexpr double kDotsInLetter = 2;

std::string painted(std::string_view text, size_t colour, Screen screen) {
  if (!screen.has_colour) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", kColours.at(colour), text);
}

std::string_view sign_of(const chart::Trace& trace) {
  switch (trace.shape) {
    case Shape::kBuys: return "▲";
    case Shape::kSells: return "▼";
    case Shape::kBars: return "█";
    case Shape::kCandles: return "┃";
    case Shape::kLevel: return "┄";
    default: return trace.is_marks() ? "•" : "─";
  }
}

// A grid of Braille characters, each of which is 2 dots wide and 4 high.
class Canvas {
 public:
  Canvas(size_t columns, size_t lines) : columns_(columns), letters_(columns * lines) {}

  Position size() const {
    const size_t lines = letters_.size() / columns_;
    return {static_cast<double>(2 * columns_ - 1), static_cast<double>(4 * lines - 1)};
  }

  void draw(const chart::Strokes& strokes, const chart::Trace& trace) {
    const size_t colour = trace.colour.value_or(chart::kGrey);
    for (const chart::Box& bar : strokes.bars) fill(bar, colour);
    for (const chart::Box& candle : strokes.candles) {
      const size_t own = candle.is_falling ? chart::kRed : chart::kGreen;
      draw_line(
          std::array{Position{candle.middle(), candle.high}, Position{candle.middle(), candle.low}},
          own, 1);
      fill(candle, own);
    }
    for (const std::vector<Position>& band : strokes.bands) draw_line(band, colour, 3);
    for (const std::vector<Position>& line : strokes.lines)
      draw_line(line, colour, trace.shape == Shape::kLevel ? 3 : 1);
    for (const Position mark : strokes.marks) letter_at(mark) = {0, sign_of(trace), colour};
  }

  std::string line(size_t number, Screen screen) const {
    std::string text;
    for (const Letter& letter : std::span(letters_).subspan(number * columns_, columns_)) {
      const std::string braille{'\xE2', static_cast<char>(0xA0 | letter.dots >> 6),
                                static_cast<char>(0x80 | (letter.dots & 63))};
      text += !letter.mark.empty() ? painted(letter.mark, letter.colour, screen)
              : letter.dots != 0   ? painted(braille, letter.colour, screen)
                                   : " ";
    }
    return text.erase(text.find_last_not_of(' ') + 1);
  }

 private:
  struct Letter {
    uint8_t dots = 0;
    std::string_view mark = {};
    size_t colour = 0;
  };

  Letter& letter_at(Position at) {
    return letters_.at(std::lround(at.y) / 4 * columns_ + std::lround(at.x) / 2);
  }

  void fill(const chart::Box& box, size_t colour) {
    const auto dot_at = [&](double x) { return std::lround(std::clamp(x, 0.0, size().x)); };
    for (auto dot = dot_at(box.left); dot < std::max(dot_at(box.right), dot_at(box.left) + 1);
         ++dot) {
      const auto x = static_cast<double>(dot);
      draw_line(std::array{Position{x, box.open}, Position{x, box.close}}, colour, 1);
    }
  }

  // Draws only in every `spacing`th column of dots, so a spacing above 1 gives a dotted line.
  void draw_line(std::span<const Position> line, size_t colour, int spacing) {
    constexpr std::array<std::array<uint8_t, 4>, 2> kDots{{{1, 2, 4, 64}, {8, 16, 32, 128}}};
    for (size_t i = 1; i < line.size(); ++i) {
      const auto [from, to] = std::pair(line[i - 1], line[i]);
      const int steps = 1 + static_cast<int>(std::max(std::abs(to.x - from.x),
                                                      spacing > 1 ? 0 : std::abs(to.y - from.y)));
      for (int step = 0; step <= steps; ++step) {
        const Position at{std::lerp(from.x, to.x, 1.0 * step / steps),
                          std::lerp(from.y, to.y, 1.0 * step / steps)};
        Letter& letter = letter_at(at);
        if (!letter.mark.empty() || std::lround(at.x) % spacing != 0) continue;
        letter.dots |= kDots.at(std::lround(at.x) % 2).at(std::lround(at.y) % 4);
        letter.colour = colour;
      }
    }
  }

  size_t columns_;
  std::vector<Letter> letters_;
};

std::string legend_of(const chart::Panel& panel, const chart::XAxis& x_axis, double dots,
                      Screen screen) {
  std::string text(kLabelWidth, ' ');
  size_t width = kLabelWidth;
  for (const chart::Trace& trace : panel.traces) {
    const std::string label = printable(label_of(trace, x_axis, dots, kDotsInLetter));
    if (width > kLabelWidth && width + width_of(label) + 4 > screen.columns) {
      (text += '\n').append(width = kLabelWidth, ' ');
    }
    text += fmt::format(
        "  {} {}", painted(sign_of(trace), trace.colour.value_or(chart::kGrey), screen), label);
    width += width_of(label) + 4;
  }
  return text + (panel.is_logarithmic ? "  (log scale)\n" : "\n");
}

std::string x_axis_of(const chart::Chart& chart, size_t columns) {
  std::vector<std::string_view> rule(columns, "─");
  std::string labels;
  for (const chart::Tick& tick : chart::XAxis(chart).ticks(columns / 11)) {
    const size_t column = std::lround(tick.place * static_cast<double>(2 * columns - 1)) / 2;
    rule.at(column) = "┬";
    const size_t start = kLabelWidth + 2 + std::min(column, columns - (tick.label.size() + 1) / 2) -
                         tick.label.size() / 2;
    if (start > labels.size()) labels.append(start - labels.size(), ' ') += printable(tick.label);
  }
  return fmt::format("{:{}} └{}\n{}\n", "", kLabelWidth, fmt::join(rule, ""), labels);
}

std::string sketch_of(const chart::Panel& panel, const chart::XAxis& x_axis, size_t columns,
                      size_t lines, Screen screen) {
  Canvas canvas(columns, lines);
  std::string text = legend_of(panel, x_axis, canvas.size().x, screen);
  const std::vector<chart::Strokes> strokes =
      strokes_of(panel, x_axis, canvas.size(), kDotsInLetter);
  for (size_t i = 0; i < strokes.size(); ++i) canvas.draw(strokes[i], panel.traces[i]);
  std::vector<std::string> labels(lines);
  for (chart::Tick& tick : chart::YAxis(panel).ticks(lines / 3 + 4))
    labels.at(std::lround((1 - tick.place) * canvas.size().y) / 4) = std::move(tick.label);
  for (size_t i = 0; i < lines; ++i) {
    text += fmt::format("{:>{}} {}{}\n", labels[i], kLabelWidth, labels[i].empty() ? "│" : "┤",
                        canvas.line(i, screen));
  }
  return text;
}

// The numbers, on their colours. A star marks the chosen one. A wide map goes on below.
std::string sketch_of(const chart::HeatMap& map, Screen screen) {
  const chart::Shades shades(map);
  size_t margin = kLabelWidth;
  for (const std::string& name : map.rows) margin = std::max(margin, width_of(printable(name)));
  size_t width = std::max(shades.text_of(shades.least).size(), shades.text_of(shades.most).size());
  for (const std::string& name : map.columns) width = std::max(width, width_of(printable(name)));
  const auto cell_at = [&](size_t index) {
    const double value = map.values[index];
    std::string text = fmt::format(" {:>{}}{}", std::isfinite(value) ? shades.text_of(value) : "",
                                   width, index == map.chosen ? '*' : ' ');
    if (!screen.has_colour || !std::isfinite(value)) return text;
    return fmt::format("\033[{};48;2;{}m{}\033[0m", shades.needs_white_text(value) ? 97 : 30,
                       fmt::join(shades.colour_of(value), ";"), text);
  };
  const size_t across =
      screen.columns > margin + width + 2 ? (screen.columns - margin) / (width + 2) : 1;
  std::string text = fmt::format("\n{}:\n", printable(map.label));
  for (size_t first = 0; first < map.columns.size(); first += across) {
    const size_t end = std::min(first + across, map.columns.size());
    text.append(margin, ' ');
    for (size_t i = first; i < end; ++i)
      text += fmt::format(" {:>{}} ", printable(map.columns[i]), width);
    for (size_t row = 0; row < map.rows.size(); ++row) {
      text += fmt::format("\n{:>{}}", printable(map.rows[row]), margin);
      for (size_t i = first; i < end; ++i) text += cell_at(row * map.columns.size() + i);
    }
    text += '\n';
  }
  return text;
}

}  // namespace

std::string sketch(const chart::Chart& chart, Screen screen) {
  if (chart.panels.empty() && chart.maps.empty()) return "(0 rows)\n";
  const size_t columns = std::clamp<size_t>(screen.columns, 40, 200) - kLabelWidth - 3;
  const auto lines = static_cast<double>(std::clamp<size_t>(screen.lines, 16, 36) - 5);
  double weights = 0;
  for (const chart::Panel& panel : chart.panels) weights += panel.weight;
  std::string text;
  for (const chart::Panel& panel : chart.panels) {
    const auto own = static_cast<size_t>(std::max(lines * panel.weight / weights - 1, 4.0));
    text += sketch_of(panel, chart::XAxis(chart), columns, own, screen);
  }
  if (!chart.panels.empty()) text += x_axis_of(chart, columns);
  for (const chart::HeatMap& map : chart.maps) text += sketch_of(map, screen);
  return text;
}

}  // namespace mimsy::client
