// Tells which feed a file is, and refuses a file that only looks like one of the feeds.
#pragma once

#include "mimsy/feed/file_layout.h"
#include "mimsy/feed/headings.h"

namespace mimsy::feed {

// CRSP's and wide files count as prices here.
Feed guess_feed(const Header& header, const Options& options);

// "split" or "dividend", for a cell that says what its row is. Nothing if it says neither.
std::optional<std::string_view> action_named(std::string_view type);

Vocabulary vocabulary_of(Feed feed);

// Trades would pass for closes or for holdings, and reports for figures known before they were
// filed. A column that the user has mapped is the user's affair.
void refuse_other_meanings(const Input& input, const FileLayout& layout, const Options& options);

}  // namespace mimsy::feed
