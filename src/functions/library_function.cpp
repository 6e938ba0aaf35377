// mimsy.load_definitions(), which makes the definitions in one of the files that come with Mimsy.
#include <fstream>
#include <sstream>

#include "mimsy/executor/commands.h"
#include "mimsy/pg/datums.h"
#include "mimsy/text.h"

namespace mimsy::postgres {

// In such a file, a semicolon ends each definition, and stands nowhere else.
MIMSY_FUNCTION(load_definitions) {
  const std::string name = lower(text_view(PG_GETARG_DATUM(0)));
  if (!is_in_list(name, "alpha101 alpha158")) {
    throw Error(sqlstate::kUnknownObject, R"(there is no library "{}")", abbreviate(name))
        .with_hint("The libraries are alpha101 and alpha158.");
  }
  std::array<char, MAXPGPATH> folder{};
  get_share_path(my_exec_path, folder.data());
  std::ostringstream text;
  if (!(text
        << std::ifstream(fmt::format("{}/extension/mimsy_{}.mimsy", folder.data(), name)).rdbuf()))
    throw Error(sqlstate::kUnknownObject, R"(the file of the library "{}" is not installed)", name);
  const std::string all = text.str();
  const std::vector<std::string_view> definitions = split(trim(all), ";");
  for (const std::string_view definition : definitions) run_command({definition});
  return Int32GetDatum(static_cast<int>(definitions.size()));
}

}  // namespace mimsy::postgres
