// The readers of each kind of feed.
#pragma once

#include "mimsy/feed/reader.h"
#include "mimsy/feed/row_reader.h"

namespace mimsy::feed {

// Reads prices, splits or dividends. False if it undid the parts it had sent, and must be rerun.
bool read_numbers(RowReader& rows, Sink& sink, bool may_stream);

std::vector<Record> read_list(RowReader& rows);

// Reads a purge file of bare lines, each a symbol and dates. Gives nothing if it has a header.
std::optional<std::vector<Record>> read_bare_purge(const Input& input, const Options& options,
                                                   BadRows& bad_rows);
std::vector<Record> read_purge(RowReader& rows);

// Makes an empty part that carries the load's options.
Part part_for(const Options& options, Feed feed);

}  // namespace mimsy::feed
