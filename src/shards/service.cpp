// A shard's side, and mimsy.serve().
#include "mimsy/shards/request.h"

#include "mimsy/engine/shard_task.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/pg/relation.h"
#include "mimsy/pg/spill.h"
#include "mimsy/pg/thread_slots.h"
#include "mimsy/shards/sharded_source.h"
#include "mimsy/sources/attachments.h"
#include "mimsy/text.h"

namespace mimsy::shards {
namespace {

using namespace postgres;

// A table that has listed its symbols reads many of them in order more quickly.
constexpr size_t kMostWithoutListing = 256;

AttrNumber column_named(Relation table, const std::string& name) {
  const AttrNumber column = call([&] { return get_attnum(table->rd_id, name.c_str()); });
  if (column <= 0) {
    throw Error(sqlstate::kUnknownProperty, R"(the shard's table "{}" has no column "{}")",
                name_of(table), abbreviate(name));
  }
  return column;
}

std::shared_ptr<Source> open_table(const Head& head) {
  const OpenRelation table(call([&] {
                             RangeVar* name = makeRangeVar(pstrdup(head.schema.c_str()),
                                                           pstrdup(head.table.c_str()), -1);
                             return RangeVarGetRelid(name, AccessShareLock, false);
                           }),
                           NoLock);
  SourceShape shape{
      table->rd_id, column_named(table, head.symbol), column_named(table, head.date), {}};
  for (const auto& [at_home, name] : head.properties) {
    const AttrNumber column = column_named(table, name);
    if (!is_number_type(TupleDescAttr(RelationGetDescr(table), column - 1)->atttypid)) {
      throw Error(sqlstate::kTypeMismatch, R"(column "{}" of the shard's table is not a number)",
                  name);
    }
    shape.properties.emplace_back(at_home).column = column;
  }
  // The caller has named the table, as it might in SQL.
  OpenedSource opened = open_with_shards(std::move(shape), {true});
  if (opened.denial) throw std::move(*opened.denial);
  if (!opened.source) throw denial_for(table->rd_id);
  return std::move(opened.source);
}

packing::Bytes keys_of(std::span<const std::string> names) {
  packing::Bytes out;
  for (const std::string& name : names) append_key(out, name);
  return out;
}

packing::Bytes fetch(packing::ByteReader& in, Source& table, const Market& market) {
  const auto [of, property, focus] = Fetch::read(in);
  if (of == Fetch::Of::kProperty) {
    if (property >= table.shape().properties.size()) {
      packing::throw_corrupt("a request names no property");
    }
    table.expect(property);
  }
  std::vector<std::string_view> symbols;
  while (!in.rest().empty()) symbols.push_back(verified(read_key(in)));
  if (symbols.size() > kMostWithoutListing) table.symbols();
  packing::Bytes out;
  packing::PieceWriter pieces;
  for (const std::string_view symbol : symbols) {
    check_for_interrupts();
    packing::Bytes piece;
    if (of == Fetch::Of::kRows) {
      packing::append_days(piece, table.days_of(symbol));
    } else if (of != Fetch::Of::kProperty) {
      // Row security may hide the symbol.
      if (!table.days_of(symbol).empty()) {
        piece = pack_actions(Stock(market, symbol).actions_at_home(table));
      }
    } else if (const auto found = table.read(symbol, property, focus)) {
      packing::append_number(piece, found->range);
      focus.wants_values ? packing::append_packed(piece, found->series)
                         : packing::append_days(piece, found->series.days);
    }
    pieces.write(out, piece);
  }
  return out;
}

void run_task(packing::ByteReader& in, const std::shared_ptr<Source>& table,
              const packing::TakeBytes& reply) {
  const engine::ShardTask task(in);
  const auto& [steps, pass, ordering] = task.plan();
  std::ranges::for_each(pass.stocks->symbols, verified);
  const Market market(with_actions(table, task.actions()),
                      {today(), make_spill, [&] { return task.index_returns(); }});
  std::set<std::string> properties;
  for (const engine::Ref ref : steps_needed(steps, roots_of(pass))) {
    if (const auto* read = steps[ref].as<engine::Read>()) properties.insert(read->property);
  }
  market.prepare(properties, false);
  if (pass.stocks->symbols.size() > kMostWithoutListing) table->symbols();
  ThreadSlots threads;
  task.run({market, nullptr, &threads, make_spill}, reply);
}

void answer(packing::ByteReader& in, const std::shared_ptr<Source>& table,
            const packing::TakeBytes& reply) {
  const auto market = [&] { return Market(with_actions(table), {today()}); };
  switch (in.number<Request>()) {
    case Request::kSymbols: return reply(keys_of(table->symbols()));
    case Request::kSpellings: return reply(keys_of(table->spellings(verified(read_key(in)))));
    case Request::kRestates: {
      packing::Bytes flag;
      append_flag(flag, Stock::is_any_restated(market(), read_key(in)));
      return reply(flag);
    }
    case Request::kFetch: return reply(fetch(in, *table, market()));
    case Request::kTask: return run_task(in, table, reply);
  }
  packing::throw_corrupt("a request is of an unknown kind");
}

}  // namespace

void serve(packing::ByteView request, const packing::TakeBytes& reply) {
  packing::ByteReader in(request);
  const Head head = Head::read(in);
  const int level = NewGUCNestLevel();
  const auto set = [](const char* name, const char* value) {
    call([&] {
      set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
    });
  };
  if (head.time_zone != pg_get_timezone_name(session_timezone))
    set("timezone", head.time_zone.c_str());
  if (head.must_not_wait) set("lock_timeout", "5s");
  answer(in, open_table(head), reply);
  call([&] { AtEOXact_GUC(true, level); });
}

}  // namespace mimsy::shards

using namespace mimsy;
using namespace mimsy::postgres;

MIMSY_FUNCTION(serve) {
  const ReturnSetInfo* result = call([&] { return compat::materialize(fcinfo); });
  packing::RecordCutter parts([&](packing::ByteView part) {
    const ScratchContext scratch;
    Datum value = bytes_datum(part);
    bool is_null = false;
    call([&] { tuplestore_putvalues(result->setResult, result->setDesc, &value, &is_null); });
  });
  shards::serve(bytes_view(PG_GETARG_DATUM(0)),
                [&](packing::ByteView record) { parts.add(record); });
  parts.finish();
  return 0;
}
