// Keeps many stocks' signals and prices on a tape.
#include "mimsy/backtest/store.h"

#include "mimsy/interrupt.h"

namespace mimsy::backtest {
namespace {

constexpr size_t kBarsPerLandmark = 64;
// A Prices has this many arrays with an item for each bar, and then two that name their bars.
constexpr size_t kBarArrays = 5;

// Calls visit(array, number) on each of the arrays.
template <class AnyPrices, class Visit>
void for_each_array(AnyPrices& prices, Visit visit) {
  size_t number = 0;
  std::apply([&](auto&... arrays) { (visit(arrays, number++), ...); },
             std::tie(prices.days, prices.close, prices.open, prices.high, prices.low,
                      prices.payouts, prices.endings));
}

template <class Item>
size_t words_of(std::span<const Item> items) {
  return words_for(8 * items.size_bytes());
}

// Keeps the items whose bars are in [begin, end), and counts those from `begin`.
template <class Item, class BarOf>
std::span<const Item> within(std::span<const Item> items, size_t begin, size_t end, BarOf bar_of) {
  const std::span own(const_cast<Item*>(items.data()),
                      items.size());  // NOLINT(*-const-cast): they are a copy
  const std::span kept(std::ranges::lower_bound(own, begin, {}, bar_of),
                       std::ranges::lower_bound(own, end, {}, bar_of));
  for (Item& item : kept) std::invoke(bar_of, item) -= begin;
  return kept;
}

template <class Item>
void append(Tape& tape, std::span<const Item> items) {
  if (items.empty()) return;
  const std::span<uint64_t> words = tape.extend(words_of(items));
  words.back() = 0;
  std::ranges::copy(std::as_bytes(items), std::as_writable_bytes(words).begin());
}

}  // namespace

size_t Store::add_stock(std::string_view symbol) {
  stocks_.push_back({std::string(symbol)});
  return stocks_.size() - 1;
}

void Store::add_signal(size_t number, size_t stock, const SignalSeries& signal) {
  const Days& days = signal.days;
  if (days.empty()) return;
  const Words words = days.words();
  const auto carried =
      std::ranges::count_if(signal.details, [](const auto& detail) { return detail.has_value(); });
  tape_.reserve(words.size() + carried * days.size());
  StoredSignals& stored = signals_[number];
  stored.stocks.push_back(
      {tape_.size(), static_cast<uint32_t>(stock), static_cast<uint32_t>(days.first_word()),
       static_cast<uint32_t>(words.size()), static_cast<uint32_t>(days.size())});
  append(tape_, std::span(words));
  uint8_t column = 0;
  for (size_t detail = 0; detail < kDetails; ++detail) {
    if (!signal.details[detail]) continue;
    stored.columns[detail] = column++;
    append(tape_, signal.details[detail]->spread_over(days).span());
  }
}

void Store::add_prices(size_t stock, const Prices& prices) {
  StoredStock& stored = stocks_[stock];
  for_each_array(prices, [&](auto array, size_t number) {
    stored.sizes[number] = array.size();
    stored.words += words_of(array);
  });
  for (size_t bar = 0; bar < prices.size(); bar += kBarsPerLandmark)
    stored.landmarks.push_back(prices.day_of(bar));
  tape_.reserve(stored.words);
  stored.place = tape_.size();
  for_each_array(prices, [&](auto array, size_t /*number*/) { append(tape_, array); });
}

// Thousands of positions may be open at once, so each reads only the bars that it needs.
Prices Store::read_back(const StoredStock& stored, Reach reach, Words& spare) const {
  const std::vector<uint32_t>& landmarks = stored.landmarks;
  const size_t from =
      std::max<size_t>(std::ranges::lower_bound(landmarks, reach.first) - landmarks.begin(), 1) - 1;
  const size_t to = std::ranges::upper_bound(landmarks, reach.last) - landmarks.begin();
  const size_t begin = from * kBarsPerLandmark;
  const size_t end = std::min<size_t>(to * kBarsPerLandmark + 2, stored.sizes[0]);
  Prices prices;
  prices.reach = {from == 0 ? 0 : landmarks[from] + size_t{1},
                  to == landmarks.size() ? SIZE_MAX : landmarks[to] - size_t{1}};
  prices.bars_before = begin;
  spare.resize(kBarArrays * (end - begin) + 2 * stored.sizes[kBarArrays] +
               stored.sizes[kBarArrays + 1]);
  size_t place = stored.place;
  uint64_t* next = spare.data();
  for_each_array(prices, [&]<class Item>(std::span<const Item>& array, size_t number) {
    const size_t size = stored.sizes[number];
    const bool is_cut = number < kBarArrays && size != 0;
    array = {reinterpret_cast<const Item*>(next), is_cut ? end - begin : size};
    if (size != 0)
      tape_.read(place + (is_cut ? begin * sizeof(Item) / 8 : 0), {next, words_of(array)});
    next += words_of(array);
    place += words_for(8 * size * sizeof(Item));
  });
  prices.payouts = within(prices.payouts, begin, end, &Payout::bar);
  prices.endings = within(prices.endings, begin, end, std::identity());
  return prices;
}

Prices Store::prices(size_t stock, Reach reach, Words& spare) const {
  const StoredStock& stored = stocks_[stock];
  Prices prices;
  if (stored.words == 0) return prices;
  if (has_spilled()) return read_back(stored, reach, spare);
  const uint64_t* next = tape_.view(stored.place, stored.words, spare).data();
  for_each_array(prices, [&]<class Item>(std::span<const Item>& array, size_t number) {
    array = {reinterpret_cast<const Item*>(next), stored.sizes[number]};
    next += words_of(array);
  });
  return prices;
}

// A signal's place is its index among those of its number. Its days may lack some at the start,
// which `skipped` counts.
PooledVector<Signal> Store::signals(size_t number, DayRange range) const {
  PooledVector<Signal> found;
  Words spare;
  const std::vector<StoredSignal>& all = signals_[number].stocks;
  for (size_t i = 0; i < all.size(); ++i) {
    check_interrupt();
    const StoredSignal& stored = all[i];
    const std::span<const uint64_t> words = tape_.view(stored.place, stored.words, spare);
    const auto within = [&](size_t word) {
      return std::clamp<size_t>(word, stored.first_word, stored.first_word + stored.words) -
             stored.first_word;
    };
    const size_t begin = within(range.first / 64);
    const Days in_words(stored.first_word + begin,
                        words.subspan(begin, within(range.last / 64 + 1) - begin));
    const Days days = in_words.between(range);
    if (days.empty()) continue;
    found.push_back({stored.stock, days, number, i,
                     count_bits(words.first(begin)) + in_words.count_before(range.first)});
  }
  return found;
}

size_t Store::place_of(const Signal& signal, Detail detail) const {
  const StoredSignals& all = signals_[signal.number];
  const StoredSignal& stored = all.stocks[signal.place];
  return stored.place + stored.words + size_t{all.columns[detail]} * stored.days + signal.skipped;
}

Series Store::series_of(const Signal& signal, Detail detail) const {
  Values values(signal.days.size());
  tape_.read(place_of(signal, detail), {reinterpret_cast<uint64_t*>(values.data()), values.size()});
  return keep_finite(signal.days, values);
}

double Store::detail(const Signal& signal, Detail detail, Day day) const {
  const size_t known = signal.days.count_before(day + 1);
  if (known == 0) return NAN;
  uint64_t word = 0;
  tape_.read(place_of(signal, detail) + known - 1, {&word, 1});
  return std::bit_cast<double>(word);
}

}  // namespace mimsy::backtest
