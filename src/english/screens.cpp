// The grammar of questions that ask which stocks, or how many.
#include "mimsy/english/grammar.h"

namespace mimsy::english {
namespace {

using Asks = Question::Asks;

constexpr Pattern kStockNoun =
    "stock/name/ticker/symbol/company/equity/security/one/chart/holdings/positions|ticker symbol";

// Which way "the worst performers" or "the bottom gainers" are ordered.
bool wants_highest(const ScreenHead& head) {
  const bool is_top = head.superlative == nullptr || head.superlative->is_highest(Sense::kGain);
  return is_top && (head.is_performer || head.ranking->is_highest);
}

}  // namespace

// "which stocks fell", "the top 5 by volume" or "how many Energy names are up".
bool Grammar::accept_stocks() {
  if (words_.accept("count ( distinct symbol/ticker )")) {
    question_.tally = "count";
    ask_for_stocks();
    return true;
  }
  const Question before = question_;
  if (words_.attempt([&] { return read_screen(); })) return true;
  question_ = before;
  return false;
}

void Grammar::ask_for_stocks() {
  question_.asks = Asks::kStocks;
  question_.is_for_each = true;
}

// The parts of "which of the 5 most volatile Energy stocks", in that order, and then the rest.
bool Grammar::read_screen() {
  ScreenHead head;
  accept_tally_of_stocks();
  read_which(head);
  read_how_many(head);
  if (accept_stocks_by_measure(head)) return true;
  read_movers(head);
  read_stock_noun(head);
  question_.asks = Asks::kStocks;
  // In "select symbol, close" the noun is a column.
  if (!opens_screen(head) || (head.has_noun && words_.comes(",") && !question_.verb.empty()))
    return false;
  finish_screen(head);
  return true;
}

// "how many", "what share of" or "what percent of".
void Grammar::accept_tally_of_stocks() {
  if (words_.accept("what? percent/percentage/pct/% of")) {
    question_.tally = "percent";
  } else if (words_.accept("what? share/fraction/proportion of")) {
    question_.tally = "share";
  } else if (words_.accept("how many|number of distinct?|count of? distinct?")) {
    question_.tally = "count";
  }
}

// "who", "which of these" or "which of AAPL and MSFT".
void Grammar::read_which(ScreenHead& head) {
  head.is_who = words_.accept("who|whose|anything|everything|anyone");
  head.is_which = !head.is_who && words_.accept("which/what/any");
  head.is_what_is = head.is_which && words_.last().lower == "what" &&
                    words_.comes("be/have/close/trade/gap/fall/rise");
  if (head.is_which && words_.comes("be") && words_.comes("performer", 2)) words_.skip(1);
  if (head.is_which || !question_.tally.empty()) words_.accept("of these/those/our/my?|other");
  words_.accept("all of?|our/my");
  if (head.is_which && names_.owner_comes() && words_.last().lower == "of")
    accept_list_of_stocks(*accept_owner());
}

// The number in "the 3 worst", or both words of "the top 5".
void Grammar::read_how_many(ScreenHead& head) {
  if (order_word_comes(1) || words_.comes(kStockNoun, 1)) head.count = accept_count();
  if (!words_.peek(1).is_number() || length_comes(1)) return;
  head.superlative = words_.accept(superlatives());
  if (head.superlative != nullptr) head.count = accept_count();
}

// "highest beta stocks", and the rest of that question.
bool Grammar::accept_stocks_by_measure(const ScreenHead& head) {
  const size_t length = match_length(1);
  const size_t measure = words_.match(measures(), 1 + length);
  const bool has_noun = measure != 0 && words_.comes(kStockNoun, 1 + length + measure);
  if (head.superlative != nullptr || !has_noun || words_.match(superlatives()) != 1 ||
      words_.comes(rankings()))
    return false;
  const Superlative* word = words_.accept(superlatives());
  Phrase key = quantity();
  want(head.count, words_.take().is_plural());
  ask_for_stocks();
  has_head_ = true;
  const bool is_highest = word->is_highest(key.sense);
  rank_by(with_suffixes(std::move(key)), is_highest, true);
  rest_of_screen();
  return true;
}

// "biggest gainers", "performers", or the "most volatile" of "most volatile stocks".
void Grammar::read_movers(ScreenHead& head) {
  const auto [ranking, size] = words_.find(rankings());
  head.ranking = ranking;
  if (ranking == nullptr) {
    head.is_performer = head.superlative != nullptr && words_.comes("performer/perform");
    head.is_ranked = head.is_performer;
    if (head.is_performer) head.is_plural = words_.take().is_plural();
    return;
  }
  head.is_plural = words_.peek(size - 1).is_plural();
  head.names_movers =
      words_.comes("performer/gainer/loser/winner/laggard/decliner/advancer", size - 1);
  // "the 3 most volatile today" needs no noun.
  const bool ends_there =
      head.count && (words_.peek(size).kind == Word::Kind::kEnd || time_comes(size));
  head.is_ranked = head.names_movers || words_.comes(kStockNoun, size) || ends_there;
  if (head.is_ranked) words_.skip(size);
}

// "stocks", with a word before it as in "best stocks", "oversold names" or "Energy companies".
void Grammar::read_stock_noun(ScreenHead& head) {
  if (head.superlative == nullptr && words_.comes(kStockNoun, 1))
    head.superlative = words_.accept(superlatives());
  if (words_.match(events()) == 1 && words_.comes(kStockNoun, 1)) head.adjective = event(stock());
  const Word& word = words_.peek();
  const bool may_be_group = word.kind == Word::Kind::kString || (word.is_word() && !is_known(word));
  size_t parts = 1;
  while (words_.peek(parts).goes_on) ++parts;
  if (may_be_group && words_.comes("stocks/names/companies", parts))
    question_.stocks = "stock in " + group();
  head.has_noun = !words_.comes("share price/traded|stock price") && words_.accept(kStockNoun);
  if (head.has_noun) head.is_plural = words_.last().is_plural();
}

// Whether the words so far ask for stocks. Some need no noun, as in "what is above 100".
bool Grammar::opens_screen(const ScreenHead& head) {
  if (head.has_noun || head.is_who || head.is_ranked) return true;
  if (head.superlative != nullptr && head.count && words_.comes("by/on")) return true;
  if (head.is_which && (!listed_.empty() || words_.comes(rankings()))) return true;
  if (!head.is_what_is) return false;
  const ScopedValue in_clause(is_in_clause_, true);
  const size_t verbs = std::max<size_t>(words_.match("be/have trade/close?"), 1);
  const bool has_predicate = predicate_comes(verbs) && !words_.comes(measures(), verbs) &&
                             !event_comes(verbs) &&
                             words_.peek(verbs).article == Word::Article::kNone;
  return has_predicate || words_.comes("oversold/overbought", verbs);
}

// Puts what the head has said into the question, and reads the rest.
void Grammar::finish_screen(const ScreenHead& head) {
  question_.is_for_each = true;
  has_head_ = true;
  want(head.count, head.is_plural);
  if (head.adjective) question_.conditions.push_back(*head.adjective);
  if (head.superlative != nullptr) direction_ = head.superlative;
  if (head.is_ranked) rank_movers(head);
  rest_of_screen();
  if (direction_ != nullptr && question_.order.empty()) {
    if (direction_->means < Superlative::Means::kBest)
      throw misunderstood(R"("by" and what to rank by)");
    rank_by(make_measure("return"), direction_->is_highest(Sense::kGain), false);
  }
  if (head.count && !question_.limit) question_.limit = head.count;
}

// Orders "the top 5 gainers" or "the worst performers" by the measure that the words imply.
void Grammar::rank_movers(const ScreenHead& head) {
  const bool is_highest = wants_highest(head);
  Phrase measure = make_measure(head.is_performer ? "return" : head.ranking->measure);
  if (measure.reach == Reach::kWindow) measure.length = {"14", "day"};
  // With no number, "gainers" are those that gained.
  if (head.names_movers && head.ranking->measure == "pcmove" && !wanted_)
    question_.conditions.push_back(make_condition(is_highest ? "{1} > 0" : "{1} < 0", {measure}));
  rank_by(std::move(measure), is_highest, false);
}

// What follows the noun, as in "in Energy that fell 5% today, by volume".
void Grammar::rest_of_screen() {
  const size_t earlier = question_.conditions.size();
  const auto read_ranking = [&] {
    words_.accept("that/which/who");
    return accept_ranking();
  };
  while (!words_.at_end()) {
    if (accept_universe() || accept_screen_key()) continue;
    if (question_.order.empty() && words_.attempt(read_ranking)) continue;
    if (accept_modifier()) continue;
    if (question_.conditions.size() != earlier || !clause_comes() || words_.comes(",")) return;
    words_.accept("that/which/who/whose/with");
    if (words_.comes("be? in drawdown")) words_.accept("be? in");
    question_.conditions.push_back(condition());
  }
}

// "in Energy", or "among AAPL, MSFT and GE".
bool Grammar::accept_universe() {
  // "stocks in JPY" is a group, but "gainers in JPY" is a conversion.
  if (words_.last().stem != "stock" && accept_currency()) return true;
  const bool is_in =
      words_.comes("in/of/among/from") && !time_comes() && words_.peek(1).text != "%";
  if (!is_in || !question_.stocks.empty() ||
      words_.comes("in/of/from table/data/database/universe/price/stock"))
    return false;
  const bool is_name =
      !is_known(words_.peek(1)) || words_.peek(2).goes_on || words_.comes("(|portfolio", 1);
  if (!is_name) return false;
  words_.skip(1);
  const bool is_group = names_.owner_at().first.is_portfolio || words_.comes("s & p");
  const std::optional<Owner> first = is_group ? std::nullopt : accept_owner();
  if (first && !accept_list_of_stocks(*first)) throw misunderstood("another symbol");
  if (!first) question_.stocks = "stock in " + group();
  return true;
}

// In "the best performers by Sharpe ratio", the measure takes the place of the usual one.
bool Grammar::accept_screen_key() {
  const bool has_link =
      words_.comes("by") || (words_.comes("on|based on") && direction_ != nullptr && !time_comes());
  if (!has_link || unit_comes(1)) return false;
  words_.accept("by|on|based on");
  const bool was_highest = question_.order.empty() || question_.order.back().descending;
  question_.order.clear();
  Phrase key = quantity();
  const bool is_highest = direction_ != nullptr ? direction_->is_highest(key.sense) : was_highest;
  rank_by(std::move(key), is_highest, false);
  if (words_.comes("asc/ascending/desc/descending"))
    question_.order.back().descending = words_.take().lower.starts_with('d');
  question_.is_top = question_.verb == "graph";
  return true;
}

}  // namespace mimsy::english
