// The tables that queries read.
#include "mimsy/postgres/sources.h"

#include <algorithm>

#include "mimsy/postgres/properties.h"

namespace mimsy::postgres {
namespace {

// Two sources may spell one property differently.
std::optional<size_t> property_in(const Source& source, std::string_view name) {
  const std::vector<SourceShape::Property>& properties = source.shape().properties;
  auto found = std::ranges::find(properties, name, &SourceShape::Property::name);
  if (found == properties.end()) {
    std::vector<std::string> spellings;
    for (const auto& property : properties) {
      if (same_word(property.name, name) || same_word(property.word, name))
        spellings.push_back(property.name);
    }
    if (spellings.empty()) return {};
    found = std::ranges::find(properties, *choose_spelling(name, std::move(spellings)),
                              &SourceShape::Property::name);
  }
  return found - properties.begin();
}

std::optional<fastarray::ColumnExcerpt> read_from(Source& source, std::string_view symbol,
                                                  std::string_view property,
                                                  fastarray::Focus focus) {
  const std::optional<size_t> index = property_in(source, property);
  return index ? source.read(symbol, *index, focus) : std::nullopt;
}

std::vector<size_t> properties_for(const Source& source, const language::Uses& uses) {
  std::vector<size_t> indexes;
  for (const std::string& used : uses.properties) {
    for (const std::string_view name : inputs_of(used)) {
      if (const std::optional<size_t> index = property_in(source, name)) indexes.push_back(*index);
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
  for (const auto& source : attached_.sources)
    spellings = joined(std::move(spellings), source->spellings(name));
  if (const Object* saved = spellings.empty() ? find_saved(name, kSavedSeries) : nullptr) {
    return saved->name;
  }
  return choose_spelling(name, std::move(spellings));
}

std::optional<std::string> Sources::find_property(std::string_view name) const {
  for (const auto& source : attached_.sources) {
    const std::optional<size_t> index = property_in(*source, name);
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

std::vector<Oid> Sources::tables_for(const language::Uses& uses) const {
  std::vector<Oid> tables;
  for (const auto& source : attached_.sources) {
    if (!properties_for(*source, uses).empty()) tables.push_back(source->shape().table);
  }
  return tables;
}

void Sources::expect(const language::Uses& uses) const {
  for (const auto& source : attached_.sources) {
    for (const size_t property : properties_for(*source, uses)) source->expect(property);
  }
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

std::optional<fastarray::ColumnExcerpt> Sources::read(std::string_view symbol,
                                                      std::string_view property,
                                                      fastarray::Focus focus) const {
  std::optional<fastarray::ColumnExcerpt> result;
  for (const auto& source : attached_.sources) {
    std::optional<fastarray::ColumnExcerpt> next = read_from(*source, symbol, property, focus);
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
  return saved == nullptr ? std::nullopt : read_from(open_saved(*saved), symbol, property, focus);
}

std::optional<std::string> choose_spelling(std::string_view name,
                                           std::vector<std::string> spellings) {
  if (std::ranges::count(spellings, name) != 0) return std::string(name);
  spellings = sorted_unique(std::move(spellings));
  if (spellings.size() > 1) {
    throw Error(sqlstate::kAmbiguous, R"("{}" could be "{}" or "{}")", name, spellings[0],
                spellings[1])
        .with_hint("Write it in the case in which it is stored.");
  }
  return spellings.empty() ? std::nullopt : std::optional(spellings.front());
}

}  // namespace mimsy::postgres
