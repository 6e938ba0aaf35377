// Everything that a query can name, as the current user and snapshot see it.
#pragma once

#include <memory>

#include "mimsy/postgres/groups.h"
#include "mimsy/postgres/properties.h"

namespace mimsy::postgres {

class Database final : public language::Catalog {
 public:
  // Reused only while the user, the statement, the settings and the catalogs stay the same.
  static std::shared_ptr<const Database> current();

  // While it lasts, current() gives this one to its own statement, though the catalogs change.
  class InUse {
   public:
    explicit InUse(const std::shared_ptr<const Database>& database);
    InUse(const InUse&) = delete;
    ~InUse();

   private:
    const std::shared_ptr<const Database>* previous_;
  };

  Database();
  // For a shard.
  Database(Attached attached, const std::optional<Series>& market_returns);
  Database(const Database&) = delete;
  ~Database() override;

  const Objects& objects() const { return objects_; }
  const Sources& sources() const { return sources_; }
  const Groups& groups() const { return groups_; }
  const Properties& stock_properties() const { return properties_; }

  // The names may be in any case, and an unknown one is an error. May give an excerpt.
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
  bool may_hide_symbol(const language::NamedObject& definition) const override;
  bool is_restated(const language::Read& read) const override;
  std::vector<std::string> symbols() const override;
  std::vector<std::string> properties() const override;
  std::vector<std::string> object_names(ObjectKind kind) const override;
  void explain_absence(bool misspelt) const override;

 private:
  struct Circumstances;

  Days find_market_days(const language::Universe& stocks, size_t count) const;

  std::unique_ptr<const Circumstances> circumstances_;
  Objects objects_;
  Sources sources_;
  Properties properties_;
  Groups groups_{*this};
};

void install_database_hooks();

}  // namespace mimsy::postgres
