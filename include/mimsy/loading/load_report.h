// What a load was about: its symbols, their dates, and what was stored of them before.
#pragma once

#include <map>
#include <set>

#include "mimsy/feed/part.h"
#include "mimsy/pg/compat.h"

namespace mimsy::postgres {

class LoadReport {
 public:
  // Call these before the rows are stored. add_prices() takes symbols as they are spelt in `table`.
  void add_prices(Relation table, std::span<const feed::Stock> stocks);
  void add_other(const feed::Part& part);

  // Call this after the rows are stored, since they may say what kind a symbol is.
  std::string json(const feed::Counts& counts) const;

 private:
  struct Symbol {
    DayRange days = kNoDays;
    bool is_new = false;  // it had no prices
  };

  void add(const std::string& symbol, DayRange days, const std::function<bool()>& is_new);

  std::map<std::string, Symbol> symbols_;
  std::set<std::string> groups_;
  DayRange days_ = kNoDays;
};

}  // namespace mimsy::postgres
