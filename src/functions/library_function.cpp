// mimsy.load_definitions(), which makes the definitions in one of the files that come with Mimsy.
#include <fstream>
#include <sstream>

#include "mimsy/catalog/objects.h"
#include "mimsy/language/parser.h"
#include "mimsy/language/translator.h"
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
  call([] { PreventCommandIfReadOnly("mimsy.load_definitions()"); });
  const std::string all = text.str();
  const std::vector<std::string_view> definitions = split(trim(all), ";");
  // They are not checked against the data, which may come later, and may serve only some of them.
  for (const std::string_view definition : definitions) {
    const auto define = std::get<language::Define>(language::parse({definition}, today()));
    put_object(ObjectKind::kDefinition,
               {define.name.text,
                language::text_to_store({definition}, define.body_begin, define.body_end, {})});
  }
  return Int32GetDatum(static_cast<int>(definitions.size()));
}

}  // namespace mimsy::postgres
