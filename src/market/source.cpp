// The names in a source, and the actions that travel between servers.
#include "mimsy/market/source.h"

#include "mimsy/error.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

SourceShape shape_of_actions() {
  SourceShape shape{};
  for (const char* name : kActionColumns) shape.properties.push_back({name, name, 0, {}});
  return shape;
}

}  // namespace

Scaling usual_scaling(std::string_view property) {
  constexpr std::string_view kPrices = "open high low close last price bid ask vwap";
  std::string name = lower(property);
  const bool is_adjusted = name.starts_with("adj_");
  if (is_adjusted) name.erase(0, 4);
  const Scaling::Follows follows = is_adjusted ? Scaling::kAdjustedClose : Scaling::kClose;
  if (name == "volume" || name == "shares") return {Measure::kShares, follows, name == "volume"};
  return is_in_list(name, kPrices) ? Scaling{Measure::kPerShare, follows} : Scaling{};
}

std::optional<size_t> SourceShape::find(std::string_view name) const {
  if (const std::optional<size_t> exact = position_in(properties, name, &Property::name))
    return exact;
  std::vector<std::string> spellings;
  for (const Property& property : properties) {
    if (same_word(property.name, name) || same_word(property.word, name))
      spellings.push_back(property.name);
  }
  const std::optional<std::string> meant = choose_spelling(name, std::move(spellings));
  return meant ? position_in(properties, *meant, &Property::name) : std::nullopt;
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

const std::vector<std::string>& Source::symbols() {
  return symbols_.get([&] { return list_symbols(); });
}

const std::unordered_multimap<std::string, std::string_view>& Source::index_symbols() {
  return by_lower_case_.get([&] {
    std::unordered_multimap<std::string, std::string_view> index;
    for (const std::string& symbol : symbols()) index.emplace(lower(symbol), symbol);
    return index;
  });
}

std::vector<std::string> Source::spellings(std::string_view name) {
  if (by_lower_case_.peek() == nullptr) {
    require_main_thread();
    if (lookups_left_ != 0) {
      --lookups_left_;
      if (std::optional<std::vector<std::string>> found = look_up(name)) return std::move(*found);
    }
  }
  std::vector<std::string> found;
  for (auto [entry, end] = index_symbols().equal_range(lower(name)); entry != end; ++entry) {
    found.emplace_back(entry->second);
  }
  return found;
}

packing::Bytes pack_actions(const Actions& actions) {
  packing::Bytes out;
  if (std::ranges::all_of(actions, &Days::empty, &Series::days)) return out;
  for (const Series& column : actions) packing::append_packed(out, column);
  return out;
}

PackedActions::PackedActions(size_t most_lookups) : Source(shape_of_actions(), most_lookups) {}

Days PackedActions::days_of(std::string_view symbol) {
  Days days;
  for (packing::ByteReader in(bytes_of(symbol)); !in.rest().empty();)
    days = days | packing::read_packed(in).days;
  return days;
}

std::optional<PartialSeries> PackedActions::read(std::string_view symbol, size_t property,
                                                 Focus /*focus*/) {
  packing::ByteReader in(bytes_of(symbol));
  if (in.rest().empty()) return PartialSeries{};
  for (size_t i = 0; i < property; ++i) packing::read_packed(in);
  return PartialSeries{packing::read_packed(in), {}};
}

}  // namespace mimsy
