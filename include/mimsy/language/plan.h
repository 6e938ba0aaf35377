// The plan of a query: calls of SQL functions on whole series.
#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "mimsy/sinks/summary.h"

namespace mimsy::language {

inline constexpr size_t kMostSteps = 5000;
inline constexpr size_t kMostSections = 100;

// The result of an earlier step.
struct Ref {
  size_t step;
  auto operator<=>(const Ref&) const = default;
};

struct CurrentStock {
  auto operator<=>(const CurrentStock&) const = default;
};

// A constant with no value. NaN would not equal itself.
struct NoValue {
  auto operator<=>(const NoValue&) const = default;
};

// Text that is written as it is.
struct Sql {
  std::string text;
  auto operator<=>(const Sql&) const = default;
};

using Term = std::variant<Ref, double, NoValue, Period, Date, std::string, CurrentStock, Sql>;

inline Term stock_term(const std::optional<std::string>& symbol) {
  return symbol ? Term(*symbol) : CurrentStock{};
}

struct Step {
  bool is_read() const;

  std::string function;  // in the schema mimsy, or kVerbatim
  std::vector<Term> arguments;
  std::string label;
  bool per_stock;
};

// The functions that read a stored property.
inline constexpr std::string_view kRead = "series";
inline constexpr std::string_view kReadRaw = "raw";

// An aggregate over the stocks that its first argument gives. Its last two are the dates that are
// needed of it. The other two functions give a series from it by key, and its keys.
inline constexpr std::string_view kSection = "section_agg";
inline constexpr std::string_view kPick = "pick";
inline constexpr std::string_view kKeys = "keys";

// For a step that is not a call: its arguments are written one after another.
inline constexpr std::string_view kVerbatim;

// Steps, each after those that it uses. Asking for the same call twice gives the same step.
class Steps {
 public:
  Ref call(std::string_view function, std::vector<Term> arguments, std::string label = {});

  bool reads(const std::string& property) const;
  bool calls(std::string_view function) const;

  size_t size() const { return steps_.size(); }
  Step& operator[](size_t index) { return steps_[index]; }
  const Step& operator[](size_t index) const { return steps_[index]; }

 private:
  size_t sections_ = 0;
  std::vector<Step> steps_;
  std::map<std::pair<std::string, std::vector<Term>>, size_t> known_;
};

struct Output {
  std::string attribute;  // as mimsy() reports it
  std::string column;
  std::vector<Term> formula;  // one term, unless it counts from the event
  Horizon horizon;
  // The steps of a repeat at which it shows.
  Period from = 0;
  Period to = 0;
};

struct Plan {
  struct Summary {
    Term key;
    Ref allowed;  // true on the days of the baseline
  };

  // The arguments of mimsy.repeat().
  std::vector<Term> repeat_terms() const;
  // What a stock's rows, or its part in a summary, are made from.
  std::vector<Term> results() const;

  Steps steps;
  std::optional<Ref> stocks;  // their symbols, for "for each stock"
  Ref rows{};  // a condition that is true on the dates of the rows, or of a repeat's events
  // A stock has no rows unless each of these is true on some of those dates.
  std::vector<Ref> gates;
  DayRange gate_dates;
  std::optional<Ref> anchor;  // the series whose days a repeat counts
  std::vector<Output> outputs;
  std::optional<Summary> summary;
  // If there are any, the SQL stops at one row of these for each stock.
  std::vector<Term> columns;
  std::vector<std::string> notices;
};

}  // namespace mimsy::language
