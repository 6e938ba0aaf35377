// Everything that a query can name, as the current user and snapshot see it.
#pragma once

#include <memory>

#include "mimsy/catalog/aliases.h"
#include "mimsy/catalog/groups.h"
#include "mimsy/pg/snapshots.h"
#include "mimsy/sources/properties.h"

namespace mimsy::postgres {

// It serves one statement, under the snapshot that is active when it is made.
class Database final : public language::Catalog, public std::enable_shared_from_this<Database> {
 public:
  // `setting` is a value of mimsy.datasets.
  explicit Database(std::string setting = datasets_setting());
  // For a load.
  explicit Database(std::vector<Dataset> datasets);
  // For a shard.
  Database(Attached attached, const std::optional<Series>& market_returns);
  Database(const Database&) = delete;

  const std::string& setting() const { return setting_; }
  Aliases aliases() const { return Aliases(datasets_); }
  const Objects& objects() const { return objects_; }
  const Sources& sources() const { return sources_; }
  const Groups& groups() const { return groups_; }
  const Properties& stock_properties() const { return properties_; }

  // The symbols that are stocks or funds, in byte order.
  std::vector<std::string> stocks() const;

  // The names may be in any case, and an unknown one is an error. May give an excerpt, which
  // must not outlive the snapshot.
  ValuePtr read(std::string_view symbol, std::string_view property, fastarray::Focus focus,
                Shares shares = Shares::kToday) const;

  Day today() const override;
  std::optional<std::string> find_symbol(std::string_view name) const override;
  std::optional<std::string> find_property(std::string_view name) const override;
  std::optional<language::NamedObject> find_object(ObjectKind kind,
                                                   std::string_view name) const override;
  std::optional<language::RelationShape> find_relation(std::string_view name) const override;
  language::UserAggregate function_of(const language::NamedObject& aggregate) const override;
  void require_group(std::string_view name) const override { groups_.group(name); }
  std::vector<std::string> symbols_held(std::string_view portfolio) const override;
  std::vector<std::string> labels() const override { return groups_.columns(); }
  Days market_days(const language::Universe& stocks, size_t count) const override;
  Days dates_of(const language::Plan& plan) const override;
  bool is_restated(const language::Read& read) const override;
  std::vector<std::string> symbols() const override;
  std::vector<std::string> properties() const override;
  std::vector<std::string> object_names(ObjectKind kind) const override;
  void explain_absence(bool misspelt) const override;

 private:
  Days find_market_days(const language::Universe& stocks, size_t count) const;

  Snapshot snapshot_ = active_snapshot();
  std::string setting_;
  std::vector<Dataset> datasets_;
  Objects objects_{datasets_};
  Sources sources_{objects_, open_attached(datasets_)};
  Properties properties_{sources_, *this, {}};
  Groups groups_{*this, datasets_};
};

}  // namespace mimsy::postgres
