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
    if (!is_sum)
      return first.number && form_ == "{1} * {2}" && last.sort <= Sort::kVolume ? last.sort
                                                                                : Sort::kOther;
    if (first.sort != last.sort) return Sort::kOther;
    return first.sort == Sort::kPrice ? Sort::kPriceChange : first.sort;
  }

  std::string form_ = "{1}";
  std::vector<Phrase> terms_;
};

bool is_high_or_low(const Phrase& phrase) {
  return phrase.form == "{high}" || phrase.form == "{low}";
}

}  // namespace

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
  Chain multiple(amount.as_phrase());
  multiple.add("*", signed_operand());
  return multiple.finish(false);
}

std::optional<Phrase> Grammar::accept_formula() {
  const size_t position = words_.position();
  const Formula* formula = words_.accept(formulas());
  if (formula == nullptr) return {};
  const Phrase* compared = std::exchange(compared_, nullptr);
  std::vector<Phrase> inputs;
  for (const std::string_view part : split(formula->rest, " ")) {
    if (part == "x" || part == "e") {
      inputs.push_back(part == "x" ? signed_operand() : quantity());
    } else if (part == "c") {
      inputs.push_back(condition());
    } else if (words_.peek().lower == part) {
      words_.skip(1);
    } else if (part == "else") {
      return make_phrase("if {1} then {2}", std::move(inputs));
    } else {
      throw misunderstood(fmt::format("\"{}\"", part));
    }
  }
  compared_ = compared;
  const bool is_rank = is_in_list(formula->form.substr(4, 4), "rank perc deci");
  const Sort sort = formula->form == "abs({1})" || formula->form == "raw {1}" ? inputs.front().sort
                                                                              : Sort::kOther;
  Phrase phrase = make_phrase(std::string(formula->form), std::move(inputs));
  std::tie(phrase.is_condition, phrase.position, phrase.sort) =
      std::tie(formula->is_condition, position, sort);
  if (is_rank && words_.accept("among"))
    phrase = make_phrase(phrase.form + " among ({2})", {phrase.input(), signed_operand()});
  return phrase;
}

// What follows "(select" in SQL, if that is one figure of one stock's days.
Phrase Grammar::subquery() {
  const Phrase* compared = std::exchange(compared_, nullptr);
  const Word& word = words_.peek();
  Phrase figure = quantity();
  compared_ = compared;
  if (figure.fold.empty() || figure.length || !figure.owner) throw misunderstood_at(word, "");
  if (words_.accept("where") && !(figure.time = accept_date_test(words_, catalog_.today())))
    throw misunderstood("a test of the date");
  expect(")");
  figure.time = figure.time.value_or(Time{Time::Kind::kDates});
  figure.is_time_its_own = true;
  return figure;
}

Phrase Grammar::operand() {
  const Nesting nesting(*this);
  const size_t position = words_.position();
  const size_t first = words_.index();
  if (words_.accept("( select")) return subquery();
  if (words_.accept("(")) {
    const bool was_in_clause = std::exchange(is_in_clause_, false);
    Phrase inner = make_phrase("{1}", {formula()});
    is_in_clause_ = was_in_clause;
    expect(")");
    std::tie(inner.is_condition, inner.sort) =
        std::tie(inner.input().is_condition, inner.input().sort);
    return inner.is_condition ? inner : with_suffixes(std::move(inner));
  }
  if (words_.peek().is_atom) {
    Phrase atom = make_condition("{text}");
    atom.text = language::mimsy_string(words_.take().text);
    return atom;
  }
  if (words_.comes("twice/double/triple/half")) {
    const std::string word = words_.take().stem;
    words_.accept("of");
    Chain multiple(Amount{word == "half" ? 0.5 : word == "triple" ? 3 : 2}.as_phrase());
    multiple.add("*", signed_operand());
    return multiple.finish(false);
  }
  if (!names_.series_at()) {
    if (std::optional<Phrase> found = accept_formula())
      return found->is_condition ? *found : with_suffixes(std::move(*found));
  }
  if (std::optional<Phrase> count = accept_tally_of_days()) return std::move(*count);

  Adjectives found = adjectives();
  std::optional<Phrase> phrase = accept_noun(found);
  if (!phrase) {
    if (words_.index() != first) throw misunderstood("a measure, such as \"close\" or \"return\"");
    if (std::optional<Phrase> average = accept_short_average()) return std::move(*average);
    const Word& word = words_.peek();
    if (const std::optional<Amount> amount = accept_amount()) {
      if (word.article == Word::Article::kThe && amount->of == Amount::Of::kPlain &&
          compared_ == nullptr)
        throw misunderstood_at(word, R"(Say what it counts, as in "the 50 day average".)");
      Phrase number = number_or_multiple(*amount);
      number.position = position;
      return number;
    }
    throw misunderstood("a measure, a symbol or a number");
  }
  phrase->position = position;
  if (phrase->is_condition) return std::move(*phrase);
  apply(*phrase, found);
  Phrase whole = with_suffixes(std::move(*phrase));
  return found.ago ? ago(std::move(whole), *found.ago) : whole;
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
  const Phrase* like = compared_ != nullptr ? compared_ : subject_ ? &*subject_ : nullptr;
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

Grammar::Adjectives Grammar::adjectives() {
  Adjectives found;
  found.is_its = words_.peek().article == Word::Article::kIts;
  while (accept_adjective(found)) {
  }
  return found;
}

bool Grammar::accept_adjective(Adjectives& found) {
  const size_t start = words_.index();
  if (names_.series_at() && !names_.is_argument(words_.peek())) return false;
  // A bare year is a time only before a measure, as in "its 2017 high".
  if (!found.time && !words_.comes("in/on/for/during/over/of/at/from/since/between/ever")) {
    found.time = accept_time(true);
    const size_t next = names_.match_owner();
    if (found.time && found.time->kind == Time::Kind::kYesterday) {
      found.time.reset();
      found.ago = {"1", "day"};
    }
    if (words_.index() != start && (measure_comes(next) || next != 0) &&
        (compared_ == nullptr || !predicate_comes() || words_.comes(measures())))
      return true;
    found.time.reset();
    if (words_.index() != start) found.ago.reset();
    words_.go_back_to(start);
  }
  if (!found.length) {
    const size_t ahead = words_.match("next|forward|following");
    words_.skip(ahead);
    const Word& word = words_.peek();
    const Measure* next = words_.find(measures(), 1).first;
    found.length = accept_length();
    if (!found.length && ahead != 0 && unit_comes()) {
      found.length = {"1", unit_at(words_).first};
      words_.skip(match_unit());
    } else if (!found.length && word.is_number() && next != nullptr &&
               next->reach == Reach::kWindow && !words_.peek(1).is_plural()) {
      found.length = {words_.take().text, "day"};
    }
    if (found.length && !words_.comes("ago/earlier/later")) {
      found.looks_ahead = ahead != 0 || words_.accept("forward");
      return true;
    }
    found.length.reset();
    words_.go_back_to(start);
  }
  if (words_.accept("previous/prior/prev/preceding trading? day/session/bar?")) {
    found.ago = {"1", "day"};
    return true;
  }
  if (const BarWord* bars = words_.match(measures()) < 2
                                ? words_.accept(std::span<const BarWord>(kBarWords))
                                : nullptr) {
    found.unit = bars->unit;
    return true;
  }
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
  if (words_.index() != start) return true;
  if (found.owner || names_.series_at()) return false;
  const bool is_leading = found.length || found.time;
  found.owner = accept_owner();
  if (!found.owner) return false;
  if (!is_in_clause_ && compared_ == nullptr && !is_leading && depth_ <= 2 &&
      !words_.is_in_parentheses()) {
    const size_t after_first = words_.index();
    // "AAPL and MSFT return" is a list, but in "AAPL close, MSFT volume" this point is not reached.
    if (accept_list_of_stocks(*found.owner)) found.owner.reset();
    if (!found.owner && words_.index() == after_first) return false;
  }
  return true;
}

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

std::optional<Phrase> Grammar::accept_noun(Adjectives& found) {
  if (const std::optional<std::string> name =
          found.length && words_.comes(measures()) ? std::nullopt : names_.series_at())
    return own_series(*name);
  if (const auto named = aliases_.find(words_.peek().lower); named != aliases_.end()) {
    words_.skip(1);
    return reused(named->second);
  }
  if (std::optional<Phrase> streak = accept_streak()) return streak;
  if (words_.accept("lag (")) {
    Phrase lagged = quantity();
    const std::optional<int> count = words_.accept(",") ? accept_count() : 1;
    expect(")");
    words_.accept("over ( order by date )");
    return ago(std::move(lagged), {std::to_string(count.value_or(1)), "day"});
  }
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

Phrase Grammar::measure(const Measure& row, Adjectives& found) {
  Phrase phrase = make_measure(row);
  if (is_high_or_low(phrase) && (found.length || found.is_all_time || found.is_of_closes ||
                                 (found.time && found.time->is_period()))) {
    const std::string name = phrase.name;
    const bool is_high = name == "high";
    const bool is_of_subject =
        compared_ != nullptr && found.is_its && compared_->sort != Sort::kPrice;
    phrase.form = found.is_of_closes || words_.accept("close") ? "{close}"
                  : is_high                                    ? "{high?}"
                                                               : "{low?}";
    phrase = make_fold(is_high ? "max" : "min", is_of_subject ? *compared_ : phrase, Reach::kSoFar);
    phrase.name = (found.is_all_time ? "all time " : "") + name;
    return phrase;
  }
  if (phrase.is("close") && found.is_all_time) return make_fold("max", phrase, Reach::kSoFar);
  if (row.reach == Reach::kWindow && !row.input.empty() && row.sort == Sort::kPrice &&
      row.days == 0) {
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
  if (listed_.size() == 2 && !has_head_ && row.form.find("{2}") != std::string_view::npos) {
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

Phrase Grammar::fold(const Adjectives& found) {
  const Word& word = words_.peek();
  const Fold* row = words_.accept(folds());
  const Superlative* superlative = row == nullptr ? words_.accept(superlatives()) : nullptr;
  if (row == nullptr && superlative == nullptr) words_.skip(1);
  const bool is_call = words_.comes("(") && !length_comes(1);
  std::optional<Phrase> input;
  const Phrase* compared = std::exchange(compared_, nullptr);
  if (is_call) {
    words_.skip(1);
    input = formula();
    if (superlative != nullptr && words_.accept(",")) {
      Phrase other = quantity();
      expect(")");
      compared_ = compared;
      return make_phrase(superlative->is_highest(Sense::kGain) ? "max({1}, {2})" : "min({1}, {2})",
                         {*input, other});
    }
    expect(")");
  } else if (const bool has_of = !time_comes() && !words_.comes("of previous/prior/last/past") &&
                                 words_.accept("of");
             has_of || (words_.comes("ever") && measure_comes(1) && words_.accept("ever")) ||
             ((measure_comes(0) ||
               words_.comes("next|number of|absolute|abs|latest|last|closing") ||
               (words_.peek().is_number() && measure_comes(1))) &&
              !(is_in_clause_ && words_.peek().lower != words_.peek().stem &&
                !words_.peek().is_plural() && !words_.comes("closing|trading|traded")))) {
    input = signed_operand();
    // "the average of close * volume" is not an average times the volume.
    const bool goes_on = words_.comes("*/-/+/times/minus") || words_.peek().text == "/";
    const Measure* next = words_.find(measures(), 1).first;
    if (!found.length && goes_on && next != nullptr && next->reach == Reach::kDay &&
        input->reach == Reach::kDay && !input->time && !input->owner)
      input = quantity(std::move(input));
  }
  compared_ = compared;
  const bool is_of_price =
      !input || input->is_stock ||
      (input->form == "{close}" && words_.last().stem == "price" && words_.last(2).stem != "close");
  if (!input) {
    if (compared_ == nullptr && !found.length && word.lower != "peak")
      throw misunderstood("a measure, such as \"close\" or \"volume\"");
    input = inherited_input(found);
  }
  // The max of a symbol is that of its closes, as it is in the exact language.
  const bool is_of_closes = is_call || (input->is_stock && is_in_list(word.lower, "max min"));
  return fold_of(std::move(*input), row, superlative, word, is_of_price && !is_of_closes, found);
}

// Gives a fold what its input took for itself, such as the year in "the average return in 2017".
Phrase Grammar::fold_of(Phrase input, const Fold* row, const Superlative* superlative,
                        const Word& word, bool is_of_price, const Adjectives& found) {
  const bool is_highest = superlative != nullptr && superlative->is_highest(input.sense);
  if (superlative != nullptr && input.takes_period() && input.reach != Reach::kChange &&
      input.unit.empty() && input.fold.empty()) {
    // "the worst drawdown" is the max drawdown.
    if (!input.is("drawdown") || !is_highest)
      throw misunderstood_at(word, "Say which stocks or years to compare.");
    input.may_be_of_a_day = false;
    return input;
  }
  if (superlative != nullptr && input.sense == Sense::kLoss && is_highest)
    throw misunderstood_at(word, R"(Write "biggest" or "worst".)");
  if (superlative != nullptr && superlative->means == Superlative::Means::kBiggest &&
      input.is("move"))
    throw misunderstood_at(word,
                           R"(Say which way, as in "the biggest gain" or "the biggest drop".)");
  if (input.is_across) return input;
  if (superlative != nullptr && is_of_price && input.sort == Sort::kPrice && !found.is_of_closes)
    input.form = is_highest ? "{high?}" : "{low?}";
  const bool is_of_years = row != nullptr && row->aggregate == "average" && input.unit == "year" &&
                           input.reach == Reach::kChange;
  if (is_of_years &&
      doubt_.prefers_second(
          word.begin, "it may be the mean of the years' returns, or the rate that compounds")) {
    input.form = measure_named("cagr").form;
    input.reach = Reach::kAllDays;
    input.unit = {};
    return input;
  }
  Phrase moved = input;
  input.time.reset();
  // "the average 20 day volume" has a window that volume cannot take.
  if (input.reach == Reach::kDay) input.length.reset();
  const std::string_view aggregate = row != nullptr ? row->aggregate : is_highest ? "max" : "min";
  Phrase phrase = make_fold(
      aggregate, input,
      row != nullptr ? (input.reach == Reach::kChange && compared_ == nullptr && !is_in_clause_
                            ? Reach::kAllDays
                            : row->reach)
      : word.lower == "peak" || found.is_all_time ? Reach::kSoFar
                                                  : Reach::kAllDays);
  if (row == nullptr && superlative == nullptr) {
    phrase = make_phrase("the {w}{text} of {1}", {input});
    std::tie(phrase.text, phrase.reach) = std::pair(word.text, Reach::kWindow);
  }
  // In the exact language, "the max of close" is that of the days so far.
  phrase.may_be_running = word.article == Word::Article::kThe && !found.is_all_time &&
                          is_in_list(word.lower, "max min sum product");
  if (moved.reach == Reach::kDay) phrase.length = moved.length;
  std::tie(phrase.time, phrase.is_time_its_own, phrase.owner) =
      std::tie(moved.time, moved.is_time_its_own, moved.owner);
  if (!input.name.empty()) phrase.name = word.lower + " " + input.name;
  if (aggregate.starts_with("stdev") && phrase.sort == Sort::kPrice)
    phrase.sort = Sort::kPriceChange;
  return phrase;
}

Error Grammar::misunderstood_at(const Word& word, std::string hint) const {
  return Error(sqlstate::kSyntax, "\"{}\" is not understood here", abbreviate(word.text))
      .with_hint(std::move(hint))
      .at(word.begin);
}

void Grammar::apply(Phrase& phrase, const Adjectives& found) {
  const auto refuse = [&](std::string_view what) {
    return Error(sqlstate::kSyntax, "{} cannot be {}", phrase.name.empty() ? "this" : phrase.name,
                 what)
        .at(phrase.position);
  };
  if (found.owner) phrase.owner = found.owner;
  if (found.is_its && compared_ != nullptr && !phrase.owner) phrase.owner = compared_->owner;
  if (found.length) {
    if (phrase.length) throw refuse("given two windows");
    if (phrase.reach != Reach::kDay || !found.length->is_one_day()) phrase.length = found.length;
    phrase.looks_ahead = found.looks_ahead;
    if (found.looks_ahead && phrase.reach == Reach::kDay) {
      phrase.length.reset();
      phrase.form =
          fmt::format("({}) {} {} later", phrase.form, found.length->count, found.length->unit);
    }
    phrase.name = fmt::format("{}{} {} {}", found.looks_ahead ? "next " : "", found.length->count,
                              found.length->unit, phrase.name);
  }
  if (found.is_daily && phrase.reach == Reach::kChange && !phrase.length)
    phrase.length = {"1", "day"};
  if (found.is_daily && phrase.reach == Reach::kDay) phrase.is_plural = true;
  if (!found.unit.empty()) {
    const bool is_yearly_anyway =
        found.unit == "year" && phrase.form.find("volatility") != std::string::npos;
    if (!phrase.fold.empty() || phrase.reach > Reach::kChange) {
      if (!is_yearly_anyway) question_.unit = found.unit;
    } else {
      phrase.unit = found.unit;
    }
    phrase.name = fmt::format("{}ly {}", found.unit, phrase.name);
  }
  if (found.is_annualized) {
    if (phrase.is("return")) {
      std::tie(phrase.form, phrase.reach) = std::pair(measure_named("cagr").form, Reach::kAllDays);
    } else if (phrase.fold == "stdev" && phrase.input().reach == Reach::kChange) {
      phrase.form += " * sqrt(252)";
    } else if (!is_in_list(phrase.name.substr(phrase.name.rfind(' ') + 1),
                           "volatility vol error ratio")) {
      throw refuse("annualized");
    }
  }
  if (found.is_all_time && phrase.takes_period() && phrase.reach != Reach::kSoFar)
    phrase.time = Time{Time::Kind::kDates};
  if (found.is_all_time && !phrase.takes_period()) throw refuse("of all time");
  if (found.time) {
    phrase.time = found.time;
    phrase.is_time_its_own = is_in_clause_;
  }
  if (found.edge == "last" && !phrase.time) phrase.is_latest = true;
  if (found.edge == "first") {
    const std::optional<Owner> owner = phrase.owner;
    phrase = make_fold("first", phrase);
    phrase.owner = owner;
  }
}

}  // namespace mimsy::english
