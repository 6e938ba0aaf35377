// A query to SQL text.
#include "mimsy/language/translator.h"

#include "mimsy/language/lexer.h"
#include "mimsy/language/parser.h"
#include "mimsy/language/sql_writer.h"
#include "mimsy/text.h"

namespace mimsy::language {

Translation translate(Query query, const Catalog& catalog, Purpose purpose) {
  Translation result;
  result.uses = resolve(query, catalog);
  Plan& plan = result.plan = make_plan(query, purpose);
  if (plan.steps.reads("close")) result.uses.properties.insert("close");
  result.sql = write_sql(plan);
  result.for_each = query.for_each;
  result.repeats = query.repeats();
  result.summarizes = plan.summary.has_value();
  result.is_self_contained = !plan.steps.calls(kVerbatim);
  result.key = query.key.kind;
  result.notices = joined(result.uses.notices, plan.notices);
  for (Output& output : plan.outputs) {
    result.attributes.push_back(std::move(output.attribute));
    result.columns.push_back(std::move(output.column));
    result.horizons.push_back(output.horizon);
  }
  return result;
}

Uses check_definition(Define define, const Catalog& catalog) {
  Uses uses = resolve(define, catalog);
  Query query;
  query.for_each = true;
  query.attributes.push_back({make_node(0, Read{{}, "close"}), "close", {}, Stretch{0, 0, false}});
  if (define.body->is_condition()) {
    query.condition = define.body;
  } else {
    query.attributes.push_back({define.body, "body", {}, {}});
  }
  make_plan(query, Purpose::kRows);
  return uses;
}

std::string text_to_store(const Request& request, size_t begin, size_t end, const Uses& uses) {
  std::string result;
  for (const auto& [position, atom] : uses.atoms) {
    (result += request.text.substr(begin, position - begin)) += atom.text;
    begin = atom.end;
  }
  result += request.text.substr(begin, end - begin);
  return with_parameters(trim(result), request.parameters);
}

std::string title_of(const Request& request, Day today) {
  const std::optional<Save> picture = std::get<Query>(parse(request, today)).picture;
  Tokens tokens(request.text.substr(0, picture ? picture->position : request.text.size()), today,
                request.parameters);
  if (tokens.peek().is_any({"graph", "select", "show"})) tokens.take();
  const size_t first = tokens.index();
  while (tokens.peek().kind != Token::Kind::kEnd && !tokens.peek().is(";")) tokens.take();
  return tokens.text_since(first, true);
}

}  // namespace mimsy::language
