// A chart as an SVG document.
#include "mimsy/chart/svg.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "mimsy/chart/axes.h"
#include "mimsy/text.h"

namespace mimsy::chart {
namespace {

constexpr double kWidth = 900;
constexpr double kLeft = 64;
constexpr double kPlotWidth = kWidth - kLeft - 32;
constexpr double kLineHeight = 19;
// No font is measured, so text is taken to be this wide for each byte.
constexpr double kLetterWidth = 6.7;
constexpr size_t kDateTicks = 11;
constexpr size_t kTitleLetters = 96;
constexpr size_t kLabelLetters = 100;

// The first six stay apart in the common kinds of colour blindness.
constexpr std::array<const char*, kColourCount> kColours{
    "#1f63b5", "#e07b00", "#13866b", "#c43c39", "#7a52b3", "#3d3d3d", "#2aa5c9", "#a8780f"};

std::string escaped(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    // XML allows neither control characters, nor U+FFFE and U+FFFF.
    if (text.substr(i, 3) == "\xEF\xBF\xBE" || text.substr(i, 3) == "\xEF\xBF\xBF") {
      i += 2;
    } else if (text[i] == '<' || text[i] == '>' || text[i] == '&') {
      result += text[i] == '<' ? "&lt;" : text[i] == '>' ? "&gt;" : "&amp;";
    } else {
      result += is_ascii(text[i]) && text[i] < ' ' ? ' ' : text[i];
    }
  }
  return result;
}

std::string shortened(std::string_view text, size_t most) {
  return text.size() <= most ? std::string(text) : std::string(prefix(text, most - 3)) + "...";
}

std::vector<std::string> title_lines(std::string_view title) {
  constexpr size_t kMostLines = 3;
  std::vector<std::string> lines;
  for (const std::string_view word : split(title, " \t\r\n")) {
    if (lines.empty() ||
        (lines.back().size() + word.size() >= kTitleLetters && lines.size() < kMostLines)) {
      lines.emplace_back(word);
    } else {
      (lines.back() += ' ') += word;
    }
  }
  for (std::string& line : lines) line = shortened(line, kTitleLetters);
  return lines;
}

std::string path_of(std::span<const Position> positions) {
  std::string path;
  for (const auto [x, y] : positions)
    path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : ' ', x, y);
  return path;
}

class Drawing {
 public:
  explicit Drawing(const Chart& chart) : chart_(chart) {}

  std::string draw(std::string_view title) {
    for (const std::string& line : title_lines(title)) {
      text({kLeft, y_ += kLineHeight}, line, R"(font-size="14" font-weight="600" fill="#1a1a1a")");
    }
    if (chart_.panels.empty()) text({kLeft, y_ += 2 * kLineHeight}, "The query has no rows.", "");
    for (const Panel& panel : chart_.panels) draw(panel);
    if (!chart_.panels.empty()) draw_x_labels();
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img")"
        R"( font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#4a4a4a">)"
        "\n<title>{2}</title>\n"
        R"(<rect width="{0}" height="{1}" fill="#fff"/>)"
        "\n{3}</svg>\n",
        kWidth, y_ + 16, escaped(shortened(title, 1000)), body_);
  }

 private:
  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    (body_ += fmt::format(format, std::forward<Arguments>(arguments)...)) += '\n';
  }

  void text(Position at, std::string_view words, std::string_view style) {
    add(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", at.x, at.y, style, escaped(words));
  }

  void rule(Position from, Position to, bool is_strong) {
    add(R"(<path d="{}" stroke="{}"/>)", path_of(std::array{from, to}),
        is_strong ? "#9a9a9a" : "#e8e8e8");
  }

  static std::string pen(const Trace& trace) {
    return fmt::format(R"(stroke="{}"{})", kColours.at(trace.colour),
                       trace.is_dashed ? R"( stroke-dasharray="5 3")" : "");
  }

  void draw_marks(std::span<const Position> marks, const Trace& trace, double size) {
    if (marks.empty()) return;
    std::string path;
    for (const auto [x, y] : marks) path += fmt::format("M{:.1f} {:.1f}h.01", x, y);
    add(R"(<path class="marks" d="{}" stroke="{}" stroke-width="{}" stroke-linecap="round"/>)",
        path, kColours.at(trace.colour), size);
  }

  void draw_legend(const Panel& panel) {
    double x = kLeft;
    y_ += kLineHeight + 8;
    const auto entry = [&](const std::string& label, double indent) {
      const double width = indent + kLetterWidth * static_cast<double>(label.size());
      if (x > kLeft && x + width > kLeft + kPlotWidth)
        std::tie(x, y_) = std::pair(kLeft, y_ + kLineHeight);
      text({x + indent, y_}, label, indent == 0 ? R"(font-style="italic")" : "");
      return std::exchange(x, x + width + 14);
    };
    for (size_t i = 0; i < panel.traces.size(); ++i) {
      const double left = entry(shortened(panel.traces[i].label, kLabelLetters), 22);
      if (panel.traces[i].longest_gap == 0) {
        draw_marks(std::array{Position{left + 10, y_ - 4}}, panel.traces[i], 7);
      } else {
        add(R"(<path d="M{:.1f} {:.1f}h16" stroke-width="2.5" {}/>)", left, y_ - 4,
            pen(panel.traces[i]));
      }
    }
    if (panel.is_logarithmic) entry("log scale", 0);
    y_ += 10;
  }

  void draw(const Panel& panel) {
    draw_legend(panel);
    const bool is_first = &panel == &chart_.panels.front();
    const Position size{kPlotWidth, chart_.panels.size() == 1 ? 380.0 : is_first ? 260.0 : 150.0};
    const XAxis x_axis(chart_);
    const YAxis y_axis(panel);
    add(R"svg(<g class="panel" transform="translate({} {})">)svg", kLeft, y_);
    for (const Tick& tick : x_ticks())
      rule({tick.place * size.x, 0}, {tick.place * size.x, size.y}, tick.is_zero);
    for (const Tick& tick : y_axis.ticks(static_cast<size_t>(size.y / 50) + 2)) {
      const double y = size.y * (1 - tick.place);
      rule({0, y}, {size.x, y}, tick.is_zero);
      text({-8, y + 4}, tick.label, R"(text-anchor="end")");
    }
    rule({0, size.y}, size, true);

    std::vector<Strokes> all;
    for (const Trace& trace : panel.traces)
      all.push_back(strokes_of(trace, x_axis, y_axis, size, 3));
    for (size_t i = 0; i < all.size(); ++i) draw_bands(all[i], panel.traces[i]);
    for (size_t i = 0; i < all.size(); ++i) draw_lines(all[i], panel.traces[i]);
    for (size_t i = 0; i < all.size(); ++i) {
      draw_marks(
          all[i].marks, panel.traces[i],
          all[i].marks.size() > 500 || (!all[i].lines.empty() && all[i].marks.size() > 1) ? 3 : 7);
    }
    add("</g>");
    y_ += size.y;
  }

  void draw_bands(const Strokes& strokes, const Trace& trace) {
    for (const std::vector<Position>& band : strokes.bands) {
      add(R"(<path class="band" d="{}z" fill="{}" stroke="{}" opacity=".16" stroke-width="{}"/>)",
          path_of(band), kColours.at(trace.colour), kColours.at(trace.colour),
          band.size() == 2 ? 12 : 0);
    }
  }

  void draw_lines(const Strokes& strokes, const Trace& trace) {
    if (strokes.lines.empty()) return;
    std::string path;
    for (const std::vector<Position>& line : strokes.lines) path += path_of(line);
    add(R"(<path class="line" d="{}" fill="none" stroke-width="{}" stroke-linejoin="round" {}/>)",
        path, trace.spots.size() > 1000 ? 1.1 : 1.7, pen(trace));
  }

  // Symbols are slanted if that lets more of them be named.
  bool is_slanted() const { return XAxis(chart_).ticks(kDateTicks).size() < chart_.stocks.size(); }
  std::vector<Tick> x_ticks() const {
    return XAxis(chart_).ticks((is_slanted() ? 3 : 1) * kDateTicks);
  }

  void draw_x_labels() {
    y_ += kLineHeight;
    size_t letters = 0;
    for (const Tick& tick : x_ticks()) {
      const Position at{kLeft + tick.place * kPlotWidth, y_};
      text(
          at, tick.label,
          is_slanted()
              ? fmt::format(
                    R"svg(text-anchor="end" transform="translate(4 -6) rotate(-60 {:.1f} {:.1f})")svg",
                    at.x, at.y)
              : R"(text-anchor="middle")");
      letters = std::max(letters, tick.label.size());
    }
    if (is_slanted()) y_ += kLetterWidth * static_cast<double>(letters);
    if (chart_.has_steps) {
      text({kLeft + kPlotWidth / 2, y_ += kLineHeight}, "steps from the event",
           R"(text-anchor="middle")");
    }
  }

  const Chart& chart_;
  std::string body_;
  double y_ = 10;
};

}  // namespace

std::string to_svg(const Chart& chart, std::string_view title) {
  return Drawing(chart).draw(title);
}

}  // namespace mimsy::chart
