// The grammar of whole questions, and of those that ask for values.
#include "mimsy/english/grammar.h"
#include "mimsy/language/parser.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using Asks = Question::Asks;

// How many words ahead the grammar looks for one that changes what comes first.
constexpr size_t kFurthest = 30;

constexpr Pattern kRequest =
    "can/could/would you please?|please|give/show/tell/get/find me/us|give|get|find out?|"
    "list out?|display|fetch|calculate|compute|compare|i want/need to? know/see?|"
    "i 'd like to? know/see?|scan/screen for?|be there|pull up?|look up|filter to/for?|flag|"
    "identify|distinct";

// The exact language's verb for "show", "plot" and the like.
std::string_view exact_verb(std::string_view stem) {
  if (stem == "summarize") return "summarize";
  return stem == "select" || stem == "show" ? "select" : "graph";
}

// "how far is it from its average" wants the sign, which a test such as "within 5%" does not.
Phrase with_sign(Phrase gap) {
  constexpr std::string_view kOpening = "abs(";
  if (gap.form.starts_with(kOpening))
    gap.form = gap.form.substr(kOpening.size(), gap.form.size() - kOpening.size() - 1);
  return gap;
}

// Takes the dates and the symbols out of a condition, since they are the whole question's.
void take_columns(const Phrase& condition, Question& question) {
  if (condition.dates) return question.times.push_back(*condition.dates);
  if (condition.names_stocks) return;
  if (condition.text == "and" && !condition.inputs.empty() && !condition.time && !condition.owner) {
    for (const auto& input : condition.inputs) take_columns(*input, question);
    return;
  }
  if (any_phrase(condition, [](const Phrase& part) { return part.names_stocks; })) {
    throw Error(sqlstate::kUnsupported, R"(a test of the symbol can be joined only by "and")")
        .with_hint("Write symbol in ('A', 'B').")
        .at(condition.position);
  }
  question.conditions.push_back(condition);
}

}  // namespace

Question Grammar::question() {
  while (!words_.at_end() && !words_.comes(";|replacing")) {
    if (accept_modifier()) continue;
    if (has_head_) throw misunderstood();
    if (!words_.comes("show me/us") && words_.comes("select/show/graph/plot/chart/summarize") &&
        question_.verb.empty()) {
      question_.verb = exact_verb(words_.take().stem);
      words_.accept("distinct");
    } else if (words_.comes("show me/us") && words_.accept(kRequest)) {
      is_shown_ = true;
    } else if (words_.comes("return date/day/close/symbol") &&
               words_.peek(1).article != Word::Article::kNone) {
      words_.skip(1);
    } else if (!words_.accept(kRequest)) {
      head();
      has_head_ = true;
    }
  }
  if (!has_head_) throw misunderstood("a question");
  for (const Phrase& condition : std::exchange(question_.conditions, {}))
    take_columns(condition, question_);
  return std::move(question_);
}

Phrase Grammar::definition(std::span<const std::string> arguments) {
  for (const std::string& name : arguments) names_.add_argument(name);
  question_.is_for_each = has_head_ = true;
  is_in_clause_ = event_comes() || (predicate_comes() && !words_.comes(measures()));
  Phrase body = formula();
  if (!words_.at_end() && !words_.comes(";")) throw misunderstood();
  return body;
}

// The part of a question that says what is asked for.
void Grammar::head() {
  if (!question_.verb.empty() && words_.comes("top") &&
      (words_.comes("symbol/ticker/date ,/from/where/order|*", 2) || has_ahead("order by"))) {
    words_.skip(1);
    question_.limit = accept_count();
  }
  if (words_.comes("do/be/have any/anything/anyone") && !event_comes(2)) words_.skip(1);
  if (accept_investment() || accept_holding() || accept_stocks() || accept_how()) return;
  if (accept_place()) return value_in_place();
  words_.accept("group");
  const size_t start = words_.index();
  const bool is_what = words_.accept("what/where be/do/have");
  if (is_what && accept_place()) return value_in_place();
  // "what did it close at" and "what was its worst day".
  if (is_what &&
      (accept_stocks() ||
       ((words_.peek().article != Word::Article::kNone || names_.owner_comes()) && accept_days())))
    return;
  if (!is_what && (accept_days() || accept_yes_or_no())) return;
  if (words_.index() == start &&
      !words_.comes("what? share/fraction/proportion/percent/percentage/pct/% of"))
    words_.accept("what");
  if (is_what && words_.comes("do/perform/fare", names_.match_owner()) && names_.owner_comes()) {
    Phrase done = make_measure("return");
    done.owner = accept_owner();
    words_.skip(1);
    return question_.attributes.push_back({with_suffixes(std::move(done))});
  }
  if (is_what) is_shown_ = false;
  question_.wants_one = is_what;
  is_where_it_ended_ = is_what && words_.last().stem == "do";
  values();
}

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

// "the second highest close of GS" is on one of the ranked days.
void Grammar::value_in_place() {
  if (accept_stocks() || accept_ranked_days()) return;
  question_.asks = Asks::kDays;
  wanted_ = 1;
  if (!accept_ranking()) throw misunderstood();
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

// "how much did it fall", "how far is it above", "how has it done", "how volatile was it".
bool Grammar::accept_how() {
  return words_.attempt([&] {
    words_.accept("by");
    if (!words_.accept("how|what percent/percentage")) return false;
    if (words_.accept("big/large/wide be")) {
      values();
      return true;
    }
    std::optional<Phrase> asked = read_after_how();
    if (asked) question_.attributes.push_back({std::move(*asked)});
    return asked.has_value();
  });
}

// "volatile was AAPL", "high did it go" or "many points did it lose".
std::optional<Phrase> Grammar::read_after_how() {
  if (words_.accept("volatile")) return with_suffixes(measure_of_subject("volatility"));
  if (words_.accept("correlated")) return with_suffixes(measure_of_subject("correlation"));
  if (words_.accept("many share of?")) return with_suffixes(measure_of_subject("volume"));
  if (words_.comes("high/low")) return how_high_or_low();
  if (words_.comes("well? do/be/have")) {
    words_.accept("well");
    return with_suffixes(measure_of_subject("return"));
  }
  const bool is_percent = words_.last().lower != "how" || words_.accept("many percent/%");
  const bool is_amount = !is_percent && words_.accept("many point/dollar");
  if (!(is_percent || is_amount || words_.accept("much/far")) || words_.comes("of")) return {};
  return how_far(is_amount, is_percent);
}

// The "has AAPL been" of "how volatile has AAPL been".
Phrase Grammar::measure_of_subject(std::string_view measure) {
  words_.accept("do/be/have");
  Phrase phrase = make_measure(measure);
  phrase.owner = accept_owner();
  if (phrase.has_second_input()) {
    if (words_.accept("and")) read_benchmark(phrase);
  } else if (phrase.owner && accept_list_of_stocks(*phrase.owner)) {
    phrase.owner.reset();
  }
  words_.accept("be? do/perform/fare|be|get|go|trade|change hand");
  return phrase;
}

// "high did AAPL trade", or "low did its RSI get".
Phrase Grammar::how_high_or_low() {
  const bool is_high = words_.take().lower == "high";
  const bool names_measure = words_.comes("do/have") && measure_comes(1 + names_.match_owner(1)) &&
                             !words_.comes("trade", 1 + names_.match_owner(1));
  if (!names_measure) return measure_of_subject(is_high ? "high" : "low");
  words_.skip(1);
  Phrase extreme = make_fold(is_high ? "max" : "min", quantity());
  words_.accept("get/go");
  return extreme;
}

// What follows "how much" or "how far": "did AAPL fall", or "is it above its average".
Phrase Grammar::how_far(bool is_amount, bool is_percent) {
  const Amount::Of of =
      is_amount || has_ahead("in dollar/point") ? Amount::Of::kMoney : Amount::Of::kPercent;
  const auto scaled = [&](Phrase phrase) {
    return is_percent ? in_percent(std::move(phrase)) : phrase;
  };
  const bool has_direction = words_.accept("up/down");
  // "how far above its average is AAPL" names the stock last.
  if (const std::optional<Side> side = accept_side()) {
    Phrase gap = with_sign(distance(stock(), *side, of));
    words_.accept("be/do/have");
    gap.owner = accept_owner();
    words_.accept("trade/close/sit");
    return scaled(std::move(gap));
  }
  if (words_.comes("volume")) return with_suffixes(make_measure(*words_.accept(measures())));
  words_.accept("be/do/have");
  Phrase subject = subject_of_verb();
  if (subject.reach == Reach::kChange) return subject;
  return scaled(distance_or_change(subject, of, has_direction));
}

// A quantity that a verb will follow, so that in "AAPL gain", "gain" is no measure.
Phrase Grammar::subject_of_verb() {
  const ScopedValue in_clause(is_in_clause_, true);
  return quantity();
}

// What follows the subject of "how far": "fall in 2008", or "recovered from its low".
Phrase Grammar::distance_or_change(const Phrase& subject, Amount::Of of, bool has_direction) {
  words_.accept("be/trade/sit");
  words_.accept("stretched/extended");
  const Movement* row = words_.accept(movements());
  const bool has_bounced = row == nullptr && words_.accept("recover|come");
  if (row == nullptr || row->measure == "pcmove") {
    const int direction = row != nullptr ? row->direction : 0;
    if (const std::optional<Side> side = accept_side())
      return with_sign(distance(subject, side_after_movement(*side, direction), of));
  }
  if (has_bounced || (row == nullptr && !has_direction))
    throw misunderstood(R"(a word such as "gain", "fall", "above" or "below")");
  Phrase change = moved(subject, row != nullptr ? *row : upward(), of);
  if (row != nullptr && row->measure == "excess" && row->direction < 0)
    std::swap(change.inputs[0], change.inputs[1]);
  words_.accept("by");
  return with_suffixes(std::move(change));
}

bool Grammar::has_owner_ahead() {
  for (size_t ahead = 0; ahead < kFurthest; ++ahead) {
    if (names_.owner_comes(ahead)) return true;
  }
  return false;
}

bool Grammar::has_ahead(const Pattern& pattern) const {
  for (size_t ahead = 0; ahead < kFurthest; ++ahead) {
    if (words_.comes(pattern, ahead)) return true;
  }
  return false;
}

// The answer is 1 for yes, and 0 for no.
bool Grammar::accept_yes_or_no() {
  if (!words_.comes("be/do/have")) return false;
  Phrase test = condition();
  Phrase about;
  take_dates_from(test, about);
  if (about.time && about.time->is_period() && !any_phrase(test, &Phrase::takes_period))
    test = make_condition("{1} > 0", {make_fold("count", test)});
  if (about.time) question_.times.push_back(*about.time);
  question_.attributes.push_back({std::move(test)});
  return true;
}

// The columns that every answer has need not be selected.
bool Grammar::accept_column() {
  if (words_.accept("*")) {
    for (const char* name : {"open", "high", "low", "close", "volume"}) {
      if (catalog_.find_property(name)) question_.attributes.push_back({make_measure(name)});
    }
    return true;
  }
  if (words_.comes("min/max ( date )")) {
    take_first_or_last(words_.comes("max"));
    question_.asks = Asks::kDays;
    return words_.accept("min/max ( date )");
  }
  const size_t count =
      words_.match("symbol/ticker/stock/date/year/month|extract ( year from date )|year ( date )");
  if (count == 0 || (!words_.comes(",/from/where/and/order/when/as/having", count) &&
                     words_.peek(count).kind != Word::Kind::kEnd))
    return false;
  const bool is_symbol = words_.comes("symbol/ticker/stock");
  has_symbol_column_ |= is_symbol;
  question_.names_date |= words_.comes("date");
  columns_.push_back({std::nullopt, false, is_symbol ? "symbol" : "date"});
  words_.skip(count);
  if (words_.accept("as")) words_.skip(1);
  return true;
}

// One thing that is asked for, as in "the 20 day return of AAPL as momentum".
void Grammar::attribute() {
  if (accept_column()) return;
  const size_t start = words_.index();
  const bool may_be_screen = question_.attributes.empty() && columns_.empty();
  if (may_be_screen && predicate_comes() && !measure_comes(0) && !words_.comes(measures()) &&
      !amount_comes()) {
    question_.conditions.push_back(condition());
    return;
  }
  if (words_.peek().is_atom) throw misunderstood_at(words_.peek(), R"(Put the atom after "when".)");
  std::optional<Phrase> exact = accept_exact_piece(false);
  Question::Attribute attribute{exact ? std::move(*exact) : quantity()};
  if (may_be_screen && statement_comes()) {
    // What looked like a value is the subject of a condition, as in "RSI over 60".
    question_.owners.clear();
    words_.go_back_to(start);
    question_.conditions.push_back(condition());
    return;
  }
  if (attribute.phrase.is_stock && question_.verb.empty() && to_date_comes()) {
    // "AAPL ytd" asks how it has done.
    const std::optional<Owner> owner = attribute.phrase.owner;
    attribute.phrase = make_measure("return");
    attribute.phrase.owner = owner;
  }
  if (!time_comes()) words_.accept("sit/stand/running? at|sit/stand");
  attribute.repeat = accept_repeat();
  if (words_.comes("as") && !time_comes()) read_alias(attribute);
  if (attribute.repeat.empty()) attribute.repeat = accept_repeat();
  if (attribute.phrase.number)
    throw misunderstood_at(words_.last(), "A number by itself is not a series.");
  attribute.phrase.is_plural |= is_shown_;
  if (question_.attributes.size() == language::kMostAttributes)
    throw Error(sqlstate::kLimit, "query has more than {} attributes", language::kMostAttributes)
        .at(attribute.phrase.position);
  columns_.push_back({attribute.phrase, false});
  question_.attributes.push_back(std::move(attribute));
}

// "is above 60" or "at a new high", but not the "at" of "close at".
bool Grammar::statement_comes() {
  const size_t verb = words_.match("be/have/do not?|close/trade");
  return predicate_comes(verb) && (!words_.comes("at", verb) || extreme_comes(verb + 1) != 0);
}

// "ytd" or "this month".
bool Grammar::to_date_comes() {
  const std::optional<Time> time = words_.look_ahead(0, [&] { return accept_time(true); });
  return time && time->kind == Time::Kind::kToDate;
}

// "as momentum".
void Grammar::read_alias(Question::Attribute& attribute) {
  words_.skip(1);
  const Word& name = words_.take();
  const std::string& alias = name.text;
  if (name.kind == Word::Kind::kSign || name.kind == Word::Kind::kEnd ||
      catalog_.find_property(alias))
    throw misunderstood_at(name, "Give the attribute a name that no property has.");
  aliases_.emplace(lower(alias), attribute.phrase);
  attribute.alias = core_word(name.kind == Word::Kind::kString ? alias : lower(alias));
}

// "the close and volume of AAPL in 2017", to the end of the question.
void Grammar::values() {
  do {
    attribute();
  } while (question_.conditions.empty() && accept_next_attribute());
  has_head_ = true;
  while (accept_modifier()) {
  }
  if (question_.asks != Asks::kValues) return;
  if (is_where_it_ended_ && question_.attributes.size() == 1 &&
      question_.attributes.front().phrase.is("close") && question_.conditions.empty()) {
    for (Time& time : question_.times) {
      if (time.kind == Time::Kind::kDates) time.kind = Time::Kind::kEndOf;
    }
  }
  if (std::ranges::count(listed_, names_.market()) != 0 && question_.order.empty() &&
      question_.conditions.empty())
    set_beside_market();
  decide_what_values_ask();
}

// "select symbol, close" lists stocks, and "select date where ..." lists days.
void Grammar::decide_what_values_ask() {
  const bool names_none = question_.owners.empty() ||
                          (question_.owners.size() == 1 &&
                           question_.owners.front() == names_.market() && has_symbol_column_);
  if (has_symbol_column_ && names_none) question_.is_for_each = true;
  if (!question_.attributes.empty()) {
    // To list or rank stocks with no date is to do so on the latest.
    const bool lists_stocks = (has_symbol_column_ && question_.stocks.empty()) ||
                              (!question_.order.empty() && !question_.is_top &&
                               !question_.is_limit_for_each && question_.order.front().phrase);
    if (lists_stocks && question_.is_for_each && !question_.names_date && question_.times.empty())
      question_.asks = Asks::kStocks;
    return;
  }
  const bool is_screen = !question_.names_date && (question_.is_for_each || names_none);
  question_.is_for_each |= is_screen;
  question_.asks = is_screen ? Asks::kStocks : Asks::kDays;
}

// An index may have later days than the stocks, so each gets columns of its own, on the first
// stock's dates.
void Grammar::set_beside_market() {
  std::ranges::stable_partition(listed_,
                                [&](const Owner& owner) { return owner != names_.market(); });
  question_.owners = listed_;
  question_.stocks.clear();
  question_.is_for_each = false;
  for (const Question::Attribute& attribute : std::exchange(question_.attributes, {})) {
    for (const Owner& owner : listed_)
      question_.attributes.emplace_back(Question::Attribute{attribute.phrase}).phrase.owner = owner;
  }
}

// A comma or an "and", unless what follows it is a modifier.
bool Grammar::accept_next_attribute() {
  const size_t link = words_.match(", and?|and|&");
  if (link == 0 || words_.peek(link).kind == Word::Kind::kEnd ||
      words_.comes("top/bottom/sort/order/rank/in/as/on/for/from/where/when/by/please/annualized/"
                   "keep/show/buy/,/;",
                   link) ||
      words_.comes("percentage wise|dividend included/reinvested|with/including dividend", link)) {
    return false;
  }
  // In "the average close, IBM, 2015", the symbol is whose close it is.
  if (question_.verb.empty() && question_.owners.empty() && !question_.is_for_each &&
      names_.owner_comes(link) && !measure_comes(link + names_.match_owner(link))) {
    return false;
  }
  if (words_.comes("only/just/dates/list/which/give/rebalanced/not/use/using/other", link) ||
      (length_comes(link) && !measure_comes(link + match_length(link)) &&
       question_.attributes.back().phrase.length ==
           question_.attributes.back().phrase.usual_length))
    return false;
  if (words_.look_ahead(link, [&] { return accept_time(true) && !measure_comes(0); })) return false;
  words_.skip(link);
  return true;
}

}  // namespace mimsy::english
