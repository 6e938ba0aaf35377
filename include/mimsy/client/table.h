// Rows as an aligned table, for people.
#pragma once

#include <map>

#include "mimsy/session/formats.h"

namespace mimsy::client {

// What a table shows that is not in its rows.
struct TableStyle {
  // For each of the last columns, what to multiply its numbers by to show them as percentages, or 0
  // to show them as they are.
  std::vector<double> percent_factors;
  // By symbol. If there are any, the first column holds symbols, and their names follow it.
  std::map<std::string, std::string, std::less<>> stock_names;
};

// `units` are those that mimsy.describe() gives.
std::vector<double> percent_factors_of_rows(std::string_view units);
// All the attributes share a summary's columns, so their unit counts only if they all have it.
std::vector<double> percent_factors_of_summary(std::string_view units);

// The first rows set the widths, so that the rest can stream. Numbers are rounded, and lined up on
// their points.
std::unique_ptr<RowSink> make_table_sink(Write write, bool counts_rows, TableStyle style);

// For cells that are already as they should be shown.
void write_table(const Write& write, std::span<const Column> columns,
                 std::span<const std::vector<std::string>> rows);

}  // namespace mimsy::client
