// The grammar of the commands that add a line to a ledger:
//
//   ("buy" | "sell" | "short" | "cover") number ["shares of"] symbol "at" number [currency]
//   {clause}
//   ("deposit" | "withdraw" | "dividend" | "interest" | "fee") number [currency] {clause}
//   clause := "on" date | "fee" number | ("in" | "into" | "from") ["portfolio"] name | "from"
//   symbol
#include "mimsy/currency.h"
#include "mimsy/language/parser.h"
#include "mimsy/language/phrases.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

std::optional<Entry::Action> action_of(const Token& word) {
  if (word.is("withdraw")) return Entry::Action::kWithdrawal;
  const std::optional<size_t> place =
      word.kind == Token::Kind::kWord ? position_in(kActions, lower(word.text)) : std::nullopt;
  return place ? std::optional(static_cast<Entry::Action>(*place)) : std::nullopt;
}

double parse_amount(Tokens& tokens, std::string_view what, bool may_be_negative = false) {
  const size_t position = tokens.peek().begin;
  const double amount = parse_number(tokens, what);
  if (amount < 0 && !may_be_negative)
    throw Error(sqlstate::kBadArgument, "{} cannot be below 0", what).at(position);
  return amount;
}

void parse_clause(Tokens& tokens, AddToLedger& command) {
  using enum Entry::Action;
  Entry& entry = command.entry;
  const bool may_have_stock = entry.action == kDividend || entry.action == kFee;
  if (!entry.day && tokens.accept("on")) {
    const size_t position = tokens.peek().begin;
    const DayRange dates = parse_date(tokens);
    if (dates.first != dates.last)
      throw Error(sqlstate::kBadDate, "this must be a single day").at(position);
    entry.day = dates.first;
  } else if (entry.fee == 0 && entry.action != kFee && tokens.accept("fee")) {
    entry.fee = parse_amount(tokens, "a fee");
  } else if (may_have_stock && !command.symbol && tokens.accept("from")) {
    command.symbol = parse_name(tokens, "a symbol");
  } else if (command.name.text.empty() && tokens.peek().is_any({"in", "into", "from", "to"})) {
    tokens.take();
    if (tokens.peek(1).kind != Token::Kind::kEnd) tokens.accept("portfolio");
    command.name = parse_name(tokens, "a portfolio");
  } else {
    throw tokens.expected(R"("on" and a date, "fee" and an amount, or "in" and a portfolio)");
  }
}

}  // namespace

bool starts_ledger_command(const Tokens& tokens) {
  // Nothing else starts so, and the command's own error says that the sign is the mistake.
  if (tokens.peek().is_any({"deposit", "withdraw"}) && tokens.peek(1).is("$")) return true;
  const size_t number = tokens.peek(1).is("-") ? 2 : 1;
  return action_of(tokens.peek()) && tokens.peek(number).kind == Token::Kind::kNumber &&
         !tokens.peek(number + 1).is("%") && period_length(tokens, number) == 0;
}

AddToLedger parse_ledger_command(Tokens& tokens) {
  using enum Entry::Action;
  AddToLedger command{{}, {*action_of(tokens.take()), {}}, {}};
  Entry& entry = command.entry;
  if (entry.has_shares()) {
    const size_t position = tokens.peek().begin;
    entry.shares = parse_amount(tokens, "a number of shares") *
                   (entry.action == kBuy || entry.action == kCover ? 1 : -1);
    if (entry.shares == 0)
      throw Error(sqlstate::kBadArgument, "a trade needs some shares").at(position);
    tokens.accept("shares of");
    command.symbol = parse_name(tokens, "a symbol");
    tokens.expect("at");
    entry.price = parse_amount(tokens, "a price");
  } else {
    // A short pays dividends, and a debt pays interest.
    entry.amount =
        parse_amount(tokens, "an amount", entry.action == kDividend || entry.action == kInterest);
    if (entry.action == kFee || entry.action == kWithdrawal) entry.amount = -entry.amount;
  }
  if (well_known_currency(tokens.peek().text)) entry.currency = *currency_code(tokens.take().text);
  while (command.name.text.empty() ||
         (tokens.peek().kind != Token::Kind::kEnd && !tokens.peek().is(";")))
    parse_clause(tokens, command);
  tokens.expect_end();
  if (!entry.day) entry.day = tokens.today();
  return command;
}

}  // namespace mimsy::language
