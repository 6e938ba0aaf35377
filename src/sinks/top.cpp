// The cross-sections that choose the best few stocks of each day: top and bottom.
#include <algorithm>

#include "mimsy/interrupt.h"
#include "mimsy/packing/messages.h"
#include "mimsy/series/by_day.h"
#include "mimsy/series/sorting.h"
#include "mimsy/sinks/cross_sections.h"

namespace mimsy {
namespace {

struct [[gnu::packed]] Entrant {
  double value;  // greater is better
  uint32_t stock;
};

// A day's best so far, in no order. It takes some more than the count, and is then cut back.
using Field = std::vector<Entrant>;

// A chosen stock has its place on that day, from 1.
class Choice final : public CrossSectionState {
 public:
  Choice(double sign, size_t count, const CrossSectionMemory& memory)
      : sign_(sign),
        count_(count),
        room_(count + std::clamp<size_t>(count / 2, 8, 256)),
        budget_(memory, 16 - kResultSixteenths, "Choose fewer stocks, or take fewer dates."),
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
    update(days, [&](Field& field, double& threshold) {
      enter(field, threshold, {sign_ * *value++, stock});
    });
  }

  SeriesByKey finish(const RunJobs& /*run_jobs*/) override {
    const Days& days = fields_.days();
    const size_t words = words_for(days.size());
    const std::vector<uint32_t> winners = settle();
    budget_.spend(winners.size() * words * sizeof(uint64_t));
    // For each winner, a bit for each day.
    std::vector<std::vector<uint64_t>> marks;
    while (marks.size() < winners.size()) {
      check_interrupt();
      marks.emplace_back(words);
    }
    std::vector<std::vector<uint32_t>> places(winners.size());
    size_t index = 0;
    for_each_field([&](Field& field) {
      put_in_order(field, winners);
      uint32_t place = 0;
      for (const Entrant& entrant : std::exchange(field, {})) {
        set_bit(marks[entrant.stock], index);
        places[entrant.stock].push_back(++place);
      }
      ++index;
    });
    for (size_t i = 0; i < winners.size(); ++i) {
      check_interrupt();
      const Days own = days.pick(marks[i]);
      Values own_places(own.size());
      std::ranges::copy(std::exchange(places[i], {}), own_places.data());
      results_.add(symbols_[winners[i]], {own, own_places});
    }
    return std::move(results_);
  }

  // The symbols that have a place, a series of the fields' sizes, and then their entrants.
  packing::Bytes partial() override {
    packing::Bytes out;
    const std::vector<uint32_t> winners = settle();
    packing::append_number<uint32_t>(out, winners.size());
    for (const uint32_t stock : winners) append_key(out, symbols_[stock]);
    const Series sizes = fields_.series([](const Field& field) { return field.size(); });
    append_series(out, sizes);
    out.reserve(out.size() + static_cast<size_t>(total_of(sizes.values).sum) * sizeof(Entrant));
    for_each_field([&](Field& field) {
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
    update(sizes.days, [&](Field& field, double& threshold) {
      check_interrupt();
      for (auto left = static_cast<size_t>(std::clamp<double>(*size++, 0, stocks)); left != 0;
           --left) {
        auto entrant = in.number<Entrant>();
        if (entrant.stock >= stocks || !std::isfinite(entrant.value)) {
          packing::throw_corrupt("a chosen stock has no symbol or no value");
        }
        entrant.stock += first_stock;
        enter(field, threshold, entrant);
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
      return all.word_count() * 64 * (sizeof(Field) + sizeof(double));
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
    days.for_each([&](Day day) { change(fields_[day], thresholds_.values[*place++]); });
  }

  void enter(Field& field, double& threshold, Entrant entrant) {
    if (field.size() == field.capacity()) {
      const size_t more = std::min(room_ - field.size(), field.size() / 2 + 32);
      budget_.spend(more * sizeof(Entrant));
      field.reserve(field.size() + more);
    }
    field.push_back(entrant);
    if (field.size() == room_) threshold = sign_ * cut(field);
  }

  // Leaves the best `count_`, and returns the value of the last place. Those that tie with it go by
  // symbol.
  double cut(Field& field) {
    check_interrupt();
    values_.resize(field.size());
    for (size_t i = 0; i < field.size(); ++i) values_[i] = field[i].value;
    const double last = nth_of(values_, field.size() - count_);
    tied_.clear();
    size_t ahead = 0;
    for (const Entrant entrant : field) {
      const bool over = exceeds(entrant.value, last);
      if (over == exceeds(last, entrant.value)) tied_.push_back(entrant);
      field[ahead] = entrant;
      ahead += over ? 1 : 0;
    }
    const auto end = tied_.begin() + static_cast<ptrdiff_t>(count_ - ahead);
    std::nth_element(tied_.begin(), end, tied_.end(),
                     [&](Entrant a, Entrant b) { return symbols_[a.stock] < symbols_[b.stock]; });
    field.resize(ahead);
    field.insert(field.end(), tied_.begin(), end);
    return last;
  }

  // From the best down, with those that tie in order of symbol. The field must have been settled.
  void put_in_order(Field& field, std::span<const uint32_t> winners) const {
    std::sort(field.begin(), field.end(), [](Entrant a, Entrant b) { return a.value > b.value; });
    for (auto first = field.begin(); first != field.end();) {
      auto end = first + 1;
      while (end != field.end() && !exceeds(end[-1].value, end->value)) ++end;
      std::sort(std::exchange(first, end), end, [&](Entrant a, Entrant b) {
        return symbols_[winners[a.stock]] < symbols_[winners[b.stock]];
      });
    }
  }

  template <class Visit>
  void for_each_field(Visit visit) {
    fields_.days().for_each([&](Day day) {
      check_interrupt();
      visit(fields_[day]);
    });
  }

  // Cuts every field, and returns the stocks that have a place. Entrants then have indexes in that.
  std::vector<uint32_t> settle() {
    constexpr uint32_t kNone = UINT32_MAX;
    std::vector<uint32_t> winners;
    std::vector<uint32_t> indexes(symbols_.size(), kNone);
    for_each_field([&](Field& field) {
      if (field.size() > count_) cut(field);
      for (Entrant& entrant : field) {
        uint32_t& index = indexes[entrant.stock];
        if (index == kNone) {
          index = winners.size();
          winners.push_back(uint32_t{entrant.stock});
        }
        entrant.stock = index;
      }
    });
    return winners;
  }

  double sign_;
  size_t count_;
  size_t room_;
  CrossSectionBudget budget_;
  std::vector<std::string> symbols_;
  ByDay<Field> fields_;
  // The last place at each field's latest cut. Before that it is NaN, of which no value falls
  // short.
  Series thresholds_;
  SeriesByKey results_;
  std::vector<double> values_;
  std::vector<Entrant> tied_;
};

}  // namespace

std::unique_ptr<CrossSectionState> make_top(size_t count, const CrossSectionMemory& memory) {
  return std::make_unique<Choice>(1, count, memory);
}

std::unique_ptr<CrossSectionState> make_bottom(size_t count, const CrossSectionMemory& memory) {
  return std::make_unique<Choice>(-1, count, memory);
}

}  // namespace mimsy
