// A query to SQL text.
#include "mimsy/language/translator.h"

#include "mimsy/language/planner.h"
#include "mimsy/language/sql_writer.h"
#include "mimsy/text.h"

namespace mimsy::language {

Translation translate(Query query, const Catalog& catalog) {
  Uses uses = resolve(query, catalog);
  Plan plan = make_plan(query);
  Translation result{
      write_sql(plan), query.for_each, query.repeats(), {}, joined(uses.notices, plan.notices),
      std::move(uses)};
  for (Output& output : plan.outputs) result.attributes.push_back(std::move(output.attribute));
  return result;
}

Uses check_definition(Define define, const Catalog& catalog) {
  Uses uses = resolve(define, catalog);
  Query query;
  query.for_each = true;
  query.attributes.push_back({make_node(0, Read{{}, "close"}), "close", {}, {}});
  if (define.body->is_condition()) {
    query.condition = define.body;
  } else {
    query.attributes.push_back({define.body, "body", {}, {}});
  }
  make_plan(query);
  return uses;
}

std::string text_to_store(std::string_view text, size_t begin, size_t end, const Uses& uses) {
  std::string result;
  for (const auto& [position, atom] : uses.atoms) {
    (result += text.substr(begin, position - begin)) += atom.text;
    begin = atom.end;
  }
  return std::string(trim(result += text.substr(begin, end - begin)));
}

}  // namespace mimsy::language
