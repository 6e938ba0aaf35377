// The steps that go through many stocks.
#pragma once

#include "mimsy/language/plan.h"
#include "mimsy/language/syntax.h"

namespace mimsy::language {

// Their symbols, in byte order.
Ref plan_stocks(Steps& steps, const Universe& universe);

// The series on the days on which the current stock is one of them.
Ref while_member(Steps& steps, const Universe& universe, Ref series);

// A pass of its own through the stocks, from which kPick takes a series by its key.
Ref plan_section(Steps& steps, const Universe& universe, const std::string& method, int count,
                 const Term& key, Ref series);

}  // namespace mimsy::language
