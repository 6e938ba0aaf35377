// Updates one stock's record of actions for a load, and tells the user what the load changes.
#pragma once

#include "mimsy/executor/database.h"
#include "mimsy/feed/part.h"
#include "mimsy/loading/action_table.h"
#include "mimsy/loading/basis_guard.h"
#include "mimsy/loading/notices.h"
#include "mimsy/market/seams.h"

namespace mimsy::postgres {

// Records the splits and dividends of a file, and what it shows of its prices' basis.
class ActionLoader {
 public:
  ActionLoader(const feed::Part& part, const Database& database, LoadNotices& notices);

  // Forgets the verdicts that what it adds may change.
  void add(const feed::Stock& stock, ActionRecord& record);
  // Of the file's rows.
  const feed::Counts& counts() const { return counts_; }

 private:
  // What becomes of a row, from the least to the most.
  enum Outcome { kUnchanged, kChanged, kAdded };

  void set_bases(const feed::Stock& stock, ActionRecord& record) const;
  void remove_absent(const feed::Stock& stock, ActionRecord& record) const;
  void add_splits(const feed::Stock& stock, ActionRecord& record,
                  std::map<Day, Outcome>& outcomes) const;
  feed::Basis basis_of(const Series& dividends, const std::string& symbol,
                       const ActionRecord& record) const;
  void add_dividends(const feed::Stock& stock, ActionRecord& record,
                     std::map<Day, Outcome>& outcomes) const;

  const feed::Part& part_;
  const Database& database_;
  LoadNotices& notices_;
  bool has_prices_;
  std::optional<size_t> split_;
  std::optional<size_t> dividend_;
  feed::Counts counts_;
};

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
