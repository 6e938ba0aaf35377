// A query to a plan.
#include "mimsy/language/translator.h"

#include "mimsy/language/backtest_planner.h"
#include "mimsy/language/lexer.h"
#include "mimsy/language/parser.h"
#include "mimsy/text.h"

namespace mimsy::language {

namespace {

// Notes what the plan reads. That includes the closes for their days, though the query may not name
// them.
void note_reads(const Plan& plan, const Catalog& catalog, Translation& result) {
  const auto& [steps, answer, ordering] = plan;
  const auto note = [&](const engine::StockSet& stocks) {
    using enum engine::StockSet::Kind;
    result.lists_symbols |= stocks.kind == kStocksAndFunds || stocks.kind == kEverySymbol;
  };
  if (answer.stocks) note(*answer.stocks);
  for (const engine::Ref ref : steps_needed(steps, roots_of(answer))) {
    if (const auto* section = steps[ref].as<engine::CrossSection>()) note(section->stocks);
    const auto* read = steps[ref].as<engine::Read>();
    if (read != nullptr && result.uses.properties.insert(read->property).second)
      require_property(catalog, read->property);
  }
}

}  // namespace

Translation translate(Query query, const Catalog& catalog, Purpose purpose) {
  Translation result;
  result.uses = resolve(query, catalog);
  result.notices = result.uses.notices;
  if (query.backtest) {
    std::tie(result.plan, result.backtest) = plan_backtest(query, catalog, result.notices);
    if (!result.backtest->study.is_separate) note_reads(result.backtest->prices, catalog, result);
  } else {
    if (purpose == Purpose::kSheet) {
      result.analysis = query.analysis;
      query.attributes.push_back(
          {make_node(0, Read{{}, require_property(catalog, "close")}), "", {}, {}});
    }
    result.plan = make_plan(query, purpose, result.notices);
  }
  note_reads(result.plan, catalog, result);
  return result;
}

Uses check_definition(Define define, const Catalog& catalog) {
  Uses uses = resolve(define, catalog);
  Query query;
  query.for_each = true;
  query.attributes.push_back(
      {make_node(0, Read{{}, "close"}), "close", {}, TestPeriod{0, 0, false}});
  if (define.body->is_condition()) {
    query.condition = define.body;
  } else {
    query.attributes.push_back({define.body, "body", {}, {}});
  }
  make_plan(query, Purpose::kRows, uses.notices);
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
