// Tells from a file's header which feed it is.
#pragma once

#include "mimsy/feed/header.h"
#include "mimsy/feed/headings.h"

namespace mimsy::feed {

// CRSP's and wide files count as prices here.
Feed guess_feed(const Header& header, const Options& options);

Vocabulary vocabulary_of(Feed feed);

}  // namespace mimsy::feed
