// The grammar of questions that list the values they want, as "select" does.
#include "mimsy/english/grammar.h"
#include "mimsy/language/parser.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using Asks = Question::Asks;

}  // namespace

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

// "IBM's weekly candles", or "a candlestick chart of IBM".
bool Grammar::accept_measure_set() {
  const auto is_ahead = [&](const MeasureSet& set) { return has_ahead(set.words); };
  if (std::ranges::none_of(measure_sets(), is_ahead)) return false;
  const size_t start = words_.index();
  Adjectives found = adjectives();
  // A set's words may also start a longer name, as in "Bollinger band width".
  const bool is_set = words_.match(measure_sets()) > words_.match(measures());
  const MeasureSet* set = is_set && !names_.series_at() ? words_.accept(measure_sets()) : nullptr;
  if (set == nullptr) {
    words_.go_back_to(start);
    return false;
  }
  if (words_.accept("chart/graph/plot")) question_.verb = "graph";
  if (!found.owner && words_.comes("of/for") && names_.owner_comes(1)) {
    words_.skip(1);
    found.owner = accept_owner();
  }
  for (const std::string_view member : split(set->members, " ")) {
    Phrase phrase = measure(measure_named(member), found);
    apply(phrase, found);
    if (!phrase.length) phrase.length = phrase.usual_length;
    phrase.is_plural = true;
    add_attribute({std::move(phrase)});
  }
  return true;
}

// One thing that is asked for, as in "the 20 day return of AAPL as momentum".
void Grammar::attribute() {
  if (accept_column() || accept_measure_set()) return;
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
  add_attribute(std::move(attribute));
}

void Grammar::add_attribute(Question::Attribute attribute) {
  if (question_.attributes.size() == language::kMostAttributes) {
    throw Error(sqlstate::kLimit, "query has more than {} attributes", language::kMostAttributes)
        .at(attribute.phrase.position);
  }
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
  std::stable_partition(listed_.begin(), listed_.end(),
                        [&](const Owner& owner) { return owner != names_.market(); });
  question_.owners = listed_;
  question_.stocks.clear();
  question_.is_for_each = false;
  for (const Question::Attribute& attribute : std::exchange(question_.attributes, {})) {
    for (const Owner& owner : listed_)
      question_.attributes.emplace_back(Question::Attribute{attribute.phrase}).phrase.owner = owner;
  }
}

// A comma or an "and", or in a graph a "with", unless what follows it is a modifier.
bool Grammar::accept_next_attribute() {
  const size_t link = std::max(words_.match(", and?|and|&"),
                               question_.verb == "graph" ? words_.match(",? with") : 0);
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
