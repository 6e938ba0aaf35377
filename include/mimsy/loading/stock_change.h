// Updates one stock's record of actions for a load, and tells the user what the load changes.
#pragma once

#include "mimsy/loading/action_loader.h"
#include "mimsy/loading/basis_guard.h"
#include "mimsy/market/seams.h"

namespace mimsy::postgres {

class StockChange {
 public:
  // `stored` has the prices from a few rows before `since` on. With kFirstDay, it has them all.
  StockChange(const feed::Stock& stock, ActionRecord record, Prices stored, Day since,
              LoadNotices& notices);

  // Only a file of prices needs these two calls. The factors come from a column such as CFACPR.
  void take_prices(const Download& download, const BasisGuard::Decision& decision);
  void find_splits_at_joins(const Series& stored_factors, const Series& loaded_factors);
  void take_actions(ActionLoader& actions) { actions.add(stock_, record_); }

  // Stores the verdicts on splits, and notices on doubtful ones and on past returns that have
  // changed.
  void settle();
  // Gives notices on what looks wrong in the days that the file covers.
  void check(const feed::Part& part);

  const ActionRecord& record() const { return record_; }
  bool has_changed_record() const { return record_ != old_record_; }

 private:
  void leave_old_shares(DayRange days);
  void add_seams(ActionColumn column, const Series& loaded, const std::vector<Join>& joins);
  void report_verdicts(Restatement& before, Restatement& after);
  void report_dividends();
  void report_returns(Restatement& before, Restatement& after);

  const feed::Stock& stock_;
  const ActionRecord old_record_;
  const Prices old_prices_;
  Day since_;
  LoadNotices& notices_;
  ActionRecord record_;
  Prices prices_;
};

}  // namespace mimsy::postgres
