// The grammar of quantities: arithmetic, and the operands that it is made of.
#include "mimsy/english/grammar.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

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
    const auto stock = std::ranges::find_if(terms_, &Phrase::is_stock);
    if (is_sum && stock != terms_.end() && std::ranges::any_of(terms_, [](const Phrase& term) {
          return term.sort >= Sort::kFraction;
        })) {
      throw Error(sqlstate::kTypeMismatch, "a price cannot be added to a return or a percentage")
          .with_hint("Say what to take of the stock, such as its return.")
          .at(stock->position);
    }
    share_last_period();
    const Sort sort = sort_of(is_sum);
    Phrase chain = make_phrase(std::move(form_), std::move(terms_));
    chain.sort = sort;
    return chain;
  }

 private:
  // In "max(high) / min(low) in 2016", the period is that of both.
  void share_last_period() {
    const Phrase& last = terms_.back();
    if (!last.takes_period() || !last.time || !last.time->is_period()) return;
    for (Phrase& term : terms_) {
      if (!term.takes_period() || term.time) continue;
      term.time = last.time;
      term.is_time_its_own = last.is_time_its_own;
    }
  }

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
  if (!read_formula_inputs(*formula, inputs))
    return make_phrase("if {1} then {2}", std::move(inputs));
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
  if (!whole.is_stock) last_measure_ = whole;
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

}  // namespace mimsy::english
