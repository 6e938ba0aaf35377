// The indicators that are built in. Each is a definition, and gives way to any name of the user's.
#pragma once

#include <span>
#include <string_view>

namespace mimsy::language {

struct Indicator {
  std::string_view name;
  std::string_view body;  // what follows the name in "define"
  std::string_view help;
};

std::span<const Indicator> indicators();
// The name may be in any case. Null if there is none.
const Indicator* find_indicator(std::string_view name);

}  // namespace mimsy::language
