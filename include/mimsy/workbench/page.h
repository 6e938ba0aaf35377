// The files of the page, which "make workbench" builds.
#pragma once

#include <map>
#include <string>

namespace mimsy::workbench {

struct File {
  std::string type;
  std::string contents;
};

// The page's files, keyed by the path in their URL.
using Page = std::map<std::string, File>;

// Reads the files from a folder relative to this program, so that an installation can be moved.
Page read_page();

}  // namespace mimsy::workbench
