// What the translator asks of the database.
#pragma once

#include <array>

#include "mimsy/engine/context.h"
#include "mimsy/error.h"
#include "mimsy/language/syntax.h"
#include "mimsy/market/portfolio.h"

namespace mimsy::language {

using engine::Plan;

// The kinds of thing that users name. Within a kind, names ignore case.
enum class ObjectKind { kDefinition, kPortfolio, kPortfolioProperty, kAggregate, kSaved, kWatch };

struct NamedObject {
  std::string name;
  std::string body;           // of a definition
  bool is_indicator = false;  // and so built in
};

// Names that start with sql_ are ready to be written into SQL.
struct RelationColumn {
  enum class Type { kDate, kNumber, kBoolean, kOther };

  std::string sql_name;
  Type type;
};

struct RelationShape {
  std::string sql_name;
  std::vector<RelationColumn> columns;
  bool is_saved_series;  // its first column is then only its name
};

// The last days on which some stocks' market was open.
struct MarketDays {
  Days days;
  size_t stocks = 0;
  std::vector<std::string> absent = {};  // those that have closes, but none on the last of the days
  size_t ending_earlier = 0;
};

class Catalog {
 public:
  virtual ~Catalog() = default;

  virtual Day today() const = 0;

  // The stored spelling of a name that may differ from it in case.
  virtual std::optional<std::string> find_symbol(std::string_view name) const = 0;
  virtual std::optional<std::string> find_property(std::string_view name) const = 0;
  virtual std::optional<NamedObject> find_object(ObjectKind kind, std::string_view name) const = 0;
  // `name` is as SQL would write it.
  virtual std::optional<RelationShape> find_relation(std::string_view name) const = 0;
  virtual UserAggregate function_of(const NamedObject& aggregate) const = 0;

  // Throws unless there is such a group.
  virtual const engine::Group& group(std::string_view name) const = 0;
  virtual std::vector<std::string> symbols_held(std::string_view portfolio) const = 0;
  // The columns of the master.
  virtual std::vector<std::string> labels() const = 0;
  virtual const engine::Labels& labels_in(std::string_view column) const = 0;
  // Of the symbols for which one is known.
  virtual const engine::Labels& currencies() const = 0;
  virtual bool is_stock_or_fund(const std::string& symbol) const = 0;
  // Whether a stored property is one of the fundamentals, and so has periods. A close is so only
  // for a symbol of macro data.
  virtual bool is_filed(const Read& read) const = 0;
  // The setting mimsy.market.
  virtual std::string market_name() const = 0;
  // Whether a symbol's close is a price, unlike that of a rate, a factor or a saved series.
  virtual bool is_priced(const std::string& symbol) const = 0;

  // At least the last `count` days, if there are so many, on which these stocks' market was open.
  virtual std::shared_ptr<const MarketDays> market_days(const Universe& stocks,
                                                        size_t count) const = 0;
  // Of the rows that the plan makes.
  virtual Days dates_of(const Plan& plan) const = 0;

  // Whether splits change a price that is read.
  virtual bool is_restated(const Read& read) const = 0;

  virtual std::vector<std::string> symbols() const = 0;
  virtual std::vector<std::string> properties() const = 0;
  virtual std::vector<std::string> object_names(ObjectKind kind) const = 0;

  // Throws a better error than "unknown name", if there is one: nothing has been loaded, or,
  // unless the name looks misspelt, there is a source that the user may not read.
  virtual void explain_absence(bool misspelt) const = 0;
};

// These throw an error that suggests the nearest name.
std::string require_symbol(const Catalog& catalog, std::string_view name);
std::string require_property(const Catalog& catalog, std::string_view name);
std::string require_portfolio(const Catalog& catalog, std::string_view name);
std::string require_label(const Catalog& catalog, std::string_view name);

// The same, but a ledger's symbol need have no prices.
std::string require_symbol_in(const Catalog& catalog, std::string_view portfolio,
                              std::string_view name);

// A stored definition, or else an indicator.
std::optional<NamedObject> find_definition(const Catalog& catalog, std::string_view name);
std::optional<NamedObject> indicator_named(std::string_view name);

std::optional<std::string> find_label(std::span<const std::string> labels, std::string_view name);

// Stored and defined.
std::vector<std::string> all_properties(const Catalog& catalog);

// Points any error from `action` at `position`.
template <class Action>
auto located(size_t position, Action action) {
  try {
    return action();
  } catch (Error& error) {
    error.position = position;
    throw;
  }
}

}  // namespace mimsy::language
