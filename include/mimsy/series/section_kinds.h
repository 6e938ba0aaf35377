// The kinds of cross-section, and how they share out their memory.
#pragma once

#include "mimsy/error.h"
#include "mimsy/series/day_folds.h"
#include "mimsy/series/sections.h"

namespace mimsy {

enum class Standing { kRank, kPercentile, kDecile };

std::unique_ptr<Section> make_folding(DayFold fold, const SectionMemory& memory);
std::unique_ptr<Section> make_medians(const SectionMemory& memory);
std::unique_ptr<Section> make_ranks(Standing standing, const SectionMemory& memory);
std::unique_ptr<Section> make_top(size_t count, const SectionMemory& memory);
std::unique_ptr<Section> make_bottom(size_t count, const SectionMemory& memory);

// Shares are in sixteenths.
inline size_t share_of(const SectionMemory& memory, size_t share) {
  return memory.bytes / 16 * share;
}

inline constexpr size_t kResultShare = 2;

inline SeriesByKey make_results(const SectionMemory& memory) {
  return {share_of(memory, kResultShare), memory.make_spill};
}

// Counts the memory that cannot be spilled.
class SectionBudget {
 public:
  SectionBudget(const SectionMemory& memory, size_t share, const char* hint)
      : bound_(memory.bytes), left_(share_of(memory, share)), hint_(hint) {}

  void spend(size_t bytes) {
    if (bytes > left_) {
      throw Error(sqlstate::kMemoryLimit, "cross-section needs more than {} MB of memory",
                  bound_ >> 20)
          .with_detail("That is its share of mimsy.max_memory.")
          .with_hint(hint_);
    }
    left_ -= bytes;
  }
  // For the key, and its places in maps and lists.
  void spend_on(std::string_view key) { spend(256 + 2 * key.size()); }

 private:
  size_t bound_;
  size_t left_;
  const char* hint_;
};

}  // namespace mimsy
