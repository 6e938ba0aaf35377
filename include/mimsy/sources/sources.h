// The tables that queries read: those attached to the datasets in use, and saved series.
//
// A stock's prices come from the first dataset that has closes for it, and so do its splits and
// dividends. Other datasets may add properties, unless they have closes of their own for it. So two
// sets of prices are never mixed.
#pragma once

#include <list>
#include <set>

#include "mimsy/language/resolver.h"
#include "mimsy/sources/restater.h"

namespace mimsy::postgres {

enum class Shares { kToday, kAsStored };

class Sources {
 public:
  Sources(const Objects& objects, Attached attached);

  bool empty() const { return all_.empty(); }

  // The stored spelling of a name that may differ from it in case.
  std::optional<std::string> find_symbol(std::string_view name) const;
  std::optional<std::string> find_property(std::string_view name) const;
  // The same, but not for a saved one.
  std::optional<std::string> find_column(std::string_view name) const;

  // Of the attached tables, in byte order.
  std::vector<std::string> stocks() const;
  std::vector<std::string> columns() const;
  // The dates on which a stock has a row.
  Days days_of(std::string_view symbol) const;

  // Those that reading these properties may need.
  std::vector<Source*> having_any(const std::set<std::string>& properties) const;
  Source* first_sharded() const;
  std::vector<Oid> tables_for(const language::Uses& uses) const;
  // Advice that lets a table be scanned once for all that a query needs.
  void expect(const language::Uses& uses) const;
  // As Source::lock(), for all that a query will read. One that lists the stocks reads every
  // source.
  void lock_for(const language::Uses& uses, bool lists_stocks) const;
  // As Source::make_public(), for all.
  bool make_public() const;
  void explain_absence(bool misspelt) const;

  // Both names must be spelt as stored. Nothing if no table has the two together.
  std::optional<fastarray::ColumnExcerpt> read(std::string_view symbol, std::string_view property,
                                               fastarray::Focus focus, Shares shares) const;
  // The same, but only from the dataset or saved series that has the symbol's prices.
  std::optional<fastarray::ColumnExcerpt> read_with_prices(std::string_view symbol,
                                                           std::string_view property,
                                                           Shares shares) const;

  // That of the source which has the symbol's closes. Null if no actions are on record, and valid
  // until another symbol is read.
  Restatement* restatement(std::string_view symbol) const;
  // Those that have happened.
  Splits splits(std::string_view symbol) const;
  Series dividends(std::string_view symbol, Shares shares = Shares::kToday) const;
  // All but those on the source's own shards.
  Actions actions_at_home(Source& source, std::string_view symbol) const;
  // Whether a price is restated for the symbol, or with none, for any.
  bool is_restated(std::optional<std::string_view> symbol, std::string_view property) const;

 private:
  struct OpenDataset : DatasetTables {
    explicit OpenDataset(DatasetTables tables) : DatasetTables(std::move(tables)) {}
    // The first that has the symbol and a close.
    Source* source_with_closes(std::string_view symbol) const;

    mutable Restater restater{actions};
    mutable Restater restater_at_home{std::span(actions).first(actions.size() - actions_on_shards)};
  };

  // The datasets that have a say in one symbol.
  struct Homes {
    std::vector<const OpenDataset*> all;
    const OpenDataset* of_prices = nullptr;  // null if none has closes, and there are several
    Restater& restater_for(const OpenDataset& dataset) const {
      return (of_prices != nullptr ? *of_prices : dataset).restater;
    }
  };

  const Homes& homes_of(std::string_view symbol) const;
  std::optional<fastarray::ColumnExcerpt> read_from(const OpenDataset& dataset,
                                                    std::string_view symbol,
                                                    std::string_view property,
                                                    fastarray::Focus focus, Shares shares) const;
  const Object* find_saved(std::string_view name, std::string_view form) const;
  Source& open_saved(const Object& saved) const;
  std::optional<fastarray::ColumnExcerpt> read_saved(const Object* saved, std::string_view symbol,
                                                     std::string_view property,
                                                     fastarray::Focus focus) const;

  const Objects& objects_;
  std::list<OpenDataset> datasets_;
  std::vector<Source*> all_;
  std::optional<Error> denial_;
  // A query reads a stock's properties one after another.
  mutable std::optional<std::string> latest_symbol_;
  mutable Homes latest_homes_;
  mutable std::map<Oid, std::unique_ptr<Source>> saved_;
};

}  // namespace mimsy::postgres
