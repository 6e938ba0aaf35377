// Mimsy text to SQL text.
#include "mimsy/language/translator.h"

#include "mimsy/language/lexer.h"
#include "mimsy/language/parser.h"
#include "mimsy/language/planner.h"
#include "mimsy/language/sql_writer.h"

namespace mimsy::language {

Translation translate(std::string_view text, const Catalog& catalog) {
  if (text.size() > kLongestQuery) {
    throw Error(sqlstate::kLimit, "query is longer than {} bytes", kLongestQuery);
  }
  try {
    Plan plan = make_plan(parse(text), catalog);
    Translation result{write_sql(plan), plan.for_each, {}, std::move(plan.notices)};
    for (Output& output : plan.outputs) result.attributes.push_back(std::move(output.attribute));
    return result;
  } catch (Error& error) {
    if (error.position) error.query = text;
    throw;
  }
}

}  // namespace mimsy::language
