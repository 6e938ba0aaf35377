// The table of operations on series.
#include "mimsy/series/operations.h"

#include <algorithm>

#include "mimsy/series/arguments.h"

namespace mimsy {

std::span<const Operation> operations() {
  static const std::vector<Operation> table = [] {
    using namespace arguments;
    std::vector<Operation> all;
    for (const auto part :
         {number_operations, aggregate_operations, condition_operations, calendar_operations}) {
      for (Operation& operation : part()) all.push_back(std::move(operation));
    }
    return all;
  }();
  return table;
}

const Operation* find_operation(std::string_view name, std::optional<size_t> arity) {
  const std::span<const Operation> table = operations();
  const auto found = std::ranges::find_if(table, [&](const Operation& operation) {
    return operation.name == name && (!arity || operation.parameters.size() == arity);
  });
  return found == table.end() ? nullptr : &*found;
}

}  // namespace mimsy
