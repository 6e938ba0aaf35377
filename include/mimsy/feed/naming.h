// Gives a file's columns our names.
#pragma once

#include "mimsy/feed/file_layout.h"
#include "mimsy/feed/headings.h"

namespace mimsy::feed {

std::vector<FileColumn> name_columns(const Header& header, Vocabulary vocabulary,
                                     const Options& options);

// Whether --map names this column, by its heading or by its place (`index` counts from 0).
bool is_mapped(std::string_view heading, size_t index, const Options& options);

// A chart's export may have several columns called Plot, which become plot, plot_2 and so on.
void number_duplicate_names(std::span<FileColumn> columns, const Options& options);

// Refuses two columns with one name, and a mapping of a column that is not there.
void check_names(std::span<const FileColumn> columns, const Options& options);

}  // namespace mimsy::feed
