// The grammar of conditions and arithmetic.
#include "mimsy/language/formula_parser.h"

#include "mimsy/language/date_conditions.h"
#include "mimsy/language/phrases.h"

namespace mimsy::language {
namespace {

using enum Token::Kind;

NodePtr calculation(Arithmetic op, const NodePtr& left, const NodePtr& right) {
  return make_node(left->position, Calculation{op, as_expression(left), as_expression(right)});
}

}  // namespace

bool is_connective(const Token& token) {
  return token.is_any({"select", "when", "and", "or", "not", "is", "of", "as", "over", "from", "to",
                       "crosses", "repeated", "save"});
}

// Every rule that can reach itself comes through here.
NodePtr FormulaParser::nested(Rule rule) {
  if (++depth_ > kDeepestNesting) {
    throw Error(sqlstate::kTooComplex, "query nests more than {} deep", kDeepestNesting)
        .at(tokens_.peek().begin);
  }
  NodePtr node = (this->*rule)();
  --depth_;
  return node;
}

// Call straight after parsing `node`, so that the error points to where a test should go on.
NodePtr FormulaParser::as_condition(NodePtr node) {
  if (node->is_condition()) return node;
  const Token& next = tokens_.peek();
  if (node->is_name() &&
      (next.kind == kEnd || next.is_any({"and", "or", ")", ",", ";", "save", "at", "top", "bottom",
                                         "by", "then", "replacing"}))) {
    return make_node(node->position, NamedCondition{node});
  }
  throw tokens_.expected(R"(a comparison, "is up", "is down" or "crosses")");
}

NodePtr FormulaParser::looking_ahead(size_t position, size_t first, Node::Form form) const {
  constexpr size_t kLongestPhrase = 16;  // in tokens
  first = std::max(first + kLongestPhrase, tokens_.index()) - kLongestPhrase;
  return make_node(position, std::move(form), tokens_.text_since(first));
}

NodePtr FormulaParser::joined(std::string_view word, Rule rule) {
  NodePtr left = (this->*rule)();
  while (tokens_.peek().is(word)) {
    left = as_condition(left);
    tokens_.take();
    const NodePtr right = as_condition((this->*rule)());
    left = make_node(left->position, Logic{word == "and", left, right});
  }
  return left;
}

NodePtr FormulaParser::formula() { return joined("or", &FormulaParser::conjunction); }
NodePtr FormulaParser::conjunction() { return joined("and", &FormulaParser::negation); }

NodePtr FormulaParser::negation() {
  if (tokens_.accept("not")) return negate_if(true, as_condition(nested(&FormulaParser::negation)));
  if (NodePtr date = accept_date_condition(tokens_)) return date;
  const NodePtr subject = sum();
  return subject->is_condition() ? subject : test(subject);
}

template <class Test>
NodePtr FormulaParser::with_stretch(const NodePtr& subject, Test test) {
  const size_t first = tokens_.index();
  test.stretch = accept_stretch(tokens_);
  return looking_ahead(subject->position, first, std::move(test));
}

// The subject alone if no test follows.
NodePtr FormulaParser::test(const NodePtr& subject) {
  if (tokens_.peek().is_any({"crosses", "cross", "does", "not"})) return cross(subject);
  const bool is = tokens_.accept("is");
  const bool is_not = is && tokens_.accept("not");
  if (is && tokens_.peek().is_any({"up", "down"})) return change(subject, is_not);
  if (is && tokens_.accept("missing")) {
    return negate_if(is_not, make_node(subject->position, Missing{subject}));
  }
  std::optional<Comparison> op = accept_comparison(tokens_);
  if (!op && is && (tokens_.peek().kind == kNumber || tokens_.peek().is("-")))
    op = Comparison::kEqual;
  if (!op && is) throw tokens_.expected(R"("up", "down", "missing" or a comparison)");
  if (!op) return subject;
  return with_stretch(subject, Compare{is_not ? negated(*op) : *op, subject, expression(), {}});
}

NodePtr FormulaParser::change(const NodePtr& subject, bool is_not) {
  const bool up = tokens_.take().is("up");
  const bool by = tokens_.accept("by");
  const std::optional<Comparison> op = accept_comparison(tokens_);
  if (!op && (by || tokens_.peek().kind == kNumber)) {
    throw tokens_.expected(R"(a comparison, such as "more than" or "at least")");
  }
  if (!op) return negate_if(is_not, with_stretch(subject, Change{subject, up, {}, {}}));
  const NodePtr size = expression();
  const bool percent = tokens_.accept("%") || tokens_.accept("percent");
  const Change::Amount amount{is_not ? negated(*op) : *op, size, percent, by};
  return with_stretch(subject, Change{subject, up, amount, {}});
}

NodePtr FormulaParser::cross(const NodePtr& left) {
  tokens_.accept("does");
  const bool is_not = tokens_.accept("not");
  if (!tokens_.accept("crosses") && !tokens_.accept("cross")) throw tokens_.expected("\"cross\"");
  const Cross::Side side = tokens_.accept("above")   ? Cross::Side::kAbove
                           : tokens_.accept("below") ? Cross::Side::kBelow
                                                     : Cross::Side::kEither;
  return negate_if(is_not, with_stretch(left, Cross{side, left, expression(), {}}));
}

NodePtr FormulaParser::sum() {
  NodePtr left = product();
  while (tokens_.peek().is_any({"+", "-"})) {
    const Arithmetic op = tokens_.take().is("+") ? Arithmetic::kAdd : Arithmetic::kSubtract;
    left = calculation(op, left, product());
  }
  return left;
}

NodePtr FormulaParser::product() {
  NodePtr left = signed_term();
  while (tokens_.peek().is_any({"*", "/"})) {
    const Arithmetic op = tokens_.take().is("*") ? Arithmetic::kMultiply : Arithmetic::kDivide;
    left = calculation(op, left, signed_term());
  }
  return left;
}

NodePtr FormulaParser::signed_term() {
  if (tokens_.peek().is_any({"-", "+"})) {
    const Token& sign = tokens_.take();
    const NodePtr factor = make_node(sign.begin, Number{sign.is("-") ? -1.0 : 1.0});
    return calculation(Arithmetic::kMultiply, factor, nested(&FormulaParser::signed_term));
  }
  NodePtr base = shifted();
  if (!tokens_.accept("^")) return base;
  return calculation(Arithmetic::kPower, base, nested(&FormulaParser::signed_term));
}

NodePtr FormulaParser::shifted() {
  const size_t first = tokens_.index();
  NodePtr node = with_offsets(operand(), first);
  if (tokens_.comes("since the event")) {
    throw Error(sqlstate::kSyntax,
                R"(only move and pcmove count "since the event", and with no period)")
        .at(tokens_.peek().begin);
  }
  if (!tokens_.peek().is("across")) return node;
  throw Error(
      sqlstate::kSyntax,
      R"(only average, sum, min, max, median, stdev and count go "across", and with no period)")
      .with_hint(
          R"(Write, for instance, "the average of the 20 day pcmove of close across stocks".)")
      .at(tokens_.peek().begin);
}

NodePtr FormulaParser::with_offsets(NodePtr node, size_t first) {
  while (tokens_.peek().kind == kNumber) {
    const Period length = parse_period(tokens_);
    const bool ago = tokens_.accept("ago");
    if (!ago && !tokens_.accept("later")) throw tokens_.expected(R"("ago" or "later")");
    const Offset offset{as_expression(node), ago ? reversed(length) : length};
    node = ago ? make_node(node->position, offset) : looking_ahead(node->position, first, offset);
  }
  return node;
}

}  // namespace mimsy::language
