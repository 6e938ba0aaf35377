// Makes words comparable across cases and accents.
#pragma once

#include <string>
#include <string_view>

namespace mimsy::feed {

// Latin and Cyrillic letters in lower case, and Latin ones without accents. The text is UTF-8.
std::string fold(std::string_view text);

}  // namespace mimsy::feed
