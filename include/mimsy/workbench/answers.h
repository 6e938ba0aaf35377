// The latest answers, which are kept whole so that the page can show any part of them.
#pragma once

#include "mimsy/workbench/actions.h"
#include "mimsy/workbench/kept_table.h"

namespace mimsy::workbench {

// Each of its reports, and its chart, is run when it is first wanted.
class KeptAnswer {
 public:
  explicit KeptAnswer(client::Question question) : question_(std::move(question)) {}

  const client::Question& question() const { return question_; }
  std::shared_ptr<KeptTable> table(std::string_view report, const Call& call);
  std::shared_ptr<const chart::Chart> chart(const Call& call);

 private:
  client::Question question_;
  std::mutex mutex_;  // it is not held while anything runs
  std::map<std::string, std::shared_ptr<KeptTable>, std::less<>> tables_;
  std::shared_ptr<const chart::Chart> chart_;
};

// Gives the name by which to find it. The answer that was used longest ago may be forgotten.
std::string keep_answer(std::shared_ptr<KeptAnswer> answer);
// The one that the argument `answer` names.
std::shared_ptr<KeptAnswer> answer_for(const Call& call);

// The argument as a number, or `usual` if it is absent. It must lie from `least` to `most`.
double number_argument(const Call& call, const char* name, double usual, double least, double most);

Actions chart_actions();

}  // namespace mimsy::workbench
