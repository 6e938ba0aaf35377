// The layouts and codes of the Center for Research in Security Prices.
#pragma once

#include "mimsy/feed/header.h"

namespace mimsy::feed {

// For a file in one of the two fixed-width layouts, which have no header of their own.
std::optional<Header> crsp_header(const Input& input, const Options& options);

// kCrsp or kCrspIndex, if the headings are CRSP's.
std::optional<Feed> crsp_feed(const Header& header);

// Why a value is missing.
bool is_crsp_code(std::string_view cell);

// A number of the column with our name `name`, as it is stored. NaN if it is a code.
double from_crsp(std::string_view name, double number);

}  // namespace mimsy::feed
