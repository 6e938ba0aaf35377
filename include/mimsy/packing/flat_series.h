// A series as bytes, for a mimsy.series that is stored or passed between processes.
// This module owns these bytes.
//
//   u32 format version | u32 first word | u32 day words | the day words | a double per day
#pragma once

#include "mimsy/packing/bytes.h"
#include "mimsy/series/series.h"

namespace mimsy::packing {

size_t flat_size(const Series& series);
void flatten(const Series& series, std::byte* out);
Series unflatten(ByteView bytes);

// Reads the three fields that hold the days: the first word, the word count and the words.
Days read_days(ByteReader& in);

}  // namespace mimsy::packing
