// Draws a chart's title, legends and panels as SVG.
#include "mimsy/chart/svg.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "mimsy/chart/paper.h"
#include "mimsy/text.h"

namespace mimsy::chart {
namespace {

using Shape = Trace::Shape;

constexpr double kLeft = 64;
constexpr double kRight = 28;
constexpr double kGrain = 3;
constexpr double kTickRoom = 75;  // between dates
constexpr double kLeastPanelHeight = 56;

std::vector<std::string> title_lines(std::string_view title, double width) {
  constexpr size_t kMostLines = 3;
  // The title's letters are larger than the rest.
  const double room = width / 1.25;
  std::vector<std::string> lines;
  for (const std::string_view word : split(title, " \t\r\n")) {
    if (lines.empty() || (width_of(lines.back()) + width_of(word) + kLetterWidth >= room &&
                          lines.size() < kMostLines)) {
      lines.emplace_back(word);
    } else {
      (lines.back() += ' ') += word;
    }
  }
  for (std::string& line : lines) line = shortened(line, room);
  return lines;
}

std::string path_of(std::span<const Position> positions) {
  std::string path;
  for (const auto [x, y] : positions)
    path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : ' ', x, y);
  return path;
}

// A box of no height still shows.
std::string path_of(const Box& box) {
  return fmt::format("M{:.1f} {:.1f}h{:.1f}v{:.1f}H{:.1f}z", box.left,
                     std::min(box.open, box.close), box.right - box.left,
                     std::max(std::abs(box.close - box.open), 0.8), box.left);
}

std::string ink_of(const Trace& trace) { return code_of(trace.colour.value_or(kGrey)); }

void draw_marks(Paper& paper, std::span<const Position> marks, const Trace& trace, double size) {
  std::string path;
  if (trace.shape == Shape::kBuys || trace.shape == Shape::kSells) {
    // A triangle points at its price: up for a purchase, and down for a sale.
    const double height = (trace.shape == Shape::kBuys ? 1.3 : -1.3) * size;
    for (const auto [x, y] : marks) {
      path += fmt::format("M{:.1f} {:.1f}l{:.1f} {:.1f}h{:.1f}z", x, y, 0.7 * size, height,
                          -1.4 * size);
    }
    return paper.path(
        path, {{"class", trace.shape == Shape::kBuys ? "buys" : "sells"}, {"fill", ink_of(trace)}});
  }
  for (const auto [x, y] : marks) path += fmt::format("M{:.1f} {:.1f}h.01", x, y);
  paper.path(path, {{"class", "marks"},
                    {"stroke", ink_of(trace)},
                    {"stroke-width", pixels(size)},
                    {"stroke-linecap", "round"}});
}

void draw_lines(Paper& paper, std::span<const std::vector<Position>> lines, const Trace& trace) {
  std::string path;
  for (const std::vector<Position>& line : lines) path += path_of(line);
  Element::Attributes style{{"class", "line"},
                            {"fill", "none"},
                            {"stroke", ink_of(trace)},
                            {"stroke-width", trace.spots.size() > 1000 ? "1.1" : "1.7"},
                            {"stroke-linejoin", "round"}};
  if (trace.is_dashed || trace.shape == Shape::kLevel)
    style.emplace_back("stroke-dasharray", "5 3");
  paper.path(path, std::move(style));
}

void draw_candles(Paper& paper, std::span<const Box> candles) {
  for (const bool is_falling : {false, true}) {
    std::string wicks;
    std::string bodies;
    for (const Box& box : candles) {
      if (box.is_falling != is_falling) continue;
      wicks += fmt::format("M{:.1f} {:.1f}V{:.1f}", box.middle(), box.high, box.low);
      bodies += path_of(box);
    }
    const std::string ink = code_of(is_falling ? kRed : kGreen);
    paper.path(wicks, {{"class", "wicks"}, {"stroke", ink}});
    paper.path(bodies, {{"class", is_falling ? "falling" : "rising"}, {"fill", ink}});
  }
}

// What is filled, which goes under all the lines of its panel.
void draw_fills(Paper& paper, const Strokes& strokes, const Trace& trace) {
  for (const std::vector<Position>& band : strokes.bands) {
    paper.path(path_of(band) + 'z', {{"class", "band"},
                                     {"fill", ink_of(trace)},
                                     {"stroke", ink_of(trace)},
                                     {"opacity", ".16"},
                                     {"stroke-width", band.size() == 2 ? "12" : "0"}});
  }
  std::string bars;
  for (const Box& box : strokes.bars) bars += path_of(box);
  paper.path(bars, {{"class", "bars"}, {"fill", ink_of(trace)}});
  draw_candles(paper, strokes.candles);
}

// A small sample of the trace, whose middle is at a position.
void draw_sample(Paper& paper, const Trace& trace, Position at) {
  const auto [x, y] = at;
  if (trace.shape == Shape::kCandles) {
    draw_candles(paper, std::array{Box{x - 6, x - 1, y + 3, y - 3, y - 6, y + 6},
                                   Box{x + 1, x + 6, y - 3, y + 2, y - 5, y + 5, true}});
  } else if (trace.shape == Shape::kBars) {
    paper.path(path_of(Box{x - 5, x + 5, y - 5, y + 5}), {{"fill", ink_of(trace)}});
  } else if (trace.longest_gap == 0 && trace.shape != Shape::kLevel) {
    const double lift = trace.shape == Shape::kBuys ? -4 : trace.shape == Shape::kSells ? 4 : 0;
    draw_marks(paper, std::array{Position{x, y + lift}}, trace, 7);
  } else {
    Trace sample{"", {}, 1, trace.shape, trace.colour};
    sample.is_dashed = trace.is_dashed;
    draw_lines(paper, std::array{std::vector<Position>{{x - 8, y}, {x + 8, y}}}, sample);
  }
}

void draw_rule(Paper& paper, Position from, Position to, bool is_strong) {
  paper.path(path_of(std::array{from, to}), {{"stroke", is_strong ? "#9a9a9a" : "#e8e8e8"}});
}

class PanelDrawing {
 public:
  PanelDrawing(const Chart& chart, double width) : chart_(chart), x_axis_(chart), width_(width) {
    const size_t most = std::max<size_t>(static_cast<size_t>(width / kTickRoom), 2);
    ticks_ = x_axis_.ticks(most);
    // Names are slanted if that lets more of them be shown.
    if (chart.across == Chart::Across::kNames && std::ssize(ticks_) <= chart.last - chart.first) {
      ticks_.clear();
      const int step = static_cast<int>(15 / (width * x_axis_.unit())) + 1;
      for (int i = chart.first; i <= chart.last; i += step)
        ticks_.push_back({x_axis_.place_of(i), shortened(chart.names.at(i), 104)});
    }
  }

  // The plots share `height` by their weights.
  void draw(Paper& paper, double height) const {
    double weights = 0;
    for (const Panel& panel : chart_.panels) weights += panel.weight;
    size_t number = 0;
    for (const Panel& panel : chart_.panels) {
      draw_legend(paper, panel, number);
      draw_plot(paper, panel,
                std::max(std::floor(height * panel.weight / weights), kLeastPanelHeight));
    }
    draw_x_axis(paper);
  }

  // The height of all but the plots.
  double margins() const {
    Paper paper;
    size_t number = 0;
    for (const Panel& panel : chart_.panels) draw_legend(paper, panel, number);
    draw_x_axis(paper);
    return paper.y;
  }

 private:
  void draw_legend(Paper& paper, const Panel& panel, size_t& number) const {
    constexpr double kIndent = 22;
    double x = kLeft;
    paper.y += kLineHeight + 2;
    const auto take_room = [&](double width) {
      if (x > kLeft && x + width > kLeft + width_)
        std::tie(x, paper.y) = std::pair(kLeft, paper.y + kLineHeight);
      return std::exchange(x, x + width + 12);
    };
    for (const Trace& trace : panel.traces) {
      const std::string label =
          shortened(label_of(trace, x_axis_, width_, kGrain), width_ - kIndent);
      const double left = take_room(kIndent + width_of(label));
      draw_sample(paper, trace, {left + 8, paper.y - 4});
      Element::Attributes style{{"data-trace", std::to_string(number++)}};
      if (trace.is_hidden) style.emplace_back("text-decoration", "line-through");
      paper.text({left + kIndent, paper.y}, label, std::move(style));
    }
    if (panel.is_logarithmic) {
      const double left = take_room(width_of("log scale"));
      paper.text({left, paper.y}, "log scale", {{"font-style", "italic"}});
    }
    paper.y += 8;
  }

  void draw_grid(Paper& plot, const Panel& panel, double height) const {
    const YAxis y_axis(panel);
    for (const Tick& tick : ticks_) {
      if (chart_.across != Chart::Across::kNames)
        draw_rule(plot, {tick.place * width_, 0}, {tick.place * width_, height}, tick.is_zero);
    }
    for (const Tick& tick : y_axis.ticks(static_cast<size_t>(height / 40) + 3)) {
      const double y = height * (1 - tick.place);
      draw_rule(plot, {0, y}, {width_, y}, tick.is_zero);
      plot.text({-8, y + 4}, tick.label, {{"text-anchor", "end"}});
    }
    for (const double guide : panel.guides) {
      plot.path(fmt::format("M0 {:.1f}H{:.1f}", height * (1 - y_axis.place_of(guide)), width_),
                {{"class", "guide"}, {"stroke", "#9a9a9a"}, {"stroke-dasharray", "3 3"}});
    }
    draw_rule(plot, {0, height}, {width_, height}, true);
  }

  void draw_plot(Paper& paper, const Panel& panel, double height) const {
    Paper plot;
    draw_grid(plot, panel, height);
    const std::vector<Strokes> all = strokes_of(panel, x_axis_, {width_, height}, kGrain);
    for (size_t i = 0; i < all.size(); ++i) draw_fills(plot, all[i], panel.traces[i]);
    for (size_t i = 0; i < all.size(); ++i) draw_lines(plot, all[i].lines, panel.traces[i]);
    for (size_t i = 0; i < all.size(); ++i) {
      const size_t count = all[i].marks.size();
      draw_marks(plot, all[i].marks, panel.traces[i],
                 count > 500 || (!all[i].lines.empty() && count > 1) ? 3
                 : count > 100                                       ? 4.5
                                                                     : 7);
    }
    paper.elements.push_back(
        {"g",
         {{"class", "panel"}, {"transform", fmt::format("translate({} {})", kLeft, paper.y)}},
         "",
         std::move(plot.elements)});
    paper.y += height;
  }

  void draw_x_axis(Paper& paper) const {
    paper.labels(ticks_, kLeft, width_);
    if (chart_.across != Chart::Across::kSteps) return;
    paper.y += kLineHeight;
    paper.text({kLeft + width_ / 2, paper.y}, "steps from the event", {{"text-anchor", "middle"}});
  }

  const Chart& chart_;
  XAxis x_axis_;
  double width_;
  std::vector<Tick> ticks_;
};

}  // namespace

std::string code_of(Colour colour) {
  // The first six stay apart in the common kinds of colour blindness.
  constexpr std::array<const char*, kColourCount> kCodes{"#1f63b5", "#e07b00", "#13866b",
                                                         "#c43c39", "#7a52b3", "#3d3d3d",
                                                         "#2aa5c9", "#a8780f", "#8f98a6"};
  return kCodes.at(colour);
}

Picture draw(const Chart& chart, Frame frame) {
  constexpr double kBottom = 10;
  const double width = frame.width - kLeft - kRight;
  Paper paper;
  for (const std::string& line : title_lines(frame.has_title ? chart.title : "", width)) {
    paper.y += paper.y == 0 ? kLineHeight + 10 : kLineHeight;
    paper.text({kLeft, paper.y}, line,
               {{"font-size", "14"}, {"font-weight", "600"}, {"fill", "#1a1a1a"}});
  }
  if (!chart.panels.empty()) {
    const PanelDrawing panels(chart, width);
    const double usual = 290 + 90 * static_cast<double>(chart.panels.size());
    panels.draw(paper,
                frame.height == 0 ? usual : frame.height - paper.y - panels.margins() - kBottom);
  } else if (chart.maps.empty()) {
    paper.y += 2 * kLineHeight;
    paper.text({kLeft, paper.y}, "The query has no rows.");
  }
  for (const HeatMap& map : chart.maps)
    draw_map(map, {frame.width, frame.height / static_cast<double>(chart.maps.size())}, paper);

  const std::string across = fmt::format("{:.0f}", frame.width);
  const std::string down = fmt::format("{:.0f}", paper.y + kBottom);
  paper.elements.insert(
      paper.elements.begin(),
      Element{"rect",
              {{"class", "ground"}, {"width", across}, {"height", down}, {"fill", "#fff"}}});
  if (frame.has_title) {
    paper.elements.insert(paper.elements.begin(),
                          Element{"title", {}, shortened(chart.title, 6400)});
  }
  return {{"svg",
           {{"xmlns", "http://www.w3.org/2000/svg"},
            {"width", across},
            {"height", down},
            {"viewBox", fmt::format("0 0 {} {}", across, down)},
            {"role", "img"},
            {"font-family", "Helvetica, Arial, sans-serif"},
            {"font-size", "12"},
            {"fill", "#4a4a4a"}},
           "",
           std::move(paper.elements)},
          kLeft,
          width};
}

}  // namespace mimsy::chart
