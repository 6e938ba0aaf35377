// Renames or removes a symbol in all the datasets in use: its rows, actions and entries in lists.
#include "mimsy/catalog/tables.h"
#include "mimsy/executor/database.h"
#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/runs.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/loading/action_table.h"
#include "mimsy/loading/settling.h"
#include "mimsy/pg/cursor.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/pg/relation.h"
#include "mimsy/pg/snapshots.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

struct SymbolChange {
  // Actions and lists may spell a symbol in another case, unless that is another stock's.
  bool covers(const std::string& spelling) const {
    return same_word(spelling, symbol) && !position_in(namesakes, spelling);
  }

  std::string symbol;                   // as it is stored
  std::optional<std::string> new_name;  // nothing to remove it
  std::vector<std::string> namesakes;   // the other stocks whose names differ only in case
};

SymbolChange change_of(const std::string& name, std::optional<std::string> new_name) {
  const Database database;
  SymbolChange change{database.market().find_symbol(name).value_or(name), std::move(new_name), {}};
  if (database.market().find_saved(change.symbol, false) != nullptr &&
      !position_in(database.market().symbols(), change.symbol)) {
    throw Error(sqlstate::kWrongObject, "\"{}\" is a saved series", change.symbol)
        .with_hint(R"(Use "save as" and "drop".)");
  }
  for (const std::string& other : database.market().symbols()) {
    if (same_word(other, change.symbol) && other != change.symbol)
      change.namesakes.push_back(other);
  }
  return change;
}

bool has_symbol(Source& source, const std::string& symbol) {
  return position_in(source.spellings(symbol), symbol).has_value();
}

// A view follows its tables, and the rows of a shard or a foreign table are another server's.
bool holds_own_rows(Source& source) {
  const char kind = class_of(source.shape().table).value().relkind;
  return source.shards() == nullptr &&
         (kind == RELKIND_RELATION || kind == RELKIND_PARTITIONED_TABLE);
}

// Rows that the user cannot see would keep the old name, and so lose their splits and lists.
void require_all_rows(Oid table) {
  require_privilege(table, ACL_SELECT);
  if (has_row_security(table)) {
    throw Error(sqlstate::kUnsupported, "cannot change a symbol, because {} has row security",
                qualified_name(table));
  }
}

// Privileges are checked before locking, so that a role without them cannot block others.
void lock_to_change(Oid table, const SymbolChange& change) {
  require_privilege(table, change.new_name ? ACL_UPDATE : ACL_DELETE);
  require_all_rows(table);
  for (const Dataset& dataset : datasets_in(datasets_setting())) {
    if (!position_in(dataset.sources, table, &Attachment::table)) continue;
    for (const Attachment& other : dataset.sources) {
      if (class_of(other.table)) require_all_rows(other.table);
    }
  }
  if (fastarray::is_fastarray(table)) fastarray::lock_for_write(table, RowExclusiveLock);
}

struct TablesOfSymbol {
  std::map<Oid, AttrNumber> with_rows;  // each with its column of symbols
  std::set<Oid> with_actions;           // the tables of prices whose actions have the symbol
};

TablesOfSymbol find_tables(const SymbolChange& change) {
  const Database database;
  TablesOfSymbol tables;
  const auto consider = [&](Source& source) {
    if (has_symbol(source, change.symbol) && holds_own_rows(source))
      tables.with_rows.emplace(source.shape().table, source.shape().symbol);
  };
  for (const DatasetTables& dataset : database.market().datasets()) {
    for (const auto& source : dataset.sources) consider(*source);
    for (const ActionSource& actions : dataset.actions_at_home()) {
      if (std::ranges::any_of(actions.source->spellings(change.symbol),
                              std::bind_front(&SymbolChange::covers, &change)))
        tables.with_actions.insert(actions.prices);
    }
  }
  for (const std::string& name : database.objects().saved_names(kSavedProperty)) {
    const Oid owner = owner_of(database.objects().find(ObjectKind::kSaved, name)->relation);
    if (call([&] { return has_privs_of_role(GetUserId(), owner); }))
      consider(*database.market().find_saved(name, true));
  }
  return tables;
}

void require_symbol_name(const std::string& name) {
  const auto is_forbidden = [](char c) { return is_ascii(c) && (c < ' ' || c == '`'); };
  if (name.empty() || name.size() > kLongestSymbol || trim(name) != name ||
      std::ranges::any_of(name, is_forbidden)) {
    throw Error(sqlstate::kBadArgument, "\"{}\" cannot be a symbol", abbreviate(name))
        .with_hint(fmt::format(
            "Give 1 to {} bytes, with no control character or backquote, and no space at an end.",
            kLongestSymbol));
  }
}

void require_free_symbol(const SymbolChange& change, const std::string& name) {
  const Database database;
  const std::optional<std::string> taken = database.find_symbol(name);
  if (taken && *taken != change.symbol) {
    throw Error(sqlstate::kDuplicateObject, "there is already a symbol \"{}\"", *taken)
        .with_detail(same_word(name, *taken) ? "" : fmt::format("\"{}\" is its alias.", name))
        .with_hint("Two symbols are never merged. Remove one of them first.");
  }
  for (const DatasetTables& dataset : database.market().datasets()) {
    for (const ActionSource& actions : dataset.actions) {
      if (same_word(name, change.symbol) || actions.source->spellings(name).empty()) continue;
      throw Error(sqlstate::kDuplicateObject, "there are already splits or dividends of \"{}\"",
                  name)
          .with_hint("Remove that symbol first, and load them again afterwards.");
    }
  }
}

// The names are literals of no type, since a column of symbols need not be text.
int64 change_rows(Oid table, AttrNumber symbol, const SymbolChange& change) {
  const std::string column = quote_name(column_name(OpenRelation(table, RowExclusiveLock), symbol));
  const std::string command = change.new_name
                                  ? fmt::format("UPDATE {} SET {} = {}", qualified_name(table),
                                                column, language::sql_string(*change.new_name))
                                  : fmt::format("DELETE FROM {}", qualified_name(table));
  return execute(fmt::format("WITH changed AS ({} WHERE {} OPERATOR(pg_catalog.=) {} RETURNING 1)"
                             " SELECT pg_catalog.count(*) FROM changed",
                             command, column, language::sql_string(change.symbol)))
      .at(0);
}

// Verdicts and seams are kept with the splits, and still hold, since the prices stay the same.
void change_actions(Oid prices, const SymbolChange& change) {
  const OpenRelation source(prices, RowExclusiveLock);
  settle_table(source, false);
  const OpenRelation table(find_action_table(source), RowExclusiveLock);
  fastarray::wait_for_writer_lock(table);
  std::vector<std::string> spellings;
  {
    fastarray::Store store(table, RowExclusiveLock);
    for (const fastarray::Symbol& symbol : list_symbols(store, SnapshotSelf)) {
      if (!change.covers(symbol.name)) continue;
      // Where two spellings have a value for one day, the stock's own counts.
      spellings.insert(symbol.name == change.symbol ? spellings.begin() : spellings.end(),
                       symbol.name);
    }
  }
  ActionRecord all;
  for (const std::string& spelling : spellings) {
    ActionRecord record = ActionRecord::read(table, spelling);
    for (size_t i = 0; i < kActionColumns.size(); ++i)
      all[static_cast<ActionColumn>(i)].merge(record[static_cast<ActionColumn>(i)]);
    ActionRecord().write(table, spelling);
    fastarray::write_pending(table->rd_id);
  }
  if (change.new_name) all.write(table, *change.new_name);
  fastarray::write_pending(table->rd_id);
}

void require_no_rows_left(const std::string& symbol) {
  const UsingSnapshot snapshot(fresh_snapshot());
  const Database database;
  for (const DatasetTables& dataset : database.market().datasets()) {
    for (const auto& source : dataset.sources) {
      if (!has_symbol(*source, symbol)) continue;
      throw Error(sqlstate::kUnsupported, "cannot change the symbol \"{}\" in {}", symbol,
                  qualified_name(source->shape().table))
          .with_hint("Change it where that source gets its rows.");
    }
  }
}

// Whether the symbol is an alias of one that has no rows of its own, as CRSP's numbers are.
bool stands_for_another(const std::string& symbol) {
  const Database database;
  return std::ranges::any_of(
      database.aliases().symbols_of({&symbol, 1})[lower(symbol)],
      [&](const std::string& other) { return !database.market().find_symbol(other); });
}

// Counts the entries of the lists, and the filings, that had the symbol.
int64 change_lists(const SymbolChange& change, bool is_alias, bool keeps_alias) {
  return change_catalog(
             fmt::format("SELECT mimsy_catalog.change_symbol({}, ROW({}, {}, $1), {}, {})",
                         sql_caller(), language::sql_string(change.symbol),
                         change.new_name ? language::sql_string(*change.new_name) : "NULL",
                         is_alias, keeps_alias),
             {text_array_datum(change.namesakes)})
      .at(0);
}

// Counts the rows of the sources.
int64 change_symbol(const std::string& name, std::optional<std::string> new_name,
                    bool keeps_alias) {
  const SymbolChange change = change_of(name, std::move(new_name));
  if (change.new_name == change.symbol)
    throw Error(sqlstate::kDuplicateObject, "\"{}\" has that name already", change.symbol);
  const auto lock_tables = [&] {
    const UsingSnapshot snapshot(fresh_snapshot());
    TablesOfSymbol found = find_tables(change);
    for (const auto& [table, column] : found.with_rows) lock_to_change(table, change);
    for (const Oid table : found.with_actions) lock_to_change(table, change);
    return found;
  };
  // A load for which the first round waited may have given the symbol its first actions.
  lock_tables();
  const TablesOfSymbol tables = lock_tables();

  const UsingSnapshot snapshot(fresh_snapshot());
  if (change.new_name) require_free_symbol(change, *change.new_name);
  const bool is_alias = stands_for_another(change.symbol);
  for (const Oid prices : tables.with_actions) change_actions(prices, change);
  int64 rows = 0;
  for (const auto& [table, column] : tables.with_rows) rows += change_rows(table, column, change);
  require_no_rows_left(change.symbol);
  if (change_lists(change, is_alias, keeps_alias) + rows == 0 && tables.with_actions.empty()) {
    throw Error(sqlstate::kUnknownObject, "unknown symbol \"{}\"", abbreviate(name))
        .with_hint(did_you_mean(name, Database().symbols()));
  }
  call([] { Async_Notify("mimsy", ""); });
  return rows;
}

std::string symbol_argument(FunctionCallInfo fcinfo, int number) {
  std::optional<std::string> symbol = text_argument(fcinfo, number);
  if (!symbol) throw Error(sqlstate::kNullValue, "the symbol is null");
  return std::move(*symbol);
}

}  // namespace

MIMSY_FUNCTION(rename_symbol) {
  call([] { PreventCommandIfReadOnly("mimsy.rename_symbol()"); });
  const std::string new_name = symbol_argument(fcinfo, 1);
  require_symbol_name(new_name);
  PG_RETURN_INT64(
      change_symbol(symbol_argument(fcinfo, 0), new_name, !PG_ARGISNULL(2) && PG_GETARG_BOOL(2)));
}

MIMSY_FUNCTION(remove_symbol) {
  call([] { PreventCommandIfReadOnly("mimsy.remove_symbol()"); });
  PG_RETURN_INT64(change_symbol(symbol_argument(fcinfo, 0), {}, false));
}

}  // namespace mimsy::postgres
