// Refuses what is not UTF-8 text, and says what to do about it.
#pragma once

#include <string_view>

namespace mimsy::feed {

// For the first bytes of a file.
void refuse_binary(std::string_view start);

// For a heading or a name. The rest of a file is either numbers or not loaded.
void require_utf8(std::string_view text);

}  // namespace mimsy::feed
