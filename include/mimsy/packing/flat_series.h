// One series, or a panel of many, as the bytes of an SQL value.
//
//   u32 format version | u32 first word | u32 day words | the day words | a double per day
#pragma once

#include <map>

#include "mimsy/packing/bytes.h"
#include "mimsy/series/series.h"

namespace mimsy::packing {

size_t flat_size(const Series& series);
void flatten(const Series& series, std::byte* out);
Series unflatten(ByteView bytes);

// Reads the three fields that hold the days: the first word, the word count and the words.
Days read_days(ByteReader& in);

// A panel: a series for each of many symbols, as one value that lasts for a query.
//
//   u64 count | count + 1 u64 offsets | per symbol: u32 length | the symbol | a flat series
//
// Symbols are in the order of their lower-case spellings.

using PanelPoints = std::map<std::string, std::vector<Point>, std::less<>>;

Bytes pack_panel(const PanelPoints& points);

// The series of `symbol`, or else of the only symbol that differs from it just in case.
Series series_in_panel(ByteView panel, std::string_view symbol);

}  // namespace mimsy::packing
