// A chart drawn in a terminal.
#include "mimsy/client/sketch.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "mimsy/chart/axes.h"

namespace mimsy::client {
namespace {

using chart::Position;

constexpr size_t kLabelWidth = 8;
constexpr std::array<int, chart::kColourCount> kColours{34, 33, 32, 31, 35, 39, 36, 93};

std::string painted(std::string_view text, size_t colour, Screen screen) {
  if (!screen.has_colour) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", kColours.at(colour), text);
}

// A grid of Braille characters, each of which is 2 dots wide and 4 high.
class Canvas {
 public:
  Canvas(size_t columns, size_t lines) : columns_(columns), letters_(columns * lines) {}

  Position size() const {
    const size_t lines = letters_.size() / columns_;
    return {static_cast<double>(2 * columns_ - 1), static_cast<double>(4 * lines - 1)};
  }

  void draw(const chart::Strokes& strokes, size_t colour) {
    for (const std::vector<Position>& band : strokes.bands) draw_line(band, colour, 3);
    for (const std::vector<Position>& line : strokes.lines) draw_line(line, colour, 1);
    for (const Position mark : strokes.marks) letter_at(mark) = {0, true, colour};
  }

  std::string line(size_t number, Screen screen) const {
    std::string text;
    for (const Letter& letter : std::span(letters_).subspan(number * columns_, columns_)) {
      const std::string braille{'\xE2', static_cast<char>(0xA0 | letter.dots >> 6),
                                static_cast<char>(0x80 | (letter.dots & 63))};
      text += letter.is_mark     ? painted("•", letter.colour, screen)
              : letter.dots != 0 ? painted(braille, letter.colour, screen)
                                 : " ";
    }
    return text.erase(text.find_last_not_of(' ') + 1);
  }

 private:
  struct Letter {
    uint8_t dots = 0;
    bool is_mark = false;
    size_t colour = 0;
  };

  Letter& letter_at(Position at) {
    return letters_.at(std::lround(at.y) / 4 * columns_ + std::lround(at.x) / 2);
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
        if (letter.is_mark || std::lround(at.x) % spacing != 0) continue;
        letter.dots |= kDots.at(std::lround(at.x) % 2).at(std::lround(at.y) % 4);
        letter.colour = colour;
      }
    }
  }

  size_t columns_;
  std::vector<Letter> letters_;
};

std::string legend_of(const chart::Panel& panel, Screen screen) {
  std::string text(kLabelWidth, ' ');
  size_t width = kLabelWidth;
  for (const chart::Trace& trace : panel.traces) {
    const std::string label = printable(trace.label);
    if (width > kLabelWidth && width + width_of(label) + 4 > screen.columns) {
      (text += '\n').append(width = kLabelWidth, ' ');
    }
    text += fmt::format("  {} {}",
                        painted(trace.longest_gap == 0 ? "•" : "─", trace.colour, screen), label);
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

}  // namespace

std::string sketch(const chart::Chart& chart, Screen screen) {
  if (chart.panels.empty()) return "(0 rows)\n";
  const size_t columns = std::clamp<size_t>(screen.columns, 40, 200) - kLabelWidth - 3;
  const size_t lines =
      std::max<size_t>((std::clamp<size_t>(screen.lines, 16, 36) - 5) / chart.panels.size() - 1, 5);
  std::string text;
  for (const chart::Panel& panel : chart.panels) {
    text += legend_of(panel, screen);
    const chart::YAxis y_axis(panel);
    Canvas canvas(columns, lines);
    for (const chart::Trace& trace : panel.traces) {
      canvas.draw(strokes_of(trace, chart::XAxis(chart), y_axis, canvas.size(), 1), trace.colour);
    }
    std::vector<std::string> labels(lines);
    for (chart::Tick& tick : y_axis.ticks(lines / 3 + 4)) {
      labels.at(std::lround((1 - tick.place) * canvas.size().y) / 4) = std::move(tick.label);
    }
    for (size_t i = 0; i < lines; ++i) {
      text += fmt::format("{:>{}} {}{}\n", labels[i], kLabelWidth, labels[i].empty() ? "│" : "┤",
                          canvas.line(i, screen));
    }
  }
  return text + x_axis_of(chart, columns);
}

}  // namespace mimsy::client
