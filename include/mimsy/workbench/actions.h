// What the page can ask for. Its text reaches the database only as parameters.
#pragma once

#include <map>

#include "mimsy/workbench/rows.h"

namespace mimsy::workbench {

// A request, whose arguments are an object of strings.
struct Call {
  const Json& arguments;
  client::Session& session;
  Reply& reply;
};

// An argument that is absent or empty is NULL.
std::vector<client::Parameter> parameters(const Call& call,
                                          std::initializer_list<const char*> names);

// SQL whose $1 and $2 are the arguments `query` and `params`.
Sql with_query(const Call& call, std::string text);

using Action = void (*)(const Call&);
using Actions = std::map<std::string_view, Action>;

Actions answer_actions();
Actions catalog_actions();
Actions editor_actions();
Actions load_actions();

// Null if there is none of that name.
Action find_action(std::string_view name);

}  // namespace mimsy::workbench
