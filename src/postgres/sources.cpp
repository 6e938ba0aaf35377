// The tables that queries read.
#include "mimsy/postgres/sources.h"

#include <algorithm>

#include "mimsy/postgres/properties.h"
#include "mimsy/shards/shards.h"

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

const Object* Sources::find_saved(std::string_view name, std::string_view body) const {
  const Object* saved = objects_.find(ObjectKind::kSaved, name);
  return saved != nullptr && saved->body == body ? saved : nullptr;
}

Source& Sources::open_saved(const Object& saved) const {
  std::unique_ptr<Source>& source = saved_[saved.relation];
  if (!source)
    source = open_saved_series(saved.relation, saved.body == kSavedSeries ? "close" : saved.name);
  return *source;
}

std::optional<std::string> Sources::find_symbol(std::string_view name) const {
  std::vector<std::string> spellings;
  for (const auto& source : attached_.sources) {
    spellings = joined(std::move(spellings), source->spellings(name));
    if (std::ranges::count(spellings, name) != 0) break;
  }
  if (const Object* saved = spellings.empty() ? find_saved(name, kSavedSeries) : nullptr) {
    return saved->name;
  }
  return choose_spelling(name, std::move(spellings));
}

std::optional<std::string> Sources::find_property(std::string_view name) const {
  for (const auto& source : attached_.sources) {
    const std::optional<size_t> index = source->shape().find(name);
    if (!index) continue;
    const SourceShape::Property& property = source->shape().properties[*index];
    return same_word(property.name, name) ? property.name : property.word;
  }
  if (const Object* saved = find_saved(name, kSavedProperty)) return saved->name;
  // A saved series has a close even if no table does.
  if (same_word(name, "close") && !saved_names(kSavedSeries).empty()) return "close";
  return {};
}

std::vector<std::string> Sources::stocks() const {
  std::vector<std::string> names;
  for (const auto& source : attached_.sources) {
    names = names.empty() ? source->symbols() : joined(std::move(names), source->symbols());
  }
  return sorted_unique(std::move(names));
}

std::vector<std::string> Sources::columns() const {
  std::vector<std::string> names;
  for (const auto& source : attached_.sources) {
    for (const auto& property : source->shape().properties) names.push_back(property.name);
  }
  return sorted_unique(std::move(names));
}

Days Sources::days_of(std::string_view symbol) const {
  Days days;
  for (const auto& source : attached_.sources) days = days | source->days_of(symbol);
  return days;
}

std::vector<std::string> Sources::saved_names(std::string_view body) const {
  std::vector<std::string> names;
  for (const Object* saved : objects_.all(ObjectKind::kSaved)) {
    if (saved->body == body) names.push_back(saved->name);
  }
  return names;
}

std::vector<Source*> Sources::having_any(const std::set<std::string>& properties) const {
  std::vector<Source*> sources;
  for (const auto& source : attached_.sources) {
    if (!properties_for(*source, properties).empty()) sources.push_back(source.get());
  }
  return sources;
}

Source* Sources::first_sharded() const {
  const auto found = std::ranges::find_if(attached_.sources, &Source::shards);
  return found == attached_.sources.end() ? nullptr : found->get();
}

std::vector<Oid> Sources::tables_for(const language::Uses& uses) const {
  std::vector<Oid> tables;
  for (const Source* source : having_any(uses.properties)) tables.push_back(source->shape().table);
  return tables;
}

void Sources::expect(const language::Uses& uses) const {
  for (const auto& source : attached_.sources) {
    const std::vector<size_t> properties = properties_for(*source, uses.properties);
    for (const size_t property : properties) source->expect(property);
    // Its jumps show which splits the others contain.
    const std::optional<size_t> close = source->shape().find("close");
    if (close && !properties.empty() && !attached_.actions.empty()) source->expect(*close);
  }
}

bool Sources::make_public() const {
  return std::ranges::all_of(attached_.sources, &Source::make_public) &&
         std::ranges::all_of(attached_.actions, &Source::make_public, &ActionSource::source) &&
         std::ranges::all_of(saved_, [](const auto& saved) { return saved.second->make_public(); });
}

bool Sources::all_belong_to(Oid role) const {
  return std::ranges::all_of(attached_.sources, [&](const auto& source) {
    return call([&] { return has_privs_of_role(role, source->shape().owner); });
  });
}

void Sources::explain_absence(bool misspelt) const {
  if (attached_.denial && (empty() || !misspelt)) throw Error(*attached_.denial);
  if (empty()) {
    throw Error(sqlstate::kWrongState, "there are no prices to query")
        .with_hint("Load some with \"mimsy load\" or mimsy.load(), or call mimsy.attach().");
  }
}

Source* Sources::source_for_actions(std::string_view symbol) const {
  if (attached_.actions.empty()) return nullptr;
  const auto found = std::ranges::find_if(attached_.sources, [&](const auto& source) {
    return source->shape().find("close") && !source->days_of(symbol).empty();
  });
  return found == attached_.sources.end() ? nullptr : found->get();
}

Splits Sources::splits(std::string_view symbol) const {
  Source* source = source_for_actions(symbol);
  return source == nullptr ? Splits() : restater_.splits(*source, symbol);
}

Series Sources::dividends(std::string_view symbol, Shares shares) const {
  Source* source = source_for_actions(symbol);
  return source == nullptr ? Series()
                           : restater_.dividends(*source, symbol, shares == Shares::kToday);
}

Actions Sources::actions_at_home(Source& source, std::string_view symbol) const {
  // Another table's shards may know of splits too.
  return (attached_.actions_on_shards > 1 ? restater_ : restater_at_home_).actions(source, symbol);
}

bool Sources::is_restated(std::optional<std::string_view> symbol, std::string_view property) const {
  return std::ranges::any_of(attached_.sources, [&](const auto& source) {
    const std::optional<size_t> index = source->shape().find(property);
    if (!index) return false;
    if (symbol) return restater_.changes(*source, symbol, *index);
    return restater_at_home_.changes(*source, {}, *index) ||
           (source->shards() != nullptr && source->shards()->restates(property));
  });
}

std::optional<fastarray::ColumnExcerpt> Sources::read(std::string_view symbol,
                                                      std::string_view property,
                                                      fastarray::Focus focus, Shares shares) const {
  std::optional<fastarray::ColumnExcerpt> result;
  for (const auto& source : attached_.sources) {
    const std::optional<size_t> index = source->shape().find(property);
    std::optional<fastarray::ColumnExcerpt> next =
        index ? source->read(symbol, *index, focus) : std::nullopt;
    if (!next) continue;
    // Excerpts of two sources would not make an excerpt of their union.
    if (result && focus.range != DayRange{}) return read(symbol, property, {}, shares);
    if (shares == Shares::kToday) next->series = restater_.restate(*source, symbol, *index, *next);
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
  if (saved == nullptr) return {};
  Source& source = open_saved(*saved);
  return source.shape().find(property) ? source.read(symbol, 0, focus) : std::nullopt;
}

}  // namespace mimsy::postgres
