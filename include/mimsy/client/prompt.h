// The two ways in which statements come: typed, or all at once.
#pragma once

#include "mimsy/client/runner.h"

namespace mimsy::client {

void run_prompt(Runner& runner);

// Stops at the first that fails, and is then false. A file's name goes in its errors.
bool run_script(Runner& runner, std::string_view text, std::string_view file = {});

// - is standard input.
bool run_file(Runner& runner, const std::string& path);

}  // namespace mimsy::client
