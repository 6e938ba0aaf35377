// The elements of a drawing, as SVG.
#include "mimsy/chart/markup.h"

#include <fmt/format.h>

#include "mimsy/text.h"

namespace mimsy::chart {

std::string escaped(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    // XML allows neither control characters, nor U+FFFE and U+FFFF.
    if (text.substr(i, 3) == "\xEF\xBF\xBE" || text.substr(i, 3) == "\xEF\xBF\xBF") {
      i += 2;
    } else if (text[i] == '<' || text[i] == '>' || text[i] == '&') {
      result += text[i] == '<' ? "&lt;" : text[i] == '>' ? "&gt;" : "&amp;";
    } else {
      result += is_ascii(text[i]) && text[i] < ' ' && text[i] != '\n' ? ' ' : text[i];
    }
  }
  return result;
}

std::string markup_of(const Element& element) {
  std::string text = fmt::format("<{}", element.tag);
  for (const auto& [name, value] : element.attributes)
    text += fmt::format(R"( {}="{}")", name, value);
  if (element.text.empty() && element.children.empty()) return text + "/>\n";
  text += element.children.empty() ? ">" : ">\n";
  text += escaped(element.text);
  for (const Element& child : element.children) text += markup_of(child);
  return text + fmt::format("</{}>\n", element.tag);
}

}  // namespace mimsy::chart
