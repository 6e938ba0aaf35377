// The files that a load reads, and its temporary ones.
#pragma once

#include <memory>

#include "mimsy/feed/records.h"
#include "mimsy/packing/spill.h"

namespace mimsy::client {

// Replaces each folder with its files of data.
std::vector<std::string> list_files(const std::vector<std::string>& paths);

struct FileOptions {
  std::string encoding;
  std::string sheet;
  // Reports progress: how many bytes of a plain or gzipped file a stream has read.
  std::function<void(size_t)> on_read;
  // Gets a workbook's name, and those of its sheets.
  std::function<void(const std::string&, std::vector<std::string>)> on_sheets;
};

// A callback that gets a table's name (for messages and as the default symbol) and its text.
using VisitTable = std::function<void(const std::string&, const feed::Input&)>;

// Visits a file, which may be gzipped, each file of data in a zip archive, or a sheet of a
// workbook. The path - is standard input.
void visit_tables(const std::string& path, const FileOptions& options, const VisitTable& visit);
// The same, for a file's contents.
void visit_tables_in(std::string_view bytes, const std::string& name, const FileOptions& options,
                     const VisitTable& visit);

std::unique_ptr<packing::Spill> make_spill();

}  // namespace mimsy::client
