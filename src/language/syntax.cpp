// The syntax tree of a query.
#include "mimsy/language/syntax.h"

namespace mimsy::language {

using enum Comparison;

Comparison negated(Comparison op) {
  switch (op) {
    case kLess: return kAtLeast;
    case kAtMost: return kGreater;
    case kEqual: return kUnequal;
    case kUnequal: return kEqual;
    case kAtLeast: return kLess;
    case kGreater: return kAtMost;
  }
  return op;
}

Comparison mirrored(Comparison op) {
  switch (op) {
    case kLess: return kGreater;
    case kAtMost: return kAtLeast;
    case kAtLeast: return kAtMost;
    case kGreater: return kLess;
    default: return op;
  }
}

}  // namespace mimsy::language
