// Rows as text for programs.
#pragma once

#include "mimsy/session/session.h"

namespace mimsy::client {

using Write = std::function<void(std::string_view)>;

// Writes a header and rows. Text that a spreadsheet would run as a formula gets a ' in front.
std::unique_ptr<RowSink> make_csv_sink(Write write);

// An array of objects. A number that JSON does not have, such as NaN, is a string.
std::unique_ptr<RowSink> make_json_sink(Write write);
// The same objects with no array around them. Each is one line, and one call of `write`.
std::unique_ptr<RowSink> make_json_lines_sink(Write write);

}  // namespace mimsy::client
