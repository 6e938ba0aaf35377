// The latest answers.
#include "mimsy/workbench/answers.h"

#include <fmt/format.h>

#include <list>

#include "mimsy/text.h"
#include "mimsy/workbench/access.h"

namespace mimsy::workbench {
namespace {

constexpr size_t kMostAnswers = 12;

struct Answers {
  std::mutex mutex;
  // From the one that was used last.
  std::list<std::pair<std::string, std::shared_ptr<KeptAnswer>>> by_name;
};

Answers& answers() {
  static Answers all;
  return all;
}

// What is in the slot, which `make` first fills if it is empty. Of two that race, the first is
// kept.
template <class Kept, class Make>
std::shared_ptr<Kept> made_once(std::shared_ptr<Kept>& slot, std::unique_lock<std::mutex>& lock,
                                Make make) {
  if (slot) return slot;
  lock.unlock();
  std::shared_ptr<Kept> made = make();
  lock.lock();
  return slot ? slot : slot = std::move(made);
}

}  // namespace

std::shared_ptr<KeptTable> KeptAnswer::table(std::string_view report, const Call& call) {
  std::unique_lock lock(mutex_);
  return made_once(tables_[std::string(report)], lock, [&] {
    return std::make_shared<KeptTable>(question_, report, call.session, call.reply);
  });
}

std::shared_ptr<const chart::Chart> KeptAnswer::chart(const Call& call) {
  std::unique_lock lock(mutex_);
  return made_once(chart_, lock, [&] {
    return std::make_shared<chart::Chart>(question_.fetch_chart(call.session));
  });
}

std::string keep_answer(std::shared_ptr<KeptAnswer> answer) {
  auto& [mutex, by_name] = answers();
  const std::lock_guard lock(mutex);
  if (by_name.size() == kMostAnswers) by_name.pop_back();
  return by_name.emplace_front(random_secret(), std::move(answer)).first;
}

std::shared_ptr<KeptAnswer> answer_for(const Call& call) {
  const std::string name = call.arguments.value("answer", "");
  auto& [mutex, by_name] = answers();
  const std::lock_guard lock(mutex);
  const auto found =
      std::ranges::find(by_name, name, [](const auto& entry) { return entry.first; });
  if (found == by_name.end())
    throw std::runtime_error("This answer is no longer kept. Run its query again.");
  by_name.splice(by_name.begin(), by_name, found);
  return found->second;
}

double number_argument(const Call& call, const char* name, double usual, double least,
                       double most) {
  const std::string text = call.arguments.value(name, "");
  if (text.empty()) return usual;
  const std::optional<double> number = parse_double(text);
  if (number && *number >= least && *number <= most) return *number;
  throw std::invalid_argument(fmt::format("{} must be a number from {} to {}", name, least, most));
}

}  // namespace mimsy::workbench
