// The grammar of questions about the best or worst days, and the day of a high or a low.
#include "mimsy/english/grammar.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using Asks = Question::Asks;

constexpr Pattern kPeaks = "peak/bottom/top out?";

}  // namespace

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
  const bool has_noun = is_bare || (noun != 0 && !measure_comes(daily + measure + noun) &&
                                    !words_.comes("to date", daily + measure + noun));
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

}  // namespace mimsy::english
