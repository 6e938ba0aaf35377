// Stores the parts that the file reader gives.
#pragma once

#include "mimsy/feed/part.h"
#include "mimsy/loading/load_report.h"
#include "mimsy/pg/compat.h"

namespace mimsy::postgres {

// A load calls one of these for a part that is not a list, in the database's encoding.
// Prices are added to `report`, unless that is null.
feed::Counts store_numbers(feed::Part& part, std::string_view target, LoadReport* report);
feed::Counts store_filings(feed::Part& part);
feed::Counts purge_numbers(feed::Part& part, std::string_view target);

// Spells the symbols of the kinds and currencies that came with prices as those prices were stored.
void respell_descriptions(feed::Part& part, std::string_view target);

// Deletes the rows in the ranges of a purge, with SQL, and counts them.
int64_t delete_rows(Relation table, AttrNumber symbol, AttrNumber date,
                    std::span<const feed::Record> ranges);

// Gives one text[] for each field of the records, with NULL for an empty string.
std::vector<Datum> field_arrays(std::span<const feed::Record> records);

}  // namespace mimsy::postgres
