// Runs statements as they are typed at the prompt, or from a script.
#include "mimsy/client/prompt.h"

#include <fmt/format.h>

#include <clocale>
#include <fstream>
#include <iostream>
#include <utility>

#include "mimsy/client/editor.h"
#include "mimsy/client/script.h"
#include "mimsy/text.h"

namespace mimsy::client {

void run_prompt(Runner& runner) {
  // libedit takes its characters from the locale, and the session is in UTF-8.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  Editor editor([&]() -> const std::vector<std::string>& { return runner.names(); });
  runner.history = [&] { return editor.remembered(); };
  if (!runner.options().is_quiet) {
    fmt::print("Mimsy {}, on the database {}. Type \"help\" for help.\n", MIMSY_VERSION,
               printable(runner.session().database()));
  }
  std::string typed;
  for (std::string line; !runner.has_quit();) {
    const Editor::Ending ending = editor.read(typed.empty() ? "mimsy> " : "   ... ", line);
    if (ending != Editor::Ending::kEnter) {
      fmt::print("\n");
      if (ending == Editor::Ending::kEndOfInput) break;
      typed.clear();
      continue;
    }
    const std::vector<Statement> statements = statements_in(typed += line);
    if (!statements.empty()) {
      if (!statements.back().is_ended) continue;
      editor.remember(std::string(trim(typed)));
    }
    run_script(runner, std::exchange(typed, {}));
  }
  runner.history = {};
}

bool run_script(Runner& runner, std::string_view text, std::string_view file) {
  for (const Statement& statement : statements_in(text)) {
    if (runner.has_quit()) break;
    if (!runner.run(statement, file)) return false;
  }
  return true;
}

bool run_file(Runner& runner, const std::string& path) {
  std::ifstream file;
  if (path != "-") file.open(path, std::ios::binary);
  if (path != "-" && (!file || (file.peek(), file.bad()))) {
    throw std::system_error(errno, std::generic_category(), "cannot read " + path);
  }
  const std::string text(std::istreambuf_iterator<char>(path == "-" ? std::cin : file), {});
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.find('\0') != std::string::npos) throw std::runtime_error(path + " is not UTF-8 text");
  return run_script(runner, std::string_view(text).substr(text.starts_with(kByteOrderMark) ? 3 : 0),
                    path == "-" ? "" : path);
}

}  // namespace mimsy::client
