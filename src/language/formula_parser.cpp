// The grammar of expressions and conditions.
#include "mimsy/language/formula_parser.h"

#include "mimsy/language/aggregates.h"
#include "mimsy/language/atoms.h"
#include "mimsy/language/date_conditions.h"
#include "mimsy/language/phrases.h"

namespace mimsy::language {
namespace {

using enum Token::Kind;

NodePtr calculation(Arithmetic op, const NodePtr& left, const NodePtr& right) {
  return make_node(left->position, Calculation{op, as_expression(left), as_expression(right)});
}

// Words that go on with a query. After "of" even these are symbols.
bool is_connective(const Token& token) {
  return token.is_any({"select", "when", "and", "or", "not", "is", "of", "as", "over", "from", "to",
                       "crosses", "repeated", "save"});
}

class FormulaParser {
 public:
  explicit FormulaParser(Tokens& tokens) : tokens_(tokens) {}

  NodePtr expression() { return as_expression(sum()); }
  NodePtr formula() { return disjunction(); }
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
    const Token& next = tokens_.peek();
    if (node->is<BareName, PropertyOf, PortfolioProperty>() &&
        (next.kind == kEnd || next.is_any({"and", "or", ")", ";", "save"}))) {
      return make_node(node->position, NamedCondition{node});
    }
    throw tokens_.expected(R"(a comparison, "is up", "is down" or "crosses")");
  }

  NodePtr joined(std::string_view word, NodePtr (FormulaParser::*rule)()) {
    NodePtr left = (this->*rule)();
    while (tokens_.peek().is(word)) {
      left = as_condition(left);
      tokens_.take();
      const NodePtr right = as_condition((this->*rule)());
      left = make_node(left->position, Logic{word == "and", left, right});
    }
    return left;
  }

  NodePtr disjunction() { return joined("or", &FormulaParser::conjunction); }
  NodePtr conjunction() { return joined("and", &FormulaParser::negation); }

  NodePtr negation() {
    if (tokens_.accept("not")) {
      return negate_if(true, as_condition(nested(&FormulaParser::negation)));
    }
    if (NodePtr date = accept_date_condition(tokens_)) return date;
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
    return make_node(subject->position,
                     Compare{is_not ? negated(*op) : *op, subject, right, accept_stretch(tokens_)});
  }

  NodePtr change(const NodePtr& subject, bool is_not) {
    const bool up = tokens_.take().is("up");
    const bool by = tokens_.accept("by");
    const std::optional<Comparison> op = accept_comparison(tokens_);
    if (!op && (by || tokens_.peek().kind == kNumber)) {
      throw tokens_.expected(R"(a comparison, such as "more than" or "at least")");
    }
    if (!op) {
      return negate_if(
          is_not, make_node(subject->position, Change{subject, up, {}, accept_stretch(tokens_)}));
    }
    const NodePtr size = expression();
    const bool percent = tokens_.accept("%") || tokens_.accept("percent");
    const Change::Amount amount{is_not ? negated(*op) : *op, size, percent, by};
    return make_node(subject->position, Change{subject, up, amount, accept_stretch(tokens_)});
  }

  NodePtr cross(const NodePtr& left) {
    tokens_.accept("does");
    const bool is_not = tokens_.accept("not");
    if (!tokens_.accept("crosses") && !tokens_.accept("cross")) throw tokens_.expected("\"cross\"");
    const Cross::Side side = tokens_.accept("above")   ? Cross::Side::kAbove
                             : tokens_.accept("below") ? Cross::Side::kBelow
                                                       : Cross::Side::kEither;
    const NodePtr right = expression();
    return negate_if(is_not,
                     make_node(left->position, Cross{side, left, right, accept_stretch(tokens_)}));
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
      const NodePtr factor = make_node(sign.begin, Number{sign.is("-") ? -1.0 : 1.0});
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
      node =
          make_node(node->position, Offset{as_expression(node), ago ? reversed(length) : length});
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
    if ((the && tokens_.peek().kind == kNumber) || starts_aggregate(0)) {
      const Period length = parse_window(tokens_);
      return aggregate(position, parse_name(tokens_, "an aggregate, such as \"average\""), length);
    }
    if (tokens_.peek().kind == kNumber) {
      return make_node(position, Number{parse_number(tokens_, "a number")});
    }
    return named(position);
  }

  // Whether a period comes `ahead` tokens on, and is not that of an offset.
  bool starts_aggregate(size_t ahead) const {
    const size_t period = period_length(tokens_, ahead);
    return period != 0 && !tokens_.peek(ahead + period).is_any({"ago", "later"});
  }

  // RAW may be a symbol, but then no name follows it.
  bool starts_raw() const {
    const Token& next = tokens_.peek(1);
    return tokens_.peek().is("raw") && (next.kind == kString || next.is("(") ||
                                        (next.kind == kWord && !is_connective(next) &&
                                         !next.is_any({"does", "cross", "less", "more", "at",
                                                       "exactly", "percent", "replacing"})));
  }

  NodePtr named(size_t position) {
    constexpr std::string_view kOperand = "a series or a number";
    if (is_connective(tokens_.peek())) throw tokens_.expected(kOperand);
    if (NodePtr atom = accept_atom(tokens_)) return atom;
    if (starts_raw()) {
      tokens_.take();
      return make_node(position, Raw{as_expression(nested(&FormulaParser::operand))});
    }
    if (tokens_.peek(2).is("of") && !is_connective(tokens_.peek(1)) &&
        tokens_.peek(1).kind != kSign && tokens_.accept("portfolio")) {
      Name property = parse_name(tokens_, "a property");
      tokens_.take();
      return make_node(position,
                       PortfolioProperty{std::move(property), parse_name(tokens_, "a portfolio")});
    }
    Name name = parse_name(tokens_, kOperand);
    if (!tokens_.peek().is("of")) return make_node(position, BareName{std::move(name)});

    // What follows may show that a word is meant as an aggregate, though none has that name.
    const size_t after = tokens_.peek(1).is_any({"the", "portfolio", "raw"}) ? 2 : 1;
    const bool compound = tokens_.peek(1).is("(") || tokens_.peek(2).is("of") ||
                          (!is_connective(tokens_.peek(after)) &&
                           tokens_.peek(after).kind != kSign && tokens_.peek(after + 1).is("of")) ||
                          starts_aggregate(after);
    if (!name.quoted && (compound || find_aggregate(name.text))) {
      return aggregate(position, std::move(name), {});
    }
    tokens_.take();
    return make_node(position, PropertyOf{std::move(name), parse_name(tokens_, "a symbol")});
  }

  NodePtr aggregate(size_t position, Name name, std::optional<Period> period) {
    tokens_.expect("of");
    const NodePtr inner = as_expression(nested(&FormulaParser::operand));
    return make_node(position, Aggregate{std::move(name), period, inner, {}});
  }

  Tokens& tokens_;
  size_t depth_ = 0;
};

}  // namespace

NodePtr parse_expression(Tokens& tokens) { return FormulaParser(tokens).expression(); }

NodePtr parse_formula(Tokens& tokens) { return FormulaParser(tokens).formula(); }

NodePtr parse_condition(Tokens& tokens) { return FormulaParser(tokens).condition(); }

}  // namespace mimsy::language
