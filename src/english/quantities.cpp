// The grammar of quantities: arithmetic, and a measure with the words before it.
#include "mimsy/english/grammar.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

struct BarWord {
  Pattern words;
  std::string_view unit;
};

constexpr auto kBarWords = std::to_array<BarWord>({{"weekly|calendar week", "week"},
                                                   {"monthly|calendar month", "month"},
                                                   {"quarterly|calendar quarter", "quarter"},
                                                   {"yearly|annual|calendar year", "year"}});

// Gathers a chain of operations into one phrase, so that a long one is not a deep one.
class Chain {
 public:
  explicit Chain(Phrase first) { terms_.push_back(std::move(first)); }

  void add(std::string_view sign, Phrase term) {
    terms_.push_back(std::move(term));
    form_ += fmt::format(" {} {{{}}}", sign, terms_.size());
  }

  Phrase finish(bool is_sum) {
    if (terms_.size() == 1) return std::move(terms_.front());
    for (const Phrase& term : terms_) {
      if (term.is_condition) {
        throw Error(sqlstate::kTypeMismatch, "expected a number or a series, but found a condition")
            .at(term.position);
      }
    }
    const Sort sort = sort_of(is_sum);
    Phrase chain = make_phrase(std::move(form_), std::move(terms_));
    chain.sort = sort;
    return chain;
  }

 private:
  Sort sort_of(bool is_sum) const {
    const Phrase& first = terms_.front();
    const Phrase& last = terms_.back();
    if (terms_.size() != 2) return Sort::kOther;
    if (!is_sum) {
      const bool is_multiple = first.number && form_ == "{1} * {2}";
      return is_multiple && last.sort <= Sort::kVolume ? last.sort : Sort::kOther;
    }
    if (first.sort != last.sort) return Sort::kOther;
    return first.sort == Sort::kPrice ? Sort::kPriceChange : first.sort;
  }

  std::string form_ = "{1}";
  std::vector<Phrase> terms_;
};

Error cannot_be(const Phrase& phrase, std::string_view what) {
  return Error(sqlstate::kSyntax, "{} cannot be {}", phrase.name.empty() ? "this" : phrase.name,
               what)
      .at(phrase.position);
}

// The "20 day" of "the 20 day return", or the "next 5 day" of "the next 5 day close".
void apply_length(Phrase& phrase, const Length& length, bool looks_ahead) {
  if (phrase.length) throw cannot_be(phrase, "given two windows");
  if (phrase.reach != Reach::kDay || !length.is_one_day()) phrase.length = length;
  phrase.looks_ahead = looks_ahead;
  if (looks_ahead && phrase.reach == Reach::kDay) {
    phrase.length.reset();
    phrase.form = fmt::format("({}) {} {} later", phrase.form, length.count, length.unit);
  }
  phrase.name =
      fmt::format("{}{} {} {}", looks_ahead ? "next " : "", length.count, length.unit, phrase.name);
}

// The "annualized" of "the annualized return". A volatility and its kin are yearly already.
void apply_annualized(Phrase& phrase) {
  if (phrase.is("return")) {
    annualize_return(phrase);
  } else if (phrase.fold == "stdev" && phrase.input().reach == Reach::kChange) {
    phrase.form += " * sqrt(252)";
  } else if (!is_in_list(phrase.name.substr(phrase.name.rfind(' ') + 1),
                         "volatility vol error ratio")) {
    throw cannot_be(phrase, "annualized");
  }
}

}  // namespace

// "close - open", or any sum. `first` is its first operand, if that has been read already.
Phrase Grammar::quantity(std::optional<Phrase> first) {
  Chain sum(product(std::move(first)));
  while (words_.comes("+/-/plus/minus")) {
    const bool adds = is_in_list(words_.take().lower, "+ plus");
    sum.add(adds ? "+" : "-", product({}));
  }
  return sum.finish(true);
}

Phrase Grammar::product(std::optional<Phrase> first) {
  Chain chain(first ? std::move(*first) : signed_operand());
  while (true) {
    if (words_.accept("*|times|multiplied by")) {
      chain.add("*", signed_operand());
    } else if (words_.peek().text == "/" && words_.peek().kind == Word::Kind::kSign) {
      words_.skip(1);
      chain.add("/", signed_operand());
    } else if (words_.accept("divided by")) {
      chain.add("/", signed_operand());
    } else {
      return chain.finish(false);
    }
  }
}

Phrase Grammar::signed_operand() {
  const Nesting nesting(*this);
  if (!amount_comes() && words_.accept("-")) return make_phrase("-1 * {1}", {signed_operand()});
  Phrase base = operand();
  return words_.accept("^") ? make_phrase("{1} ^ {2}", {std::move(base), signed_operand()}) : base;
}

// "3 times its average", "150% of the close" or "2 ATRs", or else just the number.
Phrase Grammar::number_or_multiple(const Amount& amount) {
  const bool is_times = words_.comes("x/time") && !words_.comes("time in/this/since/over/during") &&
                        words_.peek(1).kind != Word::Kind::kEnd;
  if (amount.of == Amount::Of::kShares && words_.comes("of") && names_.owner_comes(1)) {
    words_.skip(1);
    Phrase worth = make_phrase("{1} * {2}", {amount.as_phrase(), stock(accept_owner())});
    worth.name = "worth";
    return worth;
  }
  if (!is_times && !(amount.of == Amount::Of::kPercent && words_.comes("of")) &&
      !words_.comes("atrs")) {
    return amount.as_phrase();
  }
  words_.accept("x/time/of");
  return multiple_of_operand(amount);
}

Phrase Grammar::multiple_of_operand(const Amount& amount) {
  Chain multiple(amount.as_phrase());
  multiple.add("*", signed_operand());
  return multiple.finish(false);
}

// A row of the table of formulas, such as "the rank of x" or "if c then e else e".
std::optional<Phrase> Grammar::accept_formula() {
  const size_t position = words_.position();
  const Formula* formula = words_.accept(formulas());
  if (formula == nullptr) return {};
  std::vector<Phrase> inputs;
  if (!read_formula_inputs(*formula, inputs)) {
    // After an "if" with no "else", the rest of an object is read as if nothing were compared.
    compared_ = nullptr;
    return make_phrase("if {1} then {2}", std::move(inputs));
  }
  const bool is_rank = is_in_list(formula->form.substr(4, 4), "rank perc deci");
  const bool keeps_sort = formula->form == "abs({1})" || formula->form == "raw {1}";
  Phrase phrase = make_phrase(std::string(formula->form), std::move(inputs));
  phrase.is_condition = formula->is_condition;
  phrase.position = position;
  if (keeps_sort) phrase.sort = phrase.input().sort;
  if (is_rank && words_.accept("among"))
    phrase = make_phrase(phrase.form + " among ({2})", {phrase.input(), signed_operand()});
  return phrase;
}

// Reads what follows a formula's first words. It is false if an "if" has no "else".
bool Grammar::read_formula_inputs(const Formula& formula, std::vector<Phrase>& inputs) {
  const ScopedValue not_comparing(compared_, nullptr);
  for (const std::string_view part : split(formula.rest, " ")) {
    if (part == "x" || part == "e") {
      inputs.push_back(part == "x" ? signed_operand() : quantity());
    } else if (part == "c") {
      inputs.push_back(condition());
    } else if (words_.peek().lower == part) {
      words_.skip(1);
    } else if (part == "else") {
      return false;
    } else {
      throw misunderstood(fmt::format("\"{}\"", part));
    }
  }
  return true;
}

// What follows "(select" in SQL, if that is one figure of one stock's days.
Phrase Grammar::subquery() {
  const ScopedValue not_comparing(compared_, nullptr);
  const Word& word = words_.peek();
  Phrase figure = quantity();
  if (figure.fold.empty() || figure.length || !figure.owner) throw misunderstood_at(word, "");
  if (words_.accept("where")) {
    figure.time = accept_date_test(words_, catalog_.today());
    if (!figure.time) throw misunderstood("a test of the date");
  }
  expect(")");
  figure.time = figure.time.value_or(Time{Time::Kind::kDates});
  figure.is_time_its_own = true;
  return figure;
}

// One term of arithmetic, such as "AAPL's 20 day average volume in 2017", "(a + b)" or "5%".
Phrase Grammar::operand() {
  const Nesting nesting(*this);
  const size_t position = words_.position();
  const size_t first = words_.index();
  if (words_.accept("( select")) return subquery();
  if (words_.accept("(")) {
    Phrase inner = parenthesized();
    return inner.is_condition ? inner : with_suffixes(std::move(inner));
  }
  if (words_.peek().is_atom)
    return make_exact_condition(language::mimsy_string(words_.take().text));
  if (const std::optional<double> factor = accept_factor()) return multiple_of_operand({*factor});
  if (!names_.series_at()) {
    if (std::optional<Phrase> found = accept_formula())
      return found->is_condition ? *found : with_suffixes(std::move(*found));
  }
  if (std::optional<Phrase> count = accept_tally_of_days()) return std::move(*count);

  Adjectives found = adjectives();
  std::optional<Phrase> phrase = accept_noun(found);
  if (!phrase) {
    if (words_.index() != first) throw misunderstood("a measure, such as \"close\" or \"return\"");
    return number_as_operand();
  }
  phrase->position = position;
  if (phrase->is_condition) return std::move(*phrase);
  apply(*phrase, found);
  Phrase whole = with_suffixes(std::move(*phrase));
  return found.ago ? ago(std::move(whole), *found.ago) : whole;
}

// What follows an opening parenthesis.
Phrase Grammar::parenthesized() {
  const ScopedValue outside_clause(is_in_clause_, false);
  Phrase inner = make_phrase("{1}", {formula()});
  expect(")");
  inner.is_condition = inner.input().is_condition;
  inner.sort = inner.input().sort;
  return inner;
}

// "twice", "triple" or "half of".
std::optional<double> Grammar::accept_factor() {
  if (!words_.comes("twice/double/triple/half")) return {};
  const std::string& word = words_.take().stem;
  words_.accept("of");
  if (word == "half") return 0.5;
  return word == "triple" ? 3 : 2;
}

// "100", "3 times its average", or "the 50" for an average.
Phrase Grammar::number_as_operand() {
  if (std::optional<Phrase> average = accept_short_average()) return std::move(*average);
  const Word& word = words_.peek();
  const std::optional<Amount> amount = accept_amount();
  if (!amount) throw misunderstood("a measure, a symbol or a number");
  if (word.article == Word::Article::kThe && amount->of == Amount::Of::kPlain &&
      compared_ == nullptr)
    throw misunderstood_at(word, R"(Say what it counts, as in "the 50 day average".)");
  Phrase number = number_or_multiple(*amount);
  number.position = word.begin;
  return number;
}

// In "the 20 ema is above the 50", that is another ema. Beside the close it is a plain average.
std::optional<Phrase> Grammar::accept_short_average() {
  const Word& word = words_.peek();
  // "the 50 and 200 day averages".
  if (word.is_number() && word.article >= Word::Article::kThe && words_.comes("and", 1) &&
      length_comes(2)) {
    const Measure* row = words_.find(measures(), 2 + match_length(2)).first;
    if (row != nullptr && row->reach != Reach::kWindow) return {};
    Phrase first = row != nullptr ? make_measure(*row) : make_measure("sma");
    if (row == nullptr && measure_comes(2 + match_length(2))) return {};
    first.length = {word.text, length_at(words_, 2).first.unit};
    words_.skip(1);
    return first;
  }
  const Phrase* like = compared_;
  if (like == nullptr && subject_) like = &*subject_;
  if (like == nullptr || like->sort != Sort::kPrice || word.kind != Word::Kind::kNumber ||
      word.is_money || word.article < Word::Article::kThe || words_.comes("level/mark", 1)) {
    return {};
  }
  Phrase average = like->reach == Reach::kWindow ? *like : make_measure("sma");
  average.length = {words_.take().text, "day"};
  return average;
}

bool Grammar::measure_comes(size_t ahead) {
  return words_.comes(measures(), ahead) || words_.comes(folds(), ahead) ||
         words_.comes(superlatives(), ahead) || length_comes(ahead) ||
         words_.comes(std::span<const BarWord>(kBarWords), ahead) ||
         words_.comes("daily|all time|record|annualized|longest|rolling", ahead) ||
         names_.series_at(ahead);
}

// The words before a measure, as in "AAPL's weekly 14 day".
Adjectives Grammar::adjectives() {
  Adjectives found;
  found.is_its = words_.peek().article == Word::Article::kIts;
  while (accept_adjective(found)) {
  }
  return found;
}

bool Grammar::accept_adjective(Adjectives& found) {
  if (names_.series_at() && !names_.is_argument(words_.peek())) return false;
  return words_.attempt([&] { return read_leading_time(found); }) ||
         words_.attempt([&] { return read_leading_length(found); }) ||
         accept_bar_adjective(found) || accept_plain_adjectives(found) ||
         accept_leading_owner(found);
}

// "its 2017 high" or "yesterday's close". A bare year is a time only before a measure.
bool Grammar::read_leading_time(Adjectives& found) {
  if (found.time || words_.comes("in/on/for/during/over/of/at/from/since/between/ever"))
    return false;
  const std::optional<Time> time = accept_time(true);
  const size_t owner = names_.match_owner();
  if (!time) return false;
  const bool is_adjective =
      (measure_comes(owner) || owner != 0) &&
      (compared_ == nullptr || !predicate_comes() || words_.comes(measures()));
  if (!is_adjective) {
    found.ago.reset();
  } else if (time->kind == Time::Kind::kYesterday) {
    found.ago = {"1", "day"};
  } else {
    found.time = time;
  }
  return is_adjective;
}

// "20 day", "next month", or the "20" of "the 20 ema".
bool Grammar::read_leading_length(Adjectives& found) {
  if (found.length) return false;
  const bool is_next = words_.accept("next|forward|following");
  const Measure* next = words_.find(measures(), 1).first;
  const bool is_bare_window = words_.peek().is_number() && next != nullptr &&
                              next->reach == Reach::kWindow && !words_.peek(1).is_plural();
  std::optional<Length> length = accept_length_or_unit(is_next);
  if (!length && is_bare_window) length = {words_.take().text, "day"};
  if (!length || words_.comes("ago/earlier/later")) return false;
  found.length = length;
  found.looks_ahead = is_next || words_.accept("forward");
  return true;
}

// "previous day's" or "weekly".
bool Grammar::accept_bar_adjective(Adjectives& found) {
  if (words_.accept("previous/prior/prev/preceding trading? day/session/bar?")) {
    found.ago = {"1", "day"};
    return true;
  }
  // The word may start a measure's own name.
  if (words_.match(measures()) > 1) return false;
  const BarWord* bars = words_.accept(std::span<const BarWord>(kBarWords));
  if (bars != nullptr) found.unit = bars->unit;
  return bars != nullptr;
}

// "daily", "closing", "all time", "annualized", "latest" and the like.
bool Grammar::accept_plain_adjectives(Adjectives& found) {
  const size_t start = words_.index();
  if (words_.accept("day over/to/on day")) found.is_daily = true;
  if (words_.comes("daily|day") && measure_comes(1)) found.is_daily = words_.accept("daily|day");
  if (words_.comes("closing high/low/peak")) found.is_of_closes = words_.accept("closing");
  if (words_.comes("all time|record|lifetime") && !words_.comes("recorded"))
    found.is_all_time = words_.accept("all time|record|lifetime");
  if (words_.comes("annualized") && !words_.comes(measures()))
    found.is_annualized = words_.accept("annualized");
  if (words_.comes("trailing|rolling") && !words_.comes(measures())) words_.skip(1);
  if (words_.comes("last/past") && words_.peek(1).is_number() && words_.comes(measures(), 2) &&
      words_.peek(1 + words_.match(measures(), 2)).is_plural()) {
    // "the last 5 closes".
    question_.times.push_back({Time::Kind::kLast, {}, {words_.peek(1).text, "day"}});
    words_.skip(2);
  }
  if (const size_t count = words_.match("current|latest|last of?|most recent|final|first of?");
      count != 0 && (measure_comes(count) || names_.owner_comes(count)) &&
      !(is_in_clause_ && found.owner && question_.asks == Question::Asks::kDays)) {
    found.edge = words_.peek().lower == "first" ? "first" : "last";
    words_.skip(count);
  }
  return words_.index() != start;
}

// "AAPL's", or the list in "AAPL and MSFT return".
bool Grammar::accept_leading_owner(Adjectives& found) {
  if (found.owner || names_.series_at()) return false;
  found.owner = accept_owner();
  if (!found.owner) return false;
  const bool may_start_list = !is_in_clause_ && compared_ == nullptr && !found.length &&
                              !found.time && is_outermost() && !words_.is_in_parentheses();
  if (may_start_list && accept_list_of_stocks(*found.owner)) found.owner.reset();
  return true;
}

// A stored property or a definition, with its arguments as in "spread(aapl, 20)".
Phrase Grammar::own_series(const std::string& name) {
  words_.skip(1);
  Phrase series{"{name}"};
  std::vector<Phrase> arguments;
  if (words_.peek().is_joined && words_.accept("(")) {
    std::string form = "{text}(";
    do {
      const Word& word = words_.peek();
      Phrase passed{"{text}"};
      if (const auto [owner, count] = names_.owner_at(); count != 0 && words_.comes(",/)", count)) {
        passed.text = owner.name;
        words_.skip(count);
      } else if (word.kind == Word::Kind::kString && words_.comes(",/)", 1)) {
        passed.text = language::mimsy_string(words_.take().text);
      } else {
        passed = formula();
      }
      arguments.push_back(std::move(passed));
      form += fmt::format("{}{{{}}}", arguments.size() == 1 ? "" : ", ", arguments.size());
    } while (words_.accept(","));
    expect(")");
    series = make_phrase(form + "){of}", std::move(arguments));
  }
  series.text = name;
  series.sort = is_in_list(lower(name), "ret betaret") ? Sort::kFraction : Sort::kOther;
  series.name = name;
  return series;
}

// What follows "lag(" in SQL's "lag(close, 5) over (order by date)".
Phrase Grammar::lagged() {
  Phrase series = quantity();
  const std::optional<int> count = words_.accept(",") ? accept_count() : 1;
  expect(")");
  words_.accept("over ( order by date )");
  return ago(std::move(series), {std::to_string(count.value_or(1)), "day"});
}

// What the adjectives are said of: a series, a measure, a fold, or one that they imply.
std::optional<Phrase> Grammar::accept_noun(Adjectives& found) {
  if (const std::optional<std::string> name =
          found.length && words_.comes(measures()) ? std::nullopt : names_.series_at())
    return own_series(*name);
  if (const auto named = aliases_.find(words_.peek().lower); named != aliases_.end()) {
    words_.skip(1);
    return reused(named->second);
  }
  if (std::optional<Phrase> streak = accept_streak()) return streak;
  if (words_.accept("lag (")) return lagged();
  const auto [row, count] = words_.find(measures());
  const size_t of_fold = std::max(words_.match(folds()), words_.match(superlatives()));
  // After a symbol, "fell 5%" and "gapped up" are what it did, and not measures.
  const bool is_verb = found.owner && !found.length && predicate_comes() &&
                       words_.match(movements()) >= count &&
                       (is_in_clause_ || words_.peek().lower != words_.peek().stem);
  if (row != nullptr && count >= of_fold && !is_verb && words_.match(refusals()) <= count) {
    const size_t first = words_.index();
    words_.skip(count);
    Phrase phrase = measure(*row, found);
    phrase.is_plural = words_.last().is_plural() && !is_in_clause_;
    if (phrase.fold.empty() && row->reach != Reach::kDay) phrase.name = words_.text_since(first);
    return phrase;
  }
  if ((of_fold != 0 && !(found.owner && predicate_comes())) ||
      (found.length && names_.is_aggregate_at()))
    return fold(found);
  return unspoken_noun(found);
}

// "the 200 day", "AAPL 2017" and "yesterday's" each leave their noun out.
std::optional<Phrase> Grammar::unspoken_noun(const Adjectives& found) {
  if (found.length && !found.ago && !found.looks_ahead && !words_.last().is_plural()) {
    // "the 200 day" is a moving average.
    Phrase average = make_measure("sma");
    words_.accept("line");
    return average;
  }
  if (found.time && found.owner && !found.length) return make_measure("return");
  if (found.owner || (!listed_.empty() && !has_head_)) return stock();
  if (found.ago && compared_ != nullptr) return *compared_;
  return {};
}

// "52 week high", "all time low" or "2017 high", which is a max or a min of the day's own.
Phrase Grammar::high_or_low_over_time(Phrase daily, const Adjectives& found) {
  const bool is_high = daily.name == "high";
  const bool is_of_subject =
      compared_ != nullptr && found.is_its && compared_->sort != Sort::kPrice;
  daily.form = is_high ? "{high?}" : "{low?}";
  if (found.is_of_closes || words_.accept("close")) daily.form = "{close}";
  Phrase extreme =
      make_fold(is_high ? "max" : "min", is_of_subject ? *compared_ : daily, Reach::kSoFar);
  extreme.name = (found.is_all_time ? "all time " : "") + daily.name;
  return extreme;
}

// The phrase for a row of the table of measures, whose words have just been taken.
Phrase Grammar::measure(const Measure& row, const Adjectives& found) {
  Phrase phrase = make_measure(row);
  const bool is_over_time = found.length || found.is_all_time || found.is_of_closes ||
                            (found.time && found.time->is_period());
  if (phrase.is_high_or_low() && is_over_time)
    return high_or_low_over_time(std::move(phrase), found);
  if (phrase.is("close") && found.is_all_time) return make_fold("max", phrase, Reach::kSoFar);
  const bool is_moving_average = row.reach == Reach::kWindow && !row.input.empty() &&
                                 row.sort == Sort::kPrice && row.days == 0;
  if (is_moving_average) {
    // "the 50 day moving average volume", and "volume is above its 50 day moving average".
    const bool has_input = words_.comes("volume|dollar volume|close price?|price") &&
                           !words_.comes("closed/closes") && !is_in_clause_;
    const Phrase input =
        has_input ? make_measure(*words_.accept(measures())) : inherited_input(found);
    phrase.inputs.front() = std::make_shared<Phrase>(input);
    phrase.sort = input.sort;
  }
  if (row.days != 0) phrase.usual_length = {std::to_string(row.days), "day"};
  if (&row == &measure_named("drawdown")) {
    const bool is_max =
        words_.last().lower != "drawdown" || words_.last(2).lower.starts_with("max");
    phrase.may_be_of_a_day = !is_max;
  }
  if (found.is_daily && &row == &measure_named("volatility") &&
      words_.last(2).stem != "annualized") {
    phrase.form = "the {w}stdev of {ret}{p}";
  }
  if (listed_.size() == 2 && !has_head_ && phrase.has_second_input()) {
    phrase =
        std::move(phrase).with_inputs({stock_as_input(listed_[0]), stock_as_input(listed_[1])});
    question_.stocks.clear();
    question_.is_for_each = false;
    listed_.clear();
  }
  return phrase;
}

// "its 20 day average" is of whatever it is compared with, unless that is a price.
Phrase Grammar::inherited_input(const Adjectives& found) {
  if (compared_ == nullptr || compared_->sort == Sort::kPrice || compared_->number || found.owner)
    return make_measure("close");
  Phrase input = *compared_;
  input.time.reset();
  // The 10 day average of volume is compared with the 50 day average of volume.
  const bool is_average = input.length && (input.fold == "average" || input.is("sma"));
  return is_average || (input.takes_period() && !input.fold.empty()) ? input.input() : input;
}

// "the average of volume", "highest close" or "max(a, b)".
Phrase Grammar::fold(const Adjectives& found) {
  FoldWord head{words_.peek(), words_.accept(folds()), nullptr};
  if (head.row == nullptr) head.superlative = words_.accept(superlatives());
  if (head.row == nullptr && head.superlative == nullptr) words_.skip(1);
  const bool is_call = words_.comes("(") && !length_comes(1);
  std::optional<Phrase> input;
  if (is_call) {
    const ScopedValue not_comparing(compared_, nullptr);
    words_.skip(1);
    input = formula();
    if (head.superlative != nullptr && words_.accept(","))
      return greater_or_lesser(*input, *head.superlative);
    expect(")");
  } else {
    input = accept_input_of_fold(found);
  }
  const bool is_of_price =
      !input || input->is_stock ||
      (input->form == "{close}" && words_.last().stem == "price" && words_.last(2).stem != "close");
  if (!input) {
    if (compared_ == nullptr && !found.length && head.word.lower != "peak")
      throw misunderstood("a measure, such as \"close\" or \"volume\"");
    input = inherited_input(found);
  }
  // The max of a symbol is that of its closes, as it is in the exact language.
  const bool is_of_closes =
      is_call || found.is_of_closes || (input->is_stock && is_in_list(head.word.lower, "max min"));
  return fold_of(std::move(*input), head, is_of_price && !is_of_closes, found);
}

// What follows the comma in "max(open, close)".
Phrase Grammar::greater_or_lesser(const Phrase& first, const Superlative& word) {
  const Phrase second = quantity();
  expect(")");
  return make_phrase(word.is_highest(Sense::kGain) ? "max({1}, {2})" : "min({1}, {2})",
                     {first, second});
}

// The "of volume" or "volume" after "average".
std::optional<Phrase> Grammar::accept_input_of_fold(const Adjectives& found) {
  const ScopedValue not_comparing(compared_, nullptr);
  const bool has_link =
      (!time_comes() && !words_.comes("of previous/prior/last/past") && words_.accept("of")) ||
      (words_.comes("ever") && measure_comes(1) && words_.accept("ever"));
  if (!has_link && !bare_input_comes()) return {};
  Phrase input = signed_operand();
  // "the average of close * volume" is not an average times the volume.
  const bool goes_on = words_.comes("*/-/+/times/minus") || words_.peek().text == "/";
  const Measure* next = words_.find(measures(), 1).first;
  const bool are_both_daily = next != nullptr && next->reach == Reach::kDay &&
                              input.reach == Reach::kDay && !input.time && !input.owner;
  if (!found.length && goes_on && are_both_daily) return quantity(std::move(input));
  return input;
}

// The "volume" of "average volume", but not the verb of "its average closed higher".
bool Grammar::bare_input_comes() {
  const Word& word = words_.peek();
  const bool is_verb = is_in_clause_ && word.lower != word.stem && !word.is_plural() &&
                       !words_.comes("closing|trading|traded");
  const bool is_quantity = measure_comes(0) ||
                           words_.comes("next|number of|absolute|abs|latest|last|closing") ||
                           (word.is_number() && measure_comes(1));
  return is_quantity && !is_verb;
}

// Folds the input, unless the words mean a measure of their own, as "the worst drawdown" does.
Phrase Grammar::fold_of(Phrase input, const FoldWord& head, bool is_of_price,
                        const Adjectives& found) {
  const bool is_superlative = head.superlative != nullptr;
  const bool is_highest = is_superlative && head.superlative->is_highest(input.sense);
  const bool is_one_figure = input.takes_period() && input.reach != Reach::kChange &&
                             input.unit.empty() && input.fold.empty();
  if (is_superlative && is_one_figure) {
    if (!input.is("drawdown") || !is_highest)
      throw misunderstood_at(head.word, "Say which stocks or years to compare.");
    input.may_be_of_a_day = false;
    return input;
  }
  if (is_highest && input.sense == Sense::kLoss)
    throw misunderstood_at(head.word, R"(Write "biggest" or "worst".)");
  if (is_superlative && head.superlative->means == Superlative::Means::kBiggest && input.is("move"))
    throw misunderstood_at(head.word,
                           R"(Say which way, as in "the biggest gain" or "the biggest drop".)");
  if (input.is_across) return input;
  if (is_superlative && is_of_price && input.sort == Sort::kPrice)
    input.form = is_highest ? "{high?}" : "{low?}";
  std::string_view aggregate = is_highest ? "max" : "min";
  if (head.row != nullptr) aggregate = head.row->aggregate;
  const bool is_of_years =
      aggregate == "average" && input.unit == "year" && input.reach == Reach::kChange;
  if (is_of_years && doubt_.prefers_second(
                         head.word.begin,
                         "it may be the mean of the years' returns, or the rate that compounds")) {
    annualize_return(input);
    input.unit = {};
    return input;
  }
  return fold_around(std::move(input), aggregate, head, found);
}

// Gives a fold what its input took for itself, such as the year in "the average return in 2017".
Phrase Grammar::fold_around(Phrase input, std::string_view aggregate, const FoldWord& head,
                            const Adjectives& found) const {
  const Word& word = head.word;
  const std::optional<Time> time = std::exchange(input.time, {});
  // "the average 20 day volume" has a window that volume cannot take.
  std::optional<Length> length;
  if (input.reach == Reach::kDay) length = std::exchange(input.length, {});
  Phrase phrase = make_fold(aggregate, input, reach_of_fold(input, head, found));
  if (head.row == nullptr && head.superlative == nullptr) {
    phrase = make_phrase("the {w}{text} of {1}", {input});
    phrase.text = word.text;
    phrase.reach = Reach::kWindow;
  }
  // In the exact language, "the max of close" is that of the days so far.
  phrase.may_be_running = word.article == Word::Article::kThe && !found.is_all_time &&
                          is_in_list(word.lower, "max min sum product");
  phrase.length = length;
  phrase.time = time;
  phrase.is_time_its_own = input.is_time_its_own;
  phrase.owner = input.owner;
  if (!input.name.empty()) phrase.name = word.lower + " " + input.name;
  if (aggregate.starts_with("stdev") && phrase.sort == Sort::kPrice)
    phrase.sort = Sort::kPriceChange;
  return phrase;
}

// With no period, "the average return" is over all days, and "its peak" over those so far.
Reach Grammar::reach_of_fold(const Phrase& input, const FoldWord& head,
                             const Adjectives& found) const {
  if (head.row == nullptr)
    return head.word.lower == "peak" || found.is_all_time ? Reach::kSoFar : Reach::kAllDays;
  const bool is_asked_for = compared_ == nullptr && !is_in_clause_;
  return input.reach == Reach::kChange && is_asked_for ? Reach::kAllDays : head.row->reach;
}

// Gives a noun what the adjectives before it have said.
void Grammar::apply(Phrase& phrase, const Adjectives& found) {
  if (found.owner) phrase.owner = found.owner;
  if (found.is_its && compared_ != nullptr && !phrase.owner) phrase.owner = compared_->owner;
  if (found.length) apply_length(phrase, *found.length, found.looks_ahead);
  if (found.is_daily && phrase.reach == Reach::kChange && !phrase.length)
    phrase.length = {"1", "day"};
  if (found.is_daily && phrase.reach == Reach::kDay) phrase.is_plural = true;
  if (!found.unit.empty()) apply_unit(phrase, found.unit);
  if (found.is_annualized) apply_annualized(phrase);
  if (found.is_all_time) {
    if (!phrase.takes_period()) throw cannot_be(phrase, "of all time");
    if (phrase.reach != Reach::kSoFar) phrase.time = Time{Time::Kind::kDates};
  }
  if (found.time) {
    phrase.time = found.time;
    phrase.is_time_its_own = is_in_clause_;
  }
  if (found.edge == "last" && !phrase.time) phrase.is_latest = true;
  if (found.edge == "first") {
    phrase = make_fold("first", phrase);
    phrase.owner = phrase.input().owner;
  }
}

// "the monthly close" is of monthly bars, but "the monthly average" is a figure for each month.
void Grammar::apply_unit(Phrase& phrase, std::string_view unit) {
  const bool is_figure = !phrase.fold.empty() || phrase.reach > Reach::kChange;
  const bool is_yearly_anyway = unit == "year" && phrase.is_volatility();
  if (!is_figure) phrase.unit = unit;
  if (is_figure && !is_yearly_anyway) question_.unit = unit;
  phrase.name = fmt::format("{}ly {}", unit, phrase.name);
}

}  // namespace mimsy::english
