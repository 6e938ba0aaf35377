// The grammar of questions that ask which stocks, or which days.
#include "mimsy/english/grammar.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using Asks = Question::Asks;

constexpr Pattern kStockNoun =
    "stock/name/ticker/symbol/company/equity/security/one/chart/holdings/positions|ticker symbol";
constexpr Pattern kDayNoun = "trading? day/date/session/time/row";

constexpr Pattern kPeaks = "peak/bottom/top out?";

// Which way "the worst performers" or "the bottom gainers" are ordered.
bool wants_highest(const ScreenHead& head) {
  const bool is_top = head.superlative == nullptr || head.superlative->is_highest(Sense::kGain);
  return is_top && (head.is_performer || head.ranking->is_highest);
}

}  // namespace

void Grammar::take_first_or_last(bool is_last, int count) {
  question_.order = {{std::nullopt, is_last, "date"}};
  question_.limit = count;
}

void Grammar::rank_by(Phrase phrase, bool is_highest, bool is_superlative) {
  phrase.may_be_of_a_day = phrase.may_be_of_a_day && !is_superlative;
  // Each stock is the one most like itself.
  if (phrase.is("correlation") && is_highest)
    question_.conditions.push_back(make_condition("{1} < 1", {phrase}));
  question_.order.push_back({std::move(phrase), is_highest, {}, is_superlative});
  if (wanted_) question_.limit = wanted_;
}

// A plural with no count, as in "the best stocks", asks for all of them.
void Grammar::want(std::optional<int> count, bool is_plural) {
  wanted_ = count;
  if (!count && !is_plural) wanted_ = 1;
}

// "the highest RSI", "most volatile" or "did best".
bool Grammar::accept_ranking() {
  const size_t start = words_.index();
  if (!words_.comes(rankings())) words_.accept("have/be/with/post/show/see/record/make had/been?");
  if (order_word_comes(1)) {
    if (const std::optional<int> count = accept_count()) wanted_ = count;
  }
  accept_place();
  if (accept_named_ranking()) return true;
  if (const Superlative* word = words_.accept(superlatives())) {
    if (accept_most_days(*word) || accept_best_day(*word)) return true;
    if (ranked_quantity_comes()) {
      if (read_ranked_quantity(*word)) return true;
      words_.go_back_to(start);
      return false;
    }
  }
  words_.go_back_to(start);
  return words_.attempt([&] { return read_nearest_or_longest(); });
}

// "most volatile in 2017", whose words name the measure.
bool Grammar::accept_named_ranking() {
  if (words_.comes("than", words_.match(rankings()))) return false;
  const Ranking* row = words_.accept(rankings());
  if (row == nullptr) return false;
  Phrase measure = make_measure(row->measure);
  if (row->measure == "rsi") measure.length = {"14", "day"};
  measure.position = words_.last().begin;
  rank_by(with_suffixes(std::move(measure)), row->is_highest, false);
  return true;
}

// What follows "the most" in "the most up days" or "the most days above 100".
bool Grammar::accept_most_days(const Superlative& word) {
  Phrase about;
  std::optional<Phrase> counted;
  if (event_comes()) {
    counted = events_that(about);
  } else if (words_.accept("trading? days/sessions/rows")) {
    counted = days_that(about);
    if (counted) take_dates_from(*counted, about);
  } else {
    return false;
  }
  Phrase count = make_fold("count", counted.value_or(stock()));
  count.time = about.time;
  count.name = "days";
  rank_by(count, word.is_highest(Sense::kGain), false);
  return true;
}

// What follows "the best" in "the best single day".
bool Grammar::accept_best_day(const Superlative& word) {
  const size_t count = words_.match("single? day/session");
  if (count == 0 || measure_comes(count)) return false;
  words_.skip(count);
  Phrase change = make_measure("pcmove");
  change.length = {"1", "day"};
  const bool is_highest = word.is_highest(Sense::kGain);
  rank_by(with_suffixes(make_fold(is_highest ? "max" : "min", change)), is_highest, false);
  return true;
}

bool Grammar::ranked_quantity_comes() {
  return !words_.comes("furthest") &&
         (measure_comes(0) || words_.comes("number of|percent of|ratio of|(") ||
          (words_.peek().is_year() && measure_comes(1)));
}

// What follows "the highest" in "the highest 2017 return".
bool Grammar::read_ranked_quantity(const Superlative& word) {
  Phrase phrase = quantity();
  // In "with a max close above 100" the superlative is part of a condition.
  const bool is_tested = words_.look_ahead(0, [&] {
    accept_time();
    return predicate_comes(words_.match("be/of"));
  });
  if (is_tested) return false;
  const bool is_highest = word.is_highest(phrase.sense);
  rank_by(std::move(phrase), is_highest, true);
  return true;
}

// "closest to its high", "furthest above its average" or "longest winning streak".
bool Grammar::read_nearest_or_longest() {
  words_.accept("be|trade|be trade");
  if (words_.accept("closest/nearest to")) {
    rank_by(distance(stock(), Side::kEither, Amount::Of::kPercent), false, false);
    return true;
  }
  if (words_.accept("furthest/farthest/most extended/stretched?")) {
    if (const std::optional<Side> side = accept_side()) {
      rank_by(distance(stock(), *side, Amount::Of::kPercent), true, false);
      return true;
    }
  }
  if (!words_.comes("longest")) return false;
  rank_by(quantity(), true, false);
  return true;
}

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
  head.is_ranked = head.names_movers || words_.comes(kStockNoun, size);
  if (head.is_ranked) words_.skip(size);
}

// "stocks", with a word before it as in "best stocks", "oversold names" or "Energy companies".
void Grammar::read_stock_noun(ScreenHead& head) {
  if (head.superlative == nullptr && words_.comes(kStockNoun, 1))
    head.superlative = words_.accept(superlatives());
  if (words_.match(events()) == 1 && words_.comes(kStockNoun, 1)) head.adjective = event(stock());
  const Word& word = words_.peek();
  const bool may_be_group = word.kind == Word::Kind::kString || (word.is_word() && !is_known(word));
  if (may_be_group && words_.comes("stocks/names/companies", 1))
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

// "the 3 worst days", "its biggest drop" or "the highest volume month".
bool Grammar::accept_ranked_days() {
  const std::vector<Owner> owners = question_.owners;
  if (words_.attempt([&] { return read_ranked_days(ranked_days_head()); })) return true;
  question_.owners = owners;
  return false;
}

// "AAPL's 3 worst", "the top 5 biggest" or "the best IBM".
RankedDaysHead Grammar::ranked_days_head() {
  // A larger number after the superlative is a year.
  constexpr double kLargestCount = 1000;
  RankedDaysHead head;
  head.owner = accept_owner();
  accept_place();
  if (words_.comes(superlatives(), 1)) head.count = accept_count();
  head.superlative = words_.accept(superlatives());
  if (head.superlative == nullptr) return head;
  const bool is_top = is_in_list(words_.last().lower, "top bottom");
  const double number = words_.peek().number;
  const bool is_window = unit_comes(1) && !words_.peek(match_unit(1)).is_plural();
  if (!head.count && number != 1 && number < kLargestCount && !is_window)
    head.count = accept_count();
  if (is_top && head.count && words_.comes(superlatives()))
    head.superlative = words_.accept(superlatives());
  if (!head.owner) head.owner = accept_owner();
  return head;
}

// What follows the head, as in "volume days of IBM" or "months by return".
bool Grammar::read_ranked_days(const RankedDaysHead& head) {
  // The measure is looked past, since only "days" or a count shows that days are asked for.
  const size_t daily = words_.match("single/1 day|daily|single");
  const size_t measure = std::max(words_.match(measures(), daily), words_.match("up/down", daily));
  const auto [unit, noun] = words_.comes("date", daily + measure)
                                ? std::pair<std::string_view, size_t>("day", 1)
                                : unit_at(words_, daily + measure);
  const bool is_bare = measure == 0 && daily == 2 && !measure_comes(daily);
  const bool has_noun = is_bare || (noun != 0 && !measure_comes(daily + measure + noun));
  if (head.superlative == nullptr || !(has_noun || (head.count && measure != 0))) return false;
  words_.skip(daily);
  Phrase key = key_of_days(unit == "day" || noun == 0 ? "pcmove" : "return");
  if (has_noun) words_.skip(noun);
  if (has_noun && noun != 0 && unit != "day") question_.unit = unit;
  // With no noun, "the best 3 Sharpe ratios" and "the 3 highest RSIs today" are those of stocks.
  const bool is_of_stocks =
      !has_noun && !head.owner && daily == 0 && question_.owners.empty() && !has_owner_ahead();
  question_.asks = is_of_stocks ? Asks::kStocks : Asks::kDays;
  question_.is_for_each |= is_of_stocks;
  want(head.count, words_.last().is_plural());
  if (!wanted_) throw misunderstood_at(words_.last(), R"(Say how many, as in "the 5 worst days".)");
  if (words_.comes("of/for/in/on") && !head.owner && names_.owner_comes(1)) {
    words_.skip(1);
    accept_owner();
    words_.accept("history");
  }
  if (words_.accept("by")) key = quantity();
  const bool is_highest = head.superlative->is_highest(key.sense);
  rank_by(std::move(key), is_highest, false);
  return true;
}

// The "volume" of "the highest volume days", or the "down" of "the biggest down days".
Phrase Grammar::key_of_days(std::string_view usual_measure) {
  const bool is_down = words_.comes("down");
  const Measure* row = words_.accept("up/down") ? nullptr : words_.accept(measures());
  Phrase key = make_measure(row != nullptr ? *row : measure_named(usual_measure));
  if (is_down) key.sense = Sense::kLoss;
  if (row != nullptr && row->days != 0) key.length = {std::to_string(row->days), "day"};
  // "the biggest moves" go either way.
  if (key.is("move") && words_.last().stem == "move")
    return make_phrase("abs({1})", {make_measure("pcmove")});
  return key;
}

// What follows "when" or "on what date": "did AAPL peak", "was its high" or "did it fall 5%".
void Grammar::when_it_was() {
  const std::vector<Owner> owners = question_.owners;
  if (words_.attempt([&] { return read_day_of_extreme(); })) return;
  wanted_.reset();
  question_.owners = owners;
  if (words_.attempt([&] { return words_.accept("be") && accept_events(); })) return;
  Phrase about;
  if (std::optional<Phrase> found = days_that(about))
    question_.conditions.push_back(std::move(*found));
  if (about.time) question_.times.push_back(*about.time);
}

// "did AAPL peak", "did it hit its 52 week high" or "was its highest close".
bool Grammar::read_day_of_extreme() {
  words_.accept("do/be/have/of/with");
  if (accept_ranked_days()) return true;
  if (!accept_owner()) words_.accept("it");
  const bool has_verb = words_.accept("have/make/hit/set/reach/post/print/record/see|put in");
  const bool is_close = words_.comes("close at");
  words_.accept("close/trade? at");
  wanted_ = wanted_.value_or(1);
  return accept_peaking() || accept_definite_extreme(is_close) || accept_ranked_days() ||
         (!has_verb && accept_measure_at_extreme()) || accept_superlative_level(is_close);
}

// "peak", or "20 day volatility bottom out".
bool Grammar::accept_peaking() {
  const size_t length = match_length();
  const size_t measure = words_.match(measures(), length);
  const size_t verb = measure == 0 ? 0 : length + measure;
  if (!words_.comes(kPeaks, verb) || measure_comes(verb + 1)) return false;
  const Phrase key = verb == 0 ? make_measure("close") : quantity();
  const bool is_high = !words_.comes("bottom");
  words_.accept(kPeaks);
  rank_by(key, is_high, false);
  return true;
}

// "its 52 week high" or "the 2017 closing low", which is one day, as "a new high" is not.
bool Grammar::accept_definite_extreme(bool is_close) {
  const bool is_definite =
      words_.peek().article >= Word::Article::kThe || words_.last().is_possessive;
  const bool has_year = words_.peek().is_year();
  const size_t extreme = extreme_comes();
  const bool is_one_extreme = (extreme != 0 || words_.comes("high/low")) &&
                              !words_.peek(extreme).is_plural() && !words_.comes("new/fresh");
  if (!is_definite || !is_one_extreme ||
      predicate_comes(extreme + 1 + words_.match("be not?", extreme + 1)))
    return false;
  if (const std::optional<Length> length = accept_length())
    question_.times.push_back({Time::Kind::kLast, {}, *length});
  if (has_year || words_.comes("ytd")) {
    if (const std::optional<Time> time = accept_time(true)) question_.times.push_back(*time);
  }
  words_.accept("all time|record|lifetime");
  const bool is_of_closes =
      words_.accept("closing") || is_close || words_.comes("high/low close|close");
  words_.accept("intraday");
  const bool is_high = words_.take().stem != "low";
  words_.accept("close");
  Phrase price = make_measure(is_high ? "high" : "low");
  price.form = is_high ? "{high?}" : "{low?}";
  rank_by(is_of_closes ? make_measure("close") : price, is_high, false);
  return true;
}

// "volume highest", or "RSI at its lowest".
bool Grammar::accept_measure_at_extreme() {
  const size_t measure = words_.match(measures());
  const Superlative* word =
      words_.find(superlatives(), measure + words_.match("be? at?", measure)).first;
  if (word == nullptr || measure == 0 || predicate_comes(measure + words_.match("be", measure)))
    return false;
  const Phrase key = with_suffixes(make_measure(*words_.accept(measures())));
  words_.accept("be? at?");
  words_.accept(superlatives());
  rank_by(key, word->is_highest(key.sense), false);
  return true;
}

// "its highest volume", or after "close at", "its lowest level".
bool Grammar::accept_superlative_level(bool is_close) {
  const Superlative* word = words_.find(superlatives()).first;
  if (word == nullptr || !(measure_comes(1) || is_close) || words_.match(measures()) > 1)
    return false;
  words_.accept(superlatives());
  Phrase key = measure_comes(0) ? quantity() : stock();
  words_.accept("level");
  const bool is_highest = word->is_highest(key.sense);
  rank_by(std::move(key), is_highest, true);
  return true;
}

// "AAPL golden crosses", "the last inside day for KO".
bool Grammar::accept_events() {
  if (words_.comes("any/all/every") && event_comes(1)) words_.skip(1);
  const size_t owner = names_.match_owner();
  const size_t edge = words_.match("last/first/latest|most recent", owner);
  const size_t later = owner == 0 ? names_.match_owner(edge) : 0;
  if (!event_comes(owner + edge + later)) return false;
  Phrase about;
  about.owner = accept_owner();
  if (edge != 0) take_first_or_last(!words_.comes("first"));
  words_.skip(edge);
  if (later != 0) about.owner = accept_owner();
  Phrase found = events_that(about);
  if (words_.accept("and/with")) {
    subject_ = stock(about.owner);
    found = join_phrases("and", {found, condition()});
    take_dates_from(found, about);
  }
  if (!found.event_unit.empty()) question_.unit = found.event_unit;
  question_.conditions.push_back(std::move(found));
  if (about.time) question_.times.push_back(*about.time);
  const bool is_screen = question_.owners.empty() && (!about.time || !about.time->is_period());
  question_.asks = is_screen ? Asks::kStocks : Asks::kDays;
  question_.is_for_each |= is_screen;
  return true;
}

// "when did AAPL fall 5%", "the last day it closed above 100" or "its 3 worst days".
bool Grammar::accept_days() {
  if (accept_ranked_days() || accept_events()) return true;
  const Asks asks = std::exchange(question_.asks, Asks::kDays);
  if (words_.attempt([&] { return read_days(); })) return true;
  question_.asks = asks;
  return false;
}

bool Grammar::read_days() {
  const size_t start = words_.index();
  if (words_.comes("when be last/first time")) words_.skip(words_.match("when be"));
  // "2018 days when ...".
  if (words_.peek().is_year() && words_.comes("days/dates/sessions when/where/that/with", 1))
    question_.times.push_back(*accept_time(true));
  if (accept_first_or_last_value()) return true;
  // "INTC days with ...".
  const size_t named = names_.match_owner();
  if (words_.index() == start && named != 0 && words_.comes("days/dates/sessions", named))
    subject_ = stock(accept_owner());
  if (words_.index() == start && words_.accept("when/whenever")) {
    rest_of_days();
    return true;
  }
  read_which_days();
  if (accept_weekdays()) return true;
  const bool is_asked = words_.index() != start;
  // "the last day of each month" is a whole question.
  if (!is_asked && !question_.is_grouped && accept_recurring_days()) return true;
  if (!is_asked && words_.look_ahead(0, [&] { return accept_recurring(words_); })) return false;
  if (!accept_day_noun(is_asked)) return false;
  rest_of_days();
  return true;
}

// "the first close above 100".
bool Grammar::accept_first_or_last_value() {
  const size_t measure = words_.match(measures(), 1);
  if (!words_.comes("first/last") || measure == 0 || !words_.comes(relations(), 1 + measure) ||
      !has_owner_ahead())
    return false;
  take_first_or_last(words_.take().lower == "last");
  question_.conditions.push_back(condition());
  return true;
}

// "on which", "what was", or the number in "the 5 days with the highest volume".
void Grammar::read_which_days() {
  if (!words_.comes("all time")) words_.accept("on/in? what/which|all/every/each/any");
  if (words_.comes("be last/first/earliest/latest")) words_.skip(1);
  if (words_.comes("dates/days/sessions/months/years/weeks with/of", 1) &&
      words_.comes(superlatives(), 3))
    wanted_ = accept_count();
}

// "Mondays when AAPL fell".
bool Grammar::accept_weekdays() {
  if (!words_.peek().is_plural() || !weekday_named(words_.peek().stem)) return false;
  accept_recurring_days();
  has_head_ = true;
  when_it_was();
  return true;
}

// "on Mondays" or "at month end", as a condition of the question.
bool Grammar::accept_recurring_days() {
  std::optional<std::string> dates = accept_recurring(words_);
  if (dates) question_.conditions.push_back(make_exact_condition(std::move(*dates)));
  return dates.has_value();
}

// "days", "months" or "the last 3 times". Only after a word such as "which" will "day" do alone.
bool Grammar::accept_day_noun(bool is_asked) {
  const size_t edge = words_.match("last/first/earliest/latest|most recent");
  const bool is_counted =
      edge != 0 && words_.peek(edge).is_number() && words_.comes("times/dates", edge + 1);
  const size_t before_noun = is_counted ? edge + 1 : edge;
  const auto [unit, count] = unit_at(words_, before_noun);
  const size_t noun = std::max(count, words_.match(kDayNoun, before_noun));
  if (noun == 0 || words_.comes("days/bars since/until (")) return false;
  const bool is_column =
      words_.comes(",", noun) || words_.comes("date/year/month/day =/</>/>=/<=/between/(") ||
      (!question_.verb.empty() && words_.comes("year/month") && !words_.peek().is_plural());
  const bool is_lone_singular =
      !is_asked && edge == 0 && !words_.peek(noun - 1).is_plural() && !words_.comes("date");
  const bool is_longer_unit = count != 0 && unit != "day";
  // "last year" is a time.
  if (is_column || is_lone_singular || (edge != 0 && is_longer_unit)) return false;
  if (edge != 0) {
    const bool is_last = !words_.comes("first/earliest");
    words_.skip(edge);
    take_first_or_last(is_last, is_counted ? accept_count().value_or(1) : 1);
  }
  if (is_longer_unit) question_.unit = unit;
  words_.skip(noun);
  return true;
}

// What follows the noun, as in "in 2017 on which AAPL fell" or "of golden crosses".
void Grammar::rest_of_days() {
  has_head_ = true;
  while (const std::optional<Time> time = accept_time()) question_.times.push_back(*time);
  const size_t link = words_.match("on/in which|when/that/where");
  if (link != 0 && names_.owner_comes(link)) words_.skip(link);
  if (words_.accept("of")) {
    if (accept_events()) return;
    words_.go_back_to(words_.index() - 1);
  } else if (!question_.conditions.empty()) {
    return;
  }
  when_it_was();
}

}  // namespace mimsy::english
