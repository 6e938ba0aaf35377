// Carries one stock's record from before a load to after it, and says what that means.
#pragma once

#include "mimsy/loading/action_loader.h"
#include "mimsy/loading/basis_guard.h"
#include "mimsy/market/seams.h"

namespace mimsy::postgres {

class StockChange {
 public:
  // `stored` has all the prices from some rows before `since`, or with kFirstDay, all there are.
  StockChange(const feed::Stock& stock, ActionRecord record, Prices stored, Day since,
              Remarks& remarks);

  // These two are for a file of prices. The factors are those of a column such as CFACPR.
  void take_prices(const Download& download, const BasisGuard::Ruling& ruling);
  void find_splits_at_joins(const Series& stored_factors, const Series& loaded_factors);
  void take_actions(ActionLoader& actions) { actions.add(stock_, record_); }

  // Stores the verdicts, and remarks on any that are in doubt and on past returns that have
  // changed.
  void settle();
  // Remarks on what looks wrong in the days that the file covers.
  void check(const feed::Part& part);

  const ActionRecord& record() const { return record_; }
  bool has_changed_record() const { return record_ != old_record_; }

 private:
  void leave_old_shares(DayRange days);
  void add_seams(ActionColumn column, const Series& loaded, const std::vector<Join>& joins);
  void remark_on_verdicts(Restatement& before, Restatement& after);
  void remark_on_dividends();
  void remark_on_returns(Restatement& before, Restatement& after);

  const feed::Stock& stock_;
  const ActionRecord old_record_;
  const Prices old_prices_;
  Day since_;
  Remarks& remarks_;
  ActionRecord record_;
  Prices prices_;
};

}  // namespace mimsy::postgres
