// PostgreSQL's lists as ranges.
#pragma once

#include <span>

#include "mimsy/postgres/compat.h"

namespace mimsy::postgres {

// The list must hold pointers to T, and not grow while the result is in use.
template <class T>
std::span<T* const> items_of(const List* list) {
  static_assert(sizeof(ListCell) == sizeof(void*));
  if (list == NIL) return {};
  return {reinterpret_cast<T* const*>(list->elements), static_cast<size_t>(list->length)};
}

}  // namespace mimsy::postgres
