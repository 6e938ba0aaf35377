// The tables that queries read, as the current user and snapshot see them.
#pragma once

#include <memory>

#include "mimsy/fastarray/column_reader.h"
#include "mimsy/fastarray/run_finder.h"
#include "mimsy/language/catalog.h"

namespace mimsy::postgres {

// Equal for two snapshots of one transaction only if they see the same.
struct SnapshotMark {
  TransactionId xmin;
  TransactionId xmax;
  uint32 running;
  int32 running_subtransactions;
  CommandId command;

  bool operator==(const SnapshotMark&) const = default;
};

SnapshotMark current_snapshot_mark();

// Reads go straight to storage and not through the executor, so privileges are checked here. A
// table or column that the user may not read is treated as absent.
class Sources final : public language::Catalog {
 public:
  // Reused only while the user, the snapshot and the catalogs stay the same.
  static std::shared_ptr<const Sources> current();

  std::optional<std::string> find_symbol(std::string_view name) const override;
  std::optional<std::string> find_property(std::string_view name) const override;
  std::vector<std::string> symbols() const override;
  std::vector<std::string> properties() const override;
  void explain_absence() const override;

  // Both names must be spelt as stored. Nothing if no source has the two together.
  std::optional<fastarray::ColumnExcerpt> read(std::string_view symbol, std::string_view property,
                                               fastarray::Focus focus) const;

 private:
  struct Property {
    std::string name;
    size_t index;
    fastarray::Column column;
  };

  struct Source {
    Oid table;
    fastarray::StoreId store;
    std::vector<Property> properties;
    mutable fastarray::RunFinder runs;
  };

  void add(Relation table);
  static fastarray::Store open(const Source& source);

  std::vector<Source> sources_;
  std::optional<Error> denial_;
};

// The spelling that `name` means: itself, or else the only one that differs just in case.
std::optional<std::string> choose_spelling(std::string_view name,
                                           std::vector<std::string> spellings);

void install_source_hooks();

}  // namespace mimsy::postgres
