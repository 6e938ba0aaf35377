// A chart as bytes, which mimsy.chart() sends to the client and the workbench. They are never
// stored.
#pragma once

#include "mimsy/chart/chart.h"
#include "mimsy/packing/bytes.h"

namespace mimsy::chart {

packing::Bytes bytes_of(Chart chart);
Chart read_chart(packing::ByteView bytes);

}  // namespace mimsy::chart
