// The readers of each kind of feed.
#pragma once

#include "mimsy/feed/reader.h"
#include "mimsy/feed/row_reader.h"

namespace mimsy::feed {

// Numbers by symbol and date. False if it has had to undo what it streamed, and must start again.
bool read_numbers(RowReader& rows, Sink& sink, bool may_stream);

std::vector<Record> read_list(RowReader& rows);

// What to delete. Nothing unless the file is just lines of a symbol and dates, with no header.
std::optional<std::vector<Record>> read_bare_purge(const Input& input, const Options& options,
                                                   BadRows& bad_rows);
std::vector<Record> read_purge(RowReader& rows);

// With no stocks or records yet.
Part part_for(const Options& options, Feed feed);

}  // namespace mimsy::feed
