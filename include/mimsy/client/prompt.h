// Runs statements as they are typed at the prompt, or from a script.
#pragma once

#include "mimsy/client/runner.h"

namespace mimsy::client {

void run_prompt(Runner& runner);

// Stops at the first statement that fails, and gives false. `file` is for error messages.
bool run_script(Runner& runner, std::string_view text, std::string_view file = {});

// The path "-" means standard input.
bool run_file(Runner& runner, const std::string& path);

}  // namespace mimsy::client
