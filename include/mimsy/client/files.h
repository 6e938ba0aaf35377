// The files that a load reads, and its temporary ones.
#pragma once

#include <memory>

#include "mimsy/feed/records.h"
#include "mimsy/packing/spill.h"

namespace mimsy::client {

// Replaces each folder with its files of data.
std::vector<std::string> list_files(const std::vector<std::string>& paths);

// A file, which may be gzipped, or - for standard input. `on_read` is told how many of its bytes a
// stream has read.
feed::Input open_input(const std::string& path, std::function<void(size_t)> on_read);

std::unique_ptr<packing::Spill> make_spill();

}  // namespace mimsy::client
