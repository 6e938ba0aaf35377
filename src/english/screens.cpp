// The grammar of questions that ask which stocks, or which days.
#include "mimsy/english/grammar.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using Asks = Question::Asks;

constexpr Pattern kStockNoun =
    "stock/name/ticker/symbol/company/equity/security/one/chart/holdings/positions|ticker symbol";
constexpr Pattern kDayNoun = "trading? day/date/session/time/row";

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

// "the highest RSI", "most volatile" or "did best".
bool Grammar::accept_ranking() {
  const size_t start = words_.index();
  if (!words_.comes(rankings())) words_.accept("have/be/with/post/show/see/record/make had/been?");
  if (const std::optional<int> count =
          words_.match(rankings(), 1) + words_.match(superlatives(), 1) != 0 ? accept_count()
                                                                             : std::nullopt)
    wanted_ = count;
  accept_place();
  if (const Ranking* row =
          !words_.comes("than", words_.match(rankings())) ? words_.accept(rankings()) : nullptr) {
    Phrase measure = make_measure(row->measure);
    if (row->measure == "rsi") measure.length = {"14", "day"};
    measure.position = words_.last().begin;
    rank_by(with_suffixes(std::move(measure)), row->is_highest, false);
    return true;
  }
  const Superlative* word = words_.accept(superlatives());
  if (word != nullptr && event_comes()) {
    Phrase about;
    Phrase count = make_fold("count", events_that(about));
    std::tie(count.time, count.name) = std::pair(about.time, "days");
    rank_by(count, word->is_highest(Sense::kGain), false);
    return true;
  }
  if (word != nullptr && words_.accept("trading? days/sessions/rows")) {
    Phrase about;
    std::optional<Phrase> counted = days_that(about);
    if (counted) take_dates_from(*counted, about);
    Phrase count = make_fold("count", counted.value_or(stock()));
    std::tie(count.time, count.name) = std::pair(about.time, "days");
    rank_by(count, word->is_highest(Sense::kGain), false);
    return true;
  }
  if (word != nullptr && words_.comes("single? day/session") &&
      !measure_comes(words_.match("single? day/session"))) {
    words_.accept("single? day/session");
    Phrase change = make_measure("pcmove");
    change.length = {"1", "day"};
    const bool is_highest = word->is_highest(Sense::kGain);
    rank_by(with_suffixes(make_fold(is_highest ? "max" : "min", change)), is_highest, false);
    return true;
  }
  if (word != nullptr && !words_.comes("furthest") &&
      (measure_comes(0) || words_.comes("number of|percent of|ratio of|(") ||
       (words_.peek().is_year() && measure_comes(1)))) {
    Phrase phrase = quantity();
    // In "with a max close above 100" the superlative is part of a condition.
    const size_t end = words_.index();
    accept_time();
    const bool is_tested = predicate_comes(words_.match("be/of"));
    words_.go_back_to(end);
    if (is_tested) {
      words_.go_back_to(start);
      return false;
    }
    const bool is_highest = word->is_highest(phrase.sense);
    rank_by(std::move(phrase), is_highest, true);
    return true;
  }
  words_.go_back_to(start);
  words_.accept("be|trade|be trade");
  const bool is_near = words_.accept("closest/nearest to");
  if (const std::optional<int> side = is_near ? 0
                                      : words_.accept("furthest/farthest/most extended/stretched?")
                                          ? accept_side()
                                          : std::nullopt) {
    rank_by(distance(stock(), *side, Amount::Of::kPercent), !is_near, false);
    return true;
  }
  if (words_.comes("longest")) {
    rank_by(quantity(), true, false);
    return true;
  }
  words_.go_back_to(start);
  return false;
}

// What comes before the noun, as in "the top 5", "the 3 worst" or "which Energy".
bool Grammar::accept_stocks() {
  const size_t start = words_.index();
  const Question before = question_;
  const size_t percent = words_.match("what? percent/percentage/pct/% of");
  const size_t share = words_.match("what? share/fraction/proportion of");
  if (words_.accept("count ( distinct symbol/ticker )")) {
    question_.tally = "count";
    std::tie(question_.asks, question_.is_for_each) = std::pair(Asks::kStocks, true);
    return true;
  }
  words_.skip(percent + share);
  if (percent + share != 0 || words_.accept("how many|number of distinct?|count of? distinct?"))
    question_.tally = percent != 0 ? "percent" : share != 0 ? "share" : "count";
  const bool is_who = words_.accept("who|whose|anything|everything|anyone");
  const bool is_which = !is_who && words_.accept("which/what/any");
  const bool is_what_is = is_which && words_.last().lower == "what" &&
                          words_.comes("be/have/close/trade/gap/fall/rise");
  if (is_which && words_.comes("be") && words_.comes("performer", 2)) words_.skip(1);
  if (is_which || !question_.tally.empty()) words_.accept("of these/those/our/my?|other");
  words_.accept("all of?|our/my");
  if (is_which && names_.owner_comes() && words_.last().lower == "of")
    accept_list_of_stocks(*accept_owner());

  std::optional<int> count =
      words_.match(superlatives(), 1) + words_.match(rankings(), 1) + words_.match(kStockNoun, 1) !=
              0
          ? accept_count()
          : std::nullopt;
  const Superlative* word = nullptr;
  if (words_.peek(1).is_number() && (!length_comes(1)) &&
      (word = words_.accept(superlatives())) != nullptr)
    count = accept_count();
  // "the 3 highest beta stocks".
  const size_t length = match_length(1);
  const size_t measure = words_.match(measures(), 1 + length);
  if (word == nullptr && measure != 0 && words_.comes(kStockNoun, 1 + length + measure) &&
      words_.match(superlatives()) == 1 && !words_.comes(rankings())) {
    const Superlative* first = words_.accept(superlatives());
    Phrase key = quantity();
    wanted_ = count ? count : words_.take().is_plural() ? std::nullopt : std::optional(1);
    if (count) words_.skip(1);
    std::tie(question_.asks, question_.is_for_each, has_head_) =
        std::tuple(Asks::kStocks, true, true);
    const bool is_highest = first->is_highest(key.sense);
    rank_by(with_suffixes(std::move(key)), is_highest, true);
    rest_of_screen();
    return true;
  }
  const bool is_one = words_.peek().lower == "one";
  const auto [ranking, size] = words_.find(rankings());
  bool is_plural = size != 0 && words_.peek(size - 1).is_plural();
  const bool names_them =
      size != 0 &&
      words_.comes("performer/gainer/loser/winner/laggard/decliner/advancer", size - 1);
  const bool is_performer = size == 0 && word != nullptr && words_.comes("performer/perform");
  if (is_performer) is_plural = words_.take().is_plural();
  if (ranking != nullptr && (names_them || words_.comes(kStockNoun, size))) words_.skip(size);
  const bool is_ranked = is_performer || (ranking != nullptr && words_.index() != start &&
                                          (names_them || words_.comes(kStockNoun)) && !is_one);
  if (word == nullptr && words_.comes(kStockNoun, 1)) word = words_.accept(superlatives());
  std::optional<Phrase> adjective;
  if (words_.match(events()) == 1 && words_.comes(kStockNoun, 1)) adjective = event(stock());
  const Word& group_word = words_.peek();
  if (words_.comes("stocks/names/companies", 1) &&
      (group_word.kind == Word::Kind::kString || (group_word.is_word() && !is_known(group_word))))
    question_.stocks = "stock in " + group();
  const bool has_noun = !words_.comes("share price/traded") && !words_.comes("stock price") &&
                        words_.accept(kStockNoun);
  if (has_noun) is_plural = words_.last().is_plural();

  const Question::Asks asks = std::exchange(question_.asks, Asks::kStocks);
  const bool was_in_clause = std::exchange(is_in_clause_, true);
  const size_t verbs = is_what_is ? std::max<size_t>(words_.match("be/have trade/close?"), 1) : 0;
  const bool is_screen =
      has_noun || is_who || is_ranked || (word != nullptr && count && words_.comes("by/on")) ||
      (is_which && (!listed_.empty() || words_.comes(rankings()))) ||
      (is_what_is && predicate_comes(verbs) && !words_.comes(measures(), verbs) &&
       !event_comes(verbs) && words_.peek(verbs).article == Word::Article::kNone) ||
      (is_what_is && words_.comes("oversold/overbought", verbs));
  is_in_clause_ = was_in_clause;
  if (!is_screen || (has_noun && words_.comes(",") && !question_.verb.empty())) {
    question_ = before;
    question_.asks = asks;
    words_.go_back_to(start);
    return false;
  }
  question_.is_for_each = true;
  has_head_ = true;
  wanted_ = count ? count : is_plural ? std::nullopt : std::optional(1);
  if (adjective) question_.conditions.push_back(*adjective);
  if (word != nullptr) direction_ = word;
  if (is_ranked) {
    const bool is_highest =
        is_performer ? word->is_highest(Sense::kGain)
                     : ranking->is_highest != (word != nullptr && !word->is_highest(Sense::kGain) &&
                                               ranking->is_highest);
    Phrase measure = make_measure(is_performer ? "return" : ranking->measure);
    if (measure.reach == Reach::kWindow) measure.length = {"14", "day"};
    // With no number, "gainers" are those that gained.
    if (names_them && ranking->measure == "pcmove" && !wanted_)
      question_.conditions.push_back(make_condition(is_highest ? "{1} > 0" : "{1} < 0", {measure}));
    rank_by(std::move(measure), is_highest, false);
  }
  rest_of_screen();
  if (direction_ != nullptr && question_.order.empty()) {
    if (direction_->means < Superlative::Means::kBest)
      throw misunderstood(R"("by" and what to rank by)");
    rank_by(make_measure("return"), direction_->is_highest(Sense::kGain), false);
  }
  if (count && !question_.limit) question_.limit = count;
  return true;
}

void Grammar::rest_of_screen() {
  for (const size_t earlier = question_.conditions.size(); !words_.at_end();) {
    const size_t start = words_.index();
    const bool is_in =
        words_.comes("in/of/among/from") && !time_comes() && words_.peek(1).text != "%";
    if (is_in && question_.stocks.empty() &&
        !words_.comes("in/of/from table/data/database/universe/price/stock") &&
        (!is_known(words_.peek(1)) || words_.peek(2).goes_on || words_.comes("(|portfolio", 1))) {
      words_.skip(1);
      const std::optional<Owner> first =
          names_.owner_at().first.is_portfolio || words_.comes("s & p") ? std::nullopt
                                                                        : accept_owner();
      if (first && !accept_list_of_stocks(*first)) throw misunderstood("another symbol");
      if (!first) question_.stocks = "stock in " + group();
    } else if ((words_.comes("by") ||
                (words_.comes("on|based on") && direction_ != nullptr && !time_comes())) &&
               !unit_comes(1) && words_.accept("by|on|based on")) {
      // In "the best performers by Sharpe ratio", the measure takes the place of the usual one.
      const std::optional<bool> was_highest =
          question_.order.empty() ? std::nullopt : std::optional(question_.order.back().descending);
      question_.order.clear();
      Phrase key = quantity();
      const bool is_highest =
          direction_ != nullptr ? direction_->is_highest(key.sense) : was_highest.value_or(true);
      rank_by(std::move(key), is_highest, false);
      if (words_.comes("asc/ascending/desc/descending"))
        question_.order.back().descending = words_.take().lower.starts_with('d');
      question_.is_top = question_.verb == "graph";
    } else if (question_.order.empty() && (words_.accept("that/which/who"), accept_ranking())) {
      continue;
    } else if (words_.go_back_to(start); accept_modifier()) {
      continue;
    } else if (question_.conditions.size() == earlier && clause_comes() && !words_.comes(",")) {
      words_.accept("that/which/who/whose/with");
      if (words_.comes("be? in drawdown")) words_.accept("be? in");
      question_.conditions.push_back(condition());
    } else {
      return;
    }
  }
}

// "the 3 worst days", "its biggest drop" or "the highest volume month".
bool Grammar::accept_ranked_days() {
  const size_t start = words_.index();
  const std::vector<Owner> owners = question_.owners;
  std::optional<Owner> owner = accept_owner();
  accept_place();
  std::optional<int> count = words_.comes(superlatives(), 1) ? accept_count() : std::nullopt;
  const Superlative* word = words_.accept(superlatives());
  const bool is_top = word != nullptr && is_in_list(words_.last().lower, "top bottom");
  if (word != nullptr && !count && words_.peek().number != 1 && words_.peek().number < 1000 &&
      (!unit_comes(1) || words_.peek(match_unit(1)).is_plural())) {
    count = accept_count();
  }
  if (is_top && count && words_.comes(superlatives())) word = words_.accept(superlatives());
  if (!owner && word != nullptr) owner = accept_owner();
  // The measure is looked past, since only "days" or a count shows that days are asked for.
  const size_t daily = words_.match("single/1 day|daily|single");
  const size_t measure = std::max(words_.match(measures(), daily), words_.match("up/down", daily));
  const auto [unit, noun] = words_.comes("date", daily + measure)
                                ? std::pair<std::string_view, size_t>("day", 1)
                                : unit_at(words_, daily + measure);
  const bool is_bare = measure == 0 && daily == 2 && !measure_comes(daily);
  const bool has_noun = is_bare || (noun != 0 && !measure_comes(daily + measure + noun));
  if (word == nullptr || !(has_noun || (count && measure != 0))) {
    question_.owners = owners;
    words_.go_back_to(start);
    return false;
  }
  words_.skip(daily);
  const bool is_down = words_.comes("down");
  const Measure* row = words_.accept("up/down") ? nullptr : words_.accept(measures());
  Phrase key = make_measure(
      row != nullptr ? *row : measure_named(unit == "day" || noun == 0 ? "pcmove" : "return"));
  if (is_down) key.sense = Sense::kLoss;
  if (row != nullptr && row->days != 0) key.length = {std::to_string(row->days), "day"};
  if (key.is("move") && words_.last().stem == "move")
    key = make_phrase("abs({1})", {make_measure("pcmove")});
  if (has_noun) words_.skip(noun);
  const bool is_plural = words_.last().is_plural();
  if (has_noun && noun != 0 && unit != "day") question_.unit = unit;
  // With no noun, "the best 3 Sharpe ratios" and "the 3 highest RSIs today" are those of stocks.
  const bool is_of_stocks =
      !has_noun && !owner && daily == 0 && question_.owners.empty() && !has_owner_ahead();
  question_.asks = is_of_stocks ? Asks::kStocks : Asks::kDays;
  question_.is_for_each |= is_of_stocks;
  wanted_ = count ? count : is_plural ? std::nullopt : std::optional(1);
  if (!wanted_) throw misunderstood_at(words_.last(), R"(Say how many, as in "the 5 worst days".)");
  if (words_.comes("of/for/in/on") && !owner && names_.owner_comes(1)) {
    words_.skip(1);
    accept_owner();
    words_.accept("history");
  }
  if (words_.accept("by")) key = quantity();
  const bool is_highest = word->is_highest(key.sense);
  rank_by(std::move(key), is_highest, false);
  return true;
}

// What follows "when" or "on what date": "did AAPL peak", "was its highest close", "did it fall
// 5%".
void Grammar::when_it_was() {
  const size_t start = words_.index();
  const std::vector<Owner> owners = question_.owners;
  words_.accept("do/be/have/of/with");
  if (accept_ranked_days()) return;
  std::optional<Owner> owner = accept_owner();
  if (!owner) words_.accept("it");
  const bool has_verb = words_.accept("have/make/hit/set/reach/post/print/record/see|put in");
  const bool is_close = words_.comes("close at");
  words_.accept("close/trade? at");
  const Word::Article article = words_.peek().article;
  const bool is_definite = article == Word::Article::kIts || article == Word::Article::kThe ||
                           words_.last().is_possessive;
  wanted_ = wanted_.value_or(1);
  const size_t length = match_length();
  const size_t peaking = words_.match(measures(), length);
  if (const size_t verb = peaking == 0 ? 0 : length + peaking;
      words_.comes("peak/bottom/top out?", verb) && !measure_comes(verb + 1)) {
    const Phrase key = verb == 0 ? make_measure("close") : quantity();
    const bool is_high = !words_.comes("bottom");
    words_.accept("peak/bottom/top out?");
    return rank_by(key, is_high, false);
  }
  const size_t of_year = words_.peek().is_year() ? 1 : 0;
  const size_t extreme = extreme_comes();
  if (is_definite && (extreme != 0 || words_.comes("high/low")) &&
      !words_.peek(extreme).is_plural() && !words_.comes("new/fresh") &&
      !predicate_comes(extreme + 1 + words_.match("be not?", extreme + 1))) {
    if (const std::optional<Length> length = accept_length())
      question_.times.push_back({Time::Kind::kLast, {}, *length});
    if (const std::optional<Time> time =
            of_year != 0 || words_.comes("ytd") ? accept_time(true) : std::nullopt)
      question_.times.push_back(*time);
    words_.accept("all time|record|lifetime");
    const bool is_of_closes =
        words_.accept("closing") || is_close || words_.comes("high/low close|close");
    words_.accept("intraday");
    const bool is_high = words_.take().stem != "low";
    words_.accept("close");
    Phrase price = make_measure(is_of_closes ? "close" : is_high ? "high" : "low");
    if (!is_of_closes) price.form.insert(price.form.size() - 1, "?");
    return rank_by(price, is_high, false);
  }
  if (accept_ranked_days()) return;
  const size_t after_measure = words_.match(measures());
  if (const Superlative* word =
          words_.find(superlatives(), after_measure + words_.match("be? at?", after_measure)).first;
      word != nullptr && after_measure != 0 && !has_verb &&
      !predicate_comes(after_measure + words_.match("be", after_measure))) {
    // "when was volume highest".
    Phrase key = with_suffixes(make_measure(*words_.accept(measures())));
    words_.accept("be? at?");
    words_.accept(superlatives());
    return rank_by(key, word->is_highest(key.sense), false);
  }
  if (const Superlative* word = words_.find(superlatives()).first;
      word != nullptr && (measure_comes(1) || is_close) && words_.match(measures()) <= 1) {
    words_.accept(superlatives());
    Phrase key = measure_comes(0) ? quantity() : stock();
    words_.accept("level");
    const bool is_highest = word->is_highest(key.sense);
    return rank_by(std::move(key), is_highest, true);
  }
  wanted_.reset();
  question_.owners = owners;
  words_.go_back_to(start);
  if (words_.accept("be") && accept_events()) return;
  words_.go_back_to(start);
  Phrase about;
  if (std::optional<Phrase> found = days_that(about))
    question_.conditions.push_back(std::move(*found));
  if (about.time) question_.times.push_back(*about.time);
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
  if (words_.comes("and/with") && (words_.skip(1), true)) {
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

bool Grammar::accept_days() {
  if (accept_ranked_days() || accept_events()) return true;
  const size_t start = words_.index();
  const Asks asks = std::exchange(question_.asks, Asks::kDays);
  if (words_.accept("when be last/first time")) words_.go_back_to(words_.index() - 2);
  // "2018 days when ...".
  if (words_.peek().is_year() && words_.comes("days/dates/sessions when/where/that/with", 1))
    question_.times.push_back(*accept_time(true));
  // "the first close above 100".
  if (const size_t measure = words_.match(measures(), 1);
      words_.comes("first/last") && measure != 0 && words_.comes(relations(), 1 + measure) &&
      has_owner_ahead()) {
    take_first_or_last(words_.take().lower == "last");
    question_.conditions.push_back(condition());
    return true;
  }
  // "INTC days with ...".
  const size_t named = names_.match_owner();
  if (words_.index() == start && named != 0 && words_.comes("days/dates/sessions", named))
    subject_ = stock(accept_owner());
  const bool is_when = words_.index() == start && words_.accept("when/whenever");
  if (!is_when) {
    if (!words_.comes("all time")) words_.accept("on/in? what/which|all/every/each/any");
    if (words_.comes("be last/first/earliest/latest")) words_.skip(1);
    if (words_.comes("dates/days/sessions/months/years/weeks with/of", 1) &&
        words_.comes(superlatives(), 3))
      wanted_ = accept_count();
    if (words_.peek().is_plural() && weekday_named(words_.peek().stem)) {
      Phrase& dates = question_.conditions.emplace_back(make_condition("{text}"));
      dates.text = *accept_recurring(words_);
      has_head_ = true;
      when_it_was();
      return true;
    }
    const size_t edge = words_.match("last/first/earliest/latest|most recent");
    const size_t counted =
        edge != 0 && words_.peek(edge).is_number() && words_.comes("times/dates", edge + 1) ? 1 : 0;
    const auto [unit, count] = unit_at(words_, edge + counted);
    const size_t noun = std::max(count, words_.match(kDayNoun, edge + counted));
    const bool is_asked = words_.index() != start;
    const bool is_column =
        words_.comes(",", noun) || words_.comes("date/year/month/day =/</>/>=/<=/between/(") ||
        (!question_.verb.empty() && words_.comes("year/month") && !words_.peek().is_plural());
    const size_t recurring = words_.index();
    const bool is_recurring = !is_asked && accept_recurring(words_).has_value();
    words_.go_back_to(recurring);
    if (is_recurring && !question_.is_grouped) {
      words_.go_back_to(start);
      Phrase& dates = question_.conditions.emplace_back(make_condition("{text}"));
      dates.text = *accept_recurring(words_);
      return true;
    }
    if (noun == 0 || is_column || is_recurring || words_.comes("days/bars since/until (") ||
        (!is_asked && edge == 0 && !words_.peek(noun - 1).is_plural() && !words_.comes("date")) ||
        (edge != 0 && unit != "day" && count != 0)) {
      words_.go_back_to(start);
      question_.asks = asks;
      return false;
    }
    if (edge != 0) {
      const bool is_last = !words_.comes("first/earliest");
      words_.skip(edge);
      take_first_or_last(is_last, counted != 0 ? accept_count().value_or(1) : 1);
    }
    if (count != 0 && unit != "day") question_.unit = unit;
    words_.skip(noun);
  }
  has_head_ = true;
  while (const std::optional<Time> time = accept_time()) question_.times.push_back(*time);
  if (words_.comes("on/in which|when/that/where") &&
      names_.owner_comes(words_.match("on/in which|when/that/where")))
    words_.accept("on/in which|when/that/where");
  if (words_.comes("of") && (words_.skip(1), !accept_events())) {
    words_.go_back_to(words_.index() - 1);
  } else if (!question_.conditions.empty()) {
    return true;
  }
  when_it_was();
  return true;
}

}  // namespace mimsy::english
