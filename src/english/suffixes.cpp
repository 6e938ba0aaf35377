// The grammar of what follows a measure: whose it is, over what, and when.
#include "mimsy/english/grammar.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

bool takes_two(const Phrase& phrase) {
  return phrase.reach != Reach::kDay && phrase.inputs.size() == 2 && phrase.fold.empty();
}

// Whether its first input is still the usual one.
bool takes_input(const Phrase& phrase) {
  return !phrase.inputs.empty() && phrase.fold.empty() && !phrase.has_input &&
         phrase.input().inputs.empty() &&
         (phrase.reach != Reach::kDay || phrase.form.find(" ema of {1}") != std::string::npos);
}

void set_input(Phrase& phrase, size_t place, Phrase input, const Owner& market) {
  if (input.is_stock ||
      (input.is("return") && input.length.value_or(Length{"1", "day"}).is_one_day() &&
       phrase.input().form == "{stock}" && input.unit.empty())) {
    const std::optional<Owner> owner = input.owner;
    if (input.time) phrase.time = input.time;
    input = phrase.input();
    input.owner = owner;
    if (place == 0 && owner) phrase.owner = owner;
  } else {
    if (input.time) phrase.time = std::exchange(input.time, {});
    if (phrase.sort == Sort::kPrice) phrase.sort = input.sort;
    phrase.has_input |= place == 0;
    if (place == 0 && input.owner) phrase.owner = input.owner;
    // What is said of one side's prices or bars is meant of the other's too.
    if (place == 0 && takes_two(phrase) && !input.owner) {
      Phrase other = input;
      other.owner = phrase.input(1).owner.value_or(market);
      phrase.inputs[1] = std::make_shared<Phrase>(other);
    }
  }
  std::vector<Phrase> inputs;
  for (size_t i = 0; i < phrase.inputs.size(); ++i)
    inputs.push_back(i == place ? input : phrase.input(i));
  phrase = std::move(phrase).with_inputs(std::move(inputs));
}

}  // namespace

Phrase Grammar::with_suffixes(Phrase phrase) {
  while (accept_arguments(phrase) || accept_across(phrase) || accept_window(phrase) ||
         accept_own_time(phrase) || accept_scale(phrase) || accept_benchmark(phrase) ||
         accept_input(phrase) || accept_offset(phrase)) {
  }
  if (!phrase.length) phrase.length = phrase.usual_length;
  if (phrase.is_latest && !phrase.time) {
    phrase.time = Time{Time::Kind::kLatest};
    phrase.is_latest = false;
  }
  return phrase;
}

// "rsi(14)", "sma(close, 50)", "atr 14" or "corr(aapl, msft)".
bool Grammar::accept_arguments(Phrase& phrase) {
  if (phrase.reach == Reach::kDay || phrase.length) return false;
  if (phrase.reach == Reach::kWindow && words_.peek().is_number() && !length_comes() &&
      words_.peek().number < 1000 && !time_comes() && !words_.comes("%/percent/or/x", 1)) {
    phrase.length = {words_.take().text, "day"};
    if (phrase.form.find("2 * the {w}stdevp") != std::string::npos) words_.accept(", 2");
    return true;
  }
  if (!phrase.fold.empty() || !words_.comes("(") || length_comes(1)) return false;
  words_.skip(1);
  size_t place = 0;
  const bool was_in_clause = std::exchange(is_in_clause_, true);
  do {
    if ((words_.peek().is_number() ||
         (names_.is_argument(words_.peek()) && words_.comes(")", 1))) &&
        !phrase.length) {
      phrase.length = {words_.take().lower, "day"};
    } else if (const size_t width = phrase.form.find("2 * the {w}stdevp");
               width != std::string::npos && words_.peek().is_number()) {
      phrase.form.replace(width, 1, words_.take().text);
    } else if (place < phrase.inputs.size() && words_.peek().kind != Word::Kind::kNumber) {
      set_input(phrase, place++, quantity(), names_.market());
    } else {
      throw misunderstood("\")\"");
    }
  } while (words_.accept(","));
  is_in_clause_ = was_in_clause;
  expect(")");
  return true;
}

// "of AAPL", "of volume", or "of AAPL and MSFT".
bool Grammar::accept_input(Phrase& phrase) {
  const size_t link = words_.match("of/for/on/in/from/between");
  const bool is_of = link != 0 && is_in_list(words_.peek().lower, "of between on");
  const size_t named = phrase.is_stock ? 0 : names_.match_owner(link);
  const bool has_own_measure = named != 0 && words_.peek(link + named - 1).is_possessive;
  if (named != 0 && !phrase.owner && !has_own_measure && !names_.series_at(link) &&
      (link != 0 || !is_in_clause_)) {
    words_.skip(link);
    phrase.owner = accept_owner();
    if (takes_two(phrase) && words_.comes("and/,") && names_.owner_comes(1)) {
      words_.skip(1);
      return read_benchmark(phrase);
    }
    if (takes_two(phrase)) return true;
    const size_t next = words_.match(", and?|and");
    const bool starts_attribute = measure_comes(next + names_.match_owner(next)) && next != 0 &&
                                  !words_.match("by", next + 1);
    if (!is_in_clause_ && compared_ == nullptr && !starts_attribute &&
        !words_.is_in_parentheses() && accept_list_of_stocks(*phrase.owner))
      phrase.owner.reset();
    return true;
  }
  if (link != 0 && phrase.is("return") && accept_basket(phrase, link)) return true;
  if (words_.comes("of stock") && words_.peek(1).lower == "stock") return words_.accept("of stock");
  if (!is_of || !takes_input(phrase) ||
      (!measure_comes(link) && named == 0 && !words_.comes("(", link)) ||
      (words_.peek().lower == "on" && !words_.comes("daily/weekly/monthly? return", link))) {
    return false;
  }
  words_.skip(link);
  const bool was_in_clause = std::exchange(is_in_clause_, is_in_clause_ || takes_two(phrase));
  // The first symbol of "the correlation of returns between A and B" is not the returns' alone.
  if (takes_two(phrase) && words_.accept("daily? return")) {
    is_in_clause_ = was_in_clause;
    return true;
  }
  set_input(phrase, 0, signed_operand(), names_.market());
  is_in_clause_ = was_in_clause;
  if (takes_two(phrase) && words_.accept("and")) read_benchmark(phrase);
  return true;
}

// "an equal weight basket of AAPL, MSFT and GE", whose return takes the place of `phrase`.
bool Grammar::accept_basket(Phrase& phrase, size_t ahead) {
  const size_t count = words_.match(
      "equal/equally weight/weighted basket/portfolio/mix of|equal/equally weight/weighted buy and "
      "hold basket/portfolio/mix of",
      ahead);
  if (count == 0) return false;
  const bool is_held = has_ahead("buy and hold");
  words_.skip(ahead + count);
  std::string stocks;
  if (!words_.accept("all? stocks")) {
    const std::optional<Owner> first = accept_owner();
    if (!first || !accept_list_of_stocks(*first)) throw misunderstood("a list of symbols");
    stocks = std::exchange(question_.stocks, {}).substr(std::string_view("stock").size());
    question_.is_for_each = false;
    question_.owners.clear();
    listed_.clear();
  }
  const bool is_rebalanced =
      !is_held &&
      (has_ahead("rebalanced daily") ||
       doubt_.prefers_second(phrase.position,
                             "the basket may be bought and held, or rebalanced each day"));
  is_basket_ = true;
  Phrase basket = make_phrase("the average of {1} across stocks{text}",
                              {is_rebalanced ? Phrase{"{ret}"} : phrase});
  std::tie(basket.text, basket.is_across, basket.sort, basket.name) =
      std::tuple(stocks, true, Sort::kFraction, "return");
  phrase = is_rebalanced ? std::move(phrase).with_inputs({basket}) : basket;
  return true;
}

bool Grammar::read_benchmark(Phrase& phrase) {
  // The benchmark is not what the question is about.
  const std::vector<Owner> owners = question_.owners;
  const bool was_in_clause = std::exchange(is_in_clause_, true);
  if (const auto [owner, count] = names_.owner_at();
      count != 0 && !words_.peek(count - 1).is_possessive &&
      (!words_.comes("daily? return|close|price", count) || was_in_clause)) {
    words_.skip(count);
    // The benchmark is measured as the first input is, unless that is made of named stocks.
    const Phrase& first = phrase.input();
    const bool names_stocks =
        any_phrase(first, [&](const Phrase& part) { return &part != &first && part.owner; });
    Phrase other = names_stocks ? stock_as_input(owner) : first;
    other.owner = owner;
    phrase.inputs[1] = std::make_shared<Phrase>(std::move(other));
  } else {
    set_input(phrase, 1, signed_operand(), names_.market());
  }
  is_in_clause_ = was_in_clause;
  question_.owners = owners;
  return true;
}

bool Grammar::accept_benchmark(Phrase& phrase) {
  if (!takes_two(phrase)) return false;
  if (words_.accept(",? on/using/from daily returns|,? based on daily returns")) return true;
  const size_t link = words_.match("to/with/vs/versus/against/over|relative to|with respect to");
  if (link == 0 ||
      (!names_.owner_comes(link) && !measure_comes(link) && !words_.comes("(", link)) ||
      length_comes(link))
    return false;
  words_.skip(link);
  return read_benchmark(phrase);
}

// "(20 day)", "over 20 days" or "of the previous 20 days".
bool Grammar::accept_window(Phrase& phrase) {
  if (phrase.reach == Reach::kDay || phrase.length) return false;
  const size_t start = words_.index();
  const bool is_bracketed = words_.accept("(");
  const bool is_aside = !is_bracketed && words_.comes(",") && phrase.reach == Reach::kWindow &&
                        words_.comes(",", match_length(1) + 1);
  if (!is_bracketed && !words_.accept("over/in/of/for/across") && !(is_aside && words_.accept(",")))
    return false;
  const bool is_earlier = words_.accept("previous/prior/preceding");
  const bool is_ahead = !is_earlier && words_.accept("next/following");
  // In a comparison, "of the last 20 days" moves on with the day.
  if (compared_ != nullptr && !compared_->takes_period()) words_.accept("last/past/trailing");
  std::optional<Length> length = accept_length();
  if (const auto [unit, count] = unit_at(words_);
      !length && count != 0 && (is_ahead || words_.peek().article == Word::Article::kA)) {
    length = {"1", unit};
    words_.skip(count);
  }
  if (!length || (is_bracketed && !words_.accept(")"))) {
    words_.go_back_to(start);
    return false;
  }
  phrase.length = length;
  phrase.looks_ahead = is_ahead || (words_.comes("after|following") && !time_comes());
  if (is_earlier) phrase = ago(std::move(phrase), {"1", "day"});
  return true;
}

// A time at the end of a sentence is the whole question's, so only some phrases take one.
bool Grammar::accept_own_time(Phrase& phrase) {
  if (phrase.time) return false;
  const size_t start = words_.index();
  const std::optional<Time> time = accept_time(!is_in_clause_ && phrase.reach != Reach::kWindow);
  if (!time) return false;
  if (phrase.is_latest && time->is_period()) {
    // "the last close of 2017".
    phrase.is_latest = false;
    const std::optional<Owner> owner = phrase.owner;
    phrase = make_fold("last", phrase);
    phrase.owner = owner;
  }
  const bool has_more =
      words_.comes("+/-/*/minus/plus|divided by") || words_.peek().text == "/" ||
      (is_in_clause_ && compared_ == nullptr && (predicate_comes() || words_.comes("be")));
  const bool is_same = compared_ != nullptr && compared_->form == phrase.form &&
                       compared_->length == phrase.length && compared_->text == phrase.text &&
                       (!phrase.owner || phrase.owner == compared_->owner);
  const bool is_figure = phrase.takes_period() && time->is_period();
  if (compared_ != nullptr
          ? !has_more && !is_same &&
                !(is_figure && (compared_->time ||
                                (!compared_->takes_period() && (phrase.reach != Reach::kChange))))
          : !has_more && !phrase.takes_period() &&
                (is_in_clause_ || depth_ <= 2 || !time->is_period()) && !phrase.is_latest) {
    words_.go_back_to(start);
    return false;
  }
  phrase.time = time;
  phrase.is_time_its_own =
      compared_ == nullptr ? is_in_clause_ && has_more && is_figure
                           : is_same || compared_->time || !question_.times.empty() ||
                                 time_comes() || !is_figure || phrase.reach == Reach::kSoFar ||
                                 !doubt_.prefers_second(phrase.position,
                                                        "the period may be that of the figure, or "
                                                        "of the days that are compared with it");
  return true;
}

// "in percent", "in dollars" or "relative to its price".
bool Grammar::accept_scale(Phrase& phrase) {
  if ((depth_ > 2 && !is_in_clause_) || (compared_ != nullptr && phrase.sort == Sort::kPrice))
    return false;
  if (words_.accept(",? in percent/percentage/%/pct term?|,? percentage/percent wise|, "
                    "percent/pct/%|, percentage term|,? as "
                    "percent/percentage/% of price/close|relative to price/close") ||
      (!words_.comes(",? as percent/percentage/% of") &&
       words_.accept(",? as percent/percentage/%"))) {
    phrase = in_percent(std::move(phrase));
    return true;
  }
  if (words_.comes("relative to|vs/versus") && phrase.is("relative") &&
      length_comes(words_.match("relative to|vs/versus"))) {
    words_.accept("relative to|vs/versus");
    phrase.length = accept_length();
    expect("average volume?");
    return true;
  }
  if (words_.comes("relative to") && phrase.is("return")) {
    phrase.form = measure_named("excess").form;
    phrase = std::move(phrase).with_inputs({phrase.input(), {"{market}"}});
    return true;
  }
  if ((phrase.sort == Sort::kVolume && words_.accept("relative to|compared to/with")) ||
      words_.accept("as multiple/ratio of")) {
    const std::optional<Time> time = std::exchange(phrase.time, {});
    Phrase ratio = make_phrase("{1} / {2}", {phrase, object_for(phrase)});
    std::tie(ratio.owner, ratio.time, ratio.name) = std::tuple(phrase.owner, time, "ratio");
    phrase = std::move(ratio);
    return true;
  }
  if (phrase.form == "{1} / {2}" && words_.accept(",? as ratio/multiple")) return true;
  if (phrase.fold == "stdev" && words_.accept(",? not annualized")) return true;
  if (phrase.fold == "stdev" && phrase.input().reach == Reach::kChange &&
      words_.accept(",? annualized")) {
    phrase.form += " * sqrt(252)";
    return true;
  }
  if (words_.accept(",? as percent/percentage/% of")) {
    Phrase share = make_phrase("100 * {1} / {2}", {phrase, signed_operand()});
    std::tie(share.sort, share.owner) = std::pair(Sort::kPercentage, phrase.owner);
    phrase = std::move(share);
    return true;
  }
  if (words_.comes(",? in dollar/point term?")) {
    const auto in_dollars = [](Phrase& daily) {
      if (daily.is("pcmove"))
        std::tie(daily.form, daily.sort) =
            std::pair(measure_named("move").form, Sort::kPriceChange);
      if (daily.form == "{volume}") daily.form = measure_named("dollar").form;
      return daily.sort == Sort::kPriceChange || daily.sort == Sort::kPrice || daily.is("dollar");
    };
    Phrase daily = phrase.fold.empty() ? phrase : phrase.input();
    if (!in_dollars(daily)) return false;
    phrase = phrase.fold.empty() ? daily : std::move(phrase).with_inputs({daily});
    return words_.accept(",? in dollar/point term?");
  }
  if (phrase.form.find("return of") != std::string::npos &&
      words_.accept(",? with/including dividend reinvested?|,? dividend included/reinvested")) {
    return true;
  }
  if (phrase.is("return") && words_.accept(",? annualized")) {
    std::tie(phrase.form, phrase.reach) = std::pair(measure_named("cagr").form, Reach::kAllDays);
    return true;
  }
  if (phrase.sort == Sort::kFraction && phrase.sense == Sense::kRisk &&
      words_.accept(",? annualized"))
    return true;
  return phrase.sort == Sort::kVolume && !phrase.is("dollar") &&
         (words_.accept(",? in share") || (phrase.fold == "average" && words_.accept("per day")));
}

bool Grammar::accept_offset(Phrase& phrase) {
  if (words_.accept("in/during/over/for? that/same year/period/month/quarter|of "
                    "month/year/week/quarter/day for/in")) {
    if (is_in_list(words_.last().lower, "for in") && words_.last(3).lower == "of")
      words_.go_back_to(words_.index() - 1);
    return true;
  }
  if (phrase.may_be_of_a_day && words_.comes("from/off") && !time_comes() &&
      words_.accept("from/off")) {
    const std::optional<Time> time = phrase.is_latest ? Time{Time::Kind::kLatest} : phrase.time;
    phrase = distance(stock(phrase.owner), -1, Amount::Of::kPercent);
    phrase.time = time;
    return true;
  }
  if (phrase.reach == Reach::kChange && !phrase.length && words_.comes("on/for day", 0) &&
      words_.peek(1).lower == "day" && !words_.comes("of", 2)) {
    phrase.length = {"1", "day"};
    return words_.accept("on/for day");
  }
  if (words_.accept("or until delisted")) {
    phrase.form += " or until delisted";
    return true;
  }
  if (phrase.reach == Reach::kChange && words_.accept("since event")) {
    phrase.form = phrase.is("move") ? "the move of {1} since the event"
                  : phrase.sort == Sort::kPercentage
                      ? "the pcmove of {1} since the event"
                      : "the pcmove of {total_return} since the event / 100";
    phrase.reach = Reach::kDay;
    return true;
  }
  const size_t start = words_.index();
  if (compared_ != nullptr &&
      words_.accept("of/on/from? previous/prior trading? day/session|of/on/from? day "
                    "before|of/from? yesterday")) {
    phrase = ago(std::move(phrase), {"1", "day"});
    return true;
  }
  words_.accept("from/of");
  std::optional<Length> length = accept_length();
  if (const auto [unit, count] = unit_at(words_);
      !length && count != 0 && words_.peek().article == Word::Article::kA) {
    length = {"1", unit};
    words_.skip(count);
  }
  if (!length || !words_.comes("ago/earlier/later")) {
    words_.go_back_to(start);
    return false;
  }
  if (!phrase.length) phrase.length = phrase.usual_length;
  phrase = ago(std::move(phrase), *length);
  if (words_.take().lower == "later") phrase.form.replace(phrase.form.size() - 3, 3, "later");
  return true;
}

// After "in": a group, a portfolio or a list, as the exact language writes it.
std::string Grammar::group() {
  if (words_.accept("(")) {
    std::string list;
    do {
      const auto [owner, count] = names_.owner_at();
      if (count == 0) throw misunderstood("a symbol");
      words_.skip(count);
      (list += list.empty() ? "(" : ", ") += owner.name;
    } while (words_.accept(","));
    expect(")");
    return list + ")";
  }
  if (const auto [owner, count] = names_.owner_at();
      count != 0 && (owner.is_portfolio || words_.comes("s & p"))) {
    words_.skip(count);
    return (owner.is_portfolio ? "portfolio " : "") + owner.name;
  }
  const Word& first = words_.take();
  while (words_.peek().goes_on) words_.skip(1);
  std::string name =
      &first == &words_.last() ? first.text : text_between(first.begin, words_.last().end);
  while (words_.peek().is_word() && !is_known(words_.peek()) && !words_.comes("sector/industry") &&
         !names_.owner_comes() && !names_.series_at()) {
    (name += ' ') += words_.take().text;
  }
  words_.accept("sector/industry/group");
  return core_word(name);
}

// "across stocks" or "of all stocks" makes a fold go across them, and not over time.
bool Grammar::accept_across(Phrase& phrase) {
  if (phrase.fold.empty() || phrase.length) return false;
  std::string stocks;
  if (words_.comes("across") && words_.peek(1).article == Word::Article::kIts) {
    words_.skip(1);
    stocks = "its " + core_word(words_.take().text);
  } else if (words_.accept("across/of/for/over/among all/every "
                           "stock/name/ticker/symbol/company|across/among/of "
                           "stocks/names/tickers/symbols|across/in market/universe")) {
    stocks = "stocks";
    if (!time_comes() && words_.accept("in")) stocks += " in " + group();
  } else {
    return false;
  }
  std::vector<Phrase> inputs{phrase.input()};
  if (words_.comes("where (") && words_.accept("where")) inputs.push_back(signed_operand());
  Phrase across = make_phrase(fmt::format("the {} of {{1}} across {{text}}{}", phrase.fold,
                                          inputs.size() == 2 ? " where ({2})" : ""),
                              inputs);
  std::tie(across.text, across.sort, across.name, across.time) =
      std::tie(stocks, phrase.sort, phrase.name, phrase.time);
  across.is_across = true;
  across.fold_across = phrase.fold;
  phrase = std::move(across);
  return true;
}

}  // namespace mimsy::english
