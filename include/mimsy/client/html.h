// The parts of a report: one HTML file, which has no script and refers to no other file.
#pragma once

#include "mimsy/session/exhibits.h"
#include "mimsy/session/formats.h"

namespace mimsy::client {

// What comes first. HTML needs no end, so a report is whole after any of the other parts.
std::string html_of_head(std::string_view title, std::string_view byline);

// A statement, after the comment that stood before it. A line of that which starts with # is a
// heading.
std::string html_of_statement(std::string_view comment, std::string_view statement);
std::string html_of_note(std::string_view text, bool is_error);
std::string html_of_table(const Exhibit& exhibit);
std::string html_of_chart(const chart::Chart& chart);

// Writes a table of the first rows, and says how many more there are.
std::unique_ptr<RowSink> make_html_sink(Write write, TableStyle style);

}  // namespace mimsy::client
