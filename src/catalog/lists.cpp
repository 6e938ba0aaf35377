// A dataset's lists: its groups of stocks, the master's columns, and other names for symbols.
#include "mimsy/catalog/lists.h"

#include "mimsy/catalog/objects.h"
#include "mimsy/catalog/tables.h"
#include "mimsy/currency.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/pg/datums.h"
#include "mimsy/series/series.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

using language::sql_string;

char* market_setting = nullptr;

// `changes` has how many stays begin on each day, less how many have ended.
Series membership_of(const std::map<Day, int>& changes) {
  std::vector<Point> points;
  int stays = 0;
  for (const auto& [day, change] : changes) {
    stays += change;
    if (day <= kLastDay) points.push_back({day, stays > 0 ? 1.0 : 0.0});
  }
  return series_of(std::move(points));
}

// The rows of a query of two texts, without those in which the second is null.
std::vector<std::pair<std::string, std::string>> text_pairs(const std::string& sql) {
  std::vector<std::pair<std::string, std::string>> rows;
  query_catalog(sql, [&](const Datum* values, const bool* nulls) {
    if (!nulls[1]) rows.emplace_back(text_view(values[0]), text_view(values[1]));
  });
  return rows;
}

struct Stay {
  std::string symbol;
  Day first = kFirstDay;
  std::optional<Day> end = {};  // the first day out
};

std::vector<Stay> stays_in_list(int32 dataset, const std::string& key) {
  std::vector<Stay> stays;
  query_catalog(fmt::format("SELECT symbol, lower(stay), upper(stay) FROM mimsy_catalog.member,"
                            " unnest(days) AS stay WHERE dataset = {} AND key = {}",
                            dataset, key),
                [&](const Datum* values, const bool* nulls) {
                  Stay& stay = stays.emplace_back(Stay{std::string(text_view(values[0]))});
                  if (!nulls[1]) stay.first = std::max(clamped_day(values[1]), kFirstDay);
                  if (!nulls[2]) stay.end = std::max(clamped_day(values[2]), kFirstDay);
                });
  return stays;
}

std::vector<Stay> stays_in_master(int32 dataset, const std::string& key) {
  std::vector<Stay> stays;
  query_catalog(
      fmt::format("SELECT symbol FROM mimsy_catalog.master, jsonb_each_text(details)"
                  " WHERE dataset = {} AND key <> 'name' AND lower(value COLLATE \"C\") = {}",
                  dataset, key),
      [&](const Datum* values, const bool*) {
        stays.push_back({std::string(text_view(values[0]))});
      });
  return stays;
}

constexpr std::string_view kGroupNames =
    "SELECT group_name FROM mimsy_catalog.member WHERE dataset = {0} UNION SELECT value FROM"
    " mimsy_catalog.master, jsonb_each_text(details) WHERE dataset = {0} AND key <> 'name'";

// The alias and symbol of the rows for which `key` is one of `names`, in lower case.
std::vector<std::pair<std::string, std::string>> find_aliases(const Dataset& dataset,
                                                              std::string_view key,
                                                              std::span<const std::string> names) {
  if (names.empty() || !dataset.shows_lists ||
      !has_catalog_row("alias", "alias_pkey", {{0, dataset.id}}))
    return {};
  std::vector<std::string> literals;
  for (const std::string& name : names) literals.push_back(language::sql_string(lower(name)));
  return text_pairs(
      fmt::format("SELECT alias, symbol FROM mimsy_catalog.alias WHERE dataset = {} AND {} IN ({})",
                  dataset.id, key, fmt::join(literals, ", ")));
}

}  // namespace

std::string_view market_symbol() { return market_setting; }

void define_market_setting() {
  DefineCustomStringVariable("mimsy.market", "The symbol that stands for the market.", nullptr,
                             &market_setting, "sp500", PGC_USERSET, 0, nullptr, nullptr, nullptr);
}

std::vector<int32> showing_lists(std::span<const Dataset> datasets) {
  std::vector<int32> ids;
  for (const Dataset& dataset : datasets) {
    if (dataset.shows_lists) ids.push_back(dataset.id);
  }
  return ids;
}

std::vector<std::string> distinct_texts(std::span<const int32> datasets, std::string_view query) {
  std::vector<std::string> texts;
  for (const int32 dataset : datasets) {
    query_catalog(fmt::format(fmt::runtime(query), dataset),
                  [&](const Datum* values, const bool* nulls) {
                    if (!nulls[0]) texts.emplace_back(text_view(values[0]));
                  });
  }
  return sorted_unique(std::move(texts));
}

const Group& Groups::group(std::string_view name) const {
  if (const auto known = groups_.find(name); known != groups_.end()) return known->second;
  std::vector<Stay> stays;
  bool is_list = false;
  const std::string key = sql_string(lower(name));
  for (const int32 dataset : datasets_) {
    // A list of members takes the name from a value of the master.
    stays = stays_in_list(dataset, key);
    is_list = !stays.empty();
    if (!is_list) stays = stays_in_master(dataset, key);
    if (!stays.empty()) break;
  }
  std::map<std::string, std::map<Day, int>> changes;
  for (const Stay& stay : stays) {
    const std::optional<std::string> symbol = catalog_.find_symbol(stay.symbol);
    if (!symbol) continue;
    ++changes[*symbol][stay.first];
    if (stay.end) --changes[*symbol][*stay.end];
  }
  if (stays.empty()) {
    // The lists of a dataset are hidden along with its prices.
    if (datasets_.empty()) catalog_.explain_absence(true);
    throw Error(sqlstate::kUnknownObject, "unknown group \"{}\"", abbreviate(name))
        .with_hint(catalog_.find_object(ObjectKind::kPortfolio, name)
                       ? fmt::format("Did you mean \"in portfolio {}\"?", name)
                   : catalog_.find_symbol(name)
                       ? "Put a list of symbols in parentheses."
                       : did_you_mean(name, distinct_texts(datasets_, kGroupNames)));
  }
  if (changes.empty()) {
    catalog_.explain_absence(false);
    throw Error(sqlstate::kUnknownObject, "no member of group \"{}\" has prices", abbreviate(name));
  }
  // An index shares a currency or a sector with its stocks, but nobody chose it as one of them.
  const auto is_other = [&](const auto& member) { return !counts_as_stock(kind_of(member.first)); };
  if (!is_list && !std::ranges::all_of(changes, is_other)) std::erase_if(changes, is_other);
  Group group;
  for (const auto& [symbol, own] : changes) group.emplace(symbol, membership_of(own));
  return groups_.emplace(name, std::move(group)).first->second;
}

const Labels& Groups::labels_in(std::string_view column) const {
  if (const auto known = labels_.find(column); known != labels_.end()) return known->second;
  const std::string stored_column = sql_string(language::require_label(catalog_, column));
  Labels labels;
  for (const int32 dataset : datasets_) {
    auto rows = text_pairs(fmt::format(
        "SELECT symbol, details ->> {}::text FROM mimsy_catalog.master WHERE dataset = {}",
        stored_column, dataset));
    Labels in_dataset;
    for (auto& [listed, label] : rows) {
      const std::optional<std::string> symbol = catalog_.find_symbol(listed);
      // A symbol's own row comes before one for an alias.
      if (symbol && (*symbol == listed || !in_dataset.contains(*symbol))) {
        in_dataset[*symbol] = std::move(label);
      }
    }
    labels.merge(in_dataset);
  }
  return labels_.emplace(column, std::move(labels)).first->second;
}

std::vector<std::pair<std::string, std::string>> Groups::read_column(std::string_view column,
                                                                     const char* index) const {
  std::vector<std::pair<std::string, std::string>> rows;
  const auto add = [&](const Datum* values, const bool*) {
    const char* text = call([&]() -> const char* {
      const JsonbValue* value =
          getKeyJsonValueFromContainer(&DatumGetJsonbP(values[2])->root, column.data(),
                                       static_cast<int>(column.size()), nullptr);
      return value == nullptr || value->type != jbvString
                 ? ""
                 : pnstrdup(value->val.string.val, value->val.string.len);
    });
    rows.emplace_back(text_view(values[1]), text);
  };
  for (const int32 dataset : datasets_) scan_catalog("master", index, {{0, dataset}}, add);
  return rows;
}

Labels Groups::read_currencies() const {
  Labels currencies;
  for (const auto& [listed, text] : read_column(kCurrencyColumn, "master_currencies")) {
    const std::optional<std::string> code = currency_code(text);
    // A ledger may have stocks that have no prices.
    if (code) currencies.emplace(catalog_.find_symbol(listed).value_or(listed), *code);
  }
  return currencies;
}

std::map<std::string, SymbolKind> Groups::read_kinds() const {
  std::map<std::string, SymbolKind> kinds;
  for (const auto& [listed, name] : read_column(kKindColumn, "master_kinds")) {
    const std::optional<size_t> kind = position_in(kKindNames, lower(name));
    if (!kind) continue;
    const auto known = static_cast<SymbolKind>(*kind);
    // Nearly all are stocks, whose spelling is not worth looking up.
    kinds.emplace(counts_as_stock(known) ? listed : catalog_.find_symbol(listed).value_or(listed),
                  known);
  }
  if (const std::optional<std::string> market = catalog_.find_symbol(market_symbol()))
    kinds.emplace(*market, SymbolKind::kIndex);
  return kinds;
}

SymbolKind Groups::kind_of(const std::string& symbol) const {
  if (!kinds_) kinds_ = read_kinds();
  const auto found = kinds_->find(symbol);
  return found == kinds_->end() ? kind_by_sign(symbol) : found->second;
}

const std::vector<std::string>& Groups::columns() const {
  if (!columns_) {
    columns_ = distinct_texts(
        datasets_,
        "SELECT DISTINCT jsonb_object_keys(details) FROM mimsy_catalog.master WHERE dataset = {0}");
  }
  return *columns_;
}

std::map<std::string, std::vector<std::string>> Aliases::symbols_of(
    std::span<const std::string> names) const {
  std::map<std::string, std::vector<std::string>> symbols;
  for (const Dataset& dataset : datasets_) {
    std::map<std::string, std::vector<std::string>> in_dataset;
    for (auto& [alias, symbol] : find_aliases(dataset, "key", names)) {
      in_dataset[lower(alias)].push_back(std::move(symbol));
    }
    symbols.merge(in_dataset);
  }
  return symbols;
}

std::vector<std::string> Aliases::aliases_of(std::span<const std::string> symbols) const {
  std::vector<std::string> aliases;
  for (const Dataset& dataset : datasets_) {
    for (auto& [alias, symbol] : find_aliases(dataset, "lower(symbol)", symbols)) {
      aliases.push_back(std::move(alias));
    }
  }
  return aliases;
}

std::string only_meaning(std::string_view alias, std::vector<std::string> meanings) {
  meanings = sorted_unique(std::move(meanings));
  if (meanings.size() == 1) return std::move(meanings.front());
  throw Error(sqlstate::kAmbiguous, R"(alias "{}" could be "{}" or "{}")", alias, meanings.at(0),
              meanings.at(1));
}

}  // namespace mimsy::postgres
