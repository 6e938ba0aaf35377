// The table of cross-sections, and their results.
#include "mimsy/series/sections.h"

#include <array>
#include <numeric>

#include "mimsy/series/parts.h"
#include "mimsy/series/section_kinds.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

[[noreturn]] void throw_unmergeable() { throw std::logic_error("this cross-section has no parts"); }

// For the kinds that have no use for a count.
template <auto make, auto... variant>
std::unique_ptr<Section> make_kind(size_t /*count*/, const SectionMemory& memory) {
  return make(variant..., memory);
}

}  // namespace

Series SeriesByKey::find(std::string_view key) const {
  const auto found = numbers_.find(key);
  return found == numbers_.end() ? Series() : store_.get(found->second);
}

std::vector<std::string_view> SeriesByKey::keys() const {
  std::vector<std::string_view> keys;
  keys.reserve(numbers_.size());
  for (const auto& [key, number] : numbers_) keys.emplace_back(key);
  return keys;
}

bool SeriesByKey::write(packing::Bytes& out, size_t most_bytes) const {
  packing::append_number<uint32_t>(out, numbers_.size());
  for (const auto& [key, number] : numbers_) {
    append_key(out, key);
    append_series(out, store_.get(number));
    if (out.size() > most_bytes) return false;
  }
  return true;
}

void SeriesByKey::read(packing::ByteReader& in) {
  for (auto left = in.number<uint32_t>(); left != 0; --left) {
    const std::string_view key = read_key(in);
    add(key, read_series(in));
  }
}

void SeriesByKey::visit_dates(const DateVisitor& visitor) {
  std::vector<size_t> all(store_.size());
  std::iota(all.begin(), all.end(), 0);
  store_.visit_dates(all, visitor);
}

packing::Bytes Section::partial() { throw_unmergeable(); }
void Section::merge(packing::ByteView /*partial*/) { throw_unmergeable(); }

std::span<const SectionMethod> section_methods() {
  using enum SectionMethod::Gives;
  static constexpr std::array<SectionMethod, 11> kMethods{{
      {"average", kAggregate, true, make_kind<make_folding, DayFold::kAverage>},
      {"sum", kAggregate, true, make_kind<make_folding, DayFold::kSum>},
      {"min", kAggregate, true, make_kind<make_folding, DayFold::kMin>},
      {"max", kAggregate, true, make_kind<make_folding, DayFold::kMax>},
      {"stdev", kAggregate, true, make_kind<make_folding, DayFold::kDeviation>},
      {"median", kAggregate, false, make_kind<make_medians>},
      {"rank", kRank, false, make_kind<make_ranks, Standing::kRank>},
      {"percentile", kRank, false, make_kind<make_ranks, Standing::kPercentile>},
      {"decile", kRank, false, make_kind<make_ranks, Standing::kDecile>},
      {"top", kChoice, true, make_top},
      {"bottom", kChoice, true, make_bottom},
  }};
  return kMethods;
}

const SectionMethod* find_section_method(std::string_view name) {
  for (const SectionMethod& method : section_methods()) {
    if (same_word(method.name, name)) return &method;
  }
  return nullptr;
}

}  // namespace mimsy
