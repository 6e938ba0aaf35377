// The reading of English or of the exact language, and all that follows it: the plan, its SQL,
// running it alone and on shards, and the builder's tree and edits.
#include "../unit/small_market.h"
#include "fuzz.h"
#include "mimsy/engine/explain.h"
#include "mimsy/english/reading.h"
#include "mimsy/language/completion.h"
#include "mimsy/language/known_names.h"
#include "mimsy/language/offers.h"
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

// The parts nest, and each offer for one of them is a statement that has a tree.
void build(std::string_view text, const Catalog& catalog) {
  constexpr size_t kLongestEdited = 200;  // since each offer is a translation
  const Vocabulary vocabulary(
      catalog, [] { return std::vector<std::string>{"dow"}; }, text);
  const Tree tree(std::string(text), vocabulary);
  for (const Part& part : tree.parts()) {
    expect(tree[part.parent].range.contains(part.range) && part.range.contains(part.inner));
    expect(part.children.empty() == (part.is_gap || is_leaf(part.sort)));
  }
  if (text.size() > kLongestEdited) return;
  const size_t choice = std::hash<std::string_view>()(text);
  expected_after(text.substr(0, choice % (text.size() + 1)), catalog.today());
  for (const Offer& offer : offers_for(tree, choice % tree.parts().size())) {
    if (!offer.refusal.empty()) continue;
    expect(attempt([&] { expect(offer.next < Tree(offer.text, vocabulary).parts().size()); }));
  }
}

}  // namespace

void fuzz(Input& input) {
  const SmallCatalog catalog;
  const Request typed{input.rest(),
                      {{"n", {{{true, "5"}}}},
                       {"s", {{{false, "IBM"}}}},
                       {"list", {{{false, "IBM"}, {false, "SP500"}}, true}}}};
  attempt([&] { build(typed.text, catalog); });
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
