// The cross-sections that choose the best few stocks of each day: top and bottom.
#include <algorithm>
#include <numeric>

#include "mimsy/interrupt.h"
#include "mimsy/series/by_day.h"
#include "mimsy/series/section_kinds.h"
#include "mimsy/series/section_parts.h"

namespace mimsy {
namespace {

struct [[gnu::packed]] Entrant {
  double value;  // greater is better
  uint32_t stock;
};

// Once it is full, it is a heap with the worst in front.
using Field = std::vector<Entrant>;

// A chosen stock has 1 on that day.
class Choice final : public Section {
 public:
  Choice(double sign, size_t count, const SectionMemory& memory)
      : sign_(sign),
        count_(count),
        budget_(memory, 16 - kResultShare, "Choose fewer stocks, or take fewer dates."),
        results_(make_results(memory)) {}

  void add(std::string_view key, const Series& series) override {
    if (series.days.empty()) return;
    const uint32_t stock = enrol(key);
    cover(series.days);
    const Days days =
        series.days.pick(mark_where(sign_ > 0 ? Comparison::kAtLeast : Comparison::kAtMost,
                                    series.values, thresholds_.on(series.days), series.size()));
    const Values values = series.on(days);
    const double* value = values.data();
    update(days, [&](Field& field) { enter(field, {sign_ * *value++, stock}); });
  }

  SeriesByKey finish() override {
    // The days on which the stocks were chosen, one stock after another.
    std::vector<size_t> ends = wins();
    const size_t total = std::reduce(ends.begin(), ends.end());
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), size_t{0});
    const auto days = std::make_unique_for_overwrite<Day[]>(total);
    for_each_field([&](Day day, Field& field) {
      for (const Entrant& entrant : std::exchange(field, {})) days[ends[entrant.stock]++] = day;
    });
    for (size_t stock = 0, first = 0; stock < ends.size(); first = ends[stock++]) {
      check_interrupt();
      const std::span own(days.get() + first, days.get() + ends[stock]);
      if (!own.empty()) results_.add(symbols_[stock], {Days::of(own), Values(own.size(), 1)});
    }
    return std::move(results_);
  }

  // The symbols that have a place, a series of the fields' sizes, and then their entrants.
  packing::Bytes partial() override {
    packing::Bytes out;
    const std::vector<size_t> places = wins();
    packing::append_number<uint32_t>(out, places.size() - std::ranges::count(places, 0));
    std::vector<uint32_t> numbers(places.size());
    for (size_t stock = 0, next = 0; stock < places.size(); ++stock) {
      if (places[stock] == 0) continue;
      numbers[stock] = next++;
      append_key(out, symbols_[stock]);
    }
    append_series(out, fields_.series([](const Field& field) { return field.size(); }));
    out.reserve(out.size() + std::reduce(places.begin(), places.end()) * sizeof(Entrant));
    for_each_field([&](Day, Field& field) {
      for (Entrant& entrant : field) entrant.stock = numbers[entrant.stock];
      packing::append_bytes(out, std::as_bytes(std::span(field)));
      field = Field();
    });
    return out;
  }

  void merge(packing::ByteView partial) override {
    packing::ByteReader in(partial);
    const size_t first_stock = symbols_.size();
    const auto stocks = in.number<uint32_t>();
    for (size_t i = 0; i < stocks; ++i) enrol(read_key(in));
    const Series sizes = read_series(in);
    cover(sizes.days);
    const double* size = sizes.values.data();
    update(sizes.days, [&](Field& field) {
      check_interrupt();
      for (auto left = static_cast<size_t>(std::clamp<double>(*size++, 0, stocks)); left != 0;
           --left) {
        auto entrant = in.number<Entrant>();
        if (entrant.stock >= stocks) packing::throw_corrupt("a chosen stock has no symbol");
        entrant.stock += first_stock;
        enter(field, entrant);
      }
    });
    expect_end(in);
  }

 private:
  uint32_t enrol(std::string_view symbol) {
    budget_.spend_on(symbol);
    symbols_.emplace_back(symbol);
    return symbols_.size() - 1;
  }

  void cover(const Days& days) {
    const auto bytes_for = [](const Days& all) {
      return all.words().size() * 64 * (sizeof(Field) + sizeof(double));
    };
    const Days all = thresholds_.days | days;
    if (all.size() == thresholds_.size()) return;
    budget_.spend(bytes_for(all) - bytes_for(thresholds_.days));
    fields_.cover(days);
    thresholds_ = {all, thresholds_.spread_over(all)};
  }

  // The days must be covered.
  template <class Change>
  void update(const Days& days, Change change) {
    const Indexes places = thresholds_.days.indexes_of(days);
    const uint32_t* place = places.data();
    days.for_each([&](Day day) {
      Field& field = fields_[day];
      change(field);
      if (field.size() == count_) thresholds_.values[*place] = sign_ * field.front().value;
      ++place;
    });
  }

  bool better(Entrant a, Entrant b) const {
    const bool ahead = exceeds(a.value, b.value);
    if (ahead != exceeds(b.value, a.value)) return ahead;
    return symbols_[a.stock] < symbols_[b.stock];
  }

  void enter(Field& field, Entrant entrant) {
    if (field.size() == count_) {
      if (better(entrant, field.front())) sink(field, 0, entrant);
      return;
    }
    if (field.size() == field.capacity()) {
      const size_t more = std::min(count_ - field.size(), field.size() / 2 + 16);
      budget_.spend(more * (sizeof(Entrant) + sizeof(Day)));
      field.reserve(field.size() + more);
    }
    field.push_back(entrant);
    if (field.size() < count_) return;
    check_interrupt();
    for (size_t i = count_ / 2; i-- > 0;) sink(field, i, field[i]);
  }

  // Puts the entrant in the heap at `place`, or as far below it as it belongs.
  void sink(std::span<Entrant> heap, size_t place, Entrant entrant) const {
    for (size_t child = 2 * place + 1; child < heap.size(); child = 2 * place + 1) {
      if (child + 1 < heap.size()) child += better(heap[child], heap[child + 1]) ? 1 : 0;
      if (!better(entrant, heap[child])) break;
      heap[std::exchange(place, child)] = heap[child];
    }
    heap[place] = entrant;
  }

  template <class Visit>
  void for_each_field(Visit visit) {
    fields_.days().for_each([&](Day day) {
      check_interrupt();
      visit(day, fields_[day]);
    });
  }

  // On how many days each stock has a place.
  std::vector<size_t> wins() {
    std::vector<size_t> counts(symbols_.size());
    for_each_field([&](Day, const Field& field) {
      for (const Entrant& entrant : field) ++counts[entrant.stock];
    });
    return counts;
  }

  double sign_;
  size_t count_;
  SectionBudget budget_;
  std::vector<std::string> symbols_;
  ByDay<Field> fields_;
  // The worst value in each full field. The others have NaN, of which no value falls short.
  Series thresholds_;
  SeriesByKey results_;
};

}  // namespace

std::unique_ptr<Section> make_top(size_t count, const SectionMemory& memory) {
  return std::make_unique<Choice>(1, count, memory);
}

std::unique_ptr<Section> make_bottom(size_t count, const SectionMemory& memory) {
  return std::make_unique<Choice>(-1, count, memory);
}

}  // namespace mimsy
