// Puts an answer's rows in the order that the query asks for, and keeps the first of them.
#include "mimsy/sinks/ordered_rows.h"

#include <numeric>

#include "mimsy/interrupt.h"
#include "mimsy/series/sorting.h"

namespace mimsy {
namespace {

constexpr size_t kRowsInOrderedBlock = 4096;
// With a limit, the rows past it are dropped whenever there are this many of them.
constexpr size_t kSpareRows = 65'536;

// For each number, how many different ones come before it. Numbers that tie have the same rank.
Indexes ranks_of(std::span<const double> numbers, bool descending) {
  constexpr double kLast = std::numeric_limits<double>::max();
  Values keys(numbers.size());
  for (size_t i = 0; i < numbers.size(); ++i)
    keys[i] = !std::isfinite(numbers[i]) ? kLast : descending ? 0 - numbers[i] : numbers[i];
  Indexes ranks(numbers.size());
  uint32_t rank = 0;
  double before = NAN;
  for (const uint32_t i : order_of(keys.span())) {
    rank += exceeds(keys[i], before) ? 1 : 0;
    before = keys[i];
    ranks[i] = rank;
  }
  return ranks;
}

template <class Whole>
Indexes ranks_of_whole_numbers(std::span<const Whole> numbers, bool descending) {
  const auto [least, most] = std::ranges::minmax(numbers);
  Indexes ranks(numbers.size());
  for (size_t i = 0; i < numbers.size(); ++i)
    ranks[i] = descending ? most - numbers[i] : numbers[i] - least;
  return ranks;
}

// A counting sort, which keeps the order of places with the same rank.
Indexes sorted_by_rank(const Indexes& places, const Indexes& ranks) {
  std::vector<uint32_t> starts(std::ranges::max(ranks) + 2);
  for (const uint32_t rank : ranks) ++starts[rank + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Indexes sorted(places.size());
  for (const uint32_t place : places) sorted[starts[ranks[place]]++] = place;
  return sorted;
}

}  // namespace

void OrderedRows::add(const RowBlock& block) {
  const size_t first = dates_.size();
  stocks_.insert(stocks_.end(), block.size(), symbols_.size());
  symbols_.push_back(block.symbol);
  dates_.insert(dates_.end(), block.dates.begin(), block.dates.end());
  values_.resize(block.values.size());
  for (size_t i = 0; i < values_.size(); ++i) {
    const std::span<const double> values = block.values[i].span();
    values_[i].insert(values_[i].end(), values.begin(), values.end());
  }
  if (ordering_.for_each_stock) return settle_from(first);
  if (!ordering_.limit || dates_.size() < 2 * *ordering_.limit + kSpareRows) return;
  keep_from(0, best_from(0));
}

bool OrderedRows::is_complete() const {
  return ordering_.keys.empty() && !ordering_.for_each_stock && dates_.size() >= ordering_.limit;
}

Indexes OrderedRows::best_from(size_t first) const {
  Indexes places(dates_.size() - first);
  if (places.empty()) return places;
  std::iota(places.begin(), places.end(), 0);
  for (auto key = ordering_.keys.rbegin(); key != ordering_.keys.rend(); ++key) {
    check_interrupt();
    using enum Ordering::Key::Of;
    const auto& [of, attribute, descending] = *key;
    places = sorted_by_rank(
        places, of == kDate ? ranks_of_whole_numbers(std::span(dates_).subspan(first), descending)
                : of == kSymbol
                    ? ranks_of_whole_numbers(std::span(stocks_).subspan(first), descending)
                    : ranks_of(std::span(values_[attribute]).subspan(first), descending));
  }
  places.resize(std::min(places.size(), ordering_.limit.value_or(SIZE_MAX)));
  return places;
}

void OrderedRows::settle_from(size_t first) {
  const Indexes places = best_from(first);
  keep_from(first, std::span(places).subspan(std::min(ordering_.skipped, places.size())));
}

void OrderedRows::keep_from(size_t first, std::span<const uint32_t> places) {
  const auto keep = [&]<class Item>(std::vector<Item>& column) {
    std::vector<Item> kept(places.size());
    for (size_t i = 0; i < kept.size(); ++i) kept[i] = column[first + places[i]];
    column.resize(first);
    column.insert(column.end(), kept.begin(), kept.end());
  };
  keep(stocks_);
  keep(dates_);
  for (std::vector<double>& column : values_) keep(column);
}

bool OrderedRows::pop(RowBlock& block) {
  if (!given_ && !ordering_.for_each_stock) settle_from(0);
  const size_t first = given_.value_or(0);
  const size_t count = std::min(kRowsInOrderedBlock, dates_.size() - first);
  given_ = first + count;
  if (count == 0) return false;
  block = {};
  for (size_t row = first; row < first + count; ++row) {
    block.symbols.emplace_back(symbols_[stocks_[row]]);
    block.dates.push_back(dates_[row]);
  }
  for (size_t i = 0; i < ordering_.shown; ++i)
    std::copy_n(&values_[i][first], count, block.values.emplace_back(count).data());
  return true;
}

}  // namespace mimsy
