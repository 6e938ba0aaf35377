// The layouts and codes of the Center for Research in Security Prices.
#pragma once

#include "mimsy/feed/header.h"

namespace mimsy::feed {

// Makes up a header if the file is in one of CRSP's two fixed-width layouts, which have none.
std::optional<Header> crsp_header(const Input& input, const Options& options);

// kCrsp or kCrspIndex, if the headings are CRSP's.
std::optional<Feed> crsp_feed(const Header& header);

// Whether the cell is one of CRSP's letter codes for a missing value, such as C or .B.
bool is_crsp_code(std::string_view cell);

// Converts CRSP's number in our column `name` to the value to store, or NaN if it means "missing".
double from_crsp(std::string_view name, double number);

}  // namespace mimsy::feed
