// The grammar of questions about what an investment or a holding is worth.
#include "mimsy/english/grammar.h"

namespace mimsy::english {

// "If I had put $10,000 into AAPL on a day, what would it be worth now?"
bool Grammar::accept_investment() {
  const size_t start = words_.index();
  const bool is_if = words_.accept("if i/you/we 'd/have? put/invest");
  if (!is_if) words_.accept("what/how much? would/be|value/growth of");
  const std::optional<Amount> amount =
      words_.peek().is_money || is_if ? accept_amount() : std::nullopt;
  if (!amount || !(words_.accept("invest/put? in/into") || words_.accept("investment in"))) {
    words_.go_back_to(start);
    return false;
  }
  Phrase growth = make_measure("return");
  growth.owner = accept_owner();
  if (!growth.owner) throw misunderstood("a symbol");
  const size_t position = words_.position();
  const std::optional<Time> bought = accept_time();
  if (!bought || (bought->is_period() && bought->dates.last != kLastDay) ||
      bought->dates == DayRange{})
    throw Error(sqlstate::kSyntax, "expected the day on which it was bought").at(position);
  const bool is_at_close =
      bought->kind == Time::Kind::kOneDay || bought->kind == Time::Kind::kEndOf;
  growth.time = Time{Time::Kind::kDates,
                     {is_at_close ? bought->dates.last + 1 : bought->dates.first, kLastDay}};
  words_.accept(",? what/how much? would/be it/that/i be/have? worth?|be? worth|have? grow to");
  words_.accept("now/today");
  Phrase worth = make_phrase("{1} * (1 + {2})", {amount->as_phrase(), growth});
  worth.name = "worth";
  question_.attributes.push_back({std::move(worth)});
  return true;
}

// "We hold 500 shares of IBM. What is that worth?", or what a basket would have returned.
bool Grammar::accept_holding() {
  const size_t start = words_.index();
  Phrase phrase = make_measure("return");
  if (accept_basket(phrase, words_.match("what would/do|how much? would/do"))) {
    expect("have? return/make/do/perform");
    question_.attributes.push_back({std::move(phrase)});
    return true;
  }
  words_.accept("i/we hold/have?|what/how much? be my/our?|value of");
  const std::optional<Amount> amount = accept_amount();
  if (!amount || amount->of != Amount::Of::kShares || !words_.comes("of")) {
    words_.go_back_to(start);
    return false;
  }
  question_.attributes.push_back({number_or_multiple(*amount)});
  words_.accept(",? what/how much? be that/it/they/this? position/holding/stake? worth|worth");
  return true;
}

}  // namespace mimsy::english
