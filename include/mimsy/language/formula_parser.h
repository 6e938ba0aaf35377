// The grammar of expressions and conditions, loosest binding first:
//
//   or      := and { "or" and }
//   and     := not { "and" not }
//   not     := "not" not | date-condition | sum [ comparison | change | cross | "is missing"
//                                               | "is" string ]
//   sum     := product { ("+" | "-") product }
//   product := signed { ("*" | "/") signed }
//   signed  := ("-" | "+") signed | shifted [ "^" signed ]
//   shifted := operand { period ("ago" | "later") | view }
//   view    := "in" currency | count "periods ago" | "as first reported"
//   operand := number ["%"] | atom | "(" or ")" | "if" or "then" sum ["else" sum] | ["the"] named
//   named   := name | property "of" symbol | "portfolio" property "of" portfolio
//            | name "(" or {"," or} ")" ["of" symbol] | aggregate
//            | ("raw" | "weekly" | ...) operand | "last known" operand ["within" period]
//            | "days" ("since" | "until") operand | "held from" operand "until" operand
//            | "trailing" count unit fold "of" operand | property ["of" symbol] "in portfolio"
//            portfolio | "first day" ["on or"] "after" operand
//   aggregate := [["next"] period] [number "%"] name "of" operand ["with" operand | "out of" count]
//                [ "since the event" | [("across" | "within") stocks] [("where" | "among") operand]
//                ] [extent] ["or until delisted"]
//
// A sum may be followed by "neutral to" shifted {"and" shifted}, or "winsorized at" number "%"
// ["across" stocks].
//
// Expressions and conditions share one grammar, so the parser need not guess which a parenthesis
// holds. Each rule checks afterwards that it got the kind that it needs.
#pragma once

#include "mimsy/language/lexer.h"
#include "mimsy/language/syntax.h"

namespace mimsy::language {

inline constexpr size_t kDeepestNesting = 100;

// Whether the token is a word such as "when" that joins clauses. After "of", it is still a symbol.
bool is_connective(const Token& token);

class FormulaParser {
 public:
  explicit FormulaParser(Tokens& tokens) : tokens_(tokens) {}

  NodePtr expression() { return as_expression(sum()); }
  NodePtr condition() { return as_condition(formula()); }
  // Parses either an expression or a condition.
  NodePtr formula();

 private:
  using Rule = NodePtr (FormulaParser::*)();

  NodePtr nested(Rule rule);
  // Marks the tokens from `first` on as those of the node.
  NodePtr noted(size_t first, NodePtr node) const;
  NodePtr named_condition(const NodePtr& name) const;
  NodePtr as_condition(NodePtr node);
  NodePtr joined(std::string_view word, Rule rule);
  NodePtr conjunction();
  NodePtr negation();
  NodePtr test(const NodePtr& subject);
  NodePtr change(const NodePtr& subject, bool is_not);
  NodePtr cross(const NodePtr& left);
  NodePtr sum();
  NodePtr product();
  NodePtr signed_term();
  NodePtr shifted();
  NodePtr with_offsets(NodePtr node, size_t first);
  template <class Test>
  NodePtr with_period(const NodePtr& subject, Test test);
  // Makes a node that may read future days. It keeps its text from token `first` on, for messages.
  NodePtr looking_ahead(size_t position, size_t first, Node::Form form) const;

  NodePtr operand();
  NodePtr primary();
  NodePtr series_operand();
  NodePtr condition_operand();
  NodePtr choice(size_t position);
  NodePtr prefixed(size_t position);
  NodePtr named(size_t position);
  NodePtr property_of(size_t position, Name name);
  NodePtr call(size_t position, Name name);
  NodePtr windowed(size_t position, std::optional<Period> period);
  Period computed_window();
  NodePtr aggregate(size_t position, const Name& name, std::optional<Period> period,
                    std::optional<double> level = {});
  NodePtr adjusted(NodePtr series);
  bool accept_stocks(CrossSection& section);
  NodePtr with_extent(size_t position, Aggregate aggregate);
  NodePtr next_aggregate(size_t position);
  NodePtr cross_section(size_t position, CrossSection section);
  bool is_aggregate_of(const Name& name) const;

  Tokens& tokens_;
  size_t depth_ = 0;
  // Whether this is the operand of an aggregate such as "average", which takes any "across" for
  // itself.
  bool is_across_taken_ = false;
  bool is_in_amount_ = false;  // of a change, whose "%" applies to all of it
};

}  // namespace mimsy::language
