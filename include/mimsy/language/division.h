// Divides a pass through the stocks between the server that was asked, which is *home*, and the
// shards, which have nothing but prices. Whatever else the pass needs is worked out at home, and
// *lent* to them.
#pragma once

#include <set>

#include "mimsy/language/plan.h"

namespace mimsy::language {

// The functions by which a shard's part gets its stocks, a series by number, and a stock's label.
inline constexpr std::string_view kLentStocks = "lent_stocks";
inline constexpr std::string_view kLent = "lent";
inline constexpr std::string_view kLentLabel = "lent_label";

struct SectionCall {
  std::string method;
  int count;
};

// Those that the plan needs, each after any that it uses.
std::vector<Ref> sections_of(const Plan& plan);
// Its columns are the key and the series that each stock gives the section.
std::pair<Plan, SectionCall> pass_for(Plan plan, Ref section);
// From now on the plan takes the section as made.
void settle_section(Plan& plan, Ref section, int64_t handle);

struct Division {
  enum Column : size_t { kSymbol, kLabel, kSeries };

  // After those columns come the series that differ from stock to stock, and then the others.
  Plan home;
  size_t series_per_stock = 0;
  Plan away;
  std::set<std::string> properties;  // that `away` reads
};

// The plan must have stocks and columns, and no section that is not settled.
Division divide(const Plan& pass, const std::function<bool(const std::string& property)>& is_away);

}  // namespace mimsy::language
