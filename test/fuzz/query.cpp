// The reading of English or of the exact language, and all that follows it: the plan, its SQL, and
// running it alone and on shards.
#include "../unit/small_market.h"
#include "fuzz.h"
#include "mimsy/engine/explain.h"
#include "mimsy/english/reading.h"
#include "mimsy/language/known_names.h"
#include "mimsy/language/sql_writer.h"

namespace mimsy {
namespace {

using namespace language;

// Views, watches and definitions store a reading, and users paste it.
void expect_exact(const english::Reading& reading, const Catalog& catalog) {
  expect(attempt([&] {
    const std::string text = english::text_of(reading, {});
    const Request pasted{text};
    const english::Reading again(pasted, catalog);
    expect(!again.is_english() && english::text_of(again, {}) == text);
  }));
}

void run(const Request& request, const Statement& statement, const Catalog& catalog) {
  if (const auto* define = std::get_if<Define>(&statement)) check_definition(*define, catalog);
  const auto* query = std::get_if<Query>(&statement);
  if (query == nullptr) return;
  const Translation rows = translate(*query, catalog);
  title_of(request, catalog.today());
  text_to_store(request, 0, query->save ? query->save->position : request.text.size(), rows.uses);
  report_on(rows.plan, nullptr);
  if (!rows.backtest) write_sql(rows.plan);
  const size_t lines = engine::SmallHost(std::make_shared<engine::MemorySource>(4, 20), 0)
                           .answer(request.text)
                           .size();
  // A shard must accept whatever part it is given.
  engine::SmallHost sharded(std::make_shared<engine::ShardedMemory>(4, 20), 0);
  expect(attempt([&] { expect(sharded.answer(request.text).size() == lines); }));
}

}  // namespace

void fuzz(Input& input) {
  const SmallCatalog catalog;
  const Request typed{input.rest(),
                      {{"n", {{{true, "5"}}}},
                       {"s", {{{false, "IBM"}}}},
                       {"list", {{{false, "IBM"}, {false, "SP500"}}, true}}}};
  try {
    const english::Reading reading(typed, catalog);
    // One that names a property that is not there, such as cap, is refused when it is translated.
    if (reading.is_english() && !first_unknown_name(reading.statement(), catalog))
      expect_exact(reading, catalog);
    reading.about([&] { run(reading.request(), reading.statement(), catalog); });
  } catch (const Error& error) {
    expect(error.position.value_or(0) <= (error.query.empty() ? typed.text : error.query).size());
  }
}

}  // namespace mimsy
