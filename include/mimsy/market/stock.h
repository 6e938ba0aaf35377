// Reads one symbol's properties, stored or derived, and restates them for its splits.
//
// A stock's prices come from the first dataset that has closes for it, and so do its splits and
// dividends. Other datasets may add properties, unless they have closes of their own for it. So two
// sets of prices are never mixed. A derived property, such as ret, uses only the columns that come
// with the prices, so that no saved name or side table changes it.
#pragma once

#include <list>

#include "mimsy/market/market.h"

namespace mimsy {

enum class Shares { kToday, kAsStored };

// How a property is read: "raw close", "eps 4 periods ago" or "close in usd".
struct View {
  // Whether the table that has the property is enough for it.
  bool is_plain() const { return periods == Periods{} && currency.empty(); }
  auto operator<=>(const View&) const = default;

  Shares shares = Shares::kToday;
  Periods periods = {};
  std::string currency = {};  // empty for the symbol's own
};

// It keeps what it has found for as long as it lasts, and belongs to one thread.
class Stock {
 public:
  // The symbol must be spelt as it is stored.
  Stock(const Market& market, std::string_view symbol, const Prefetched* prefetched = nullptr)
      : market_(market), symbol_(symbol), prefetched_(prefetched) {}
  Stock(const Stock&) = delete;

  const std::string& symbol() const { return symbol_; }
  // The dates on which it has a row.
  Days days();

  // Nothing if the property is not stored, filed or derived for this symbol.
  std::optional<PartialSeries> read(std::string_view property, Focus focus, const View& view);
  // All of a property that comes with the prices or is derived. It is empty if there is none.
  Series whole(std::string_view property, const View& view = {});

  // For the source that has the closes. Null if its dataset has no table of actions.
  Restatement* restatement();
  // The splits whose ex-date has come.
  Splits splits();
  Series dividends(Shares shares = Shares::kToday);
  // The cash that each share pays, on days that have a close. With the closes, it gives the
  // returns. An empty currency is the stock's own.
  Series payouts(const std::string& currency = {});
  // What is on record for a sharded source, but for what its own shards have.
  Actions actions_at_home(Source& source);

  // Whether splits change a price of this stock, or of any.
  bool is_restated(std::string_view property);
  static bool is_any_restated(const Market& market, std::string_view property);

 private:
  // The stock in one source, with the tables of actions that may apply to it.
  struct History {
    using Entry = std::pair<const ActionSource*, std::string>;  // with the spelling that it has

    Source* source;
    std::span<const ActionSource> tables;
    std::vector<Entry> entries;
    std::shared_ptr<Restatement> restatement = nullptr;  // until it is needed
    std::optional<Series> close = {};                    // the whole of it, once that has been read
  };

  SeriesReader& reader_of(Source& source) const;
  Source* source_with_closes(const DatasetTables& dataset) const;
  const PooledVector<const DatasetTables*>& datasets();
  std::span<const ActionSource> actions_for(const DatasetTables& dataset) const;

  History& history_in(Source& source, std::span<const ActionSource> tables);
  Restatement& restatement_of(History& history);
  Series first_of(Source& source, std::string_view symbol,
                  std::initializer_list<std::string_view> properties, DayRange range = {}) const;
  Series recorded(const History& history, ActionColumn column) const;
  Series stored(History& history, Scaling::Follows prices, DayRange range) const;
  bool changes(History& history, size_t property);

  std::optional<PartialSeries> read_from(const DatasetTables& dataset, std::string_view property,
                                         Focus focus, Shares shares);
  std::optional<PartialSeries> read_unconverted(std::string_view property, Focus focus,
                                                Shares shares);
  std::optional<PartialSeries> read_stored(std::string_view property, Focus focus, Shares shares);
  std::optional<PartialSeries> read_saved(Source* saved, std::string_view property,
                                          Focus focus) const;
  std::optional<PartialSeries> read_with_prices(std::string_view property, Shares shares,
                                                Focus focus = {});
  // These are in stock_views.cpp.
  std::optional<PartialSeries> read_filed(std::string_view property, Focus focus, const View& view);
  PartialSeries trading_days(Focus focus, Day since);
  Series converted(const Series& series, std::string_view property, const std::string& currency);

  Series derive(std::string_view property, Shares shares);
  Series returns();
  PartialSeries returns_near(Focus focus);

  const Market& market_;
  std::string symbol_;
  const Prefetched* prefetched_;
  // The datasets that have a say in this stock, and the one among them that has its prices.
  PooledVector<const DatasetTables*> datasets_;
  const DatasetTables* with_prices_ = nullptr;
  std::list<History, Pooled<History>> histories_;
};

// As Stock::read(). A partial value keeps the stock, so that it can read the rest.
ValuePtr read_value(const std::shared_ptr<Stock>& stock, std::string_view property, Focus focus,
                    const View& view);

}  // namespace mimsy
