// Access to the schema mimsy_catalog.
#include "mimsy/catalog/tables.h"

#include "mimsy/pg/cursor.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/relation.h"

namespace mimsy::postgres {
namespace {

Oid catalog_schema() {
  if (const Oid schema = call([] { return get_namespace_oid("mimsy_catalog", true); })) {
    return schema;
  }
  throw Error(sqlstate::kWrongState, "this database has an older release of Mimsy than the server")
      .with_hint("As a superuser, run ALTER EXTENSION mimsy UPDATE.");
}

Oid catalog_relation(const char* name) {
  const Oid schema = catalog_schema();
  return call([&] { return get_relname_relid(name, schema); });
}

// Acts as the catalog's owner while in scope. After an error, the abort restores user and settings.
class AsCatalogOwner {
 public:
  AsCatalogOwner() {
    const Oid owner = class_of(catalog_relation("dataset")).value().relowner;
    GetUserIdAndSecContext(&user_, &context_);
    SetUserIdAndSecContext(owner, context_ | SECURITY_LOCAL_USERID_CHANGE);
    call([] {
      set_config_option("search_path", "pg_catalog, pg_temp", PGC_USERSET, PGC_S_SESSION,
                        GUC_ACTION_SAVE, true, 0, false);
    });
  }
  AsCatalogOwner(const AsCatalogOwner&) = delete;
  ~AsCatalogOwner() {
    if (unwinding()) return;
    AtEOXact_GUC(false, settings_level_);
    SetUserIdAndSecContext(user_, context_);
  }

 private:
  int settings_level_ = NewGUCNestLevel();
  Oid user_ = InvalidOid;
  int context_ = 0;
};

ScanKeyData scan_key(const CatalogKey& key) {
  const auto* text = std::get_if<std::string_view>(&key.value);
  const auto* id = std::get_if<Oid>(&key.value);
  const Datum value = text != nullptr ? text_datum(*text)
                      : id != nullptr ? ObjectIdGetDatum(*id)
                                      : Int32GetDatum(std::get<int32>(key.value));
  ScanKeyData made;
  call([&] {
    ScanKeyInit(&made, key.column + 1, key.test,
                key.test == BTGreaterEqualStrategyNumber ? F_TEXT_GE
                : key.test == BTLessEqualStrategyNumber  ? F_TEXT_LE
                : text != nullptr                        ? F_TEXTEQ
                : id != nullptr                          ? F_OIDEQ
                                                         : F_INT4EQ,
                value);
  });
  return made;
}

FmgrInfo* find_catalog_function(FmgrInfo* outer) {
  const Oid schema = catalog_schema();
  const InContext memory(outer->fn_mcxt);
  return call([&] {
    Oid* given = nullptr;
    int count = 0;
    get_func_signature(outer->fn_oid, &given, &count);
    oidvector* types = buildoidvector(nullptr, count + 1);
    types->values[0] = REGROLEOID;
    std::copy_n(given, count, &types->values[1]);
    auto* inner = static_cast<FmgrInfo*>(palloc(sizeof(FmgrInfo)));
    fmgr_info(GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid,
                              CStringGetDatum(get_func_name(outer->fn_oid)), PointerGetDatum(types),
                              ObjectIdGetDatum(schema)),
              inner);
    return inner;
  });
}

}  // namespace

void scan_catalog(const char* table, const char* index, std::initializer_list<CatalogKey> keys,
                  const VisitRow& visit, size_t most) {
  const OpenRelation relation(catalog_relation(table), AccessShareLock);
  const Oid index_id = catalog_relation(index);
  std::vector<ScanKeyData> scan_keys(keys.size());
  std::ranges::transform(keys, scan_keys.begin(), scan_key);
  SysScanDesc scan = call([&] {
    return systable_beginscan(relation, index_id, true, GetActiveSnapshot(),
                              static_cast<int>(scan_keys.size()), scan_keys.data());
  });
  const auto next = [&] {
    CHECK_FOR_INTERRUPTS();
    if (systable_getnext(scan) == nullptr) return false;
    slot_getallattrs(scan->slot);
    return true;
  };
  for (; most != 0 && call(next); --most) visit(scan->slot->tts_values, scan->slot->tts_isnull);
  call([&] { systable_endscan(scan); });
}

bool has_catalog_row(const char* table, const char* index, std::initializer_list<CatalogKey> keys) {
  bool any = false;
  scan_catalog(
      table, index, keys, [&](const Datum*, const bool*) { any = true; }, 1);
  return any;
}

void query_catalog(const std::string& sql, const VisitRow& visit) {
  const AsCatalogOwner owner;
  for_each_row(sql, visit);
}

std::vector<int64> change_catalog(const std::string& sql, std::vector<Datum> parameters) {
  const AsCatalogOwner owner;
  return execute(sql, std::move(parameters));
}

std::string sql_caller() { return fmt::format("{}::oid::regrole", GetUserId()); }

Datum forward_to_catalog(FunctionCallInfo fcinfo) {
  void*& inner = fcinfo->flinfo->fn_extra;
  if (inner == nullptr) inner = find_catalog_function(fcinfo->flinfo);
  LOCAL_FCINFO(forwarded, FUNC_MAX_ARGS);
  InitFunctionCallInfoData(*forwarded, static_cast<FmgrInfo*>(inner), PG_NARGS() + 1,
                           fcinfo->fncollation, nullptr, fcinfo->resultinfo);
  forwarded->args[0] = {ObjectIdGetDatum(GetUserId()), false};
  std::copy_n(&fcinfo->args[0], PG_NARGS(), &forwarded->args[1]);
  const AsCatalogOwner owner;
  const Datum result = call([&] { return FunctionCallInvoke(forwarded); });
  fcinfo->isnull = forwarded->isnull;
  return result;
}

MIMSY_FUNCTION(call_catalog) { return forward_to_catalog(fcinfo); }

}  // namespace mimsy::postgres
