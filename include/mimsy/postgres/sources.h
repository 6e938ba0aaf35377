// The tables that queries read: those attached, and saved series.
#pragma once

#include "mimsy/fastarray/column_reader.h"
#include "mimsy/fastarray/run_finder.h"
#include "mimsy/language/resolver.h"
#include "mimsy/postgres/objects.h"
#include "mimsy/text.h"

namespace mimsy::postgres {

// Reads go straight to storage and not through the executor, so privileges are checked here. An
// attached table or column that the user may not read is treated as absent.
class Sources {
 public:
  explicit Sources(const Objects& objects);

  bool empty() const { return attached_.empty(); }

  // The stored spelling of a name that may differ from it in case.
  std::optional<std::string> find_symbol(std::string_view name) const;
  std::optional<std::string> find_property(std::string_view name) const;

  // Of the attached tables, in byte order.
  std::vector<std::string> stocks() const;
  std::vector<std::string> columns() const;
  // The dates on which a stock has a row.
  Days days_of(std::string_view symbol) const;

  std::vector<std::string> saved_names(std::string_view body) const;
  std::vector<Oid> tables_for(const language::Uses& uses) const;
  bool all_belong_to(Oid role) const;
  void explain_absence() const;

  // Both names must be spelt as stored. Nothing if no table has the two together.
  std::optional<fastarray::ColumnExcerpt> read(std::string_view symbol, std::string_view property,
                                               fastarray::Focus focus) const;

 private:
  struct Property {
    std::string name;
    size_t index;
    fastarray::Column column;
  };

  struct Source {
    fastarray::Store open() const;
    std::optional<fastarray::ColumnExcerpt> read(std::string_view symbol, std::string_view property,
                                                 fastarray::Focus focus) const;

    Oid table;
    Oid owner;
    fastarray::StoreId store;
    std::vector<Property> properties;
    bool hides_columns;
    mutable fastarray::RunFinder runs;
  };

  static std::optional<Source> describe(Relation table);
  const Object* find_saved(std::string_view name, std::string_view body) const;
  // Opened only when a query names it, so that queries do not hold locks on all of them.
  const Source& open_saved(const Object& saved) const;

  const Objects& objects_;
  std::vector<Source> attached_;
  mutable std::map<Oid, Source> saved_;
  std::optional<Error> denial_;
};

// The spelling that `name` means: itself, or else the only one that differs just in case.
std::optional<std::string> choose_spelling(std::string_view name,
                                           std::vector<std::string> spellings);

bool may_read_any_column(Relation table);
Error denial_for(Relation table);

}  // namespace mimsy::postgres
