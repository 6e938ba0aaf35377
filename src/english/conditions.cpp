// The grammar of conditions: clauses joined by "and", "or" and "on ... volume".
#include "mimsy/english/grammar.h"

namespace mimsy::english {

Phrase Grammar::condition(std::optional<Phrase> subject) {
  const ScopedValue in_clause(is_in_clause_, true);
  Phrase found = formula(std::move(subject));
  if (found.is_condition) return found;
  throw misunderstood(R"(a comparison, such as "above" or "fell 5%")");
}

// Conditions with "or" between them, or else one quantity.
Phrase Grammar::formula(std::optional<Phrase> subject) {
  const Nesting nesting(*this);
  const ScopedValue not_comparing(compared_, nullptr);
  std::vector<Phrase> choices{conjunction(std::move(subject))};
  while (choices.back().is_condition && words_.comes("or") && !words_.comes("or until")) {
    words_.skip(1);
    choices.push_back(conjunction({}));
    if (!choices.back().is_condition) throw misunderstood("a comparison");
  }
  return join_phrases("or", std::move(choices));
}

// Whether what comes is another clause, and not the rest of the question.
bool Grammar::clause_comes() {
  if (words_.at_end() ||
      words_.comes(";/,/dates/just/sort/order/rank/show/keep/give/list/limit/only/top/bottom/"
                   "group/which/what/how|in percent"))
    return false;
  const auto read_final_time = [&] {
    return accept_time(true) && (words_.at_end() || words_.comes(",/;/sort/order"));
  };
  return !words_.look_ahead(0, read_final_time);
}

// "above 50 and below 70, on twice its average volume".
Phrase Grammar::conjunction(std::optional<Phrase> subject) {
  std::vector<Phrase> clauses{clause(std::move(subject))};
  while (clauses.back().is_condition) {
    const size_t start = words_.index();
    if (object_ && words_.comes("</>/<=/>=")) {
      // "close > the 50 day > the 200 day".
      clauses.push_back(clause(reused(*object_)));
      continue;
    }
    // Between parentheses, a comma parts arguments.
    const bool is_in_outermost_formula = is_in_clause_ && depth_ < kOutermostDepth;
    const bool has_link = (is_in_outermost_formula || !words_.comes(",")) &&
                          words_.accept(",? and/but/yet/while|,|when|with|that|whose");
    const bool is_on_volume = !has_link && words_.comes("on") && volume_comes();
    if (!is_on_volume && !(has_link && clause_comes())) {
      words_.go_back_to(start);
      break;
    }
    clauses.push_back(is_on_volume ? volume_clause() : clause({}));
    if (!clauses.back().is_condition) throw misunderstood("a comparison");
  }
  return join_phrases("and", std::move(clauses));
}

// "on volume above 10 million", "on twice its average volume" or "on above average volume".
bool Grammar::volume_comes() {
  constexpr size_t kFurthest = 9;
  if (time_comes()) return false;
  for (size_t ahead = 1; ahead < kFurthest && !words_.comes("and/but/or/,", ahead); ++ahead) {
    if (words_.comes("volume|share", ahead)) return true;
  }
  return false;
}

Phrase Grammar::volume_clause() {
  words_.skip(1);
  Phrase volume = make_measure("volume");
  volume.owner = subject_ ? subject_->owner : std::nullopt;
  words_.accept("volume of?");
  return with_endings(predicate_comes() ? predicate(volume) : comparison(volume, ">="), {});
}

}  // namespace mimsy::english
