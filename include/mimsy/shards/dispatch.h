// One pass through the stocks, each of which is worked out where its prices are.
#pragma once

#include "mimsy/executor/database.h"
#include "mimsy/language/translator.h"
#include "mimsy/pg/cursor.h"
#include "mimsy/shards/loans.h"
#include "mimsy/shards/shards.h"

namespace mimsy::shards {

// Lives in the current memory context, like its Cursor.
class Dispatch {
 public:
  struct Stock {
    std::string symbol;
    size_t place;
  };

  // `form` says what is to be made of the pass, and `source` is one that has shards.
  Dispatch(const language::Translation& form, const language::Plan& pass,
           const postgres::Database& database, postgres::Source& source);

  // The shards, and after them home, which takes the stocks that no shard can.
  size_t places() const { return shards_.link().size() + 1; }

  // Works out the next stocks, and gives them in order. None at the end.
  std::vector<Stock> round(size_t most_stocks, const TakeRecord& take);
  void finish(const packing::TakeBytes& take);
  void close() { cursor_.close(); }

 private:
  size_t place_of(std::string_view symbol) const;
  void lend(const TupleTableSlot& row, size_t place, std::optional<LoanWriter>& loans);

  const postgres::Database& database_;
  postgres::Source& source_;
  Shards& shards_ = *source_.shards();
  language::Division division_;
  std::vector<postgres::Source*> rivals_;
  packing::Bytes task_;
  packing::Bytes market_;
  postgres::Cursor cursor_;
  bool has_ended_ = false;
};

}  // namespace mimsy::shards
