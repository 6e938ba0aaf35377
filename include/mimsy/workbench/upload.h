// A file that the page has sent, opened as "mimsy load" would open it.
#pragma once

#include "mimsy/workbench/reply.h"

namespace mimsy::workbench {

struct Upload {
  std::string text;                 // in UTF-8
  std::vector<std::string> sheets;  // if it is a workbook
  // A zip archive has no text, but files, each with a `name` and its `data` in base64.
  Json::array_t members;
};

// The arguments are `file`, `data` in base64, `encoding` and `sheet`.
Upload open_upload(const Json& arguments);

}  // namespace mimsy::workbench
