// Turns the rows of mimsy.source, and saved series, into sources for the current user.
#pragma once

#include "mimsy/postgres/source.h"

namespace mimsy::postgres {

struct Attached {
  std::vector<std::unique_ptr<Source>> sources;  // in order of precedence
  // A table or column that the user may not read is left out. This tells of the first.
  std::optional<Error> denial;
};

Attached open_attached();

// Its first column of numbers becomes `property`. The user must be able to read it.
std::unique_ptr<Source> open_saved_series(Oid table, const std::string& property);

}  // namespace mimsy::postgres
