// The grammar of words such as "average" and "highest", which make one figure of many values.
#include "mimsy/english/grammar.h"
#include "mimsy/text.h"

namespace mimsy::english {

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
  if (is_superlative && head.superlative->means == Superlative::Means::kBiggest &&
      input.is("move")) {
    throw misunderstood_at(head.word,
                           R"(Say which way, as in "the biggest gain" or "the biggest drop".)");
  }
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

}  // namespace mimsy::english
