// The phrases that say how a property is read: in which currency, and from which periods and
// versions.
#include "mimsy/currency.h"
#include "mimsy/language/aggregates.h"
#include "mimsy/language/marks.h"
#include "mimsy/language/phrases.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

bool starts_periods_ago(const Tokens& tokens, size_t ahead) {
  return tokens.peek(ahead).kind == Token::Kind::kNumber &&
         tokens.peek(ahead + 1).is_any({"period", "periods"}) && tokens.peek(ahead + 2).is("ago");
}

int parse_periods(Tokens& tokens, int least) {
  const size_t position = tokens.peek().begin;
  const int count = parse_count(tokens, "a number of periods");
  if (count >= least && count <= kMostPeriods) return count;
  throw Error(sqlstate::kBadArgument, "a number of periods must be from {} to {}", least,
              kMostPeriods)
      .at(position);
}

}  // namespace

// In quotes, a word after "in" is a group, unless it is the value of a parameter.
bool starts_currency(const Tokens& tokens, size_t ahead) {
  const Token& word = tokens.peek(ahead + 1);
  return tokens.peek(ahead).is("in") && (word.kind == Token::Kind::kWord || word.is_bound) &&
         well_known_currency(word.text);
}

std::string accept_currency(Tokens& tokens) {
  if (!starts_currency(tokens)) return {};
  tokens.take();
  return *currency_code(tokens.take().text);
}

size_t views_length(const Tokens& tokens, size_t ahead) {
  size_t end = ahead;
  while (true) {
    if (starts_currency(tokens, end)) {
      end += 2;
    } else if (starts_periods_ago(tokens, end) || tokens.comes("as first reported", end)) {
      end += 3;
    } else {
      return end - ahead;
    }
  }
}

NodePtr with_views(Tokens& tokens, NodePtr node) {
  while (true) {
    const size_t first = tokens.index();
    View view;
    if (starts_currency(tokens)) {
      view.currency = accept_currency(tokens);
    } else if (starts_periods_ago(tokens, 0)) {
      view.periods.back = parse_periods(tokens, 0);
      tokens.take_part(2);
    } else if (tokens.accept("as first reported")) {
      view.periods.is_first_reported = true;
    } else {
      return node;
    }
    mark(tokens, Sort::kClause, first);
    node = make_node(node->position, Viewed{as_expression(node), std::move(view)});
  }
}

Periods parse_trailing(Tokens& tokens) {
  Periods periods{.count = parse_periods(tokens, 1)};
  tokens.accept("-");
  periods.months = unit_span(tokens.peek()).value_or(Span{}).months;
  if (periods.months == 0 && !tokens.peek().is_any({"period", "periods"}))
    throw tokens.expected(R"("quarter", "month", "year" or "period")");
  tokens.take();
  const std::optional<size_t> fold =
      position_in(kTrailingFolds, aggregate_name(tokens.peek().text));
  if (!fold) {
    throw Error(sqlstate::kSyntax,
                "a trailing window of periods takes a sum, an average, a min or a max")
        .at(tokens.peek().begin);
  }
  tokens.take();
  tokens.expect("of");
  periods.fold = static_cast<Periods::Fold>(*fold);
  return periods;
}

}  // namespace mimsy::language
