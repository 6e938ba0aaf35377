// Tells from a file's header which feed it is.
#pragma once

#include "mimsy/feed/header.h"
#include "mimsy/feed/headings.h"

namespace mimsy::feed {

// CRSP's and wide files count as prices here.
Feed guess_feed(const Header& header, const Options& options);

// "split" or "dividend", for a cell that says what its row is. Nothing if it says neither.
std::optional<std::string_view> action_named(std::string_view type);

Vocabulary vocabulary_of(Feed feed);

}  // namespace mimsy::feed
