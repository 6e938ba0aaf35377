// The way to the shards of a table.
//
// postgres_fdw sends only SQL that it has written itself, and so would never call a function on a
// shard. But its scan runs whatever statement its plan holds, so the plan is made here.
#include "mimsy/shards/link.h"

#include "mimsy/postgres/cursor.h"
#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/names.h"
#include "mimsy/postgres/relation.h"
#include "mimsy/shards/service.h"

namespace mimsy::shards {
namespace {

using namespace postgres;

constexpr int kPartsInFetch = 64;

std::string option_or(const List* options, std::string_view name, const char* otherwise) {
  for (int i = 0; i < list_length(options); ++i) {
    auto* option = static_cast<DefElem*>(list_nth(options, i));
    if (option->defname == name) return call([&] { return defGetString(option); });
  }
  return otherwise;
}

bool is_postgres_fdw(Oid server) {
  const char* handler = call([&] {
    return get_func_name(GetForeignDataWrapper(GetForeignServer(server)->fdwid)->fdwhandler);
  });
  return handler != nullptr && std::string_view(handler) == "postgres_fdw_handler";
}

bool is_partitioned_by(Relation table, const char* column) {
  return call([&] {
    const PartitionKeyData* key = RelationGetPartitionKey(table);
    return key->partnatts == 1 && key->partattrs[0] == get_attnum(table->rd_id, column);
  });
}

// `foreign` is null for a partition that is here.
Head head_for(Relation partition, const ForeignTable* foreign, Relation table,
              const SourceShape& shape) {
  const auto column = [&](AttrNumber number) {
    const char* name = column_name(table, number);
    const List* options = foreign == nullptr ? NIL : call([&] {
      return GetForeignColumnOptions(partition->rd_id, get_attnum(partition->rd_id, name));
    });
    return option_or(options, "column_name", name);
  };
  const List* options = foreign == nullptr ? NIL : foreign->options;
  Head head{pg_get_timezone_name(session_timezone),
            option_or(options, "schema_name",
                      call([&] { return get_namespace_name(RelationGetNamespace(partition)); })),
            option_or(options, "table_name", postgres::name_of(partition)),
            column(shape.symbol),
            column(shape.date),
            {}};
  for (const SourceShape::Property& property : shape.properties) {
    head.properties.push_back({property, column(property.column)});
  }
  return head;
}

// Rows come as text, in which base64 is shorter than a bytea.
Datum convert(PGFunction function, Datum value) {
  return DirectFunctionCall2(function, value, CStringGetTextDatum("base64"));
}

// The number of a shard, and a part of its reply.
List* reply_columns(Expr* shard, int source, AttrNumber part) {
  auto* text = reinterpret_cast<Expr*>(makeVar(source, part, TEXTOID, -1, InvalidOid, 0));
  return lappend(lappend(NIL, makeTargetEntry(shard, 1, nullptr, false)),
                 makeTargetEntry(text, 2, nullptr, false));
}

Plan* make_scan(int shard, Oid server, const char* sql, Datum request) {
  ForeignScan* scan = makeNode(ForeignScan);
  scan->operation = CMD_SELECT;
  scan->fs_server = server;
  compat::set_foreign_relations(scan, bms_make_singleton(shard + 1));
  scan->scan.plan.async_capable = true;
  scan->scan.plan.targetlist =
      reply_columns(reinterpret_cast<Expr*>(makeConst(INT4OID, -1, InvalidOid, sizeof(int32),
                                                      Int32GetDatum(shard), false, true)),
                    INDEX_VAR, 1);
  scan->fdw_scan_tlist =
      add_to_flat_tlist(NIL, lappend(NIL, makeNullConst(TEXTOID, -1, InvalidOid)));
  scan->fdw_exprs = lappend(
      NIL, makeConst(TEXTOID, -1, InvalidOid, -1, convert(binary_encode, request), false, false));
  // The statement, the columns that it gives, and the fetch size.
  scan->fdw_private = lappend(lappend(lappend(NIL, makeString(pstrdup(sql))), lappend_int(NIL, 1)),
                              makeInteger(kPartsInFetch));
  return &scan->scan.plan;
}

Plan* make_append(List* scans) {
  Append* append = compat::make_append();
  append->appendplans = scans;
  append->nasyncplans = append->first_partial_plan = list_length(scans);
  append->plan.targetlist = reply_columns(
      reinterpret_cast<Expr*>(makeVar(OUTER_VAR, 1, INT4OID, -1, InvalidOid, 0)), OUTER_VAR, 2);
  return &append->plan;
}

}  // namespace

std::optional<Link> Link::to(Relation table, const SourceShape& shape) {
  if (table->rd_rel->relkind != RELKIND_PARTITIONED_TABLE) return {};
  Link link;
  link.table_ = table->rd_id;
  const List* all =
      call([&] { return find_all_inheritors(table->rd_id, AccessShareLock, nullptr); });
  for (int i = 0; i < list_length(all); ++i) {
    const OpenRelation part(list_nth_oid(all, i), NoLock);
    if (part->rd_rel->relkind == RELKIND_PARTITIONED_TABLE) {
      if (!is_partitioned_by(part, column_name(table, shape.symbol))) return {};
      continue;
    }
    const ForeignTable* foreign = part->rd_rel->relkind == RELKIND_FOREIGN_TABLE
                                      ? call([&] { return GetForeignTable(part->rd_id); })
                                      : nullptr;
    if (foreign != nullptr && !is_postgres_fdw(foreign->serverid)) return {};
    link.shards_.push_back({part->rd_id, foreign == nullptr ? InvalidOid : foreign->serverid,
                            head_for(part, foreign, table, shape).write()});
  }
  const bool is_all_here = std::ranges::all_of(
      link.shards_, [](const Shard& shard) { return shard.server == InvalidOid; });
  return is_all_here ? std::nullopt : std::optional(std::move(link));
}

std::string Link::name_of(size_t shard) const { return qualified_name(shards_[shard].partition); }

void Link::ask_remote(std::span<const packing::Bytes> requests, const TakeRecord& take) const {
  EState* state = call([&] {
    List* ranges = NIL;
    for (const Shard& shard : shards_) {
      RangeTblEntry* range = makeNode(RangeTblEntry);
      range->rtekind = RTE_RELATION;
      range->relid = shard.partition;
      ranges = lappend(ranges, range);
    }
    EState* made = CreateExecutorState();
    compat::set_range_table(made, ranges, NIL);
    return made;
  });
  List* scans = NIL;
  for (size_t i = 0; i < size(); ++i) {
    if (requests[i].empty()) continue;
    // An error names its shard: later by this alias, and while connecting by the context.
    const std::string sql = fmt::format(
        "SELECT encode(part, 'base64') FROM mimsy.serve(decode($1, 'base64')) AS {} (part)",
        quote_name(call([&] { return get_rel_name(shards_[i].partition); })));
    const Datum request = bytes_datum(requests[i]);
    const ErrorContext context("connecting to " + name_of(i));
    call([&] {
      Plan* scan = make_scan(static_cast<int>(i), shards_[i].server, sql.c_str(), request);
      ExecEndNode(ExecInitNode(scan, state, 0));
      scans = lappend(scans, scan);
    });
  }

  PlanState* node = call([&] { return ExecInitNode(make_append(scans), state, 0); });
  std::vector<packing::RecordJoiner> replies(size());
  while (TupleTableSlot* row = call([&] { return next_row(node); })) {
    const ScratchContext scratch;
    const size_t shard = DatumGetInt32(row->tts_values[0]);
    if (row->tts_isnull[1]) packing::throw_corrupt("a reply has a null");
    const Datum part = call([&] { return convert(binary_decode, row->tts_values[1]); });
    replies[shard].add(bytes_view(part), std::bind_front(std::cref(take), shard));
  }
  call([&] {
    ExecEndNode(node);
    ExecResetTupleTable(state->es_tupleTable, false);
    FreeExecutorState(state);
  });
  for (const packing::RecordJoiner& reply : replies) reply.finish();
}

void Link::ask(Request kind, std::span<const packing::Bytes> bodies, const TakeRecord& take) const {
  const ErrorContext context("asking the shards of " + qualified_name(table_));
  const ScratchContext scratch;
  std::vector<packing::Bytes> requests(size());
  for (size_t i = 0; i < size(); ++i) {
    if (bodies[i].empty()) continue;
    packing::Bytes& request = requests[i] = shards_[i].head;
    packing::append_number(request, kind);
    packing::append_bytes(request, bodies[i]);
    if (shards_[i].server == InvalidOid) {
      serve(std::exchange(request, {}), std::bind_front(std::cref(take), i));
    }
  }
  if (std::ranges::all_of(requests, &packing::Bytes::empty)) return;
  try {
    ask_remote(requests, take);
  } catch (const Raised& raised) {
    if (raised.data->sqlerrcode == ERRCODE_UNDEFINED_SCHEMA && raised.data->hint == nullptr) {
      raised.data->hint = const_cast<char*>(
          "Run CREATE EXTENSION mimsy on the shard. Or attach a view of the table, which fetches "
          "the rows.");
    }
    throw;
  }
}

void Link::ask_all(Request kind, const packing::Bytes& body, const TakeRecord& take) const {
  ask(kind, std::vector(size(), body), take);
}

}  // namespace mimsy::shards
