// Datasets, and the setting that chooses among them.
#include "mimsy/catalog/datasets.h"

#include <map>

#include "mimsy/catalog/tables.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/pg/set_returning.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

// The column positions in the catalog's tables, counted from 0.
namespace of_dataset {
enum { kId, kName, kOwner, kIsTrusted };
}
namespace of_source {
enum { kTable, kDataset, kPrecedence, kIsTrusted, kSymbol, kDate, kPerShare };
}
namespace of_actions {
enum { kTable, kPrices, kDataset };
}

constexpr std::string_view kOwn = "own";

char* setting_value = nullptr;

// Splits the setting into names, or gives nothing if it is not a list of names. May ereport.
std::optional<List*> split_setting(const char* setting) {
  List* names = NIL;
  return SplitIdentifierString(pstrdup(setting), ',', &names) ? std::optional(names) : std::nullopt;
}

std::vector<Attachment> sources_in(int32 dataset) {
  using namespace of_source;
  std::multimap<int64, Attachment> by_precedence;
  scan_catalog("source", "sources_of_dataset", {{kDataset, dataset}},
               [&](const Datum* values, const bool*) {
                 ArrayType* array = call([&] { return DatumGetArrayTypeP(values[kPerShare]); });
                 const auto* numbers = reinterpret_cast<const int16*>(ARR_DATA_PTR(array));
                 const int count = ARR_NDIM(array) == 0 ? 0 : ARR_DIMS(array)[0];
                 by_precedence.emplace(DatumGetInt64(values[kPrecedence]),
                                       Attachment{DatumGetObjectId(values[kTable]),
                                                  DatumGetBool(values[kIsTrusted]),
                                                  DatumGetInt16(values[kSymbol]),
                                                  DatumGetInt16(values[kDate]),
                                                  {numbers, numbers + count}});
               });
  std::vector<Attachment> sources;
  sources.reserve(by_precedence.size());
  for (auto& [precedence, source] : by_precedence) sources.push_back(std::move(source));
  return sources;
}

// A dataset shows its lists and names to its owner, and to roles that may read any of its sources.
std::optional<Dataset> find_dataset(const char* index, CatalogKey key, Oid role) {
  using namespace of_dataset;
  std::optional<Dataset> dataset;
  scan_catalog("dataset", index, {key}, [&](const Datum* values, const bool* nulls) {
    dataset = {DatumGetInt32(values[kId]),
               std::string(nulls[kName] ? kOwn : text_view(values[kName])),
               DatumGetObjectId(values[kOwner]), DatumGetBool(values[kIsTrusted])};
  });
  if (!dataset) return {};
  dataset->sources = sources_in(dataset->id);
  dataset->shows_lists = call([&] { return has_privs_of_role(role, dataset->owner); }) ||
                         std::ranges::any_of(dataset->sources, [&](const Attachment& source) {
                           return may_read_any_column(source.table, role);
                         });
  return dataset;
}

std::optional<Dataset> find_named(std::string_view name, Oid role) {
  return find_dataset("dataset_name_key", {of_dataset::kName, name}, role);
}

std::vector<ActionLink> find_links(const char* index, CatalogKey key) {
  using namespace of_actions;
  std::vector<ActionLink> links;
  scan_catalog("actions", index, {key}, [&](const Datum* values, const bool* nulls) {
    links.push_back({DatumGetObjectId(values[kTable]),
                     nulls[kPrices] ? InvalidOid : DatumGetObjectId(values[kPrices])});
  });
  return links;
}

std::optional<ActionLink> only_link(const std::vector<ActionLink>& links) {
  return links.empty() ? std::nullopt : std::optional(links.front());
}

Datums list_datasets_in_use(FunctionCallInfo fcinfo) {
  TupleDesc row_type = result_row_type(fcinfo);
  Datums rows;
  for (const Dataset& dataset : datasets_in(datasets_setting(), PG_GETARG_OID(0))) {
    add_row(rows, row_type,
            {Int32GetDatum(dataset.id), Int32GetDatum(static_cast<int32>(rows.size()) + 1),
             BoolGetDatum(dataset.shows_lists)});
  }
  return rows;
}

}  // namespace

std::string datasets_setting() { return setting_value; }

void define_datasets_setting() {
  const auto is_list = [](char** value, void** /*extra*/, GucSource /*source*/) {
    return split_setting(*value).has_value();
  };
  DefineCustomStringVariable("mimsy.datasets", "The datasets that queries read, in order.", nullptr,
                             &setting_value, "own, main", PGC_USERSET, GUC_LIST_INPUT, is_list,
                             nullptr, nullptr);
}

bool Dataset::is_own() const { return name == kOwn; }

// Where two tables of actions disagree the first wins, so they follow their price tables' order.
std::vector<ActionLink> Dataset::actions() const {
  std::vector<ActionLink> links = find_links("actions_of_dataset", {of_actions::kDataset, id});
  std::ranges::sort(links, {}, [&](const ActionLink& link) {
    return std::pair(std::ranges::find(sources, link.prices, &Attachment::table), link.table);
  });
  return links;
}

std::vector<Dataset> datasets_in(const std::string& setting, Oid role) {
  const std::optional<List*> names = call([&] { return split_setting(setting.c_str()); });
  if (!names) {
    throw Error(sqlstate::kBadArgument, "\"{}\" is not a list of datasets", abbreviate(setting));
  }
  std::optional<Dataset> own = find_dataset("own_dataset", {of_dataset::kOwner, role}, role);
  std::vector<Dataset> datasets;
  for (const std::string_view name : items_of<const char>(*names)) {
    if (std::ranges::count(datasets, name, &Dataset::name) != 0) continue;
    std::optional<Dataset> next = name == kOwn ? std::exchange(own, {}) : find_named(name, role);
    if (next) {
      datasets.push_back(std::move(*next));
    } else if (name != kOwn) {
      throw Error(sqlstate::kUnknownObject, "unknown dataset \"{}\"", name)
          .with_hint(
              "The setting mimsy.datasets names it. The view mimsy.datasets lists those that "
              "exist.");
    }
  }
  if (own) datasets.push_back({own->id, own->name, role, false});
  return datasets;
}

std::optional<Dataset> dataset_of(Oid table) {
  std::optional<int32> id;
  scan_catalog(
      "source", "source_pkey", {{of_source::kTable, table}},
      [&](const Datum* values, const bool*) { id = DatumGetInt32(values[of_source::kDataset]); });
  return id ? find_dataset("dataset_pkey", {of_dataset::kId, *id}, GetUserId()) : std::nullopt;
}

std::optional<ActionLink> find_link_of_actions(Oid table) {
  return only_link(find_links("actions_pkey", {of_actions::kTable, table}));
}

std::optional<ActionLink> find_link_of_prices(Oid prices) {
  return only_link(find_links("actions_prices_key", {of_actions::kPrices, prices}));
}

MIMSY_FUNCTION(datasets_in_use) { return return_each(fcinfo, list_datasets_in_use); }

MIMSY_FUNCTION(may_read_dataset) {
  const std::optional<Dataset> dataset =
      find_named(text_view(PG_GETARG_DATUM(1)), PG_GETARG_OID(0));
  return BoolGetDatum(dataset && dataset->shows_lists);
}

}  // namespace mimsy::postgres
