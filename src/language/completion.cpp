// What may come next in a statement that is being typed.
#include "mimsy/language/completion.h"

#include "mimsy/interrupt.h"
#include "mimsy/language/parser.h"
#include "mimsy/language/templates.h"
#include "mimsy/language/tree.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

// What the parser makes of some words after a text.
struct Attempt {
  bool is_taken = true;
  std::optional<Sort> name;   // if it takes them as a name
  std::vector<Sort> earlier;  // of the text's own leaves
};

// Words such as "raw" and "the" are keywords only before another, so one is put after them.
Attempt attempt_words(std::string_view text, std::string_view words, Day today) {
  check_interrupt();
  const std::string whole = fmt::format("{} {} x", text, words);
  Attempt attempt;
  Marks marks;
  try {
    Tokens tokens(whole, today);
    tokens.marks = &marks;
    parse(tokens);
  } catch (const Error& error) {
    attempt.is_taken = error.position.value_or(0) > text.size() + words.size();
  }
  for (const auto& [sort, range] : marks.in_order()) {
    if (!is_leaf(sort) || range.begin > text.size() + 1) continue;
    if (range.begin < text.size()) {
      attempt.earlier.push_back(sort);
    } else if (sort != Sort::kDate) {
      attempt.name = sort;
    }
  }
  return attempt;
}

std::vector<std::string_view> keywords_and_phrases() {
  std::vector<std::string_view> all = keywords();
  for (const std::vector<std::string_view>& set : word_sets()) {
    std::ranges::copy_if(set, std::back_inserter(all),
                         [](auto words) { return is_letter(words[0]); });
  }
  return sorted_unique(std::move(all));
}

}  // namespace

Expectation expected_after(std::string_view text, Day today) {
  using enum Sort;
  Expectation anything{{kProperty, kSymbol, kAggregate, kFunction, kGroup, kPortfolio}, keywords()};
  if (trim(text).empty() || text.size() > kLongestTreeText) return anything;
  const Attempt name = attempt_words(text, "x", today);
  Expectation expected;
  if (name.name == kName || name.name == kKey) {
    expected.sorts = {kProperty, kSymbol, kAggregate, kFunction};
  } else if (name.name && name.name != kNewName) {
    expected.sorts = {*name.name};
  }
  for (const std::string_view words : keywords_and_phrases()) {
    const Attempt keyword = attempt_words(text, words, today);
    // A word that changes the meaning of those before it is hardly the one that is wanted.
    const bool keeps_meaning = !name.name || keyword.earlier == name.earlier;
    if (keyword.is_taken && !keyword.name && keeps_meaning) expected.keywords.push_back(words);
  }
  if (name.name || !expected.keywords.empty()) return expected;
  // In English too, what follows "of" is a name.
  if (lower(trim(text)).ends_with(" of")) anything.keywords.clear();
  return anything;
}

}  // namespace mimsy::language
