// The tables that one statement reads.
#include "mimsy/market/market.h"

#include <algorithm>

#include "mimsy/market/conversion.h"
#include "mimsy/market/stock.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

// The stored properties that reading this one may need, itself included.
std::vector<std::string_view> inputs_of(std::string_view property) {
  if (find_derived(property) == nullptr) return {property};
  if (same_word(property, "cap")) return {property, "shares", "close"};
  return {property, "ret", "adj_close", "close"};
}

std::vector<size_t> columns_for(const Source& source, const std::set<std::string>& properties) {
  std::vector<size_t> places;
  for (const std::string& used : properties) {
    for (const std::string_view name : inputs_of(used)) {
      if (const std::optional<size_t> place = source.shape().find(name)) places.push_back(*place);
    }
  }
  return places;
}

}  // namespace

std::span<const std::string> derived_properties() {
  static const std::vector<std::string> names{"ret",     "cap",      "stdev", "beta",
                                              "betaret", "dividend", "split"};
  return names;
}

const std::string* find_derived(std::string_view property) {
  const std::span names = derived_properties();
  const auto found = std::ranges::find_if(names, std::bind_front(same_word, property));
  return found == names.end() ? nullptr : &*found;
}

bool is_enough_for(const Source& source, std::string_view property) {
  const auto has = [&](std::string_view name) { return source.shape().find(name).has_value(); };
  if (find_derived(property) == nullptr) return has(property);
  return same_word(property, "cap") ? has("cap") || has("shares") : !same_word(property, "betaret");
}

Market::Market(Attached attached, Surroundings surroundings)
    : attached_(std::move(attached)), surroundings_(std::move(surroundings)) {
  for (const DatasetTables& dataset : datasets()) {
    for (const auto& source : dataset.sources) sources_.push_back(source.get());
  }
}

const std::map<std::string, Market::Saved>& Market::saved() const {
  return saved_.get([&] {
    std::map<std::string, Saved> all;
    for (const SavedSeries& series : surroundings_.list_saved())
      all[lower(series.name)].series = series;
    return all;
  });
}

Source* Market::find_saved(std::string_view name, bool is_property) const {
  const auto found = saved().empty() ? saved().end() : saved().find(lower(name));
  if (found == saved().end() || found->second.series.is_property != is_property) return nullptr;
  return found->second.source.get(found->second.series.open).get();
}

bool Market::has_filings() const {
  return surroundings_.filings && has_filings_.get([&] { return !surroundings_.filings->empty(); });
}

const std::optional<std::string>& Market::find_filed(std::string_view name) const {
  static const std::optional<std::string> kNone;
  if (!has_filings()) return kNone;
  return filed_names_.get(name, [&] {
    for (const std::string& stored : {lower(name), lower(name).append(kAnnualSuffix)}) {
      if (surroundings_.filings->has_property(stored)) return std::optional(stored);
    }
    return kNone;
  });
}

// Filings may have come before the prices, under a name in another case. They count unless that is
// another stock's.
std::vector<Filed> Market::read_filed(const std::string& property,
                                      std::span<const std::string> symbols) const {
  require_main_thread();
  filed_in_use_.insert(property);
  std::vector<Filed> stored = surroundings_.filings->read(property, symbols);
  std::vector<Filed> found;
  for (const std::string& symbol : symbols) {
    auto own = std::ranges::find(stored, symbol, &Filed::symbol);
    if (own == stored.end()) {
      own = std::ranges::find_if(stored, [&](const Filed& other) {
        return same_word(other.symbol, symbol) &&
               !position_in(spellings_in_tables(other.symbol), other.symbol);
      });
    }
    if (own != stored.end()) found.emplace_back(std::exchange(*own, {})).symbol = symbol;
  }
  return found;
}

std::vector<std::string> Market::filed_properties() const {
  return has_filings() ? surroundings_.filings->properties() : std::vector<std::string>();
}

std::vector<std::string> Market::spellings_in_tables(std::string_view name) const {
  std::vector<std::string> spellings;
  for (Source* source : sources_) {
    spellings = joined(std::move(spellings), source->spellings(name));
    if (std::ranges::count(spellings, name) != 0) break;
  }
  return spellings;
}

std::optional<std::string> Market::find_symbol(std::string_view name) const {
  std::vector<std::string> spellings = spellings_in_tables(name);
  if (spellings.empty() && has_filings()) spellings = surroundings_.filings->spellings(name);
  if (spellings.empty() && find_saved(name, false) != nullptr)
    return saved().at(lower(name)).series.name;
  return choose_spelling(name, std::move(spellings));
}

std::optional<std::string> Market::find_column(std::string_view name) const {
  for (const Source* source : sources_) {
    const std::optional<size_t> place = source->shape().find(name);
    if (!place) continue;
    const SourceShape::Property& property = source->shape().properties[*place];
    return same_word(property.name, name) ? property.name : property.word;
  }
  return {};
}

std::optional<std::string> Market::find_property(std::string_view name) const {
  if (std::optional<std::string> column = find_column(name)) return column;
  if (const auto& filed = find_filed(name)) return filed;
  if (find_saved(name, true) != nullptr) return saved().at(lower(name)).series.name;
  if (const std::string* derived = empty() ? nullptr : find_derived(name)) return *derived;
  // A saved series has a close even if no table does.
  const auto is_series = [](const auto& entry) { return !entry.second.series.is_property; };
  if (same_word(name, "close") && std::ranges::any_of(saved(), is_series)) return "close";
  return {};
}

std::vector<std::string> Market::symbols() const {
  if (sources_.empty() && has_filings()) return sorted_unique(surroundings_.filings->symbols());
  std::vector<std::string> names;
  for (Source* source : sources_) names = joined(std::move(names), source->symbols());
  return sorted_unique(std::move(names));
}

std::vector<std::string> Market::columns() const {
  std::vector<std::string> names;
  for (Source* source : sources_) {
    for (const auto& property : source->shape().properties) names.push_back(property.name);
  }
  return sorted_unique(std::move(names));
}

std::vector<Source*> Market::having_any(const std::set<std::string>& properties) const {
  std::vector<Source*> sources;
  for (Source* source : sources_) {
    if (!columns_for(*source, properties).empty()) sources.push_back(source);
  }
  return sources;
}

Source* Market::first_sharded() const {
  const auto found = std::ranges::find_if(sources_, &Source::shards);
  return found == sources_.end() ? nullptr : *found;
}

void Market::prepare(const std::set<std::string>& properties, bool lists_symbols) const {
  std::vector<Source*> actions;
  for (const DatasetTables& dataset : datasets()) {
    for (const auto& source : dataset.sources) {
      const std::vector<size_t> places = columns_for(*source, properties);
      for (const size_t place : places) source->expect(place);
      if (lists_symbols || !places.empty()) source->lock();
      for (const ActionSource& table : dataset.actions) {
        if (places.empty() || !table.applies_to(*source)) continue;
        actions.push_back(table.source.get());
        // The closes show which splits the other columns contain.
        if (const std::optional<size_t> close = source->shape().find("close"))
          source->expect(*close);
      }
    }
  }
  for (Source* table : actions) table->lock();
}

Prefetched Market::prefetch(std::span<const std::string> symbols) const {
  Prefetched copies;
  for (Source* source : sources_) copies.tables.emplace_back(source, source->prefetch(symbols));
  for (const DatasetTables& dataset : datasets()) {
    for (const ActionSource& table : dataset.actions) {
      // Actions may have come before the prices, under a name typed in another case.
      table.source->index_symbols();
      std::vector<std::string> spellings;
      for (const std::string& symbol : symbols)
        spellings = joined(std::move(spellings), table.source->spellings(symbol));
      copies.tables.emplace_back(table.source.get(), table.source->prefetch(spellings));
    }
  }
  for (const auto& [name, entry] : saved()) {
    if (const auto* source = entry.source.peek())
      copies.tables.emplace_back(source->get(), (*source)->prefetch(symbols));
  }
  for (const std::string& property : filed_in_use_)
    copies.filed[property] = read_filed(property, symbols);
  return copies;
}

std::vector<Source*> Market::all_tables() const {
  std::vector<Source*> tables = sources_;
  for (const DatasetTables& dataset : datasets()) {
    for (const ActionSource& table : dataset.actions) tables.push_back(table.source.get());
  }
  // This reads nothing, since auto_explain calls it after the statement's snapshot has gone.
  const auto* listed = saved_.peek();
  if (listed == nullptr) return tables;
  for (const auto& [name, entry] : *listed) {
    if (const auto* source = entry.source.peek()) tables.push_back(source->get());
  }
  return tables;
}

void Market::explain_absence(bool misspelt) const {
  if (attached_.denial && (empty() || !misspelt)) throw Error(*attached_.denial);
  if (empty()) {
    throw Error(sqlstate::kWrongState, "there are no prices to query")
        .with_hint("Load some with \"mimsy load\" or mimsy.load(), or call mimsy.attach().");
  }
}

std::string Market::currency_of(std::string_view symbol) const {
  const auto found = currencies().find(symbol);
  return found == currencies().end() ? "" : found->second;
}

const Series& Market::rates(const std::string& from, const std::string& to) const {
  return rates_.get(from + to, [&] { return exchange_rates(*this, from, to); });
}

const MarketReturns& Market::market_returns() const {
  return market_returns_.get([&] { return MarketReturns(index_returns()); });
}

const DecileMeans& Market::beta_deciles() const {
  const auto reader_of = [&](const char* property) {
    return
        [this, property](std::string_view symbol) { return Stock(*this, symbol).whole(property); };
  };
  return beta_deciles_.get([&] {
    return DecileMeans(symbols(), reader_of("beta"), reader_of("ret"), {surroundings_.make_spill});
  });
}

}  // namespace mimsy
