// Mimsy text to SQL text: parser, planner and SQL writer in turn.
#pragma once

#include "mimsy/language/catalog.h"

namespace mimsy::language {

struct Translation {
  // Its columns are [symbol,] date, and one for each attribute.
  std::string sql;
  bool for_each;
  std::vector<std::string> attributes;
  std::vector<std::string> notices;
};

Translation translate(std::string_view text, const Catalog& catalog);

}  // namespace mimsy::language
