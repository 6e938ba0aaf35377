// What the parts of a picture are drawn on.
#include "mimsy/chart/paper.h"

#include <fmt/format.h>

#include "mimsy/text.h"

namespace mimsy::chart {

std::string pixels(double length) { return fmt::format("{:.1f}", length); }

double width_of(std::string_view text) { return kLetterWidth * static_cast<double>(text.size()); }

std::string shortened(std::string_view text, double width) {
  const auto most = static_cast<size_t>(std::max(width / kLetterWidth, 4.0));
  return text.size() <= most ? std::string(text) : std::string(prefix(text, most - 3)) + "...";
}

void Paper::text(Position at, std::string_view words, Element::Attributes style) {
  style.insert(style.begin(), {{"x", pixels(at.x)}, {"y", pixels(at.y)}});
  elements.push_back({"text", std::move(style), std::string(words)});
}

void Paper::path(std::string steps, Element::Attributes style) {
  if (steps.empty()) return;
  style.emplace_back("d", std::move(steps));
  elements.push_back({"path", std::move(style)});
}

void Paper::labels(std::span<const Tick> ticks, double left, double width) {
  double widest = 0;
  for (const Tick& tick : ticks) widest = std::max(widest, width_of(tick.label));
  const bool is_slanted =
      ticks.size() > 1 && width * (ticks[1].place - ticks[0].place) < widest + 2;
  y += kLineHeight - 2;
  for (const Tick& tick : ticks) {
    const Position at{left + tick.place * width, y};
    Element::Attributes style{{"text-anchor", is_slanted ? "end" : "middle"}};
    if (is_slanted) {
      style.emplace_back("transform",
                         fmt::format("translate(4 -6) rotate(-60 {:.1f} {:.1f})", at.x, at.y));
    }
    text(at, tick.label, std::move(style));
  }
  if (is_slanted) y += widest;
}

}  // namespace mimsy::chart
