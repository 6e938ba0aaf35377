// The summary of an event study.
#include "mimsy/series/summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "mimsy/interrupt.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

bool counts_from_event(const Formula& formula) {
  return std::ranges::any_of(formula, [](const auto& item) {
    const auto* value = std::get_if<RowValue>(&item);
    return value != nullptr && value->since_event;
  });
}

// Keys that tie are one key.
double rounded(double key) {
  return key == std::floor(key) ? key + 0 : *parse_double(fmt::format("{:.12g}", key));
}

}  // namespace

Summary::Summary(KeyKind key, std::vector<Horizon> horizons)
    : key_(key), attributes_(horizons.size()) {
  for (size_t i = 0; i < horizons.size(); ++i) attributes_[i].horizon = horizons[i];
  if (key == KeyKind::kNone) group({});
}

Summary::Group& Summary::group(const Key& key) {
  Group& group = groups_[key];
  group.cells.resize(attributes_.size());
  return group;
}

std::vector<Summary::Group*> Summary::groups_of(const StockEvents& stock) {
  if (stock.events.empty()) return {};
  if (key_ == KeyKind::kNone || key_ == KeyKind::kLabel) {
    return {stock.events.size(),
            &group({key_ == KeyKind::kLabel && !stock.label, 0, stock.label.value_or("")})};
  }
  const Values keys = key_ == KeyKind::kSeries ? stock.key.on(stock.events) : Values();
  std::vector<Group*> groups;
  std::map<double, Group*> known;
  stock.events.for_each([&](Day day) {
    const double key = key_ == KeyKind::kSeries  ? keys[groups.size()]
                       : key_ == KeyKind::kYear  ? year_of(day)
                       : key_ == KeyKind::kMonth ? month_of(day)
                                                 : weekday_of(day);
    Group*& found = known[key];
    if (found == nullptr) found = &group({false, rounded(key), ""});
    groups.push_back(found);
  });
  return groups;
}

std::optional<std::string> Summary::text_of(const Key& key) const {
  const auto& [is_missing, number, label] = key;
  if (key_ == KeyKind::kNone || is_missing) return {};
  if (key_ == KeyKind::kLabel) return label;
  if (key_ == KeyKind::kMonth) return std::string(month_name(static_cast<int>(number)));
  if (key_ == KeyKind::kWeekday) return std::string(weekday_name(static_cast<int>(number)));
  return fmt::format("{}", number);
}

Summary::Cell& Summary::cell(Group& group, size_t attribute, int step) const {
  std::vector<Cell>& cells = group.cells[attribute];
  const size_t index = step - attributes_[attribute].steps.first;
  if (index >= cells.size()) cells.resize(index + 1);
  return cells[index];
}

// The attribute's shape and days, and unless it counts from the event, its baseline.
void Summary::learn(const StockEvents& stock, size_t attribute) {
  const RepeatedAttribute& given = stock.attributes[attribute];
  Attribute& own = attributes_[attribute];
  own.steps = step_bounds(given);
  own.has_span = std::holds_alternative<Span>(given.from) || std::holds_alternative<Span>(given.to);
  own.is_since_event = counts_from_event(given.formula);
  const auto* value = own.is_since_event ? nullptr : std::get_if<RowValue>(&given.formula.front());
  if (value != nullptr) {
    own.baselines[0] += total_of(value->series.only_on(stock.allowed).values);
  } else if (!own.is_since_event) {
    own.baselines[0] = {std::get<double>(given.formula.front()), 1};
  }
  const Days& days = value != nullptr ? value->series.days : stock.anchor;
  if (days.empty()) return;
  own.days = own.days | days;
  own.own_days += days.size();
  own.lives.push_back({days.first(), days.last()});
}

void Summary::add(StockEvents stock) {
  const std::vector<Group*> groups = groups_of(stock);
  for (Group* group : groups) ++group->events;
  for (size_t i = 0; i < attributes_.size(); ++i) learn(stock, i);
  Repeat repeat(stock.events, stock.anchor, std::move(stock.attributes));

  for (size_t i = 0; i < attributes_.size(); ++i) {
    Attribute& own = attributes_[i];
    if (own.is_since_event) {
      repeat.for_each_step(i, stock.allowed, [&](int step, const Values& values) {
        own.baselines[step] += total_of(values);
      });
    }
    for (size_t event = 0; own.has_span && event < groups.size(); ++event) {
      const auto [first, last] = repeat.steps_of(event, i);
      const int begin = first.value_or(own.steps.first);
      if (begin > last.value_or(own.steps.second)) continue;
      ++cell(*groups[event], i, begin).beginning;
      if (last) ++cell(*groups[event], i, *last).ending;
    }
  }
  for (RepeatRows rows; repeat.next(rows);) {
    for (size_t i = 0; i < attributes_.size(); ++i) {
      for (size_t row = 0; row < rows.events.size(); ++row) {
        if (!std::isfinite(rows.values[i][row])) continue;
        Cell& to = cell(*groups[rows.events[row]], i, rows.steps[row]);
        to.values.push_back(rows.values[i][row]);
        to.dates.push_back(repeat.events()[rows.events[row]]);
      }
    }
  }
}

// The horizon in `days`, of which a stock may have only some.
size_t Summary::Attribute::lags() const {
  if (days.empty()) return 0;
  size_t lived = 0;
  for (const DayRange life : lives) {
    lived += days.count_before(life.last + 1) - days.count_before(life.first);
  }
  const double each_own = static_cast<double>(lived) / static_cast<double>(own_days);
  const double each_date = static_cast<double>(days.size()) / (days.last() - days.first() + 1);
  return std::llround(std::max(
      0.0, static_cast<double>(horizon.days) * each_own + horizon.calendar_days * each_date));
}

void Summary::finish(const Key& key, Group& group, size_t attribute, size_t lags,
                     const std::function<void(const SummaryRow&)>& visit) const {
  const Attribute& own = attributes_[attribute];
  size_t in_range = own.has_span ? 0 : group.events;
  for (int step = own.steps.first; step <= own.steps.second; ++step) {
    check_interrupt();
    Cell done = std::move(cell(group, attribute, step));
    in_range += done.beginning;
    const size_t dropped = in_range - done.values.size();
    in_range -= done.ending;
    // How many steps a span has shows only in the values.
    if (own.has_span && done.values.empty()) continue;
    const auto baseline = own.baselines.find(own.is_since_event ? step : 0);
    visit({text_of(key), attribute, step, dropped,
           describe(done.values, done.dates, own.days,
                    lags + (own.is_since_event ? std::abs(step) : 0)),
           baseline == own.baselines.end() ? NAN : baseline->second.mean()});
  }
  group.cells[attribute] = std::vector<Cell>();
}

void Summary::finish(const std::function<void(const SummaryRow&)>& visit) {
  std::vector<size_t> lags(attributes_.size());
  std::ranges::transform(attributes_, lags.begin(), &Attribute::lags);
  for (auto& [key, group] : groups_) {
    for (size_t i = 0; i < attributes_.size(); ++i) finish(key, group, i, lags[i], visit);
  }
}

}  // namespace mimsy
