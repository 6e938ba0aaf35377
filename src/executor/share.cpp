// One process's part in a statement.
#include "mimsy/executor/share.h"

#include "mimsy/pg/datums.h"

namespace mimsy::postgres {

Generator stocks_in_turn(std::vector<std::string> symbols) {
  Share* share = Share::current();
  if (share != nullptr) share->begin_pass(symbols.size());
  Share::Stretch left{0, share != nullptr ? 0 : symbols.size()};
  return [share, left, symbols = std::move(symbols)]() mutable -> std::optional<NullableDatum> {
    if (left.first == left.second && share != nullptr) left = share->claim();
    if (left.first == left.second) return {};
    return NullableDatum{text_datum(symbols[left.first++]), false};
  };
}

}  // namespace mimsy::postgres
