// Puts a question together as one statement of the exact language.
#pragma once

#include "mimsy/english/writer.h"

namespace mimsy::english {

// Whether the phrase, or any within it, makes one figure of a period.
bool takes_period(const Phrase& phrase);
// The aggregate that a daily phrase stands for, when it is asked of a whole period.
std::string_view usual_fold(const Phrase& phrase);
// That aggregate of the phrase, which hands its time over to it.
Phrase folded(std::string_view aggregate, Phrase phrase);

class Sentence {
 public:
  Sentence(Question question, const language::Catalog& catalog, Doubt& doubt);

  std::string write();

 private:
  template <class Test>
  bool any_shown(Test test) const {
    return std::ranges::any_of(question_.attributes,
                               [&](const auto& attribute) { return test(attribute.phrase); }) ||
           std::ranges::any_of(question_.order,
                               [&](const auto& key) { return key.phrase && test(*key.phrase); });
  }
  template <class Test>
  bool any_condition(Test test) const {
    return std::ranges::any_of(question_.conditions, test);
  }
  bool has_period() const { return time_ && time_->is_period(); }

  // sentence.cpp
  void require_every_owner(const std::string& text) const;
  void find_times();
  void take_time_of_phrases();
  void go_across_stocks();
  bool is_tried_on_each_stock() const;
  bool wants_one_of_many_days() const;
  bool has_return_with_no_time() const;
  void choose_day_in_each_unit();
  bool wants_one_day() const;
  void write_days();
  Written write_phrase(const Phrase& phrase);
  void add_condition(const Written& condition);
  void add_dates(const Time& time);

  // sentence_figures.cpp
  bool is_about_figures();
  bool asks_for_usual_fold() const;
  Phrase for_period(const Phrase& phrase, const Question::Key* key);
  void write_figures();
  void require_use_of_time() const;
  std::optional<Phrase> take_filter();
  void write_conditions_on_figures();
  static Phrase with_time_inside(const Phrase& condition);

  // sentence_text.cpp
  Phrase default_attribute();
  void write_shown();
  void write_tally();
  std::string name_for(const Phrase& phrase) const;
  std::string joined();
  std::string order_and_limit() const;

  Question question_;
  const language::Catalog& catalog_;
  Doubt& doubt_;
  Writer writer_;
  Setting setting_;
  std::optional<Time> time_;
  std::optional<Time> phrase_time_;
  bool has_several_times_ = false;
  bool has_daily_part_ = false;
  std::optional<Phrase> shown_by_default_;
  std::vector<std::pair<std::string, std::string>> columns_;  // with their names
  std::vector<std::string> conditions_;
  std::vector<std::string> keys_;
};

}  // namespace mimsy::english
