// Turns a query into a plan.
#pragma once

#include "mimsy/language/catalog.h"
#include "mimsy/language/plan.h"
#include "mimsy/language/syntax.h"

namespace mimsy::language {

Plan make_plan(const Query& query, const Catalog& catalog);

}  // namespace mimsy::language
