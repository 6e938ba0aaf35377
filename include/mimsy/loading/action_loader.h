// Records the splits and dividends of a file, and what it shows of its prices' basis.
#pragma once

#include "mimsy/executor/database.h"
#include "mimsy/feed/part.h"
#include "mimsy/loading/action_table.h"
#include "mimsy/loading/notices.h"

namespace mimsy::postgres {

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

}  // namespace mimsy::postgres
