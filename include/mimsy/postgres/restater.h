// Restates what is read from a source for the splits on record.
#pragma once

#include <unordered_map>

#include "mimsy/postgres/action_table.h"
#include "mimsy/postgres/attachments.h"
#include "mimsy/series/splits.h"

namespace mimsy::postgres {

// What is on record for one symbol, by ActionColumn.
using Actions = std::array<Series, kActionColumns.size()>;

// Symbols must be spelt as the source has them.
class Restater {
 public:
  explicit Restater(std::span<const ActionSource> tables)
      : tables_(tables), indexes_(tables.size()) {}

  Series restate(Source& source, std::string_view symbol, size_t property,
                 const fastarray::ColumnExcerpt& stored);

  // Whether a per-share property changes for the symbol, or with none, may for some.
  bool changes(Source& source, std::optional<std::string_view> symbol, size_t property);

  // Those that have happened, whether the prices contain them or not.
  const Splits& splits(Source& source, std::string_view symbol);
  Series dividends(Source& source, std::string_view symbol, bool is_restated);
  Actions actions(Source& source, std::string_view symbol);

 private:
  struct History {
    const Source* source = nullptr;
    std::string symbol;
    std::vector<std::vector<std::string>> spellings;  // in each table
    Series ratios;
    // These are worked out when they are first needed.
    std::optional<Series> close;
    std::optional<Splits> splits;
    std::optional<Splits> lacking;
  };
  // A query on many symbols lists a table's once, since most have no actions.
  struct Index {
    size_t lookups = 0;
    std::optional<std::unordered_multimap<std::string, std::string>> by_lower_case;
  };

  History& history(Source& source, std::string_view symbol);
  const Splits& lacking(Source& source, std::string_view symbol);
  Series recorded(const History& known, ActionColumn column) const;
  std::vector<std::string> spellings_in(size_t table, Source& source, std::string_view symbol);

  std::span<const ActionSource> tables_;
  std::vector<Index> indexes_;
  History latest_;
};

}  // namespace mimsy::postgres
