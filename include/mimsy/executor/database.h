// Everything that a query can name or read, as the current user and snapshot see it.
#pragma once

#include <memory>

#include "mimsy/catalog/lists.h"
#include "mimsy/catalog/objects.h"
#include "mimsy/language/translator.h"
#include "mimsy/pg/cursor.h"
#include "mimsy/pg/progress.h"
#include "mimsy/pg/snapshots.h"
#include "mimsy/pg/thread_slots.h"

namespace mimsy::postgres {

// It serves one statement, under the snapshot that is active when it is made.
class Database final : public language::Catalog, public engine::Host {
 public:
  // `setting` is a value of mimsy.datasets.
  explicit Database(const std::string& setting = datasets_setting())
      : Database(datasets_in(setting)) {}
  explicit Database(std::vector<Dataset> datasets);
  Database(const Database&) = delete;

  Snapshot snapshot() const { return snapshot_; }
  Aliases aliases() const { return Aliases(datasets_); }
  const Objects& objects() const { return objects_; }
  const Market& market() const { return market_; }
  std::vector<Oid> tables_for(const language::Uses& uses) const;
  // Also locks what the query reads, and gives the translator's notices.
  language::Translation translate(const language::Query& query,
                                  language::Purpose purpose = language::Purpose::kRows) const;
  // For running a plan, whose SQL is planned in the memory context that was current when this was
  // made.
  engine::Context context() const;
  // Of holdings that are not stored.
  Series series_of(std::string_view function, std::vector<Entry> holdings) const;

  Day today() const override { return market_.today(); }
  std::optional<std::string> find_symbol(std::string_view name) const override;
  std::optional<std::string> find_property(std::string_view name) const override {
    return market_.find_property(name);
  }
  std::optional<language::NamedObject> find_object(ObjectKind kind,
                                                   std::string_view name) const override;
  std::optional<language::RelationShape> find_relation(std::string_view name) const override;
  language::UserAggregate function_of(const language::NamedObject& aggregate) const override;
  std::vector<std::string> symbols_held(std::string_view portfolio) const override;
  std::vector<std::string> labels() const override { return groups_.columns(); }
  std::shared_ptr<const language::MarketDays> market_days(const language::Universe& stocks,
                                                          size_t count) const override;
  const Labels& currencies() const override { return market_.currencies(); }
  bool is_stock_or_fund(const std::string& symbol) const override {
    return counts_as_stock(groups_.kind_of(symbol));
  }
  bool is_filed(const language::Read& read) const override;
  std::string market_name() const override { return std::string(market_symbol()); }
  bool is_priced(const std::string& symbol) const override;
  Days dates_of(const engine::Plan& plan) const override;
  bool is_restated(const language::Read& read) const override;
  std::vector<std::string> symbols() const override;
  std::vector<std::string> properties() const override;
  std::vector<std::string> object_names(ObjectKind kind) const override {
    return objects_.names(kind);
  }
  void explain_absence(bool misspelt) const override { market_.explain_absence(misspelt); }

  const std::vector<std::string>& stocks_and_funds() const override;
  const Group& group(std::string_view name) const override { return groups_.group(name); }
  const Labels& labels_in(std::string_view column) const override {
    return groups_.labels_in(column);
  }
  Series series_of(const engine::PortfolioSeries& step) const override;
  void notice(const std::string& message) const override { postgres::notice(message); }
  void report_progress(double done) const override { progress_.report(done); }
  engine::Frame::Result run_sql(const engine::SqlExpression& expression,
                                const ValuePtr& input) const override;

 private:
  // A portfolio's entries, with their symbols as stored, and the same by symbol.
  struct OpenPortfolio {
    std::vector<Entry> entries;
    std::map<std::string, std::vector<size_t>> places;
  };

  OpenPortfolio open(std::vector<Entry> entries) const;
  const OpenPortfolio& portfolio(std::string_view name) const;
  Series index_returns() const;
  std::shared_ptr<const language::MarketDays> find_market_days(const language::Universe& stocks,
                                                               size_t count) const;

  Snapshot snapshot_ = active_snapshot();
  MemoryContext memory_ = CurrentMemoryContext;
  std::vector<Dataset> datasets_;
  Objects objects_{datasets_};
  Market market_;
  Groups groups_{*this, datasets_};
  Once<std::vector<std::string>> stocks_and_funds_;
  OnceEach<OpenPortfolio> portfolios_;
  mutable ThreadSlots threads_;
  mutable Progress progress_;
  mutable std::map<std::string, PlannedSql> planned_;
};

// The SELECT that gives the expression, whose input is its parameter.
std::string select_for(const engine::SqlExpression& expression);

}  // namespace mimsy::postgres
