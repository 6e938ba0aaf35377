// Checks each fastarray table that a command has made or altered, once the command has ended.
//
// PostgreSQL tells the access method nothing of a change that needs no rewrite, such as a column's
// new domain, or of the table's options.
#include <map>

#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/layout.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/relation.h"

namespace mimsy::fastarray {
namespace {

using postgres::call;

constexpr std::string_view kTruncateOption = "vacuum_truncate";

// Each relation that has been made or altered, with its earlier value of vacuum_truncate.
std::map<Oid, std::string> altered;

// The relation's vacuum_truncate option, or an empty string if the option is not set.
std::string truncate_option(Oid relation) {
  const List* options = call([&] {
    HeapTuple row = SearchSysCache1(RELOID, ObjectIdGetDatum(relation));
    if (row == nullptr) return NIL;
    bool is_null = true;
    const Datum stored = SysCacheGetAttr(RELOID, row, Anum_pg_class_reloptions, &is_null);
    List* list = is_null ? NIL : untransformRelOptions(stored);
    ReleaseSysCache(row);
    return list;
  });
  for (DefElem* option : postgres::items_of<DefElem>(options)) {
    if (option->defname == kTruncateOption) return call([&] { return defGetString(option); });
  }
  return "";
}

// Copies the table's vacuum_truncate option to its store, which is the relation that has the rows.
void set_truncate_option(Oid store, const std::string& value) {
  const postgres::OpenRelation locked(store, ShareUpdateExclusiveLock);
  const postgres::OpenRelation catalog(RelationRelationId, RowExclusiveLock);
  call([&] {
    HeapTuple row = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(store));
    int column = Anum_pg_class_reloptions;
    bool is_null = true;
    Datum options = heap_getattr(row, column, RelationGetDescr(catalog), &is_null);
    Node* text =
        value.empty() ? nullptr : reinterpret_cast<Node*>(makeString(pstrdup(value.c_str())));
    List* change = lappend(NIL, makeDefElem(pstrdup(kTruncateOption.data()), text, -1));
    options =
        transformRelOptions(is_null ? 0 : options, change, nullptr, nullptr, false, value.empty());
    is_null = options == 0;
    CatalogTupleUpdate(
        catalog, &row->t_self,
        heap_modify_tuple_by_cols(row, RelationGetDescr(catalog), 1, &column, &options, &is_null));
    CommandCounterIncrement();
  });
}

void review_altered() {
  if (altered.empty()) return;
  call(CommandCounterIncrement);
  for (const auto& [id, old_option] : std::exchange(altered, {})) {
    if (!is_fastarray(id)) continue;
    const postgres::OpenRelation table(id, AccessShareLock);
    if (!is_fastarray(table)) continue;
    const Layout checked(RelationGetDescr(table));
    const std::string option = truncate_option(id);
    if (option != old_option) set_truncate_option(table->rd_rel->reltoastrelid, option);
  }
}

object_access_hook_type next_alteration_hook = nullptr;

// When this hook runs the catalog still shows the relation as it was, with its old option.
void note_alteration(ObjectAccessType access, Oid catalog, Oid object, int part, void* argument) {
  if (next_alteration_hook != nullptr)
    next_alteration_hook(access, catalog, object, part, argument);
  if (catalog == RelationRelationId && (access == OAT_POST_CREATE || access == OAT_POST_ALTER)) {
    postgres::entry([&] { altered.try_emplace(object, truncate_option(object)); });
  }
}

ProcessUtility_hook_type next_utility_hook = standard_ProcessUtility;

void review_after(PlannedStmt* statement, const char* text, bool read_only_tree,
                  ProcessUtilityContext context, ParamListInfo parameters,
                  QueryEnvironment* environment, DestReceiver* destination,
                  QueryCompletion* completion) {
  next_utility_hook(statement, text, read_only_tree, context, parameters, environment, destination,
                    completion);
  if (context != PROCESS_UTILITY_SUBCOMMAND && IsA(statement->utilityStmt, AlterTableStmt)) {
    postgres::entry(review_altered);
  }
}

// Catches the cases that the utility hook misses: the command that loads the library is not seen by
// that hook, and a new table has no store until CREATE TABLE ends.
void review_at_commit(XactEvent event, void* /*argument*/) {
  if (postgres::is_end(event)) altered.clear();
  review_altered();
}

}  // namespace

void install_alteration_hooks() {
  next_alteration_hook = std::exchange(object_access_hook, note_alteration);
  postgres::chain_hook(ProcessUtility_hook, next_utility_hook, review_after);
  RegisterXactCallback(postgres::entry_point<review_at_commit>, nullptr);
}

}  // namespace mimsy::fastarray
