// Reads and writes the catalog's table of filings, which has a row for each property and symbol.
#include "mimsy/catalog/filings.h"

#include "mimsy/catalog/lists.h"
#include "mimsy/catalog/tables.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/pg/datums.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

namespace of_filing {
enum { kDataset, kProperty, kKey, kSymbol, kExpires, kPeriods, kKnown, kSharesOf, kValues };
}

// The table's constraints keep its arrays flat, of one length and free of nulls.
template <class Item>
std::span<const Item> items_in(Datum datum) {
  ArrayType* array = call([&] { return DatumGetArrayTypeP(datum); });
  return {reinterpret_cast<const Item*>(ARR_DATA_PTR(array)),
          static_cast<size_t>(ARR_DIMS(array)[0])};
}

Filed filed_in(const Datum* values, const bool* nulls) {
  using namespace of_filing;
  Filed filed{std::string(text_view(values[kSymbol])), std::string(text_view(values[kProperty])),
              DatumGetInt32(values[kExpires])};
  const std::span periods = items_in<DateADT>(values[kPeriods]);
  const std::span known = items_in<DateADT>(values[kKnown]);
  const std::span shares_of = nulls[kSharesOf] ? known : items_in<DateADT>(values[kSharesOf]);
  const std::span numbers = items_in<double>(values[kValues]);
  const auto day = [](DateADT date) {
    return std::clamp(clamped_day(DateADTGetDatum(date)), kFirstDay, kLastDay);
  };
  filed.versions.resize(numbers.size());
  for (size_t i = 0; i < numbers.size(); ++i)
    filed.versions[i] = {day(periods[i]), day(known[i]), day(shares_of[i]), 0, numbers[i]};
  // A restore may have brought anything.
  if (!std::ranges::is_sorted(filed.versions, {}, &Version::key))
    std::ranges::sort(filed.versions, {}, &Version::key);
  return filed;
}

template <class Write>
std::string array_of(std::span<const Version> versions, Write write) {
  std::string text = "{";
  for (const Version& version : versions) (text += write(version)) += ',';
  text.back() = '}';
  return text;
}

}  // namespace

bool CatalogFilings::empty() const {
  return std::ranges::none_of(datasets_, [](int32 dataset) {
    return has_catalog_row("filing", "filing_pkey", {{of_filing::kDataset, dataset}});
  });
}

bool CatalogFilings::has_property(std::string_view name) const {
  return std::ranges::any_of(datasets_, [&](int32 dataset) {
    return has_catalog_row("filing", "filing_pkey",
                           {{of_filing::kDataset, dataset}, {of_filing::kProperty, name}});
  });
}

std::vector<std::string> CatalogFilings::spellings(std::string_view name) const {
  using namespace of_filing;
  const std::string key = lower(name);
  std::vector<std::string> found;
  for (const int32 dataset : datasets_) {
    scan_catalog(
        "filing", "filings_of_symbol", {{kDataset, dataset}, {kKey, key}},
        [&](const Datum* values, const bool*) { found.emplace_back(text_view(values[kSymbol])); });
  }
  return sorted_unique(std::move(found));
}

// It goes from each name to the next in the index, so that the time does not grow with the symbols.
std::vector<std::string> CatalogFilings::properties() const {
  using namespace of_filing;
  std::vector<std::string> names;
  for (const int32 dataset : datasets_) {
    for (std::optional<std::string> least = ""; least;) {
      const std::string from = *std::exchange(least, {});
      const auto add = [&](const Datum* values, const bool*) {
        least = names.emplace_back(text_view(values[kProperty])) + '\1';
      };
      scan_catalog("filing", "filing_pkey",
                   {{kDataset, dataset}, {kProperty, from, BTGreaterEqualStrategyNumber}}, add, 1);
    }
  }
  return sorted_unique(std::move(names));
}

std::vector<std::string> CatalogFilings::symbols() const {
  return distinct_texts(datasets_,
                        "SELECT DISTINCT symbol FROM mimsy_catalog.filing WHERE dataset = {0}");
}

std::vector<Filed> CatalogFilings::read(std::string_view property,
                                        std::span<const std::string> symbols) const {
  using namespace of_filing;
  std::vector<std::string> keys(symbols.size());
  std::ranges::transform(symbols, keys.begin(), lower);
  std::ranges::sort(keys);
  std::vector<Filed> found;
  const ScratchContext scratch;
  for (const int32 dataset : datasets_) {
    scan_catalog("filing", "filing_pkey",
                 {{kDataset, dataset},
                  {kProperty, property},
                  {kKey, keys.front(), BTGreaterEqualStrategyNumber},
                  {kKey, keys.back(), BTLessEqualStrategyNumber}},
                 [&](const Datum* values, const bool* nulls) {
                   if (std::ranges::binary_search(keys, text_view(values[kKey])))
                     found.push_back(filed_in(values, nulls));
                 });
  }
  return found;
}

void write_filed(int32 dataset, const std::string& symbol, std::span<const Filed> properties) {
  std::vector<std::vector<std::string>> columns(6);
  for (const auto& [unused, property, expires, versions] : properties) {
    const auto dates = [&, &versions = versions](Day Version::*day) {
      return array_of(versions, [&](const Version& version) { return format_day(version.*day); });
    };
    const bool has_other_shares =
        measure_of_filed(property) && std::ranges::any_of(versions, [](const Version& version) {
          return version.shares_of != version.known;
        });
    const std::array fields{property,
                            std::to_string(expires),
                            dates(&Version::period),
                            dates(&Version::known),
                            has_other_shares ? dates(&Version::shares_of) : "",
                            array_of(versions, [](const Version& version) {
                              return fmt::format("{}", version.value);
                            })};
    for (size_t i = 0; i < fields.size(); ++i) columns[i].push_back(fields.at(i));
  }
  const ScratchContext scratch;
  std::vector<Datum> arrays(columns.size());
  std::ranges::transform(columns, arrays.begin(),
                         [](const auto& column) { return text_array_datum(column); });
  change_catalog(
      fmt::format("SELECT FROM mimsy_catalog.store_filed($1, $2, $3, $4, $5, $6, {}, {})", dataset,
                  language::sql_string(symbol)),
      std::move(arrays));
}

}  // namespace mimsy::postgres
