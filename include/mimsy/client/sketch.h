// A chart drawn in a terminal, with the dots of Braille letters.
#pragma once

#include "mimsy/chart/chart.h"
#include "mimsy/client/output.h"

namespace mimsy::client {

std::string sketch(const chart::Chart& chart, Screen screen);

}  // namespace mimsy::client
