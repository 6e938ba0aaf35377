// The plan of a query: calls of SQL functions on whole series.
#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "mimsy/series/operations.h"

namespace mimsy::language {

inline constexpr size_t kMostSteps = 5000;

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

struct Step {
  std::string function;  // in the schema mimsy, or kVerbatim
  std::vector<Term> arguments;
  std::string label;
  bool per_stock;
};

// The functions that read a stored property.
inline constexpr std::string_view kRead = "series";
inline constexpr std::string_view kReadRaw = "raw";

// For a step that is not a call: its arguments are written one after another.
inline constexpr std::string_view kVerbatim;

// Steps, each after those that it uses. Asking for the same call twice gives the same step.
class Steps {
 public:
  Ref call(std::string_view function, std::vector<Term> arguments, std::string label = {});

  size_t size() const { return steps_.size(); }
  Step& operator[](size_t index) { return steps_[index]; }
  const Step& operator[](size_t index) const { return steps_[index]; }

 private:
  std::vector<Step> steps_;
  std::map<std::pair<std::string, std::vector<Term>>, size_t> known_;
};

struct Output {
  std::string attribute;  // as mimsy() reports it
  std::string column;
  Term value;
  // The steps of a repeat at which it shows.
  Period from = 0;
  Period to = 0;
};

struct Plan {
  Steps steps;
  bool for_each = false;
  Ref rows{};  // a condition that is true on the dates of the rows, or of a repeat's events
  std::optional<Ref> anchor;  // the series whose days a repeat counts
  std::vector<Output> outputs;
  std::vector<std::string> notices;
};

}  // namespace mimsy::language
