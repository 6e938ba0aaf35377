// The partitions of a table that are its shards.
#include "mimsy/shards/link.h"

#include "mimsy/pg/datums.h"
#include "mimsy/pg/relation.h"

namespace mimsy::shards {
namespace {

using namespace postgres;

std::string option_or(const List* options, std::string_view name, const char* otherwise) {
  for (DefElem* option : items_of<DefElem>(options)) {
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

// Whether this transaction has changed a partition's rows, which postgres_fdw does on a connection
// of its own.
bool is_written(Relation partition) {
  return partition->rd_rel->relkind == RELKIND_FOREIGN_TABLE &&
         CheckRelationLockedByMe(partition, RowExclusiveLock, true);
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
  Head head{is_written(partition),
            pg_get_timezone_name(session_timezone),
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
    link.has_written_ |= is_written(part);
    link.shards_.push_back({part->rd_id, foreign == nullptr ? InvalidOid : foreign->serverid,
                            head_for(part, foreign, table, shape).write()});
  }
  const bool is_all_here = std::ranges::all_of(
      link.shards_, [](const Shard& shard) { return shard.server == InvalidOid; });
  return is_all_here ? std::nullopt : std::optional(std::move(link));
}

std::string Link::name_of(size_t shard) const { return qualified_name(shards_[shard].partition); }

void Link::ask(Request kind, std::span<const packing::Bytes> bodies, const TakeRecord& take) const {
  const ErrorContext context("asking the shards of " + qualified_name(table_));
  const ScratchContext scratch;
  std::vector<RemoteCall> calls;
  for (size_t i = 0; i < size(); ++i) {
    if (bodies[i].empty()) continue;
    auto [partition, server, request] = shards_[i];
    packing::append_number(request, kind);
    packing::append_bytes(request, bodies[i]);
    if (server == InvalidOid) {
      serve(request, std::bind_front(std::cref(take), i));
    } else {
      calls.push_back({i, partition, server, std::move(request)});
    }
  }
  call_shards(calls, take);
}

void Link::ask_all(Request kind, const packing::Bytes& body, const TakeRecord& take) const {
  ask(kind, std::vector(size(), body), take);
}

}  // namespace mimsy::shards
