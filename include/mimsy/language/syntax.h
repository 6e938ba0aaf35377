// The syntax tree of a query. Names are not yet resolved.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "mimsy/series/period.h"
#include "mimsy/series/pointwise.h"

namespace mimsy::language {

struct Name {
  std::string text;
  size_t position = 0;
  bool quoted = false;
};

struct Node;
using NodePtr = std::shared_ptr<const Node>;

// Expressions.

struct Number {
  double value;
};

// A property of the current stock, or a symbol that stands for its close.
struct BareName {
  Name name;
};

struct PropertyOf {
  Name property;
  Name symbol;
};

struct Aggregate {
  Name name;
  std::optional<Period> period;
  NodePtr operand;
};

struct Offset {
  NodePtr operand;
  Period distance;  // negative for "ago"
};

struct Calculation {
  Arithmetic op;
  NodePtr left;
  NodePtr right;
};

// Conditions.

// "over 3 days" is a window from 3 days ago to today, and leaves that first day out of a
// comparison.
struct Stretch {
  Period from;
  Period to;
  bool window;
};

struct Compare {
  Comparison op;
  NodePtr left;
  NodePtr right;
  std::optional<Stretch> stretch;
};

struct Change {
  struct Amount {
    Comparison op;
    NodePtr size;
    bool percent;
    bool by;  // an amount even if it is a series
  };

  NodePtr subject;
  bool up;
  std::optional<Amount> amount;
  std::optional<Stretch> stretch;
};

struct Cross {
  enum class Side { kAbove, kBelow, kEither };

  Side side;
  NodePtr left;
  NodePtr right;
  std::optional<Stretch> stretch;
};

struct DateIn {
  DayRange range;
};

struct Logic {
  bool conjunction;
  NodePtr left;
  NodePtr right;
};

struct Not {
  NodePtr operand;
};

struct Node {
  using Form = std::variant<Number, BareName, PropertyOf, Aggregate, Offset, Calculation, Compare,
                            Change, Cross, DateIn, Logic, Not>;

  template <class... Forms>
  bool is() const {
    return (std::holds_alternative<Forms>(form) || ...);
  }
  bool is_condition() const { return is<Compare, Change, Cross, DateIn, Logic, Not>(); }

  Form form;
  size_t position;
  size_t height;
};

struct Attribute {
  NodePtr expression;
  std::string text;
  std::optional<Name> name;
};

struct Query {
  bool for_each = false;
  std::vector<Attribute> attributes;
  NodePtr condition;  // may be null
};

// The comparison that is true just when `op` is false.
Comparison negated(Comparison op);
// The comparison that says the same with its sides swapped.
Comparison mirrored(Comparison op);

}  // namespace mimsy::language
