// The plan of a query: typed steps on whole series, and the passes through stocks that use them.
#pragma once

#include <map>

#include "mimsy/backtest/rules.h"
#include "mimsy/market/stock.h"
#include "mimsy/series/operations.h"
#include "mimsy/sinks/cross_sections.h"
#include "mimsy/sinks/ordered_rows.h"
#include "mimsy/sinks/summary.h"

namespace mimsy::engine {

inline constexpr size_t kMostSteps = 10'000;
inline constexpr size_t kMostCrossSections = 1000;

// The result of an earlier step.
struct Ref {
  size_t step;
  auto operator<=>(const Ref&) const = default;
};

// A constant with no value. NaN would not equal itself.
struct NoValue {
  auto operator<=>(const NoValue&) const = default;
};

using Term = std::variant<Ref, double, NoValue, Period, Date>;

// The stocks that a pass goes through, which it takes in byte order.
struct StockSet {
  enum class Kind { kStocksAndFunds, kEverySymbol, kGroup, kList, kChosen };

  Kind kind = Kind::kStocksAndFunds;
  std::string group = {};
  std::vector<std::string> symbols = {};
  std::optional<Ref> chosen = {};  // the cross-section whose keys they are
  auto operator<=>(const StockSet&) const = default;
};

// What a stock is filed under, in a cross-section or a summary.
struct Key {
  enum class Kind : uint8_t { kNone, kSymbol, kLabel };

  Kind kind = Kind::kNone;
  std::string column = {};                 // of the master, for a label
  std::optional<std::string> symbol = {};  // the current stock, if there is none
  auto operator<=>(const Key&) const = default;
};

// These are the forms of a step.

// A stored or derived property of a symbol, or of the current stock. The dates are only advice.
struct Read {
  std::optional<std::string> symbol;
  std::string property;
  View view = {};
  DayRange dates = {};
  uint32_t margin = 0;
  auto operator<=>(const Read&) const = default;
};

struct Call {
  const Operation* operation;
  std::vector<Term> arguments;
  auto operator<=>(const Call&) const = default;
};

// A series that is 1 on one day.
struct SingleDay {
  Day day;
  auto operator<=>(const SingleDay&) const = default;
};

// 1 on each day on which the current stock joins the group, and 0 on each on which it leaves. With
// a column of the master, the group is the stocks that have that value in it.
struct Membership {
  std::string group;
  std::string column = {};
  auto operator<=>(const Membership&) const = default;
};

struct PortfolioSeries {
  std::string function;
  std::string portfolio;
  std::string currency = {};               // empty for its own
  bool is_of_stock = false;                // and not of the whole portfolio
  std::optional<std::string> symbol = {};  // the current stock, if there is none
  auto operator<=>(const PortfolioSeries&) const = default;
};

// What only SQL can work out: an atom, or a user's aggregate of `input`. The SQL is an expression,
// with the input between its two parts. It gives a series, or with `by_symbol`, a panel.
struct SqlExpression {
  std::string name;
  std::string before;
  bool by_symbol = false;
  std::optional<Ref> input = {};
  std::string after = {};
  auto operator<=>(const SqlExpression&) const = default;
};

// A pass of its own, which makes a series for each key from the stocks' series.
struct CrossSection {
  // Whether each symbol gets a result of its own, among those that have its label.
  bool is_in_groups() const {
    return key.kind == Key::Kind::kLabel && method->gives != CrossSectionMethod::Gives::kAggregate;
  }

  StockSet stocks;
  const CrossSectionMethod* method;
  int count;  // of a top, a bottom or quantiles
  Key key;
  Ref series;
  DayRange dates = {};  // on which it is needed
  auto operator<=>(const CrossSection&) const = default;
};

// One key's series, from a cross-section or a panel.
struct Pick {
  Ref from;
  Key key;
  auto operator<=>(const Pick&) const = default;
};

// A series on the rows of a repeat, or its change on them since each row's event.
struct OnRows {
  Ref series;
  std::optional<Arithmetic> since_event;
  auto operator<=>(const OnRows&) const = default;
};

// Its names, in EXPLAIN and in the arguments of mimsy.repeat().
inline constexpr std::string_view kMoveSinceEvent = "move since the event";
inline constexpr std::string_view kPercentSinceEvent = "pcmove since the event";

// A series that uses its own previous value (see run_recurrence()).
struct Recurrence {
  std::string program;
  std::vector<Ref> arguments;
  auto operator<=>(const Recurrence&) const = default;
};

// A series that came with the plan, as in a shard's task.
struct Given {
  uint16_t number;
  bool is_per_stock;
  auto operator<=>(const Given&) const = default;
};

struct Step {
  using Form = std::variant<Read, Call, OnRows, Given, SingleDay, Membership, PortfolioSeries,
                            SqlExpression, CrossSection, Pick, Recurrence>;
  // A condition is a series too, of 1 and 0.
  enum class Type { kSeries, kSeriesByKey };
  // A step is worked out once for the query, once for each stock, or for each batch of a repeat's
  // rows.
  enum class Scope { kQuery, kStock, kRow };

  template <class Wanted>
  const Wanted* as() const {
    return std::get_if<Wanted>(&form);
  }

  Form form;
  Type type;
  Scope scope;
};

// Each step comes after those that it uses. Adding the same form twice gives the same step, which
// is how subexpressions are shared.
class Steps {
 public:
  explicit Steps(size_t most = kMostSteps) : most_(most) {}

  // Throws unless the form's inputs are of the types that it takes.
  Ref add(Step::Form form);
  // Adds a call of a row in the table of operations.
  Ref call(std::string_view operation, std::vector<Term> arguments);

  size_t size() const { return steps_.size(); }
  Step& operator[](Ref ref) { return steps_.at(ref.step); }
  const Step& operator[](Ref ref) const { return steps_.at(ref.step); }

 private:
  size_t most_;
  std::vector<Step> steps_;
  std::map<Step::Form, size_t> known_;
  size_t cross_sections_ = 0;
};

struct Attribute {
  std::string name;    // as mimsy() reports it
  std::string column;  // as mimsy.rows() does
  Term value = NoValue{};
  Horizon horizon = {};
  // The steps of a repeat at which it shows.
  Period from = 0;
  Period to = 0;
};

// These three, and a CrossSection, are what a pass can make of its stocks.

struct Rows {
  Ref dates{};                // true on the dates of the rows, or of a repeat's events
  std::optional<Ref> anchor;  // the series whose days a repeat counts
  std::vector<Attribute> attributes;
};

struct EventSummary {
  Rows events;
  Ref allowed;  // true on the days of the baseline
  KeyKind by;
  Key label;                // for KeyKind::kLabel
  std::optional<Ref> keys;  // for KeyKind::kSeries
  std::vector<std::string> bands =
      {};  // if those keys are the numbers of bands, from 1, their names
};

// The series that a backtest takes from each stock. It may need its signals first, and only later
// the prices of those stocks that it will hold.
struct BacktestInputs {
  struct Signal {
    std::optional<Ref> condition;  // or else it is on all the stock's days
    std::array<std::optional<Ref>, backtest::kDetails> details = {};
    bool is_for_targets = false;     // so that it matters only on the days on which they are judged
    std::optional<Ref> unless = {};  // a condition on whose days it is not given
    auto operator<=>(const Signal&) const = default;
  };

  Ref close;
  std::array<std::optional<Ref>, 3> other_prices = {};  // the open, the high and the low
  std::vector<Signal> signals = {};
  std::vector<Ref> rates = {};  // of interest, which are the same for every stock
};

struct Pass {
  using Output = std::variant<Rows, EventSummary, CrossSection, BacktestInputs>;

  static Pass of(const CrossSection& section) { return {section.stocks, section}; }
  // The rows of an answer, or the events of a summary.
  const Rows& rows() const;
  Key key() const;

  std::optional<StockSet> stocks;  // none for a query on named symbols
  Output output;
  // A stock has no rows unless each of these is true on one of those dates.
  std::vector<Ref> prefilters = {};
  DayRange prefilter_dates = {};
};

struct Plan {
  Steps steps = Steps();
  Pass answer = {};
  Ordering ordering = {};  // of the answer's rows
};

struct BacktestPlan {
  backtest::Study study;
  // For stocks that share an account. Its stocks are known only once the signals are.
  Plan prices;
};

// Calls visit(ref) on each result that a step's form or a pass's output uses, in order.
template <class Part, class Visit>
void for_each_input(Part& part, const Visit& visit) {
  const auto each = [&](auto&... members) { (for_each_input(members, visit), ...); };
  using Plain = std::remove_const_t<Part>;
  if constexpr (std::is_same_v<Plain, Ref>) {
    visit(part);
  } else if constexpr (requires { part.valueless_by_exception(); }) {
    std::visit(each, part);
  } else if constexpr (std::is_same_v<Plain, std::optional<Ref>>) {
    if (part) visit(*part);
  } else if constexpr (std::is_same_v<Plain, Call> || std::is_same_v<Plain, Recurrence>) {
    for (auto& argument : part.arguments) each(argument);
  } else if constexpr (std::is_same_v<Plain, SqlExpression>) {
    each(part.input);
  } else if constexpr (std::is_same_v<Plain, CrossSection>) {
    each(part.stocks.chosen, part.series);
  } else if constexpr (std::is_same_v<Plain, Pick>) {
    each(part.from);
  } else if constexpr (std::is_same_v<Plain, OnRows>) {
    each(part.series);
  } else if constexpr (std::is_same_v<Plain, Rows>) {
    each(part.dates, part.anchor);
    for (auto& attribute : part.attributes) each(attribute.value);
  } else if constexpr (std::is_same_v<Plain, EventSummary>) {
    each(part.events, part.allowed, part.keys);
  } else if constexpr (std::is_same_v<Plain, BacktestInputs>) {
    each(part.close);
    for (auto& price : part.other_prices) each(price);
    for (auto& signal : part.signals) {
      each(signal.condition, signal.unless);
      for (auto& detail : signal.details) each(detail);
    }
    for (auto& rate : part.rates) each(rate);
  }
}

template <class Part>
std::vector<Ref> inputs_of(const Part& part) {
  std::vector<Ref> inputs;
  for_each_input(part, [&](Ref ref) { inputs.push_back(ref); });
  return inputs;
}

// All that a pass uses: for its stocks, its prefilters and its output.
std::vector<Ref> roots_of(const Pass& pass);

// In order, `roots` and all that they need. What a step needs is passed over unless `looks_into`
// it.
std::vector<Ref> steps_needed(
    const Steps& steps, std::span<const Ref> roots,
    const std::function<bool(Ref)>& looks_into = [](Ref) { return true; });

// Such as "close of IBM" or "average", from which EXPLAIN and the plan's SQL take their names.
std::string name_of(const Step& step);

}  // namespace mimsy::engine
