// The values of :name. They become tokens, and are never read as Mimsy text.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace mimsy::language {

struct Constant {
  bool is_number;
  std::string text;
};

struct ParameterValue {
  std::vector<Constant> constants;  // none if it is of no use, as null is
  bool is_list = false;
};

// By lower-case name.
using Parameters = std::map<std::string, ParameterValue>;

}  // namespace mimsy::language
