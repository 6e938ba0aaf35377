// The grammar of what a measure is taken of: its stock, its arguments and its benchmark.
#include "mimsy/english/grammar.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

// The part of a Bollinger band's form that starts with its width.
constexpr std::string_view kBandWidth = "2 * the {w}stdevp";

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
  const bool is_of =
      link != 0 && (is_in_list(words_.peek().lower, "of between on") ||
                    (words_.comes("in") && phrase.reach == Reach::kChange &&
                     !words_.comes("in dollar/point/percent/percentage/%/pct") && !time_comes()));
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

}  // namespace mimsy::english
