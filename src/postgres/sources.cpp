// The tables that queries read.
#include "mimsy/postgres/sources.h"

#include <algorithm>

#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/postgres/names.h"
#include "mimsy/postgres/properties.h"

namespace mimsy::postgres {
namespace {

bool may_read(Relation table, AttrNumber column) {
  return call([&] {
    return compat::may_use_schema(RelationGetNamespace(table)) &&
           (pg_class_aclcheck(table->rd_id, GetUserId(), ACL_SELECT) == ACLCHECK_OK ||
            pg_attribute_aclcheck(table->rd_id, column, GetUserId(), ACL_SELECT) == ACLCHECK_OK);
  });
}

void refuse_unreadable_kinds(Relation table) {
  const char* why = nullptr;
  if (!fastarray::is_fastarray(table)) {
    why = "is not a fastarray table";
  } else if (call([&] { return check_enable_rls(table->rd_id, InvalidOid, true); }) ==
             RLS_ENABLED) {
    why = "has row security";
  } else if (call([&] { return find_inheritance_children(table->rd_id, NoLock); }) != NIL) {
    why = "has child tables";
  } else if (RecoveryInProgress() && !RelationIsPermanent(table)) {
    why = "is unlogged, and this server is a standby";
  }
  if (why != nullptr) {
    throw Error(sqlstate::kUnsupported, "Mimsy cannot read source \"{}\", because it {}",
                name_of(table), why)
        .with_hint("Its owner can remove it with mimsy.detach().");
  }
}

void sort_unique(std::vector<std::string>& names) {
  if (!std::ranges::is_sorted(names)) std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
}

}  // namespace

bool may_read_any_column(Relation table) {
  return call([&] {
    return pg_class_aclcheck(table->rd_id, GetUserId(), ACL_SELECT) == ACLCHECK_OK ||
           pg_attribute_aclcheck_all(table->rd_id, GetUserId(), ACL_SELECT, ACLMASK_ANY) ==
               ACLCHECK_OK;
  });
}

Error denial_for(Relation table) {
  return Error(sqlstate::kDenied, "permission denied for table {}", name_of(table))
      .with_hint(fmt::format(
          "Mimsy reads with your rights, even in a view. You need GRANT SELECT ON {} TO {}.",
          qualified_name(table->rd_id),
          quote_name(call([] { return GetUserNameFromId(GetUserId(), false); }))));
}

Sources::Sources(const Objects& objects) : objects_(objects) {
  std::multimap<int64, Oid> by_precedence;
  scan_catalog_table("source", 2, [&](const Datum* values) {
    by_precedence.emplace(DatumGetInt64(values[1]), DatumGetObjectId(values[0]));
  });
  for (const auto& [precedence, id] : by_precedence) {
    const auto table = OpenRelation::if_exists(id, AccessShareLock);
    if (table == nullptr || RELATION_IS_OTHER_TEMP(table)) continue;
    std::optional<Source> source = describe(table);
    if (!denial_ && (!source || source->hides_columns)) denial_ = denial_for(table);
    if (source) attached_.push_back(std::move(*source));
  }
}

// Nothing if the user may not read its key.
std::optional<Sources::Source> Sources::describe(Relation table) {
  if (!may_read_any_column(table)) return {};
  refuse_unreadable_kinds(table);
  const fastarray::Layout layout(RelationGetDescr(table));
  if (!may_read(table, layout.symbol) || !may_read(table, layout.date)) return {};

  Source source{table->rd_id,
                table->rd_rel->relowner,
                fastarray::lock_store(table, AccessShareLock),
                {},
                false,
                {}};
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    const fastarray::Column& column = layout.columns[i];
    if (column.type == InvalidOid) continue;
    if (may_read(table, column.number)) {
      source.properties.push_back({column_name(table, column.number), i, column});
    } else {
      source.hides_columns = true;
    }
  }
  return source;
}

const Object* Sources::find_saved(std::string_view name, std::string_view body) const {
  const Object* saved = objects_.find(ObjectKind::kSaved, name);
  return saved != nullptr && saved->body == body ? saved : nullptr;
}

const Sources::Source& Sources::open_saved(const Object& saved) const {
  if (const auto found = saved_.find(saved.relation); found != saved_.end()) return found->second;
  const OpenRelation table(saved.relation, AccessShareLock);
  std::optional<Source> source = describe(table);
  if (!source || source->hides_columns) throw denial_for(table);
  // Its first column of numbers is the series.
  source->properties.resize(std::min<size_t>(source->properties.size(), 1));
  for (Property& property : source->properties) {
    property.name = saved.body == kSavedSeries ? "close" : saved.name;
  }
  return saved_.emplace(saved.relation, std::move(*source)).first->second;
}

fastarray::Store Sources::Source::open() const {
  fastarray::write_pending_for(GetActiveSnapshot(), table);
  return fastarray::Store(store);
}

std::optional<std::string> Sources::find_symbol(std::string_view name) const {
  std::vector<std::string> spellings;
  for (const Source& source : attached_) {
    fastarray::Store store = source.open();
    spellings =
        joined(std::move(spellings), fastarray::find_spellings(store, name, GetActiveSnapshot()));
  }
  if (const Object* saved = spellings.empty() ? find_saved(name, kSavedSeries) : nullptr) {
    return saved->name;
  }
  return choose_spelling(name, std::move(spellings));
}

std::optional<std::string> Sources::find_property(std::string_view name) const {
  std::vector<std::string> spellings;
  for (const Source& source : attached_) {
    for (const Property& property : source.properties) {
      if (same_word(property.name, name)) spellings.push_back(property.name);
    }
  }
  if (!spellings.empty()) return choose_spelling(name, std::move(spellings));
  if (const Object* saved = find_saved(name, kSavedProperty)) return saved->name;
  // A saved series has a close even if no table does.
  if (same_word(name, "close") && !saved_names(kSavedSeries).empty()) return "close";
  return {};
}

std::vector<std::string> Sources::stocks() const {
  std::vector<std::string> names;
  for (const Source& source : attached_) {
    fastarray::Store store = source.open();
    for (const fastarray::Symbol& symbol : source.runs.symbols(store, GetActiveSnapshot())) {
      names.push_back(symbol.name);
    }
  }
  sort_unique(names);
  return names;
}

std::vector<std::string> Sources::columns() const {
  std::vector<std::string> names;
  for (const Source& source : attached_) {
    for (const Property& property : source.properties) names.push_back(property.name);
  }
  sort_unique(names);
  return names;
}

Days Sources::days_of(std::string_view symbol) const {
  Days days;
  for (const Source& source : attached_) {
    fastarray::Store store = source.open();
    for (const fastarray::Run& run : source.runs.find(store, symbol, GetActiveSnapshot())) {
      days = days | run.days();
    }
  }
  return days;
}

std::vector<std::string> Sources::saved_names(std::string_view body) const {
  std::vector<std::string> names;
  for (const Object* saved : objects_.all(ObjectKind::kSaved)) {
    if (saved->body == body) names.push_back(saved->name);
  }
  return names;
}

std::vector<Oid> Sources::tables_for(const language::Uses& uses) const {
  std::vector<Oid> tables;
  const bool derives = std::ranges::any_of(
      derived_properties(), [&](const auto& name) { return uses.properties.contains(name); });
  for (const Source& source : attached_) {
    if (std::ranges::any_of(source.properties, [&](const Property& property) {
          return uses.properties.contains(property.name) || (derives && property.name == "close");
        })) {
      tables.push_back(source.table);
    }
  }
  return tables;
}

bool Sources::all_belong_to(Oid role) const {
  return std::ranges::all_of(attached_, [&](const Source& source) {
    return call([&] { return has_privs_of_role(role, source.owner); });
  });
}

void Sources::explain_absence() const {
  if (denial_) throw Error(*denial_);
  if (attached_.empty()) {
    throw Error(sqlstate::kWrongState, "there are no prices to query")
        .with_hint("Load some with \"mimsy load\" or mimsy.load(), or call mimsy.attach().");
  }
}

std::optional<fastarray::ColumnExcerpt> Sources::Source::read(std::string_view symbol,
                                                              std::string_view property,
                                                              fastarray::Focus focus) const {
  const auto found = std::ranges::find(properties, property, &Property::name);
  if (found == properties.end()) return {};
  fastarray::Store pieces = open();
  const std::span symbol_runs = runs.find(pieces, symbol, GetActiveSnapshot());
  if (symbol_runs.empty()) return {};
  fastarray::ColumnExcerpt excerpt =
      read_series(pieces, symbol_runs, found->index, found->column, focus);
  runs.prefetch_next(pieces, found->index);
  return excerpt;
}

std::optional<fastarray::ColumnExcerpt> Sources::read(std::string_view symbol,
                                                      std::string_view property,
                                                      fastarray::Focus focus) const {
  std::optional<fastarray::ColumnExcerpt> result;
  for (const Source& source : attached_) {
    std::optional<fastarray::ColumnExcerpt> next = source.read(symbol, property, focus);
    if (!next) continue;
    // Excerpts of two sources would not make an excerpt of their union.
    if (result && focus.range != DayRange{}) return read(symbol, property, {});
    if (result) next->series = fill_gaps(result->series, next->series);
    result = std::move(next);
  }
  if (result) return result;
  // What is loaded later takes the name from a saved series.
  const Object* saved = find_saved(property, kSavedProperty);
  if (saved != nullptr && std::ranges::any_of(columns(), std::bind_front(same_word, property))) {
    saved = nullptr;
  }
  if (saved == nullptr) saved = find_saved(symbol, kSavedSeries);
  return saved == nullptr ? std::nullopt : open_saved(*saved).read(symbol, property, focus);
}

std::optional<std::string> choose_spelling(std::string_view name,
                                           std::vector<std::string> spellings) {
  if (std::ranges::count(spellings, name) != 0) return std::string(name);
  sort_unique(spellings);
  if (spellings.size() > 1) {
    throw Error(sqlstate::kAmbiguous, R"("{}" could be "{}" or "{}")", name, spellings[0],
                spellings[1])
        .with_hint("Write it in the case in which it is stored.");
  }
  return spellings.empty() ? std::nullopt : std::optional(spellings.front());
}

}  // namespace mimsy::postgres
