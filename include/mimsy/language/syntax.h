// The syntax tree of expressions and conditions. The parser gives the forms that hold a Name, and
// the resolver replaces those with what they stand for.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "mimsy/engine/plan.h"
#include "mimsy/language/units.h"
#include "mimsy/series/operations.h"
#include "mimsy/sinks/summary.h"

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
  bool is_percent = false;  // as in "5%", whose value is 0.05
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
  std::optional<Name> stock = std::nullopt;  // in "shares of ibm in portfolio p"
};

// Resolved: a property of a symbol, or of the current stock.
struct Read {
  std::optional<std::string> symbol;
  std::string property;
  View view = {};
  bool is_bare = false;  // whether it is a close for which only the symbol was written
};

// "raw close", "eps 4 periods ago" or "close in usd": how the properties in it are read.
struct Viewed {
  NodePtr operand;
  View view;
  bool is_written = true;  // or else it need not find a property that it applies to
};

// Resolved: one of portfolio_functions().
using PortfolioRead = engine::PortfolioSeries;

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

// Dates that are counted from the latest date, as in "the last 3 months". That date itself is the
// last 1 day.
struct Recent {
  enum class Kind { kLast, kBeforeLast, kToDate, kPrevious };

  Period period;  // for the last two kinds, a week, month, quarter or year of the calendar
  Kind kind = Kind::kLast;
};

// The dates of a figure, as in "in 2017" or "over the last 5 years by month".
struct Extent {
  std::variant<DayRange, Recent> dates;  // a range, once it is resolved
  Span by = {};                          // empty for a single figure
};

struct Aggregate {
  Name name;
  std::optional<Period> period;
  NodePtr operand;
  std::vector<NodePtr> others = {};  // the series after "with", or a bar's low and close
  bool ahead = false;
  bool until_delisted = false;
  std::optional<Extent> extent = std::nullopt;  // in place of a window
  std::optional<double> level = std::nullopt;   // of a quantile, from 0 to 1
  // These are set by the resolver.
  Day latest = kFirstDay;
  std::optional<UserAggregate> user = std::nullopt;
};

// Which stocks a query or a cross-section covers.
struct Universe {
  // kAll is all stocks and funds.
  enum class Kind { kAll, kEverySymbol, kGroup, kPortfolio, kList };

  // Whether a stock may be in it on some dates only.
  bool is_dated() const { return kind == Kind::kGroup || band != nullptr; }

  Kind kind = Kind::kAll;
  std::vector<Name> names;
  // The resolver replaces the names with one of these. Symbols are as stored, in byte order.
  std::string group;
  std::vector<std::string> symbols;
  NodePtr band = nullptr;  // with kAll, the condition that a stock is in a band
};

// A rank, an aggregate across stocks, or a series that is adjusted by one.
struct CrossSection {
  Name method;
  NodePtr operand;
  NodePtr condition = nullptr;
  std::shared_ptr<const Universe> stocks = nullptr;  // null for the query's
  std::optional<Name> label = std::nullopt;  // the column of the master in "across its sector"
  std::optional<std::string> symbol = std::nullopt;  // resolved: whose, if not the current stock's
  std::vector<NodePtr> others = {};                  // the series after "with" or "neutral to"
  std::optional<double> level = std::nullopt;        // of a quantile, or of winsorizing
  int count = 0;                                     // of the quantiles that stocks are sorted into
};

// The body of a definition that uses its own previous value, and what that is on the first day.
struct Recursive {
  NodePtr left;
  NodePtr right;
  size_t depth = 0;  // resolved: how many definitions were being expanded
};

// A definition that sorts stocks into named ranges. Its operand is the range's number, from 1.
struct Bands {
  NodePtr operand;
  std::vector<std::string> names;
};

// Resolved: the previous value of the Recursive that has this depth.
struct Previous {
  size_t depth;
};

struct SinceEvent {
  bool percent;
  NodePtr operand;
};

// "log(close)", or a definition with arguments.
struct Call {
  Name name;
  std::vector<NodePtr> others;
  std::optional<Name> symbol;
};

// Resolved: a call of a row in the table of operations.
struct Function {
  const Operation* operation;
  NodePtr operand;
  std::vector<NodePtr> others = {};
};

// "weekly close".
struct Bars {
  Span unit;
  NodePtr operand;
};

struct LastKnown {
  NodePtr operand;
  std::optional<Period> within;
};

// "if C then X else Y".
struct Choice {
  NodePtr condition;
  NodePtr left;
  NodePtr right;
};

// "days since (C)" or "days until (C)".
struct DaysFrom {
  bool until;
  NodePtr condition;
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
struct TestPeriod {
  Period from;
  Period to;
  bool window;
};

struct Compare {
  Comparison op;
  NodePtr left;
  NodePtr right;
  std::optional<TestPeriod> period;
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
  std::optional<TestPeriod> period;
};

struct Cross {
  enum class Side { kAbove, kBelow, kEither };

  Side side;
  NodePtr left;
  NodePtr right;
  std::optional<TestPeriod> period;
};

struct DateIn {
  DayRange range;
};

// Every Friday, or every March.
struct DateField {
  bool month;
  int number;
};

// "sector is "Energy"", of the current stock.
struct HasLabel {
  Name column;
  std::string value;
};

// "date is the last day of the month", among the days of any operand.
struct PeriodEdge {
  bool last;
  Span unit;
  NodePtr operand;
};

struct Missing {
  NodePtr operand;
};

// "held from (C1) until (C2)".
struct Held {
  NodePtr left;
  NodePtr right;
};

// "the first day [on or] after (C)".
struct FirstDay {
  bool on;
  NodePtr condition;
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
  using Form =
      std::variant<Number, BareName, PropertyOf, PortfolioProperty, Viewed, Read, PortfolioRead,
                   Lookup, Aggregate, CrossSection, SinceEvent, Call, Function, Bars, LastKnown,
                   Choice, DaysFrom, Offset, Calculation, Compare, Change, Cross, DateIn, DateField,
                   Recent, PeriodEdge, Missing, Held, FirstDay, HasLabel, NamedCondition, Atom,
                   Match, Logic, Not, Recursive, Previous, Bands>;

  // A constant has no days, and "the last known" takes those of what it is combined with. So does a
  // figure for a period, which among figures alone is dated on the period's last day.
  enum class Dates { kNone, kCarried, kFigure, kOwn };

  template <class... Forms>
  bool is() const {
    return (std::holds_alternative<Forms>(form) || ...);
  }
  bool is_condition() const {
    return is<Compare, Change, Cross, DateIn, DateField, Recent, PeriodEdge, Missing, Held,
              FirstDay, HasLabel, NamedCondition, Atom, Match, Logic, Not>();
  }
  // Whether it may turn out to be a defined condition.
  bool is_name() const { return is<BareName, PropertyOf, PortfolioProperty, Call>(); }

  Form form;
  size_t position;
  std::string phrase;  // its words, if it may look ahead
  size_t height = 1;
  Dates dates = Dates::kOwn;
  bool since_event = false;  // whether it has a SinceEvent in it
  size_t open_depth =
      0;           // the least of any Previous in it that is not closed by its Recursive, or 0
  Span bars = {};  // if it has one value for each week, month, quarter or year
  Unit unit = {};
  Money money = {};
};

inline constexpr size_t kTallestTree = 1000;

// Calls `visit` on each NodePtr in a form, in the order of the text.
template <class Form, class Visit>
void for_each_child(Form& form, Visit visit) {
  std::visit(
      [&](auto& parts) {
        if constexpr (requires { parts.operand; }) {
          if (parts.operand) visit(parts.operand);
        }
        if constexpr (requires { parts.others; }) {
          for (auto& other : parts.others) visit(other);
        }
        if constexpr (requires { parts.condition; }) {
          if (parts.condition) visit(parts.condition);
        }
        if constexpr (std::is_same_v<std::decay_t<decltype(parts)>, NamedCondition>)
          visit(parts.name);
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

NodePtr make_node(size_t position, Node::Form form, std::string phrase = {});
// Of two units of bars, either of which may be empty.
Span shorter_unit(Span a, Span b);
NodePtr negate_if(bool negated, const NodePtr& condition);

// The node itself, or an error if it is a condition.
NodePtr as_expression(NodePtr node);

// The comparison that is true just when `op` is false.
Comparison negated(Comparison op);
// The comparison that says the same with its sides swapped.
Comparison mirrored(Comparison op);

struct Foresight {
  Horizon horizon;
  std::string_view phrase;  // the words that look ahead
};

// Gives the furthest that any part of a formula reads ahead. The node must have been resolved.
Foresight foresight_of(const Node& node);
// Each of these two gives the first such part of a resolved formula, or null. The first is one that
// reads a later day, even if an offset takes that back.
const Node* part_looking_ahead(const Node& node);
// A figure whose period ends after `day`, and which is given to days before that end.
const Node* figure_spread_after(const Node& node, Day day);

}  // namespace mimsy::language
