// The cross-sections that need only a running total for each key and day.
#include "mimsy/interrupt.h"
#include "mimsy/series/parts.h"
#include "mimsy/series/section_kinds.h"

namespace mimsy {
namespace {

size_t bytes_of(const DayTotals& totals) {
  return totals.days().size() * totals.width() * sizeof(double) +
         2 * totals.days().words().size_bytes();
}

class Folding final : public Section {
 public:
  Folding(DayFold fold, const SectionMemory& memory)
      : fold_(fold),
        budget_(memory, 16 - kResultShare, "Take fewer groups or dates."),
        results_(make_results(memory)) {}

  void add(std::string_view key, const Series& series) override {
    update(key, [&](DayTotals& totals) { totals.add(series); });
  }

  SeriesByKey finish() override {
    drain(
        [&](std::string_view key, const DayTotals& totals) { results_.add(key, totals.result()); });
    return std::move(results_);
  }

  // The number of keys, and then each with its columns.
  packing::Bytes partial() override {
    packing::Bytes out;
    packing::append_number<uint32_t>(out, totals_.size());
    drain([&](std::string_view key, const DayTotals& totals) {
      append_key(out, key);
      for (size_t i = 0; i < totals.width(); ++i) {
        append_series(out, {totals.days(), totals.column(i)});
      }
    });
    return out;
  }

  void merge(packing::ByteView partial) override {
    packing::ByteReader in(partial);
    for (auto keys = in.number<uint32_t>(); keys != 0; --keys) {
      check_interrupt();
      update(read_key(in), [&](DayTotals& totals) {
        const Series first = read_series(in);
        std::vector<Values> columns{first.values};
        while (columns.size() < totals.width()) {
          columns.push_back(read_series(in).spread_over(first.days));
        }
        totals.merge(first.days, columns);
      });
    }
    expect_end(in);
  }

 private:
  template <class Change>
  void update(std::string_view key, Change change) {
    auto found = totals_.find(key);
    if (found == totals_.end()) {
      budget_.spend_on(key);
      found = totals_.emplace(key, fold_).first;
    }
    const size_t before = bytes_of(found->second);
    change(found->second);
    budget_.spend(bytes_of(found->second) - before);
  }

  template <class Visit>
  void drain(Visit visit) {
    for (auto next = totals_.begin(); next != totals_.end(); next = totals_.erase(next)) {
      check_interrupt();
      visit(next->first, next->second);
    }
  }

  DayFold fold_;
  SectionBudget budget_;
  ByKey<DayTotals> totals_;
  SeriesByKey results_;
};

}  // namespace

std::unique_ptr<Section> make_folding(DayFold fold, const SectionMemory& memory) {
  return std::make_unique<Folding>(fold, memory);
}

}  // namespace mimsy
