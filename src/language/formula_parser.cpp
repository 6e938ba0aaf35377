// The grammar of conditions and arithmetic.
#include "mimsy/language/formula_parser.h"

#include "mimsy/language/aggregates.h"
#include "mimsy/language/atoms.h"
#include "mimsy/language/marks.h"
#include "mimsy/language/phrases.h"
#include "mimsy/market/portfolio.h"
#include "mimsy/text.h"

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

// Every recursive rule is called through here, which limits the depth of nesting.
NodePtr FormulaParser::nested(Rule rule) {
  if (++depth_ > kDeepestNesting) {
    throw Error(sqlstate::kTooComplex, "query nests more than {} deep", kDeepestNesting)
        .at(tokens_.peek().begin);
  }
  const size_t first = tokens_.index();
  NodePtr node = noted(first, (this->*rule)());
  --depth_;
  return node;
}

NodePtr FormulaParser::noted(size_t first, NodePtr node) const {
  if (tokens_.marks != nullptr)
    mark(tokens_, node->is_condition() ? Sort::kCondition : Sort::kSeries, first);
  return node;
}

NodePtr FormulaParser::named_condition(const NodePtr& name) const {
  if (tokens_.marks != nullptr) tokens_.marks->make_condition();
  return make_node(name->position, NamedCondition{name});
}

// Call straight after parsing `node`, so that the error points to where a test should go on.
NodePtr FormulaParser::as_condition(NodePtr node) {
  if (node->is_condition()) return node;
  const Token& next = tokens_.peek();
  if (node->is_name() &&
      (next.kind == kEnd || next.is_any({"and", "or", ")", ",", ";", "save", "at", "top", "bottom",
                                         "by", "then", "replacing", "order", "sorted", "limit"}))) {
    return named_condition(node);
  }
  throw tokens_.expected(R"(a comparison, "is up", "is down" or "crosses")");
}

NodePtr FormulaParser::looking_ahead(size_t position, size_t first, Node::Form form) const {
  constexpr size_t kLongestPhrase = 16;  // in tokens
  first = std::max(first + kLongestPhrase, tokens_.index()) - kLongestPhrase;
  return make_node(position, std::move(form), tokens_.text_since(first));
}

NodePtr FormulaParser::joined(std::string_view word, Rule rule) {
  const size_t first = tokens_.index();
  NodePtr left = noted(first, (this->*rule)());
  while (tokens_.peek().is(word)) {
    left = as_condition(left);
    tokens_.take();
    const size_t second = tokens_.index();
    const NodePtr right = as_condition(noted(second, (this->*rule)()));
    left = noted(first, make_node(left->position, Logic{word == "and", left, right}));
  }
  return left;
}

NodePtr FormulaParser::formula() {
  const bool was_in_amount = std::exchange(is_in_amount_, false);
  const bool was_across_taken = std::exchange(is_across_taken_, false);
  NodePtr node = joined("or", &FormulaParser::conjunction);
  is_in_amount_ = was_in_amount;
  is_across_taken_ = was_across_taken;
  return node;
}

NodePtr FormulaParser::conjunction() { return joined("and", &FormulaParser::negation); }

NodePtr FormulaParser::negation() {
  if (tokens_.accept("not")) return negate_if(true, as_condition(nested(&FormulaParser::negation)));
  if (NodePtr date = accept_date_condition(tokens_)) return date;
  const NodePtr subject = sum();
  return subject->is_condition() ? subject : test(subject);
}

template <class Test>
NodePtr FormulaParser::with_period(const NodePtr& subject, Test test) {
  const size_t first = tokens_.index();
  test.period = marked(tokens_, Sort::kClause, [&] { return accept_test_period(tokens_); });
  return looking_ahead(subject->position, first, std::move(test));
}

// Parses the comparison or other test that follows `subject`. With none, gives `subject` itself.
NodePtr FormulaParser::test(const NodePtr& subject) {
  if (tokens_.peek().is_any({"crosses", "cross", "does", "not"})) return cross(subject);
  const bool is = tokens_.accept("is");
  const bool is_not = is && tokens_.accept("not");
  if (is && tokens_.peek().is_any({"up", "down"})) return change(subject, is_not);
  if (is && tokens_.accept("missing")) {
    return negate_if(is_not, make_node(subject->position, Missing{subject}));
  }
  if (const auto* column = std::get_if<BareName>(&subject->form);
      column != nullptr && is && tokens_.peek().kind == kString) {
    const std::string label = marked(tokens_, Sort::kLabel, [&] { return tokens_.take().text; });
    return negate_if(is_not, make_node(subject->position, HasLabel{column->name, label}));
  }
  std::optional<Comparison> op = accept_comparison(tokens_);
  if (!op && is && (tokens_.peek().kind == kNumber || tokens_.peek().is("-")))
    op = Comparison::kEqual;
  if (!op && is) throw tokens_.expected(R"("up", "down", "missing" or a comparison)");
  if (!op) return subject;
  return with_period(subject, Compare{is_not ? negated(*op) : *op, subject, expression(), {}});
}

NodePtr FormulaParser::change(const NodePtr& subject, bool is_not) {
  const bool up = tokens_.take().is("up");
  const size_t first = tokens_.index();
  const bool by = tokens_.accept("by");
  const std::optional<Comparison> op = accept_comparison(tokens_);
  if (!op && (by || tokens_.peek().kind == kNumber)) {
    throw tokens_.expected(R"(a comparison, such as "more than" or "at least")");
  }
  if (!op) return negate_if(is_not, with_period(subject, Change{subject, up, {}, {}}));
  const bool was_in_amount = std::exchange(is_in_amount_, true);
  const NodePtr size = expression();
  is_in_amount_ = was_in_amount;
  const bool percent = tokens_.accept("%") || tokens_.accept("percent");
  mark(tokens_, Sort::kClause, first);
  const Change::Amount amount{is_not ? negated(*op) : *op, size, percent, by};
  return with_period(subject, Change{subject, up, amount, {}});
}

NodePtr FormulaParser::cross(const NodePtr& left) {
  tokens_.accept("does");
  const bool is_not = tokens_.accept("not");
  if (!tokens_.accept("crosses") && !tokens_.accept("cross")) throw tokens_.expected("\"cross\"");
  const Cross::Side side = tokens_.accept("above")   ? Cross::Side::kAbove
                           : tokens_.accept("below") ? Cross::Side::kBelow
                                                     : Cross::Side::kEither;
  return negate_if(is_not, with_period(left, Cross{side, left, expression(), {}}));
}

NodePtr FormulaParser::sum() {
  const size_t first = tokens_.index();
  NodePtr left = product();
  while (tokens_.peek().is_any({"+", "-"})) {
    const Arithmetic op = tokens_.take().is("+") ? Arithmetic::kAdd : Arithmetic::kSubtract;
    left = noted(first, calculation(op, left, product()));
  }
  while (tokens_.comes("neutral to") || tokens_.comes("winsorized at"))
    left = noted(first, adjusted(left));
  return left;
}

NodePtr FormulaParser::product() {
  const size_t first = tokens_.index();
  NodePtr left = signed_term();
  while (tokens_.peek().is_any({"*", "/"})) {
    const Arithmetic op = tokens_.take().is("*") ? Arithmetic::kMultiply : Arithmetic::kDivide;
    left = noted(first, calculation(op, left, signed_term()));
  }
  return left;
}

NodePtr FormulaParser::signed_term() {
  const size_t first = tokens_.index();
  if (tokens_.peek().is_any({"-", "+"})) {
    const Token& sign = tokens_.take();
    const NodePtr factor = make_node(sign.begin, Number{sign.is("-") ? -1.0 : 1.0});
    return noted(first,
                 calculation(Arithmetic::kMultiply, factor, nested(&FormulaParser::signed_term)));
  }
  NodePtr base = shifted();
  if (!tokens_.accept("^")) return base;
  return noted(first, calculation(Arithmetic::kPower, base, nested(&FormulaParser::signed_term)));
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
  throw Error(sqlstate::kSyntax, R"(this aggregate does not go "across", or has a period)")
      .with_hint(
          R"(Write, for instance, "the average of the 20 day pcmove of close across stocks".)")
      .at(tokens_.peek().begin);
}

NodePtr FormulaParser::with_offsets(NodePtr node, size_t first) {
  for (node = noted(first, with_views(tokens_, node)); tokens_.peek().kind == kNumber;
       node = noted(first, with_views(tokens_, node))) {
    const Period length = parse_period(tokens_);
    const bool ago = tokens_.accept("ago");
    if (!ago && !tokens_.accept("later")) throw tokens_.expected(R"("ago" or "later")");
    const Offset offset{as_expression(node), ago ? reversed(length) : length};
    node = ago ? make_node(node->position, offset) : looking_ahead(node->position, first, offset);
  }
  return node;
}

namespace {

// Whether a period comes `ahead` tokens on, and is not that of an offset.
bool starts_aggregate(const Tokens& tokens, size_t ahead) {
  const size_t period = period_length(tokens, ahead);
  return period != 0 && !tokens.peek(ahead + period).is_any({"ago", "later"});
}

// Whether an operand starts `ahead` tokens on, as opposed to a word that may follow an operand.
bool starts_operand(const Tokens& tokens, size_t ahead) {
  const Token& token = tokens.peek(ahead);
  if (token.kind == kString || token.is("(") || starts_aggregate(tokens, ahead)) return true;
  if (token.is("^"))
    return !tokens.peek(ahead - 1).touches(token) && token.touches(tokens.peek(ahead + 1));
  return token.kind == kWord && !is_connective(token) &&
         (tokens.peek(ahead + 1).is("of") ||
          !token.is_any({"does",  "cross",  "less",    "more",    "greater",   "above",
                         "below", "at",     "exactly", "percent", "replacing", "by",
                         "top",   "bottom", "then",    "else",    "with",      "across",
                         "among", "where",  "within",  "since",   "until"}));
}

// Whether a prefix such as "raw", "weekly" or "days since" starts `ahead` tokens on.
bool starts_prefix(const Tokens& tokens, size_t ahead) {
  const Token& word = tokens.peek(ahead);
  if (word.is("raw") || bar_unit_of(word)) return starts_operand(tokens, ahead + 1);
  if (word.is("trailing")) {
    const Token& unit = tokens.peek(ahead + (tokens.peek(ahead + 2).is("-") ? 3 : 2));
    return tokens.peek(ahead + 1).kind == kNumber &&
           (unit.is_any({"period", "periods"}) || unit_span(unit).value_or(Span{}).months != 0);
  }
  if (word.is("next")) {
    return starts_aggregate(tokens, ahead + 1) ||
           (unit_span(tokens.peek(ahead + 1)) && tokens.peek(ahead + 3).is("of"));
  }
  for (const std::string_view words :
       {"last known", "days since", "days until", "bars since", "bars until", "held from",
        "first day after", "first day on or after"}) {
    if (tokens.comes(words, ahead)) return true;
  }
  return tokens.comes("count across", ahead);
}

NodePtr& last_operand(Aggregate& aggregate) {
  return aggregate.others.empty() ? aggregate.operand : aggregate.others.back();
}

// With no period, "stdev of ibm" may be a property again.
NodePtr without_extent(size_t position, Aggregate aggregate) {
  const auto* bare = std::get_if<BareName>(&aggregate.operand->form);
  if (bare == nullptr || hides_property(aggregate.name.text) || !aggregate.others.empty())
    return make_node(position, std::move(aggregate));
  return make_node(position, PropertyOf{aggregate.name, bare->name});
}

// Moves the period that ends a phrase with no closing parenthesis from there to `extent`.
NodePtr take_final_extent(const NodePtr& node, std::optional<Extent>& extent) {
  Node::Form form = node->form;
  NodePtr* last = nullptr;
  if (auto* aggregate = std::get_if<Aggregate>(&form)) {
    extent = std::exchange(aggregate->extent, {});
    if (extent) return without_extent(node->position, std::move(*aggregate));
    if (!aggregate->until_delisted) last = &last_operand(*aggregate);
  } else if (auto* choice = std::get_if<Choice>(&form)) {
    const auto* number = std::get_if<Number>(&choice->right->form);
    last = number != nullptr && std::isnan(number->value) ? &choice->left : &choice->right;
  } else if (const auto* known = std::get_if<LastKnown>(&form);
             known != nullptr ? !known->within : node->is<Bars, Viewed, Calculation>()) {
    for_each_child(form, [&](NodePtr& child) { last = &child; });
  }
  if (last != nullptr) *last = take_final_extent(*last, extent);
  return extent ? make_node(node->position, std::move(form), node->phrase) : node;
}

// Whether "80% quantile" comes next.
bool starts_level(const Tokens& tokens) {
  return tokens.peek().kind == kNumber && tokens.comes("% quantile", 1);
}

double parse_percentage(Tokens& tokens, double most) {
  const size_t position = tokens.peek().begin;
  const double percent = parse_number(tokens, "a percentage");
  tokens.expect("%");
  if (percent < 0 || percent > most)
    throw Error(sqlstate::kBadArgument, "this must be from 0% to {}%", most).at(position);
  return percent / 100;
}

// Whether "(n / 2) day wma" and the like comes next.
bool starts_computed_window(const Tokens& tokens) {
  constexpr size_t kLongest = 40;  // in tokens
  size_t ahead = 0;
  for (int depth = 0; ahead < kLongest && (ahead == 0 ? tokens.peek().is("(") : depth > 0); ++ahead)
    depth += tokens.peek(ahead).is("(") ? 1 : tokens.peek(ahead).is(")") ? -1 : 0;
  return ahead != 0 && tokens.peek(ahead - 1).is(")") &&
         tokens.peek(ahead).is_any({"day", "days", "bar", "bars"});
}

// NaN unless it is arithmetic on numbers.
double value_of_constant(const Node& node) {
  if (const auto* number = std::get_if<Number>(&node.form)) return number->value;
  if (const auto* both = std::get_if<Calculation>(&node.form)) {
    return calculate_constants(both->op, value_of_constant(*both->left),
                               value_of_constant(*both->right));
  }
  const auto* call = std::get_if<Call>(&node.form);
  const Operation* function = call != nullptr ? find_function(call->name.text) : nullptr;
  if (function == nullptr || call->others.size() != 1 || function->parameters.size() != 1)
    return NAN;
  return apply_to_constant(*function, value_of_constant(*call->others.front()));
}

bool starts_stocks(const Tokens& tokens, size_t ahead) {
  return tokens.peek(ahead).is("across") || tokens.comes("within its", ahead);
}

bool starts_choice(const Tokens& tokens) {
  return tokens.peek().is("if") &&
         (starts_operand(tokens, 1) || tokens.peek(1).is("not") ||
          (tokens.peek(1).kind == kNumber && period_length(tokens, 1) == 0) ||
          (tokens.peek(1).is("-") && tokens.peek(1).touches(tokens.peek(2)) &&
           !tokens.peek().touches(tokens.peek(1))));
}

// Whether, after any offsets, an ending such as "across" or "with" comes that suits this aggregate.
bool has_ending(const Tokens& tokens, size_t ahead, std::string_view name, bool is_across_taken) {
  ahead += views_length(tokens, ahead);
  while (const size_t period = period_length(tokens, ahead))
    ahead += period + 1 + views_length(tokens, ahead + period + 1);
  const Token& word = tokens.peek(ahead);
  return (starts_stocks(tokens, ahead) && goes_across(name)) ||
         (word.is("among") && is_rank(name)) ||
         (is_for_each_stock(name) && starts_stocks(tokens, ahead) &&
          !(word.is("across") && is_across_taken)) ||
         (same_word(name, "quantile") && tokens.comes("out of", ahead)) ||
         (word.is("since") && !starts_extent(tokens, ahead) &&
          (same_word(name, "move") || same_word(name, "pcmove"))) ||
         (word.is("with") && takes_two_series(name));
}

}  // namespace

NodePtr FormulaParser::operand() {
  const size_t first = tokens_.index();
  return noted(first, primary());
}

NodePtr FormulaParser::primary() {
  const size_t position = tokens_.peek().begin;
  if (tokens_.accept("(")) {
    const size_t first = tokens_.index() - 1;
    NodePtr inner = nested(&FormulaParser::formula);
    tokens_.expect(")");
    return with_views(tokens_, noted(first, inner));
  }
  if (starts_choice(tokens_)) return choice(position);
  const bool the = tokens_.peek().is("the") &&
                   (starts_operand(tokens_, 1) || tokens_.peek(1).kind == kNumber) &&
                   tokens_.accept("the");
  if (starts_level(tokens_)) return windowed(position, {});
  if ((the && tokens_.peek().kind == kNumber) || starts_aggregate(tokens_, 0)) {
    return windowed(position,
                    marked(tokens_, Sort::kWindow, [&] { return parse_window(tokens_); }));
  }
  if (the && starts_computed_window(tokens_)) return windowed(position, computed_window());
  if (tokens_.peek().kind == kNumber) {
    const double number = parse_number(tokens_, "a number");
    const bool is_percent = !is_in_amount_ && tokens_.accept("%");
    return make_node(position, Number{is_percent ? number / 100 : number, is_percent});
  }
  if (the && tokens_.peek().is("(")) return nested(&FormulaParser::operand);
  return starts_prefix(tokens_, 0) ? prefixed(position) : with_views(tokens_, named(position));
}

// In a definition that is being created, the count may not be known yet.
Period FormulaParser::computed_window() {
  const size_t position = tokens_.peek().begin;
  const size_t first = tokens_.index();
  const double count = value_of_constant(*nested(&FormulaParser::operand));
  bool is_open = false;
  for (size_t back = tokens_.index() - first; back != 0; --back)
    is_open |= tokens_.peek(-back).is_argument;
  tokens_.take();
  if (is_open) return 1;
  if (count >= 1 && count <= kLongestPeriod && count == std::floor(count))
    return static_cast<int>(count);
  throw Error(sqlstate::kBadArgument,
              "a window needs a constant whole number of days, from 1 to {}", kLongestPeriod)
      .with_hint("To round it, use floor() or round().")
      .at(position);
}

NodePtr FormulaParser::windowed(size_t position, std::optional<Period> period) {
  std::optional<double> level;
  if (starts_level(tokens_)) level = parse_percentage(tokens_, 100);
  return aggregate(position, parse_name(tokens_, Sort::kAggregate), period, level);
}

NodePtr FormulaParser::adjusted(NodePtr series) {
  const size_t position = series->position;
  const Token& word = tokens_.take();
  tokens_.take();
  CrossSection section{{lower(word.text), word.begin}, as_expression(std::move(series))};
  if (word.is("winsorized")) {
    section.level = parse_percentage(tokens_, 50);
    return cross_section(position, std::move(section));
  }
  do {
    section.others.push_back(as_expression(nested(&FormulaParser::shifted)));
  } while (tokens_.accept("and"));
  return make_node(position, std::move(section));
}

NodePtr FormulaParser::series_operand() { return as_expression(nested(&FormulaParser::operand)); }

NodePtr FormulaParser::condition_operand() {
  NodePtr node = nested(&FormulaParser::operand);
  if (node->is_condition()) return node;
  if (node->is_name()) return named_condition(node);
  throw Error(sqlstate::kSyntax, "expected a condition in parentheses").at(node->position);
}

NodePtr FormulaParser::choice(size_t position) {
  tokens_.take();
  Choice choice{as_condition(nested(&FormulaParser::formula)), {}, {}};
  tokens_.expect("then");
  choice.left = nested(&FormulaParser::expression);
  if (!accept_clause(tokens_, "else", [&] { choice.right = nested(&FormulaParser::expression); }))
    choice.right = make_node(position, Number{NAN});
  return make_node(position, std::move(choice));
}

NodePtr FormulaParser::prefixed(size_t position) {
  const size_t first = tokens_.index();
  if (tokens_.accept("raw"))
    return make_node(position, Viewed{series_operand(), {Shares::kAsStored}});
  if (tokens_.accept("trailing")) {
    const View view{.periods = parse_trailing(tokens_)};
    return make_node(position, Viewed{series_operand(), view});
  }
  if (const std::optional<Span> unit = bar_unit_of(tokens_.peek())) {
    tokens_.take();
    return make_node(position, Bars{*unit, series_operand()});
  }
  if (tokens_.accept("next")) return next_aggregate(position);
  if (tokens_.accept("last known")) {
    const size_t start = tokens_.index();
    LastKnown last{with_offsets(series_operand(), start), {}};
    accept_clause(tokens_, "within", [&] { last.within = parse_window(tokens_); });
    return make_node(position, std::move(last));
  }
  if (tokens_.accept("days") || tokens_.accept("bars")) {
    const bool until = tokens_.take().is("until");
    const DaysFrom days{until, condition_operand()};
    return looking_ahead(position, first, days);
  }
  if (tokens_.accept("held from")) {
    const NodePtr entry = condition_operand();
    tokens_.expect("until");
    return make_node(position, Held{entry, condition_operand()});
  }
  if (tokens_.accept("first day")) {
    const bool on = tokens_.accept("on or");
    tokens_.take();
    return make_node(position, FirstDay{on, condition_operand()});
  }
  const Name count = parse_name(tokens_, "");
  return cross_section(position, {count, make_node(position, BareName{{"close", position}})});
}

NodePtr FormulaParser::named(size_t position) {
  constexpr std::string_view kOperand = "a series or a number";
  if (is_connective(tokens_.peek())) throw tokens_.expected(kOperand);
  if (NodePtr atom = accept_atom(tokens_)) return atom;
  if (tokens_.peek(2).is("of") && !is_connective(tokens_.peek(1)) &&
      tokens_.peek(1).kind != kSign && tokens_.accept("portfolio")) {
    Name property = parse_name(tokens_, Sort::kPortfolioProperty);
    tokens_.take();
    return make_node(position,
                     PortfolioProperty{std::move(property), parse_name(tokens_, Sort::kPortfolio)});
  }
  const size_t first = tokens_.index();
  Name name = parse_name(tokens_, kOperand);
  mark(tokens_, tokens_.peek().is("(") ? Sort::kFunction : Sort::kName, first);
  if (tokens_.accept("(")) return call(position, std::move(name));
  if (tokens_.comes("in portfolio", tokens_.peek().is("of") ? 2 : 0) &&
      find_portfolio_function(name.text)) {
    Name stock =
        tokens_.accept("of") ? parse_name(tokens_, Sort::kSymbol) : Name{"stock", position};
    tokens_.take_part(2);
    return make_node(position,
                     PortfolioProperty{std::move(name), parse_name(tokens_, Sort::kPortfolio),
                                       std::move(stock)});
  }
  if (!tokens_.peek().is("of")) return make_node(position, BareName{std::move(name)});
  if (is_aggregate_of(name)) {
    mark(tokens_, Sort::kAggregate, first);
    return aggregate(position, name, {});
  }
  return property_of(position, std::move(name));
}

// The resolver may yet find "stdev of close" to be an aggregate of a series, so it is marked as
// one.
NodePtr FormulaParser::property_of(size_t position, Name name) {
  const bool marks_aggregate = tokens_.marks != nullptr && !name.quoted && is_built_in(name.text);
  mark(tokens_, marks_aggregate ? Sort::kAggregate : Sort::kProperty,
       tokens_.index_at(name.position));
  tokens_.take();
  const size_t first = tokens_.index();
  Name owner = parse_name(tokens_, Sort::kSymbol);
  if (marks_aggregate) {
    mark(tokens_, Sort::kName, first);
    mark(tokens_, Sort::kSeries, first);
  }
  return make_node(position, PropertyOf{std::move(name), std::move(owner)});
}

// Whether what follows "of" shows that `name` is meant as an aggregate, even an unknown one. If a
// single name follows, the resolver usually decides instead.
bool FormulaParser::is_aggregate_of(const Name& name) const {
  if (name.quoted) return false;
  const size_t after = tokens_.peek(1).is_any({"the", "portfolio"}) ? 2 : 1;
  const Token& next = tokens_.peek(after);
  return hides_property(name.text) || tokens_.peek(1).is("(") || tokens_.peek(2).is("of") ||
         (!is_connective(next) && next.kind != kSign &&
          tokens_.peek(after + 1).is_any({"of", "("})) ||
         starts_aggregate(tokens_, after) || starts_prefix(tokens_, after) ||
         has_ending(tokens_, 2, name.text, is_across_taken_) ||
         (is_built_in(name.text) &&
          (is_atom(next) || starts_extent(tokens_, 2 + views_length(tokens_, 2)) ||
           (tokens_.peek(1).is_any({"the", "if"}) && starts_operand(tokens_, 2))));
}

NodePtr FormulaParser::call(size_t position, Name name) {
  Call call{std::move(name), {}, {}};
  do {
    call.others.push_back(nested(&FormulaParser::formula));
  } while (tokens_.accept(","));
  tokens_.expect(")");
  accept_clause(tokens_, "of", [&] { call.symbol = parse_name(tokens_, Sort::kSymbol); });
  return make_node(position, std::move(call));
}

NodePtr FormulaParser::aggregate(size_t position, const Name& name, std::optional<Period> period,
                                 std::optional<double> level) {
  tokens_.expect("of");
  const size_t first = tokens_.index();
  const bool is_across_taken = is_across_taken_;
  is_across_taken_ |= !period && goes_across(name.text);
  NodePtr inner = nested(&FormulaParser::operand);
  is_across_taken_ = is_across_taken;
  // An ending that does not suit this aggregate belongs to one further out.
  if (!has_ending(tokens_, 0, name.text, is_across_taken) ||
      (period && !takes_two_series(name.text))) {
    return with_extent(position,
                       {.name = name, .period = period, .operand = inner, .level = level});
  }
  inner = with_offsets(inner, first);
  CrossSection section{.method = name, .operand = inner, .level = level};
  if (tokens_.accept("with")) {
    section.others = {series_operand()};
    if (period || is_across_taken || !same_word(name.text, "correlation") ||
        !starts_stocks(tokens_, 0))
      return with_extent(position, {name, period, inner, section.others});
  } else if (!level && tokens_.accept("out of")) {
    section.method.text = "ntile";
    section.count = parse_count(tokens_, "a number of quantiles");
    if (section.count == 0) {
      throw Error(sqlstate::kBadArgument, "there must be at least 1 quantile")
          .at(tokens_.peek(-1).begin);
    }
  }
  if (!tokens_.accept("since")) return cross_section(position, std::move(section));
  tokens_.accept("the");
  tokens_.expect("event");
  return make_node(position, SinceEvent{same_word(name.text, "pcmove"), as_expression(inner)});
}

// A period goes to the outermost aggregate that has no window, as in "the max of pcmove of close in
// 2016". So this one takes it back from its last operand, unless that is in parentheses.
NodePtr FormulaParser::with_extent(size_t position, Aggregate aggregate) {
  if (!aggregate.period && !is_rank(aggregate.name.text)) {
    aggregate.extent = marked(tokens_, Sort::kExtent, [&] { return accept_extent(tokens_); });
    NodePtr& last = last_operand(aggregate);
    if (!aggregate.extent && !tokens_.peek(-1).is(")")) {
      last = take_final_extent(last, aggregate.extent);
      if (aggregate.extent && tokens_.marks != nullptr) tokens_.marks->release_extent(tokens_);
    }
  }
  if (aggregate.extent)
    return looking_ahead(position, tokens_.index_at(position), std::move(aggregate));
  return make_node(position, std::move(aggregate));
}

NodePtr FormulaParser::next_aggregate(size_t position) {
  const size_t first = tokens_.index() - 1;
  const Period length =
      marked(tokens_, Sort::kWindow, [&] { return parse_window_or_unit(tokens_); });
  Aggregate next = std::get<Aggregate>(windowed(position, length)->form);
  next.ahead = true;
  next.until_delisted = accept_clause(tokens_, "or until", [&] { tokens_.expect("delisted"); });
  return looking_ahead(position, first, std::move(next));
}

bool FormulaParser::accept_stocks(CrossSection& section) {
  if (!starts_stocks(tokens_, 0)) return false;
  tokens_.take();
  if (tokens_.accept("its")) {
    section.label = parse_name(tokens_, Sort::kColumn);
  } else if (tokens_.accept("all stocks")) {
    section.stocks = std::make_shared<Universe>();
  } else if (tokens_.accept("symbols") || tokens_.accept("all symbols")) {
    section.stocks = std::make_shared<Universe>(Universe{Universe::Kind::kEverySymbol, {}, {}, {}});
  } else if (!tokens_.accept("stocks") && !tokens_.accept("the stocks")) {
    throw tokens_.expected(R"("stocks", "all stocks" or "its")");
  } else if (!starts_currency(tokens_) && tokens_.accept("in")) {
    section.stocks = std::make_shared<Universe>(parse_universe(tokens_));
  }
  return true;
}

NodePtr FormulaParser::cross_section(size_t position, CrossSection section) {
  const bool has_stocks = accept_stocks(section);
  const size_t first = tokens_.index();
  if ((has_stocks && tokens_.accept("where")) ||
      (is_for_each_stock(section.method.text) && tokens_.accept("among")))
    section.condition = condition_operand();
  mark(tokens_, Sort::kClause, first);
  return make_node(position, std::move(section));
}

}  // namespace mimsy::language
