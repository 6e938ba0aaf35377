// Names the attributes of a query, and their columns.
#include "mimsy/language/columns.h"

#include <set>

#include "mimsy/error.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

std::string spell_operators(std::string_view text) {
  static const std::map<char, std::string_view> kWords{
      {'+', " plus "}, {'-', " minus "}, {'*', " times "}, {'/', " over "}};
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    // A hyphen inside "30-day" or "BRK-B" is no operator.
    const bool hyphen = text[i] == '-' && i > 0 && !is_space(text[i - 1]) && text[i - 1] != '(';
    const auto word = kWords.find(text[i]);
    result += word == kWords.end() || hyphen ? text.substr(i, 1) : word->second;
  }
  return result;
}

std::string unused_name(std::string_view text, std::set<std::string>& taken) {
  std::string stem = snake_case(spell_operators(text));
  if (stem.starts_with("the_")) stem.erase(0, 4);
  if (stem.empty()) stem = "value";
  for (int copy = 1;; ++copy) {
    const std::string suffix = copy == 1 ? "" : fmt::format("_{}", copy);
    std::string name = std::string(prefix(stem, kLongestName - suffix.size())) + suffix;
    if (taken.insert(name).second) return name;
  }
}

}  // namespace

std::vector<Output> name_outputs(const Query& query) {
  std::set<std::string> taken{"date"};
  if (query.for_each || query.save) taken.insert("symbol");
  if (query.repeats()) taken.insert({"event", "step"});

  std::vector<Output> outputs(query.attributes.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    const std::optional<Name>& name = query.attributes[i].name;
    if (!name) continue;
    outputs[i].attribute = name->text;
    outputs[i].column = prefix(outputs[i].attribute, kLongestName);
    if (!taken.insert(outputs[i].column).second) {
      throw Error(sqlstate::kDuplicateColumn, "the result already has a column named \"{}\"",
                  outputs[i].column)
          .at(name->position);
    }
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (query.attributes[i].name) continue;
    outputs[i].attribute = query.attributes[i].text;
    outputs[i].column = unused_name(outputs[i].attribute, taken);
  }
  return outputs;
}

}  // namespace mimsy::language
