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
  // What the headings imply of the prices and dividends.
  Basis basis = Basis::kUnknown;
};

FileLayout find_layout(const Input& input, const Options& options);

}  // namespace mimsy::feed
