// Refuses a file whose rows would mean something else if a column of theirs were left out.
#pragma once

#include "mimsy/feed/file_layout.h"

namespace mimsy::feed {

// Trades would pass for closes or for holdings, and reports for figures known before they were
// filed. A column that the user has mapped is the user's affair.
void refuse_other_meanings(const Input& input, const FileLayout& layout, const Options& options);

}  // namespace mimsy::feed
