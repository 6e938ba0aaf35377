// The actions that give an answer's chart. All that the page does is put their elements on screen.
#include "mimsy/chart/axes.h"
#include "mimsy/chart/svg.h"
#include "mimsy/chart/view.h"
#include "mimsy/text.h"
#include "mimsy/workbench/answers.h"

namespace mimsy::workbench {
namespace {

Json json_of(const chart::Element& element) {
  Json attributes = Json::object();
  for (const auto& [name, value] : element.attributes) attributes[std::string(name)] = value;
  Json::array_t children;
  for (const chart::Element& child : element.children) children.push_back(json_of(child));
  return {{"tag", element.tag},
          {"attributes", attributes},
          {"text", element.text},
          {"children", children}};
}

// The panels from the place `from` to the place `to`, without the traces in the list `hidden`.
chart::Chart part_for(const chart::Chart& whole, const Call& call) {
  const std::string list = call.arguments.value("hidden", "");
  std::set<size_t> hidden;
  for (const std::string_view number : split(list, ","))
    hidden.insert(std::strtoul(std::string(number).c_str(), nullptr, 10));
  return part_of(whole, number_argument(call, "from", 0, 0, 1),
                 number_argument(call, "to", 1, 0, 1), hidden);
}

void make_chart(const Call& call) { answer_for(call)->chart(call); }

// The argument `only` may be "panels" or "maps".
chart::Chart shown_for(const chart::Chart& whole, const Call& call) {
  const std::string only = call.arguments.value("only", "");
  chart::Chart part = only == "maps" ? chart::Chart{.title = whole.title} : part_for(whole, call);
  if (only != "panels") part.maps = whole.maps;
  return part;
}

void send_svg(const Call& call) {
  call.reply.send({{"file", to_svg(shown_for(*answer_for(call)->chart(call), call))}});
}

void send_picture(const Call& call) {
  const std::shared_ptr<const chart::Chart> whole = answer_for(call)->chart(call);
  const chart::Chart part = shown_for(*whole, call);
  const auto [root, left, width] =
      draw(part, {number_argument(call, "width", 900, 200, 10'000),
                  number_argument(call, "height", 0, 0, 10'000), false});
  Json picture{{"root", json_of(root)}};
  if (!part.panels.empty()) {
    // The page needs to know which places of the whole axis lie at the ends of this one.
    const chart::XAxis all(*whole);
    const chart::XAxis shown(part);
    const double scale = all.unit() / shown.unit();
    const double from = all.place_of(part.first) - scale * shown.place_of(part.first);
    picture["axis"] = {{"left", left}, {"width", width}, {"from", from}, {"to", from + scale}};
  }
  call.reply.send({{"picture", picture}});
}

void send_readout(const Call& call) {
  const auto [place, heading, lines] = read_at(part_for(*answer_for(call)->chart(call), call),
                                               number_argument(call, "place", 0, 0, 1));
  Json::array_t list;
  for (const auto& [label, colour, value] : lines)
    list.push_back({{"label", label}, {"colour", code_of(colour)}, {"value", value}});
  call.reply.send({{"readout", {{"place", place}, {"heading", heading}, {"lines", list}}}});
}

}  // namespace

Actions chart_actions() {
  return {{"chart", make_chart},
          {"picture", send_picture},
          {"readout", send_readout},
          {"svg", send_svg}};
}

}  // namespace mimsy::workbench
