// Tells which feed a file is, and refuses a file that only looks like one of the feeds.
#pragma once

#include "mimsy/feed/file_layout.h"
#include "mimsy/feed/headings.h"

namespace mimsy::feed {

// Gives kPrices for CRSP's and wide files too. find_layout() tells those apart later.
Feed guess_feed(const Header& header, const Options& options);

// "split" or "dividend", for a cell that says what its row is. Nothing if it says neither.
std::optional<std::string_view> action_named(std::string_view type);

Vocabulary vocabulary_of(Feed feed);

// Refuses a list of trades, which would load as closes or holdings, and company reports that would
// be dated before they were filed. Columns that the user has mapped are not checked.
void refuse_other_meanings(const Input& input, const FileLayout& layout, const Options& options);

}  // namespace mimsy::feed
