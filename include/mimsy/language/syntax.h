// The syntax tree of expressions and conditions. The parser gives the forms that hold a Name, and
// the resolver replaces those with what they stand for.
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

struct PortfolioProperty {
  Name property;
  Name portfolio;
};

// Resolved: a property of a symbol, or of the current stock.
struct Read {
  std::optional<std::string> symbol;
  std::string property;
  bool raw = false;
};

// "raw close": the properties in it are not restated for splits.
struct Raw {
  NodePtr operand;
};

// Resolved: "value" or "position".
struct PortfolioRead {
  std::string function;
  std::string portfolio;
};

// Resolved: a series from an atom. The SQL gives a series or, by symbol, a panel.
struct Lookup {
  std::string sql;
  bool by_symbol;
  std::optional<std::string> symbol;
};

struct UserAggregate {
  std::string sql_name;
  bool takes_series;  // or else it is a PostgreSQL aggregate
};

struct Aggregate {
  Name name;
  std::optional<Period> period;
  NodePtr operand;
  std::optional<UserAggregate> user;  // set by the resolver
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

// Every Friday, or every March.
struct DateField {
  bool month;
  int number;
};

// A name where a condition belongs, which had better be a defined one.
struct NamedCondition {
  NodePtr name;
};

// A string such as "earnings(Symbol, Date, Surprise)".
struct Atom {
  struct Argument {
    enum class Kind { kDate, kSymbol, kAnything, kConstant, kVariable };

    Kind kind;
    std::string text;
  };

  std::string relation;
  std::vector<Argument> arguments;
  std::string brackets;  // the text from the opening one on
  size_t end;            // of the string in the query
};

// Resolved: an atom as a condition. If it has no Date, any row matches on every date.
struct Match {
  Lookup rows;
  bool dated;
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
  using Form = std::variant<Number, BareName, PropertyOf, PortfolioProperty, Raw, Read,
                            PortfolioRead, Lookup, Aggregate, Offset, Calculation, Compare, Change,
                            Cross, DateIn, DateField, NamedCondition, Atom, Match, Logic, Not>;

  template <class... Forms>
  bool is() const {
    return (std::holds_alternative<Forms>(form) || ...);
  }
  bool is_condition() const {
    return is<Compare, Change, Cross, DateIn, DateField, NamedCondition, Atom, Match, Logic, Not>();
  }

  Form form;
  size_t position;
  size_t height;
};

inline constexpr size_t kTallestTree = 1000;

// Calls `visit` on each NodePtr in a form, in the order of the text.
template <class Form, class Visit>
void for_each_child(Form& form, Visit visit) {
  std::visit(
      [&](auto& parts) {
        if constexpr (requires { parts.operand; }) visit(parts.operand);
        if constexpr (requires { parts.left; }) {
          visit(parts.left);
          visit(parts.right);
        }
        if constexpr (requires { parts.subject; }) {
          visit(parts.subject);
          if (parts.amount) visit(parts.amount->size);
        }
      },
      form);
}

NodePtr make_node(size_t position, Node::Form form);
NodePtr negate_if(bool negated, const NodePtr& condition);

// The node itself, or an error if it is a condition.
NodePtr as_expression(NodePtr node);

// The comparison that is true just when `op` is false.
Comparison negated(Comparison op);
// The comparison that says the same with its sides swapped.
Comparison mirrored(Comparison op);

}  // namespace mimsy::language
