// The parser, and all that follows it up to the SQL.
#include "../unit/small_catalog.h"
#include "fuzz.h"
#include "mimsy/language/parser.h"
#include "mimsy/language/sql_writer.h"
#include "mimsy/language/transfer.h"

namespace mimsy {
namespace {

using namespace language;

// A shard must accept whatever part it is given.
void check_division(const Plan& pass) {
  const Division division = divide(pass, [](const std::string& name) { return name != "low"; });
  write_sql(division.home);
  packing::Bytes bytes;
  write_task(bytes, {}, division.away);
  packing::ByteReader in(bytes);
  expect(attempt([&] { expect(read_task(in).uses.properties == division.properties); }));
}

void check_shards(Plan plan) {
  for (const Ref section : sections_of(plan)) {
    check_division(pass_for(plan, section).first);
    settle_section(plan, section, 1);
  }
  if (plan.stocks) check_division(plan);
}

}  // namespace

void fuzz(Input& input) {
  const SmallCatalog catalog;
  const Request request{input.rest(),
                        {{"n", {{{true, "5"}}}},
                         {"s", {{{false, "IBM"}}}},
                         {"list", {{{false, "IBM"}, {false, "SP500"}}, true}}}};
  try {
    const Statement statement = parse(request, catalog.today());
    if (const auto* define = std::get_if<Define>(&statement)) check_definition(*define, catalog);
    const auto* query = std::get_if<Query>(&statement);
    if (query == nullptr) return;
    const Translation rows = translate(*query, catalog);
    title_of(request, catalog.today());
    text_to_store(request, 0, query->save ? query->save->position : request.text.size(), rows.uses);
    const Purpose purpose = query->verb == "summarize" ? Purpose::kSummary : Purpose::kSeries;
    check_shards(translate(*query, catalog, purpose).plan);
  } catch (const Error& error) {
    expect(error.position.value_or(0) <= (error.query.empty() ? request.text : error.query).size());
  }
}

}  // namespace mimsy
