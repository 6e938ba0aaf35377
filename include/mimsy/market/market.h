// The tables that one statement reads: those attached to the datasets in use, and saved series.
#pragma once

#include <map>
#include <set>

#include "mimsy/error.h"
#include "mimsy/market/filings.h"
#include "mimsy/market/returns.h"
#include "mimsy/market/source.h"
#include "mimsy/sinks/cross_sections.h"

namespace mimsy {

// A table of splits and dividends.
struct ActionSource {
  bool applies_to(const Source& other) const { return is_for_all || prices == other.shape().table; }

  std::shared_ptr<Source> source;
  uint32_t prices;  // the table that it goes with
  // Only the dataset's owners have a say in its other tables.
  bool is_for_all = true;
};

struct DatasetTables {
  std::span<const ActionSource> actions_at_home() const {
    return std::span(actions).first(actions.size() - actions_on_shards);
  }

  std::vector<std::shared_ptr<Source>> sources;
  std::vector<ActionSource> actions;
  size_t actions_on_shards = 0;  // how many of `actions`, at their end
};

struct Attached {
  std::vector<DatasetTables> datasets;  // those in which the user may read some source
  // A table or column that the user may not read is left out. This error names the first such.
  std::optional<Error> denial;
};

// A result that was saved as a series, which is read as a symbol, or as a property of each stock.
struct SavedSeries {
  std::string name;
  bool is_property;
  std::function<std::shared_ptr<Source>()> open;
};

// The copies that have been made for some stocks, so that any thread can read them.
struct Prefetched {
  std::vector<std::pair<const Source*, std::shared_ptr<SeriesReader>>> tables;
  std::map<std::string, std::vector<Filed>, std::less<>> filed;  // by property
};

// Some stocks' values in a column of the master, by stored symbol.
using Labels = std::map<std::string, std::string, std::less<>>;

// The properties that are worked out from others where they are not stored.
std::span<const std::string> derived_properties();
// In lower case, or null if the property is not one of those.
const std::string* find_derived(std::string_view property);
// Whether the source, with the actions and the index's returns, is enough to read the property.
bool is_enough_for(const Source& source, std::string_view property);

// Names are found here, and values are read through a Stock.
class Market {
 public:
  // The functions are called when their results are first needed.
  struct Surroundings {
    Day today;
    MakeSpill make_spill = nullptr;
    std::function<Series()> index_returns = [] { return Series(); };
    std::function<std::vector<SavedSeries>()> list_saved = [] {
      return std::vector<SavedSeries>();
    };
    std::function<Labels()> list_currencies = [] { return Labels(); };
    std::shared_ptr<const Filings> filings = nullptr;
  };

  Market(Attached attached, Surroundings surroundings);

  bool empty() const { return sources_.empty() && !has_filings(); }
  std::span<const DatasetTables> datasets() const { return attached_.datasets; }
  Day today() const { return surroundings_.today; }

  // The stored spelling of a name that may differ from it in case.
  std::optional<std::string> find_symbol(std::string_view name) const;
  std::optional<std::string> find_property(std::string_view name) const;
  // The same, but only for a column of an attached table.
  std::optional<std::string> find_column(std::string_view name) const;
  // The table of a saved series or property. Null if there is none.
  Source* find_saved(std::string_view name, bool is_property) const;

  // The same, but only for a filed property. One that is filed only by year has the plain name too.
  const std::optional<std::string>& find_filed(std::string_view name) const;
  // These symbols' versions of a filed property. Those that have none are left out.
  std::vector<Filed> read_filed(const std::string& property,
                                std::span<const std::string> symbols) const;
  std::vector<std::string> filed_properties() const;

  // Of the attached tables, in byte order. With no tables, the symbols are those of the filings.
  std::vector<std::string> symbols() const;
  std::vector<std::string> columns() const;

  // The sources that reading these properties may need.
  std::vector<Source*> having_any(const std::set<std::string>& properties) const;
  Source* first_sharded() const;
  // Locks the tables that a query will read, and tells each which columns it will be asked for. A
  // query that lists the symbols reads every source.
  void prepare(const std::set<std::string>& properties, bool lists_symbols) const;
  Prefetched prefetch(std::span<const std::string> symbols) const;
  // Attached tables, their actions, and the saved series that have been opened.
  std::vector<Source*> all_tables() const;

  // Throws a better error than "unknown name", if there is one: nothing has been loaded, or, unless
  // the name looks misspelt, there is a source that the user may not read.
  void explain_absence(bool misspelt) const;

  // The returns of the index against which beta is derived.
  Series index_returns() const { return surroundings_.index_returns(); }
  const Labels& currencies() const { return currencies_.get(surroundings_.list_currencies); }
  // Empty if it is not known.
  std::string currency_of(std::string_view symbol) const;
  // As exchange_rates() gives them.
  const Series& rates(const std::string& from, const std::string& to) const;

  // These two serve every stock's beta and betaret.
  const MarketReturns& market_returns() const;
  const DecileMeans& beta_deciles() const;

 private:
  struct Saved {
    SavedSeries series;
    Once<std::shared_ptr<Source>> source;
  };

  const std::map<std::string, Saved>& saved() const;
  bool has_filings() const;
  std::vector<std::string> spellings_in_tables(std::string_view name) const;

  Attached attached_;
  Surroundings surroundings_;
  std::vector<Source*> sources_;
  Once<std::map<std::string, Saved>> saved_;  // by lower-case name
  Once<MarketReturns> market_returns_;
  Once<DecileMeans> beta_deciles_;
  Once<bool> has_filings_;
  OnceEach<std::optional<std::string>> filed_names_;
  mutable std::set<std::string>
      filed_in_use_;  // the properties that have been read, for prefetch()
  Once<Labels> currencies_;
  OnceEach<Series> rates_;
};

}  // namespace mimsy
