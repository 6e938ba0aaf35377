// A shard's side, and mimsy.serve().
#include "mimsy/shards/service.h"

#include "mimsy/packing/parts.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/shards/packed_actions.h"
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

std::unique_ptr<Source> open_table(const Head& head) {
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
  OpenedSource opened = open_source(std::move(shape), {true});
  if (opened.denial) throw std::move(*opened.denial);
  if (!opened.source) throw denial_for(table->rd_id);
  return std::move(opened.source);
}

packing::Bytes keys_of(std::span<const std::string> names) {
  packing::Bytes out;
  for (const std::string& name : names) append_key(out, name);
  return out;
}

}  // namespace

Service::Service(packing::ByteView request) : request_(request) {
  const Head head = Head::read(in_);
  kind_ = in_.number<Request>();
  if (head.time_zone != pg_get_timezone_name(session_timezone)) {
    settings_level_ = NewGUCNestLevel();
    call([&] {
      set_config_option("timezone", head.time_zone.c_str(), PGC_USERSET, PGC_S_SESSION,
                        GUC_ACTION_SAVE, true, 0, false);
    });
  }
  std::unique_ptr<Source> table = open_table(head);
  table_ = table.get();
  if (kind_ == Request::kJob) job_.emplace(in_);
  database_ = std::make_shared<Database>(
      with_actions(std::move(table), job_ ? job_->loans.actions() : nullptr),
      job_ ? job_->loans.market() : std::nullopt);
  if (!job_) return;
  database_->sources().expect(job_->task.uses);
  if (job_->loans.stocks().size() > kMostWithoutListing) table_->symbols();
}

Service::~Service() {
  if (settings_level_ && !unwinding()) AtEOXact_GUC(true, *settings_level_);
}

packing::Bytes Service::fetch() {
  const auto [of, property, focus] = Fetch::read(in_);
  if (of == Fetch::Of::kProperty) {
    if (property >= table_->shape().properties.size()) {
      packing::throw_corrupt("a request names no property");
    }
    table_->expect(property);
  }
  std::vector<std::string_view> symbols;
  while (!in_.rest().empty()) symbols.push_back(verified(read_key(in_)));
  if (symbols.size() > kMostWithoutListing) table_->symbols();
  packing::Bytes out;
  packing::PieceWriter pieces;
  for (const std::string_view symbol : symbols) {
    check_for_interrupts();
    packing::Bytes piece;
    if (of == Fetch::Of::kRows) {
      packing::append_days(piece, table_->days_of(symbol));
    } else if (of != Fetch::Of::kProperty) {
      // Row security may hide the symbol.
      if (!table_->days_of(symbol).empty()) {
        piece = pack_actions(database_->sources().actions_at_home(*table_, symbol));
      }
    } else if (const auto excerpt = table_->read(symbol, property, focus)) {
      packing::append_number(piece, excerpt->range);
      focus.wants_values ? packing::append_packed(piece, excerpt->series)
                         : packing::append_days(piece, excerpt->series.days);
    }
    pieces.write(out, piece);
  }
  return out;
}

void Service::answer(const packing::TakeBytes& reply) {
  switch (kind_) {
    case Request::kSymbols: return reply(keys_of(table_->symbols()));
    case Request::kSpellings: return reply(keys_of(table_->spellings(verified(read_key(in_)))));
    case Request::kRestates: {
      packing::Bytes flag;
      append_flag(flag, database_->sources().is_restated({}, read_key(in_)));
      return reply(flag);
    }
    case Request::kFetch: return reply(fetch());
    case Request::kJob: return job_->run(*database_, reply, request_);
  }
  packing::throw_corrupt("a request is of an unknown kind");
}

void serve(packing::ByteView request, const packing::TakeBytes& reply) {
  Service(request).answer(reply);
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
