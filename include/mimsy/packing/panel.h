// A panel: a series for each of many symbols, as one value that lasts for a query.
//
//   u64 count | count + 1 u64 offsets | per symbol: u32 length | the symbol | a flat series
//
// Symbols are in the order of their lower-case spellings.
#pragma once

#include <map>

#include "mimsy/packing/flat_series.h"
#include "mimsy/series/points.h"

namespace mimsy::packing {

using PanelPoints = std::map<std::string, std::vector<Point>, std::less<>>;

Bytes pack_panel(const PanelPoints& points);

// The series of `symbol`, or else of the only symbol that differs from it just in case.
Series series_in_panel(ByteView panel, std::string_view symbol);

}  // namespace mimsy::packing
