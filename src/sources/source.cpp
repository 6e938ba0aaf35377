// The names in a source.
#include "mimsy/sources/source.h"

#include "mimsy/text.h"

namespace mimsy::postgres {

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
  auto found = std::ranges::find(properties, name, &Property::name);
  if (found == properties.end()) {
    std::vector<std::string> spellings;
    for (const Property& property : properties) {
      if (same_word(property.name, name) || same_word(property.word, name))
        spellings.push_back(property.name);
    }
    if (spellings.empty()) return {};
    found = std::ranges::find(properties, *choose_spelling(name, std::move(spellings)),
                              &Property::name);
  }
  return found - properties.begin();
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
