// The parser, and all that follows it: the plan, its SQL, and running it alone and on shards.
#include "../unit/small_market.h"
#include "fuzz.h"
#include "mimsy/engine/explain.h"
#include "mimsy/language/sql_writer.h"

namespace mimsy {

void fuzz(Input& input) {
  using namespace language;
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
    report_on(rows.plan, nullptr);
    write_sql(rows.plan);
    const size_t lines = engine::SmallHost(std::make_shared<engine::MemorySource>(4, 20), 0)
                             .answer(request.text)
                             .size();
    // A shard must accept whatever part it is given.
    engine::SmallHost sharded(std::make_shared<engine::ShardedMemory>(4, 20), 0);
    expect(attempt([&] { expect(sharded.answer(request.text).size() == lines); }));
  } catch (const Error& error) {
    expect(error.position.value_or(0) <= (error.query.empty() ? request.text : error.query).size());
  }
}

}  // namespace mimsy
