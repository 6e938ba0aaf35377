// Restates what is read from a source for the splits on record.
#pragma once

#include <unordered_map>

#include "mimsy/loading/action_table.h"
#include "mimsy/market/splits.h"
#include "mimsy/pg/datums.h"
#include "mimsy/sources/attachments.h"

namespace mimsy::postgres {

// What is on record for one symbol, by ActionColumn.
using Actions = std::array<Series, kActionColumns.size()>;

// Symbols must be spelt as the source has them.
class Restater {
 public:
  explicit Restater(std::span<const ActionSource> tables)
      : tables_(tables), indexes_(tables.size()) {}
  Restater(const Restater&) = delete;

  Series restate(Source& source, std::string_view symbol, size_t property,
                 const fastarray::ColumnExcerpt& stored);

  // Whether a per-share property changes for the symbol, or with none, may for some.
  bool changes(Source& source, std::optional<std::string_view> symbol, size_t property);

  // Valid until it is asked for another symbol.
  Restatement& restatement(Source& source, std::string_view symbol);
  Actions actions(Source& source, std::string_view symbol);

 private:
  struct History {
    Source* source = nullptr;
    std::string symbol;
    std::vector<std::vector<std::string>> spellings;  // in each table
    std::optional<Restatement> restatement;
    std::optional<Series> close;  // the whole of it, once that has been read
  };
  // A query on many symbols lists a table's once, since most have no actions.
  struct Index {
    size_t lookups = 0;
    std::optional<std::unordered_multimap<std::string, std::string>> by_lower_case;
  };

  Series recorded(ActionColumn column) const;
  Series stored(Scaling::Follows prices, DayRange range);
  std::vector<std::string> spellings_in(size_t table, Source& source, std::string_view symbol);

  std::span<const ActionSource> tables_;
  std::vector<Index> indexes_;
  Day today_ = today();
  History latest_;
};

}  // namespace mimsy::postgres
