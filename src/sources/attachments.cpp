// Turns what datasets have attached into sources.
#include "mimsy/sources/attachments.h"

#include "mimsy/pg/boundary.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/pg/snapshots.h"

namespace mimsy::postgres {
namespace {

// With no dataset, the table must be a plain fastarray one, or the user's own.
void add_actions(ActionLink link, const Dataset* dataset, DatasetTables& tables) {
  const Oid owner = owner_of(link.table);
  const bool is_for_all =
      dataset == nullptr || call([&] { return has_privs_of_role(owner, dataset->owner); });
  ActionSource actions{nullptr, link.prices, is_for_all};
  if (std::ranges::none_of(tables.sources,
                           [&](const auto& source) { return actions.applies_to(*source); }))
    return;
  const bool is_trusted = dataset != nullptr && dataset->is_trusted && is_for_all;
  actions.source = open_source(shape_of(link.table), {is_trusted, true}).source;
  if (actions.source) tables.actions.push_back(std::move(actions));
}

SourceShape attached_shape(const Attachment& attachment) {
  SourceShape shape = shape_of(attachment.table, attachment.symbol, attachment.date);
  for (SourceShape::Property& property : shape.properties) {
    if (std::ranges::count(attachment.per_share, property.column) != 0) {
      property.scaling.ensure_measure();
    }
  }
  return shape;
}

// Its first column of numbers becomes `property`.
std::shared_ptr<Source> open_saved_series(const Object& saved, const std::string& property) {
  SourceShape shape = shape_of(saved.relation);
  shape.properties.resize(std::min<size_t>(shape.properties.size(), 1));
  for (SourceShape::Property& only : shape.properties) only = property_for(property, only.column);
  OpenedSource opened = open_source(std::move(shape), {saved.is_trusted});
  if (opened.denial) throw std::move(*opened.denial);
  if (!opened.source) throw StaleSnapshot(fmt::format("\"{}\"", saved.name));
  opened.source->lock();
  return opened.source;
}

}  // namespace

Attached open_attached(std::span<const Dataset> datasets,
                       OpenedSource (*open)(SourceShape, Access)) {
  Attached attached;
  for (const Dataset& dataset : datasets) {
    DatasetTables tables;
    std::vector<ActionSource> on_shards;
    for (const Attachment& attachment : dataset.sources) {
      auto [source, actions, denial] = open(attached_shape(attachment), {attachment.is_trusted});
      if (source) tables.sources.push_back(std::move(source));
      if (actions) on_shards.push_back({std::move(actions), attachment.table});
      if (!attached.denial) attached.denial = std::move(denial);
    }
    if (tables.sources.empty()) continue;
    for (const ActionLink link : dataset.actions()) add_actions(link, &dataset, tables);
    tables.actions_on_shards = on_shards.size();
    std::ranges::move(on_shards, std::back_inserter(tables.actions));
    attached.datasets.push_back(std::move(tables));
  }
  return attached;
}

Attached with_actions(std::shared_ptr<Source> source, std::shared_ptr<Source> given) {
  const Oid table = source->shape().table;
  Attached attached;
  DatasetTables& tables = attached.datasets.emplace_back();
  tables.sources.push_back(std::move(source));
  if (given) tables.actions.push_back({std::move(given), table});
  if (const std::optional<Dataset> dataset = dataset_of(table)) {
    for (const ActionLink link : dataset->actions()) add_actions(link, &*dataset, tables);
    return attached;
  }
  // A shard's table need not be attached. Its owner's splits then count, wherever they were loaded.
  if (const std::optional<ActionLink> link = find_link_of_prices(table))
    add_actions(*link, nullptr, tables);
  for (const ActionLink link : datasets_in("main").front().actions()) {
    if (owner_of(link.table) == owner_of(table)) add_actions(link, nullptr, tables);
  }
  return attached;
}

std::vector<SavedSeries> list_saved_series(const Objects& objects) {
  std::vector<SavedSeries> all;
  for (const bool is_property : {false, true}) {
    for (const std::string& name :
         objects.saved_names(is_property ? kSavedProperty : kSavedSeries)) {
      const Object* saved = objects.find(ObjectKind::kSaved, name);
      all.push_back({name, is_property,
                     [=] { return open_saved_series(*saved, is_property ? name : "close"); }});
    }
  }
  return all;
}

}  // namespace mimsy::postgres
