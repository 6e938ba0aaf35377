// The elements of a drawing, and their text as SVG. A user's text is only ever an element's text.
#pragma once

#include <string>
#include <vector>

namespace mimsy::chart {

struct Element {
  using Attributes = std::vector<std::pair<std::string_view, std::string>>;

  std::string_view tag;
  Attributes attributes = {};
  std::string text = {};
  std::vector<Element> children = {};
};

// For the text of an element of XML or HTML.
std::string escaped(std::string_view text);

std::string markup_of(const Element& element);

}  // namespace mimsy::chart
