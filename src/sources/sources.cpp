// The tables that queries read.
#include "mimsy/sources/sources.h"

#include <algorithm>

#include "mimsy/shards/shards.h"
#include "mimsy/sources/properties.h"

namespace mimsy::postgres {
namespace {

std::vector<size_t> properties_for(const Source& source, const std::set<std::string>& properties) {
  std::vector<size_t> indexes;
  for (const std::string& used : properties) {
    for (const std::string_view name : inputs_of(used)) {
      if (const std::optional<size_t> index = source.shape().find(name)) indexes.push_back(*index);
    }
  }
  return indexes;
}

}  // namespace

Source* Sources::OpenDataset::source_with_closes(std::string_view symbol) const {
  const auto found = std::ranges::find_if(sources, [&](const auto& source) {
    return source->shape().find("close") && !source->days_of(symbol).empty();
  });
  return found == sources.end() ? nullptr : found->get();
}

Sources::Sources(const Objects& objects, Attached attached)
    : objects_(objects), denial_(std::move(attached.denial)) {
  for (DatasetTables& tables : attached.datasets) {
    const OpenDataset& dataset = datasets_.emplace_back(std::move(tables));
    for (const auto& source : dataset.sources) all_.push_back(source.get());
  }
  if (datasets_.size() == 1) latest_homes_ = {{&datasets_.front()}, &datasets_.front()};
}

const Sources::Homes& Sources::homes_of(std::string_view symbol) const {
  if (datasets_.size() <= 1 || latest_symbol_ == symbol) return latest_homes_;
  Homes homes;
  for (const OpenDataset& dataset : datasets_) {
    if (dataset.source_with_closes(symbol) != nullptr) {
      if (homes.of_prices != nullptr) continue;
      homes.of_prices = &dataset;
    }
    homes.all.push_back(&dataset);
  }
  latest_symbol_ = symbol;
  return latest_homes_ = std::move(homes);
}

const Object* Sources::find_saved(std::string_view name, std::string_view form) const {
  const Object* saved = objects_.find(ObjectKind::kSaved, name);
  return saved != nullptr && saved->body == form ? saved : nullptr;
}

Source& Sources::open_saved(const Object& saved) const {
  if (!saved_.contains(saved.relation)) {
    auto source = open_saved_series(saved, saved.body == kSavedSeries ? "close" : saved.name);
    source->lock();
    saved_.emplace(saved.relation, std::move(source));
  }
  return *saved_.at(saved.relation);
}

std::optional<std::string> Sources::find_symbol(std::string_view name) const {
  std::vector<std::string> spellings;
  for (Source* source : all_) {
    spellings = joined(std::move(spellings), source->spellings(name));
    if (std::ranges::count(spellings, name) != 0) break;
  }
  if (const Object* saved = spellings.empty() ? find_saved(name, kSavedSeries) : nullptr) {
    open_saved(*saved);
    return saved->name;
  }
  return choose_spelling(name, std::move(spellings));
}

std::optional<std::string> Sources::find_column(std::string_view name) const {
  for (const Source* source : all_) {
    const std::optional<size_t> index = source->shape().find(name);
    if (!index) continue;
    const SourceShape::Property& property = source->shape().properties[*index];
    return same_word(property.name, name) ? property.name : property.word;
  }
  return {};
}

std::optional<std::string> Sources::find_property(std::string_view name) const {
  if (std::optional<std::string> column = find_column(name)) return column;
  if (const Object* saved = find_saved(name, kSavedProperty)) {
    open_saved(*saved);
    return saved->name;
  }
  // A saved series has a close even if no table does.
  if (same_word(name, "close") && !objects_.saved_names(kSavedSeries).empty()) return "close";
  return {};
}

std::vector<std::string> Sources::stocks() const {
  std::vector<std::string> names;
  for (Source* source : all_) {
    names = names.empty() ? source->symbols() : joined(std::move(names), source->symbols());
  }
  return sorted_unique(std::move(names));
}

std::vector<std::string> Sources::columns() const {
  std::vector<std::string> names;
  for (Source* source : all_) {
    for (const auto& property : source->shape().properties) names.push_back(property.name);
  }
  return sorted_unique(std::move(names));
}

Days Sources::days_of(std::string_view symbol) const {
  Days days;
  for (const OpenDataset* dataset : homes_of(symbol).all) {
    for (const auto& source : dataset->sources) days = days | source->days_of(symbol);
  }
  return days;
}

std::vector<Source*> Sources::having_any(const std::set<std::string>& properties) const {
  std::vector<Source*> sources;
  for (Source* source : all_) {
    if (!properties_for(*source, properties).empty()) sources.push_back(source);
  }
  return sources;
}

Source* Sources::first_sharded() const {
  const auto found = std::ranges::find_if(all_, &Source::shards);
  return found == all_.end() ? nullptr : *found;
}

std::vector<Oid> Sources::tables_for(const language::Uses& uses) const {
  std::vector<Oid> tables;
  for (const Source* source : having_any(uses.properties)) tables.push_back(source->shape().table);
  return tables;
}

void Sources::expect(const language::Uses& uses) const {
  const bool has_actions = !std::ranges::all_of(
      datasets_, [](const OpenDataset& dataset) { return dataset.actions.empty(); });
  for (Source* source : all_) {
    const std::vector<size_t> properties = properties_for(*source, uses.properties);
    for (const size_t property : properties) source->expect(property);
    // Its jumps show which splits the others contain.
    const std::optional<size_t> close = source->shape().find("close");
    if (close && !properties.empty() && has_actions) source->expect(*close);
  }
}

void Sources::lock_for(const language::Uses& uses, bool lists_stocks) const {
  const std::vector<Source*> needed = having_any(uses.properties);
  for (Source* source : lists_stocks ? all_ : needed) source->lock();
  for (const OpenDataset& dataset : datasets_) {
    for (const ActionSource& actions : dataset.actions) {
      const auto needs_them = [&](const auto& source) {
        return actions.applies_to(*source) && std::ranges::count(needed, source.get()) != 0;
      };
      if (std::ranges::any_of(dataset.sources, needs_them)) actions.source->lock();
    }
  }
}

bool Sources::make_public() const {
  const auto has_public_actions = [](const OpenDataset& dataset) {
    return std::ranges::all_of(dataset.actions, &Source::make_public, &ActionSource::source);
  };
  return std::ranges::all_of(all_, &Source::make_public) &&
         std::ranges::all_of(datasets_, has_public_actions) &&
         std::ranges::all_of(saved_, [](const auto& saved) { return saved.second->make_public(); });
}

void Sources::explain_absence(bool misspelt) const {
  if (denial_ && (empty() || !misspelt)) throw Error(*denial_);
  if (empty()) {
    throw Error(sqlstate::kWrongState, "there are no prices to query")
        .with_hint("Load some with \"mimsy load\" or mimsy.load(), or call mimsy.attach().");
  }
}

Restatement* Sources::restatement(std::string_view symbol) const {
  const OpenDataset* dataset = homes_of(symbol).of_prices;
  Source* source = dataset == nullptr || dataset->actions.empty()
                       ? nullptr
                       : dataset->source_with_closes(symbol);
  return source == nullptr ? nullptr : &dataset->restater.restatement(*source, symbol);
}

Splits Sources::splits(std::string_view symbol) const {
  Restatement* known = restatement(symbol);
  return known == nullptr ? Splits() : known->splits();
}

Series Sources::dividends(std::string_view symbol, Shares shares) const {
  Restatement* known = restatement(symbol);
  if (known == nullptr) return {};
  return shares == Shares::kToday ? known->dividends() : known->recorded(kDividendColumn);
}

Actions Sources::actions_at_home(Source& source, std::string_view symbol) const {
  const OpenDataset& dataset = *std::ranges::find_if(datasets_, [&](const OpenDataset& each) {
    return std::ranges::count(each.sources, &source, &std::unique_ptr<Source>::get) != 0;
  });
  // Another table's shards may know of splits too.
  return (dataset.actions_on_shards > 1 ? dataset.restater : dataset.restater_at_home)
      .actions(source, symbol);
}

bool Sources::is_restated(std::optional<std::string_view> symbol, std::string_view property) const {
  const auto restates = [&](const OpenDataset& dataset) {
    return std::ranges::any_of(dataset.sources, [&](const auto& source) {
      const std::optional<size_t> index = source->shape().find(property);
      if (!index) return false;
      if (symbol) return homes_of(*symbol).restater_for(dataset).changes(*source, symbol, *index);
      return dataset.restater_at_home.changes(*source, {}, *index) ||
             (source->shards() != nullptr && source->shards()->restates(property));
    });
  };
  if (!symbol) return std::ranges::any_of(datasets_, restates);
  return std::ranges::any_of(homes_of(*symbol).all,
                             [&](const auto* dataset) { return restates(*dataset); });
}

std::optional<fastarray::ColumnExcerpt> Sources::read_from(const OpenDataset& dataset,
                                                           std::string_view symbol,
                                                           std::string_view property,
                                                           fastarray::Focus focus,
                                                           Shares shares) const {
  std::optional<fastarray::ColumnExcerpt> result;
  for (const auto& source : dataset.sources) {
    const std::optional<size_t> index = source->shape().find(property);
    std::optional<fastarray::ColumnExcerpt> next =
        index ? source->read(symbol, *index, focus) : std::nullopt;
    if (!next) continue;
    // Excerpts of two sources would not make an excerpt of their union.
    if (result && focus.range != DayRange{})
      return read_from(dataset, symbol, property, {}, shares);
    if (shares == Shares::kToday) {
      next->series = homes_of(symbol).restater_for(dataset).restate(*source, symbol, *index, *next);
    }
    if (result) next->series = fill_gaps(result->series, next->series);
    result = std::move(next);
  }
  return result;
}

std::optional<fastarray::ColumnExcerpt> Sources::read_saved(const Object* saved,
                                                            std::string_view symbol,
                                                            std::string_view property,
                                                            fastarray::Focus focus) const {
  if (saved == nullptr) return {};
  Source& source = open_saved(*saved);
  return source.shape().find(property) ? source.read(symbol, 0, focus) : std::nullopt;
}

std::optional<fastarray::ColumnExcerpt> Sources::read(std::string_view symbol,
                                                      std::string_view property,
                                                      fastarray::Focus focus, Shares shares) const {
  for (const OpenDataset* dataset : homes_of(symbol).all) {
    if (auto found = read_from(*dataset, symbol, property, focus, shares)) return found;
  }
  // What is loaded later takes the name from a saved property.
  const Object* saved = find_saved(property, kSavedProperty);
  if (saved == nullptr || find_column(property)) saved = find_saved(symbol, kSavedSeries);
  return read_saved(saved, symbol, property, focus);
}

std::optional<fastarray::ColumnExcerpt> Sources::read_with_prices(std::string_view symbol,
                                                                  std::string_view property,
                                                                  Shares shares) const {
  const Homes& homes = homes_of(symbol);
  for (const OpenDataset* dataset : homes.all) {
    if (homes.of_prices != nullptr && dataset != homes.of_prices) continue;
    if (auto found = read_from(*dataset, symbol, property, {}, shares)) return found;
  }
  return read_saved(find_saved(symbol, kSavedSeries), symbol, property, {});
}

}  // namespace mimsy::postgres
