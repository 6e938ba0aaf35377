// The grammar of one clause, and of its subject, whether that is spoken or implied.
#include "mimsy/english/grammar.h"
#include "mimsy/text.h"

namespace mimsy::english {

// The subject that a clause leaves out, as in "above 30 and below 70".
Phrase Grammar::implied_subject() {
  if (!subject_) return stock();
  const size_t relation =
      std::max(words_.match(relations()), words_.match("between|cross above/below/over/under?"));
  const bool has_number = relation != 0 && amount_comes(relation) && !measure_comes(relation + 1) &&
                          !words_.comes("above/below/off/from", relation + 2);
  if (has_number ||
      (subject_->sort == Sort::kPrice && subject_->reach == Reach::kDay && relation != 0))
    return reused(*subject_);
  const bool may_be_same = subject_->reach == Reach::kWindow && subject_->sort == Sort::kPrice &&
                           words_.peek(relation).article != Word::Article::kIts && !event_comes();
  if (may_be_same &&
      doubt_.prefers_second(
          words_.position(),
          fmt::format("this may be said of the stock, or of its {}", subject_->name)))
    return *subject_;
  return stock(subject_->owner);
}

// "AAPL did not close above its average in 2017". With no predicate, it gives just the subject.
Phrase Grammar::clause(std::optional<Phrase> subject) {
  const Nesting nesting(*this);
  const size_t position = words_.position();
  Verbs verbs;
  if (!subject) {
    if (std::optional<Phrase> test = accept_clause_without_subject()) return std::move(*test);
    subject = accept_unspoken_subject(verbs);
  }
  if (!subject) {
    if (std::optional<Phrase> test = accept_adjective_test())
      return with_endings(std::move(*test), verbs);
    subject = own_subject();
    if (subject->is_condition) return negated_if(verbs.is_negated, std::move(*subject));
    if (std::optional<Phrase> both = accept_second_subject(*subject)) return std::move(*both);
  }
  return rest_of_clause(std::move(*subject), verbs, position);
}

// "not (...)", "year = 2016", "has no data before 1995", or a condition in the exact language.
std::optional<Phrase> Grammar::accept_clause_without_subject() {
  if (words_.comes("not (") && words_.accept("not")) return make_condition("not {1}", {clause({})});
  if (std::optional<Phrase> test = accept_test_of_columns()) return test;
  if (std::optional<Phrase> test = accept_test_for_data()) return test;
  return is_outermost() && is_in_clause_ ? accept_exact_piece(true) : std::nullopt;
}

// Takes the verbs that open a clause, as in "it closed above 50", and gives whom they are said of.
std::optional<Phrase> Grammar::accept_unspoken_subject(Verbs& verbs) {
  Phrase implied = stock(subject_ ? subject_->owner : std::nullopt);
  // "was close of GS above 200".
  if (words_.comes("be open/close of")) words_.skip(1);
  const size_t start = words_.index();
  // "close" and "open" are nouns too, so only their other forms are taken as verbs here.
  const bool is_noun = words_.comes("close/open") && !words_.comes("closed/closes/opened/opens") &&
                       !(words_.comes("closing/opening") && predicate_comes(1));
  if (!is_noun && is_in_clause_) skip_verbs(implied, verbs);
  if (words_.accept("it/they|there")) skip_verbs(implied, verbs);
  const bool names_price = !implied.is_stock || implied.has_traded;
  if (is_in_clause_ && predicate_comes() && !signed_measure_comes())
    return names_price ? implied : implied_subject();
  if (!names_price) return {};
  words_.go_back_to(start);
  verbs = {};
  if (!implied.has_traded) return {};
  skip_verbs(implied, verbs);
  return implied;
}

// "a negative return", where "negative" is no predicate.
bool Grammar::signed_measure_comes() {
  return words_.comes("positive/negative") && measure_comes(1);
}

// What follows the "has" of "AAPL has an RSI below 30", or "posted a negative return".
bool Grammar::possession_comes(bool has_verb) {
  return (has_verb || words_.comes("post/show/record/deliver")) &&
         (!predicate_comes() || signed_measure_comes()) && !amount_comes() &&
         !words_.comes("twice");
}

// What follows the subject, as in "has an RSI below 30 today".
Phrase Grammar::rest_of_clause(Phrase subject, Verbs verbs, size_t position) {
  const size_t before_verbs = words_.index();
  skip_verbs(subject, verbs);
  const bool has_verb = words_.index() != before_verbs;
  if (subject.is_stock && possession_comes(has_verb)) {
    words_.accept("post/show/record/deliver");
    const std::optional<Owner> owner = subject.owner;
    subject_ = subject;
    if (std::optional<Phrase> test = accept_adjective_test())
      return with_endings(std::move(*test), verbs);
    subject = quantity();
    if (!subject.owner) subject.owner = owner;
    skip_verbs(subject, verbs);
  }
  if (words_.comes("of") && (predicate_comes(1) || amount_comes(1))) words_.skip(1);
  const bool goes_on = predicate_comes() || (amount_comes() && is_in_clause_) ||
                       (has_verb && words_.comes("twice/half"));
  if (!goes_on) {
    words_.go_back_to(before_verbs);
    // A user's definition may be a condition by itself.
    const bool may_be_defined = subject.form == "{name}" || subject.form.starts_with("{text}(");
    subject.is_condition = is_in_clause_ && may_be_defined;
    return negated_if(verbs.is_negated && subject.is_condition, subject);
  }
  subject_ = subject;
  Phrase test = predicate_comes() ? predicate(subject) : comparison(subject, unspoken_sign());
  if (!question_.is_for_each || test.inputs.empty() || !test.tests_input)
    test.owner = subject.owner;
  test.position = position;
  if (verbs.time) test.time = verbs.time;
  return with_endings(std::move(test), verbs);
}

// "is 50" means exactly that, and "is twice its average" means at least that.
std::string_view Grammar::unspoken_sign() {
  if (amount_comes() && words_.last().stem == "be" && !words_.comes("x/time|% of", 1)) return "=";
  if (words_.comes("twice/half") || words_.comes("x/time/%/percent", 1)) return ">=";
  throw misunderstood(R"(a comparison, such as "above")");
}

// A subject that names no stock is of the one that the question is about, which may be in doubt.
Phrase Grammar::own_subject() {
  const bool is_its = words_.peek().article == Word::Article::kIts;
  const std::optional<Owner> before = subject_ ? subject_->owner : std::nullopt;
  Phrase subject = quantity();
  const bool is_owned =
      any_phrase(subject, [](const Phrase& part) { return part.owner.has_value(); });
  if (!before || is_owned || question_.is_for_each || question_.owners.empty() ||
      before == question_.owners.front())
    return subject;
  if (is_its || doubt_.prefers_second(subject.position,
                                      fmt::format("this may be of {} or of {}",
                                                  question_.owners.front().name, before->name)))
    subject.owner = before;
  return subject;
}

// "both GS and JPM closed down", or "KO, PEP or PG fell".
std::optional<Phrase> Grammar::accept_second_subject(const Phrase& first) {
  constexpr Pattern kLink = ", and/or?|and|or";
  if (!first.is_stock || !is_in_clause_) return {};
  std::vector<std::optional<Owner>> owners{first.owner};
  bool is_either = false;
  while (words_.comes(kLink) && names_.owner_comes(words_.match(kLink))) {
    words_.accept(kLink);
    is_either = words_.last().lower == "or";
    owners.push_back(accept_owner());
  }
  if (owners.size() == 1) return {};
  words_.accept("be? all/each");
  Phrase test = clause(stock());
  if (!test.is_condition) throw misunderstood("a comparison");
  const std::optional<Time> time = std::exchange(test.time, {});
  std::vector<Phrase> each(owners.size(), test);
  for (size_t i = 0; i < owners.size(); ++i) each[i].owner = owners[i];
  Phrase all = join_phrases(is_either ? "or" : "and", std::move(each));
  all.time = time;
  return all;
}

// "a negative return", "above average volume" or "a higher beta than MSFT".
std::optional<Phrase> Grammar::accept_adjective_test() {
  if (!is_in_clause_ ||
      !words_.comes("positive/negative/higher/lower/better/worse/greater/more/less") ||
      !measure_comes(1) || words_.match(measures()) > 1) {
    return {};
  }
  const std::string word = words_.take().lower;
  Phrase subject = quantity();
  if (!subject.owner && subject_) subject.owner = subject_->owner;
  const bool is_turned = is_in_list(word, "better worse") && subject.sense == Sense::kRisk;
  const std::string_view sign =
      is_in_list(word, "negative lower worse less") != is_turned ? "<" : ">";
  if (is_in_list(word, "positive negative")) return compared(subject, sign, make_number(0));
  if (const std::optional<Time> time = accept_time()) subject.time = time;
  expect("than");
  return compared(subject, sign, object_for(subject));
}

}  // namespace mimsy::english
