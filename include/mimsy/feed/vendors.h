// What a file's headings show of its vendor, and so of what its numbers mean.
#pragma once

#include "mimsy/feed/file_layout.h"

namespace mimsy::feed {

// Fills in the last part of the layout. An option overrides what the headings imply.
void recognise_vendor(FileLayout& layout, const Options& options);

}  // namespace mimsy::feed
