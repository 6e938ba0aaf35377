// One process's part in a statement that parallel workers may help with.
//
// A statement goes through its stocks in *passes*: one for each cross-section, and then one for the
// answer. Every process runs the same SQL, and the list of stocks gives it only those that it
// claims.
#pragma once

#include "mimsy/executor/named_section.h"
#include "mimsy/pg/set_returning.h"

namespace mimsy::postgres {

class Share {
 public:
  // Places [first, second) in the list of stocks.
  using Stretch = std::pair<size_t, size_t>;

  // That of the innermost Cursor that is running, if it has one.
  static Share* current() { return current_; }

  class InUse {
   public:
    explicit InUse(Share* share) : previous_(std::exchange(current_, share)) {}
    InUse(const InUse&) = delete;
    ~InUse() { current_ = previous_; }

   private:
    Share* previous_;
  };

  virtual ~Share() = default;

  virtual void begin_pass(size_t stocks) = 0;
  // Empty once there are no more.
  virtual Stretch claim() = 0;
  // Says, by the first stock, that this pass gives no rows. Null if its total cannot be merged.
  virtual void add_up_in(Mergeable* total) = 0;
  // After either, the leader's total has every process's stocks.
  virtual void end_pass() = 0;
  virtual SectionResult end_section(Section* section) = 0;

 private:
  static inline Share* current_ = nullptr;
};

// Gives those of the symbols that fall to this process.
Generator stocks_in_turn(std::vector<std::string> symbols);

}  // namespace mimsy::postgres
