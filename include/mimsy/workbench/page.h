// The files of the page, which "make workbench" builds.
#pragma once

#include <map>
#include <string>

namespace mimsy::workbench {

struct File {
  std::string type;
  std::string contents;
};

// By the path in their URL.
using Page = std::map<std::string, File>;

// Finds them from the place of this program, so an installation can be moved.
Page read_page();

}  // namespace mimsy::workbench
