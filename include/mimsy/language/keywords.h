// The words of the grammar, for programs that complete or colour queries. None is reserved.
#pragma once

#include <string_view>
#include <vector>

namespace mimsy::language {

std::vector<std::string_view> keywords();

}  // namespace mimsy::language
