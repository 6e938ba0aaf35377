// Builds the phrases of a question.
#include "mimsy/english/question.h"

#include "mimsy/text.h"

namespace mimsy::english {
namespace {

// A phrase may be an input of several others, so these bound the work of walking one.
constexpr size_t kLargestPhrase = 20'000;
constexpr size_t kTallestPhrase = 300;

}  // namespace

bool is_mistake(const Error& error) {
  return is_in_list(std::string_view(error.state.code, 2), "0A 22 42") &&
         !error.is(sqlstate::kDenied);
}

Phrase make_phrase(std::string form, std::vector<Phrase> inputs) {
  Phrase phrase{std::move(form)};
  if (!inputs.empty()) phrase.position = inputs.front().position;
  for (Phrase& input : inputs) {
    phrase.size += input.size;
    phrase.height = std::max(phrase.height, input.height + 1);
    phrase.inputs.push_back(std::make_shared<Phrase>(std::move(input)));
  }
  if (phrase.size > kLargestPhrase || phrase.height > kTallestPhrase)
    throw Error(sqlstate::kTooComplex, "question has too many parts").at(phrase.position);
  return phrase;
}

Phrase Phrase::with_inputs(std::vector<Phrase> others) && {
  Phrase made = make_phrase("", std::move(others));
  inputs = std::move(made.inputs);
  size = made.size;
  height = made.height;
  return std::move(*this);
}

Phrase stock_as_input(Owner owner) {
  Phrase stock{"{stock}"};
  stock.owner = std::move(owner);
  return stock;
}

Phrase make_condition(std::string form, std::vector<Phrase> inputs) {
  Phrase phrase = make_phrase(std::move(form), std::move(inputs));
  phrase.is_condition = true;
  return phrase;
}

Phrase make_exact_condition(std::string text) {
  Phrase condition = make_condition("{text}");
  condition.text = std::move(text);
  return condition;
}

Phrase make_measure(const Measure& measure) {
  std::vector<Phrase> inputs;
  if (!measure.input.empty()) inputs.push_back({std::string(measure.input)});
  Phrase phrase{std::string(measure.form)};
  if (phrase.has_second_input()) inputs.push_back({"{market}"});
  phrase = std::move(phrase).with_inputs(std::move(inputs));
  phrase.sort = measure.sort;
  phrase.reach = measure.reach;
  phrase.sense = measure.sense;
  const std::string_view words = measure.words.text();
  phrase.name = words.substr(0, words.find_first_of(" /|"));
  return phrase;
}

Phrase make_fold(std::string_view aggregate, Phrase input, Reach reach) {
  Phrase fold = make_phrase(fmt::format("the {{w}}{} of {{1}}{{p}}", aggregate), {input});
  fold.fold = aggregate;
  fold.reach = reach;
  if (!input.is_condition) {
    fold.sort = input.sort;
    fold.sense = input.sense;
  }
  if (aggregate == "share") fold.sort = Sort::kFraction;
  if (!input.name.empty() && !input.name.starts_with(aggregate))
    fold.name = fmt::format("{} {}", aggregate, input.name);
  return fold;
}

void annualize_return(Phrase& phrase) {
  phrase.form = measure_named("cagr").form;
  phrase.reach = Reach::kAllDays;
}

Phrase join_phrases(std::string_view word, std::vector<Phrase> conditions) {
  if (conditions.size() == 1) return std::move(conditions.front());
  std::string form = "{1}";
  for (size_t i = 2; i <= conditions.size(); ++i) form += fmt::format(" {} {{{}}}", word, i);
  Phrase joined = make_condition(std::move(form), std::move(conditions));
  joined.text = word;
  return joined;
}

bool any_phrase(const Phrase& phrase, const std::function<bool(const Phrase&)>& test) {
  return test(phrase) || std::ranges::any_of(phrase.inputs, [&](const auto& input) {
           return any_phrase(*input, test);
         });
}

Phrase negated_if(bool is_negated, Phrase condition) {
  return is_negated ? make_condition("not {1}", {std::move(condition)}) : condition;
}

}  // namespace mimsy::english
