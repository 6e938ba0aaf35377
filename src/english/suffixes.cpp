// The grammar of what follows a measure: whose it is, over what, and when.
#include "mimsy/english/grammar.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

// The part of a Bollinger band's form that starts with its width.
constexpr std::string_view kBandWidth = "2 * the {w}stdevp";

// "in dollars" turns a percent change into a move, and shares into their value. It is false if the
// phrase cannot be in dollars.
bool put_in_dollars(Phrase& daily) {
  if (daily.is("pcmove")) {
    daily.form = measure_named("move").form;
    daily.sort = Sort::kPriceChange;
  }
  if (daily.form == "{volume}") daily.form = measure_named("dollar").form;
  return daily.sort == Sort::kPriceChange || daily.sort == Sort::kPrice || daily.is("dollar");
}

std::string_view form_since_event(const Phrase& change) {
  if (change.is("move")) return "the move of {1} since the event";
  if (change.sort == Sort::kPercentage) return "the pcmove of {1} since the event";
  return "the pcmove of {total_return} since the event / 100";
}

// Whether it is of two series, as a beta is.
bool takes_two(const Phrase& phrase) {
  return phrase.reach != Reach::kDay && phrase.inputs.size() == 2 && phrase.fold.empty();
}

// Whether its first input is still the usual one.
bool takes_input(const Phrase& phrase) {
  return !phrase.inputs.empty() && phrase.fold.empty() && !phrase.has_input &&
         phrase.input().inputs.empty() && (phrase.reach != Reach::kDay || phrase.is_made_of_emas());
}

void set_input(Phrase& phrase, size_t place, Phrase input, const Owner& market) {
  const bool is_daily_return =
      input.is("return") && input.unit.empty() && (!input.length || input.length->is_one_day());
  if (input.is_stock || (is_daily_return && phrase.input().form == "{stock}")) {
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
    if (phrase.form_has(kBandWidth)) words_.accept(", 2");
    return true;
  }
  if (!phrase.fold.empty() || !words_.comes("(") || length_comes(1)) return false;
  words_.skip(1);
  size_t place = 0;
  const ScopedValue in_clause(is_in_clause_, true);
  do {
    const bool is_window =
        words_.peek().is_number() || (names_.is_argument(words_.peek()) && words_.comes(")", 1));
    if (is_window && !phrase.length) {
      phrase.length = {words_.take().lower, "day"};
    } else if (phrase.form_has(kBandWidth) && words_.peek().is_number()) {
      phrase.form.replace(phrase.form.find(kBandWidth), 1, words_.take().text);
    } else if (place < phrase.inputs.size() && words_.peek().kind != Word::Kind::kNumber) {
      set_input(phrase, place++, quantity(), names_.market());
    } else {
      throw misunderstood("\")\"");
    }
  } while (words_.accept(","));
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
    read_owners(phrase);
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
  // The first symbol of "the correlation of returns between A and B" is not the returns' alone.
  if (takes_two(phrase) && words_.accept("daily? return")) return true;
  read_first_input(phrase);
  if (takes_two(phrase) && words_.accept("and")) read_benchmark(phrase);
  return true;
}

// Inside a clause "A and B" is no list, so the first of two inputs is read as if in one.
void Grammar::read_first_input(Phrase& phrase) {
  const ScopedValue in_clause(is_in_clause_, is_in_clause_ || takes_two(phrase));
  set_input(phrase, 0, signed_operand(), names_.market());
}

// "AAPL and MSFT", which are the two sides of a correlation, or else a list of stocks.
void Grammar::read_owners(Phrase& phrase) {
  phrase.owner = accept_owner();
  if (takes_two(phrase)) {
    if (words_.comes("and/,") && names_.owner_comes(1)) {
      words_.skip(1);
      read_benchmark(phrase);
    }
    return;
  }
  const size_t next = words_.match(", and?|and");
  const bool starts_attribute =
      measure_comes(next + names_.match_owner(next)) && next != 0 && !words_.comes("by", next + 1);
  const bool may_start_list =
      !is_in_clause_ && compared_ == nullptr && !starts_attribute && !words_.is_in_parentheses();
  if (may_start_list && accept_list_of_stocks(*phrase.owner)) phrase.owner.reset();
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
  basket.text = stocks;
  basket.is_across = true;
  basket.sort = Sort::kFraction;
  basket.name = "return";
  phrase = is_rebalanced ? std::move(phrase).with_inputs({basket}) : basket;
  return true;
}

// The second input of a beta or the like: "the S&P", or "MSFT's volume".
void Grammar::read_benchmark(Phrase& phrase) {
  // The benchmark is not what the question is about.
  const std::vector<Owner> owners = question_.owners;
  const ScopedValue in_clause(is_in_clause_, true);
  if (const auto [owner, count] = names_.owner_at();
      count != 0 && !words_.peek(count - 1).is_possessive &&
      (!words_.comes("daily? return|close|price", count) || in_clause.outer())) {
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
  question_.owners = owners;
}

// "to the S&P" or "with MSFT".
bool Grammar::accept_benchmark(Phrase& phrase) {
  if (!takes_two(phrase)) return false;
  if (words_.accept(",? on/using/from daily returns|,? based on daily returns")) return true;
  const size_t link = words_.match("to/with/vs/versus/against/over|relative to|with respect to");
  if (link == 0 ||
      (!names_.owner_comes(link) && !measure_comes(link) && !words_.comes("(", link)) ||
      length_comes(link))
    return false;
  words_.skip(link);
  read_benchmark(phrase);
  return true;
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
  const std::optional<Length> length =
      accept_length_or_unit(is_ahead || words_.peek().article == Word::Article::kA);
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
    phrase = make_fold("last", phrase);
    phrase.owner = phrase.input().owner;
  }
  const bool has_more =
      words_.comes("+/-/*/minus/plus|divided by") || words_.peek().text == "/" ||
      (is_in_clause_ && compared_ == nullptr && (predicate_comes() || words_.comes("be")));
  const bool is_taken = compared_ != nullptr ? give_time_to_object(phrase, *time, has_more)
                                             : give_time_to_subject(phrase, *time, has_more);
  if (!is_taken) words_.go_back_to(start);
  return is_taken;
}

// "the return in 2017" has the time, but "the close in 2017" leaves it to the question.
// `has_more` says that arithmetic or a predicate follows the time.
bool Grammar::give_time_to_subject(Phrase& phrase, const Time& time, bool has_more) const {
  const bool is_inside_fold = !is_in_clause_ && !is_outermost() && time.is_period();
  if (!has_more && !phrase.takes_period() && !is_inside_fold && !phrase.is_latest) return false;
  phrase.time = time;
  phrase.is_time_its_own = is_in_clause_ && has_more && phrase.takes_period() && time.is_period();
  return true;
}

// "above its high in 2017" may date the high, or the days that are above it.
bool Grammar::give_time_to_object(Phrase& phrase, const Time& time, bool has_more) {
  const Phrase& subject = *compared_;
  const bool is_same = subject.form == phrase.form && subject.length == phrase.length &&
                       subject.text == phrase.text &&
                       (!phrase.owner || phrase.owner == subject.owner);
  const bool is_figure = phrase.takes_period() && time.is_period();
  const bool has_no_time_to_share =
      subject.time || (!subject.takes_period() && phrase.reach != Reach::kChange);
  if (!has_more && !is_same && !(is_figure && has_no_time_to_share)) return false;
  phrase.time = time;
  const bool is_surely_its_own = is_same || subject.time || !question_.times.empty() ||
                                 time_comes() || !is_figure || phrase.reach == Reach::kSoFar;
  phrase.is_time_its_own =
      is_surely_its_own ||
      !doubt_.prefers_second(
          phrase.position,
          "the period may be that of the figure, or of the days that are compared with it");
  return true;
}

// "in percent", "in dollars" or "relative to its price".
bool Grammar::accept_scale(Phrase& phrase) {
  // After "the average close" or "above its high", the words are said of the whole.
  const bool is_part =
      (!is_outermost() && !is_in_clause_) || (compared_ != nullptr && phrase.sort == Sort::kPrice);
  if (is_part) return false;
  return accept_in_percent(phrase) || accept_relative_to(phrase) || accept_ratio(phrase) ||
         accept_in_dollars(phrase) || accept_annualized(phrase) || accept_usual_scale(phrase);
}

// "in percent", "as a percentage" or "relative to its price".
bool Grammar::accept_in_percent(Phrase& phrase) {
  const bool is_found =
      words_.accept(
          ",? in percent/percentage/%/pct term?|,? percentage/percent wise|, percent/pct/%|"
          ", percentage term|,? as percent/percentage/% of price/close|relative to price/close") ||
      (!words_.comes(",? as percent/percentage/% of") &&
       words_.accept(",? as percent/percentage/%"));
  if (is_found) phrase = in_percent(std::move(phrase));
  return is_found;
}

// "relative volume vs its 50 day average", or "the return relative to the market".
bool Grammar::accept_relative_to(Phrase& phrase) {
  const size_t link = words_.match("relative to|vs/versus");
  if (link != 0 && phrase.is("relative") && length_comes(link)) {
    words_.skip(link);
    phrase.length = accept_length();
    expect("average volume?");
    return true;
  }
  if (!words_.comes("relative to") || !phrase.is("return")) return false;
  // The words are left for accept_benchmark.
  phrase.form = measure_named("excess").form;
  phrase = std::move(phrase).with_inputs({phrase.input(), {"{market}"}});
  return true;
}

// "as a multiple of its average" or "as a percentage of volume".
bool Grammar::accept_ratio(Phrase& phrase) {
  if ((phrase.sort == Sort::kVolume && words_.accept("relative to|compared to/with")) ||
      words_.accept("as multiple/ratio of")) {
    const std::optional<Time> time = std::exchange(phrase.time, {});
    Phrase ratio = make_phrase("{1} / {2}", {phrase, object_for(phrase)});
    ratio.owner = phrase.owner;
    ratio.time = time;
    ratio.name = "ratio";
    phrase = std::move(ratio);
    return true;
  }
  if (!words_.accept(",? as percent/percentage/% of")) return false;
  Phrase share = make_phrase("100 * {1} / {2}", {phrase, signed_operand()});
  share.sort = Sort::kPercentage;
  share.owner = phrase.owner;
  phrase = std::move(share);
  return true;
}

// "in dollars" or "in points".
bool Grammar::accept_in_dollars(Phrase& phrase) {
  const size_t count = words_.match(",? in dollar/point term?");
  if (count == 0) return false;
  Phrase daily = phrase.fold.empty() ? phrase : phrase.input();
  if (!put_in_dollars(daily)) return false;
  phrase = phrase.fold.empty() ? daily : std::move(phrase).with_inputs({daily});
  words_.skip(count);
  return true;
}

// "annualized", after a return or a deviation. A volatility is yearly already.
bool Grammar::accept_annualized(Phrase& phrase) {
  if (!words_.comes(",? annualized")) return false;
  if (phrase.fold == "stdev" && phrase.input().reach == Reach::kChange) {
    phrase.form += " * sqrt(252)";
  } else if (phrase.is("return")) {
    annualize_return(phrase);
  } else if (phrase.sort != Sort::kFraction || phrase.sense != Sense::kRisk) {
    return false;
  }
  return words_.accept(",? annualized");
}

// Words that say only what the phrase means anyway, such as "with dividends" or "in shares".
bool Grammar::accept_usual_scale(const Phrase& phrase) {
  if (phrase.form == "{1} / {2}" && words_.accept(",? as ratio/multiple")) return true;
  if (phrase.fold == "stdev" && words_.accept(",? not annualized")) return true;
  if (phrase.is_total_return() &&
      words_.accept(",? with/including dividend reinvested?|,? dividend included/reinvested"))
    return true;
  return phrase.sort == Sort::kVolume && !phrase.is("dollar") &&
         (words_.accept(",? in share") || (phrase.fold == "average" && words_.accept("per day")));
}

// Where a phrase is measured from: "from its high", "on the day" or "since the event".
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
    phrase = distance(stock(phrase.owner), Side::kBelow, Amount::Of::kPercent);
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
    phrase.form = form_since_event(phrase);
    phrase.reach = Reach::kDay;
    return true;
  }
  return words_.attempt([&] { return read_ago(phrase); });
}

// "5 days ago", "a year later", or in an object, "of the previous day".
bool Grammar::read_ago(Phrase& phrase) {
  if (compared_ != nullptr &&
      words_.accept("of/on/from? previous/prior trading? day/session|of/on/from? day "
                    "before|of/from? yesterday")) {
    phrase = ago(std::move(phrase), {"1", "day"});
    return true;
  }
  words_.accept("from/of");
  const std::optional<Length> length =
      accept_length_or_unit(words_.peek().article == Word::Article::kA);
  if (!length || !words_.comes("ago/earlier/later")) return false;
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
  across.text = stocks;
  across.sort = phrase.sort;
  across.name = phrase.name;
  across.time = phrase.time;
  across.is_across = true;
  across.fold_across = phrase.fold;
  phrase = std::move(across);
  return true;
}

}  // namespace mimsy::english
