// Finds an action, and reads its arguments.
#include "mimsy/workbench/actions.h"

namespace mimsy::workbench {

std::vector<client::Parameter> parameters(const Call& call,
                                          std::initializer_list<const char*> names) {
  std::vector<client::Parameter> values;
  for (const char* name : names) {
    std::string value = call.arguments.value(name, "");
    if (value.find('\0') != std::string::npos) {
      throw std::invalid_argument("this is not UTF-8 text, since it has a zero byte in it");
    }
    values.push_back(value.empty() ? client::Parameter() : std::move(value));
  }
  return values;
}

Sql with_query(const Call& call, std::string text) {
  return {std::move(text), parameters(call, {"query", "params"})};
}

Action find_action(std::string_view name) {
  static const Actions kActions = [] {
    Actions all;
    for (Actions some : {answer_actions(), catalog_actions(), editor_actions(), load_actions()})
      all.merge(some);
    return all;
  }();
  const auto found = kActions.find(name);
  return found == kActions.end() ? nullptr : found->second;
}

}  // namespace mimsy::workbench
