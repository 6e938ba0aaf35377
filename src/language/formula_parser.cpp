// The grammar of expressions and conditions.
#include "mimsy/language/formula_parser.h"

#include <algorithm>
#include <cmath>

#include "mimsy/language/aggregates.h"
#include "mimsy/language/date_conditions.h"
#include "mimsy/language/phrases.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using enum Token::Kind;

NodePtr make(size_t position, Node::Form form, std::initializer_list<NodePtr> children = {}) {
  size_t height = 1;
  for (const NodePtr& child : children) height = std::max(height, child->height + 1);
  if (height > kTallestTree) {
    throw Error(sqlstate::kTooComplex, "query chains more than {} operations", kTallestTree)
        .at(position);
  }
  return std::make_shared<Node>(Node{std::move(form), position, height});
}

NodePtr as_expression(NodePtr node) {
  if (!node->is_condition()) return node;
  throw Error(sqlstate::kTypeMismatch, "expected a number or a series, but found a condition")
      .at(node->position);
}

NodePtr calculation(Arithmetic op, const NodePtr& left, const NodePtr& right) {
  return make(left->position, Calculation{op, as_expression(left), as_expression(right)},
              {left, right});
}

NodePtr negate_if(bool negated, const NodePtr& condition) {
  return negated ? make(condition->position, Not{condition}, {condition}) : condition;
}

// Words that go on with a query. After "of" even these are symbols.
bool is_connective(const Token& token) {
  return token.is_any({"select", "when", "and", "or", "not", "is", "of", "as", "over", "from", "to",
                       "crosses", "repeated"});
}

class FormulaParser {
 public:
  explicit FormulaParser(Tokens& tokens) : tokens_(tokens) {}

  NodePtr expression() { return as_expression(sum()); }
  NodePtr condition() { return as_condition(disjunction()); }

 private:
  // Every rule that can reach itself comes through here.
  NodePtr nested(NodePtr (FormulaParser::*rule)()) {
    if (++depth_ > kDeepestNesting) {
      throw Error(sqlstate::kTooComplex, "query nests more than {} deep", kDeepestNesting)
          .at(tokens_.peek().begin);
    }
    NodePtr node = (this->*rule)();
    --depth_;
    return node;
  }

  // Call straight after parsing `node`, so that the error points to where a test should go on.
  NodePtr as_condition(NodePtr node) {
    if (node->is_condition()) return node;
    throw tokens_.expected(R"(a comparison, "is up", "is down" or "crosses")");
  }

  NodePtr joined(std::string_view word, NodePtr (FormulaParser::*rule)()) {
    NodePtr left = (this->*rule)();
    while (tokens_.peek().is(word)) {
      as_condition(left);
      tokens_.take();
      const NodePtr right = as_condition((this->*rule)());
      left = make(left->position, Logic{word == "and", left, right}, {left, right});
    }
    return left;
  }

  NodePtr disjunction() { return joined("or", &FormulaParser::conjunction); }
  NodePtr conjunction() { return joined("and", &FormulaParser::negation); }

  NodePtr negation() {
    const size_t position = tokens_.peek().begin;
    if (tokens_.accept("not")) {
      return negate_if(true, as_condition(nested(&FormulaParser::negation)));
    }
    if (std::optional<DateCondition> date = accept_date_condition(tokens_)) {
      return negate_if(date->negated, make(position, std::move(date->form)));
    }
    const NodePtr subject = sum();
    return subject->is_condition() ? subject : test(subject);
  }

  // The subject alone if no test follows.
  NodePtr test(const NodePtr& subject) {
    if (tokens_.peek().is_any({"crosses", "cross", "does", "not"})) return cross(subject);
    const bool is = tokens_.accept("is");
    const bool is_not = is && tokens_.accept("not");
    if (is && tokens_.peek().is_any({"up", "down"})) return change(subject, is_not);
    const std::optional<Comparison> op = accept_comparison(tokens_);
    if (!op && is) throw tokens_.expected(R"("up", "down" or a comparison)");
    if (!op) return subject;
    const NodePtr right = expression();
    return make(subject->position,
                Compare{is_not ? negated(*op) : *op, subject, right, accept_stretch(tokens_)},
                {subject, right});
  }

  NodePtr change(const NodePtr& subject, bool is_not) {
    const bool up = tokens_.take().is("up");
    const bool by = tokens_.accept("by");
    const std::optional<Comparison> op = accept_comparison(tokens_);
    if (!op && (by || tokens_.peek().kind == kNumber)) {
      throw tokens_.expected(R"(a comparison, such as "more than" or "at least")");
    }
    if (!op) {
      return negate_if(is_not, make(subject->position,
                                    Change{subject, up, {}, accept_stretch(tokens_)}, {subject}));
    }
    const NodePtr size = expression();
    const bool percent = tokens_.accept("%") || tokens_.accept("percent");
    const Change::Amount amount{is_not ? negated(*op) : *op, size, percent, by};
    return make(subject->position, Change{subject, up, amount, accept_stretch(tokens_)},
                {subject, size});
  }

  NodePtr cross(const NodePtr& left) {
    tokens_.accept("does");
    const bool is_not = tokens_.accept("not");
    if (!tokens_.accept("crosses") && !tokens_.accept("cross")) throw tokens_.expected("\"cross\"");
    const Cross::Side side = tokens_.accept("above")   ? Cross::Side::kAbove
                             : tokens_.accept("below") ? Cross::Side::kBelow
                                                       : Cross::Side::kEither;
    const NodePtr right = expression();
    return negate_if(is_not, make(left->position, Cross{side, left, right, accept_stretch(tokens_)},
                                  {left, right}));
  }

  NodePtr sum() {
    NodePtr left = product();
    while (tokens_.peek().is_any({"+", "-"})) {
      const Arithmetic op = tokens_.take().is("+") ? Arithmetic::kAdd : Arithmetic::kSubtract;
      left = calculation(op, left, product());
    }
    return left;
  }

  NodePtr product() {
    NodePtr left = signed_term();
    while (tokens_.peek().is_any({"*", "/"})) {
      const Arithmetic op = tokens_.take().is("*") ? Arithmetic::kMultiply : Arithmetic::kDivide;
      left = calculation(op, left, signed_term());
    }
    return left;
  }

  NodePtr signed_term() {
    if (tokens_.peek().is_any({"-", "+"})) {
      const Token& sign = tokens_.take();
      const NodePtr factor = make(sign.begin, Number{sign.is("-") ? -1.0 : 1.0});
      return calculation(Arithmetic::kMultiply, factor, nested(&FormulaParser::signed_term));
    }
    NodePtr base = shifted();
    if (!tokens_.accept("^")) return base;
    return calculation(Arithmetic::kPower, base, nested(&FormulaParser::signed_term));
  }

  NodePtr shifted() {
    NodePtr node = operand();
    while (tokens_.peek().kind == kNumber) {
      const Period length = parse_period(tokens_);
      const bool ago = tokens_.accept("ago");
      if (!ago && !tokens_.accept("later")) throw tokens_.expected(R"("ago" or "later")");
      node = make(node->position, Offset{as_expression(node), ago ? reversed(length) : length},
                  {node});
    }
    return node;
  }

  NodePtr operand() {
    const size_t position = tokens_.peek().begin;
    if (tokens_.accept("(")) {
      NodePtr inner = nested(&FormulaParser::disjunction);
      tokens_.expect(")");
      return inner;
    }
    const bool the = tokens_.peek(1).kind != kSign && tokens_.peek(1).kind != kEnd &&
                     !is_connective(tokens_.peek(1)) && tokens_.accept("the");
    const size_t period = period_length(tokens_);
    if (tokens_.peek().kind == kNumber &&
        (the || (period != 0 && !tokens_.peek(period).is_any({"ago", "later"})))) {
      const Period length = parse_window(tokens_);
      return aggregate(position, parse_name(tokens_, "an aggregate, such as \"average\""), length);
    }
    if (tokens_.peek().kind == kNumber) return number();
    return named(position);
  }

  NodePtr number() {
    const Token& token = tokens_.take();
    const double value = *parse_double(token.text);
    if (!std::isfinite(value)) {
      throw Error(sqlstate::kOutOfRange, "number {} is too large", abbreviate(token.text))
          .at(token.begin);
    }
    return make(token.begin, Number{value});
  }

  NodePtr named(size_t position) {
    constexpr std::string_view kOperand = "a series or a number";
    if (is_connective(tokens_.peek())) throw tokens_.expected(kOperand);
    Name name = parse_name(tokens_, kOperand);
    if (!tokens_.peek().is("of")) return make(position, BareName{std::move(name)});

    // What follows may show that a word is meant as an aggregate, though none has that name.
    const bool compound = tokens_.peek(1).is("(") || tokens_.peek(2).is("of") ||
                          (tokens_.peek(1).is("the") && tokens_.peek(3).is("of"));
    if (!name.quoted && (compound || find_aggregate(name.text))) {
      return aggregate(position, std::move(name), {});
    }
    tokens_.take();
    return make(position, PropertyOf{std::move(name), parse_name(tokens_, "a symbol")});
  }

  NodePtr aggregate(size_t position, Name name, std::optional<Period> period) {
    require_aggregate(name);
    tokens_.expect("of");
    const NodePtr inner = as_expression(nested(&FormulaParser::operand));
    return make(position, Aggregate{std::move(name), period, inner}, {inner});
  }

  Tokens& tokens_;
  size_t depth_ = 0;
};

}  // namespace

NodePtr parse_expression(Tokens& tokens) { return FormulaParser(tokens).expression(); }

NodePtr parse_condition(Tokens& tokens) { return FormulaParser(tokens).condition(); }

}  // namespace mimsy::language
