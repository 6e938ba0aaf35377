// Decides which feed a file is, and what each of its columns holds.
#pragma once

#include "mimsy/feed/header.h"

namespace mimsy::feed {

struct FileColumn {
  // In a feed that is not a list.
  bool holds_numbers() const {
    return !name.empty() && name != "date" && name != "symbol" && name != "alias";
  }

  std::string heading;
  std::string name;           // ours; empty if it is not loaded
  std::string symbol;         // if the column is about just one
  std::string_view omission;  // why it is not loaded, if that is worth a notice
};

struct FileLayout {
  std::optional<size_t> find(std::string_view name) const;

  // The value of `name` for rows that do not give it: from `option`, or else the file's name.
  std::string default_for(std::string_view name, const std::string& option,
                          const Options& options) const;

  Header header;
  Feed feed = Feed::kPrices;
  std::vector<FileColumn> columns;

  // With a column of months, the column named date has the years.
  std::optional<size_t> month_column = {};
  std::optional<size_t> day_column = {};
  std::optional<size_t> time_column = {};
  std::optional<size_t> type_column = {};  // which says whether a row is a split or a dividend

  // What the options and the vendor's habits imply.
  Basis basis = Basis::kUnknown;
  bool closes_have_dividends = false;
  bool volumes_are_restated = false;
  bool ends_at_text = false;  // other tables follow the first
  std::optional<SymbolKind> kind = {};
};

FileLayout find_layout(const Input& input, const Options& options);

// Fills in the last part of the layout. An option overrides what the headings imply.
void recognise_vendor(FileLayout& layout, const Options& options);

}  // namespace mimsy::feed
