// The fundamentals and macro data in the catalog.
#pragma once

#include "mimsy/catalog/datasets.h"
#include "mimsy/market/filings.h"

namespace mimsy::postgres {

class CatalogFilings final : public Filings {
 public:
  explicit CatalogFilings(std::vector<int32> datasets) : datasets_(std::move(datasets)) {}

  bool empty() const override;
  bool has_property(std::string_view name) const override;
  std::vector<std::string> spellings(std::string_view name) const override;
  std::vector<std::string> properties() const override;
  std::vector<std::string> symbols() const override;
  std::vector<Filed> read(std::string_view property,
                          std::span<const std::string> symbols) const override;

 private:
  std::vector<int32> datasets_;
};

// Replaces all the versions of these properties of one symbol.
void write_filed(int32 dataset, const std::string& symbol, std::span<const Filed> properties);

}  // namespace mimsy::postgres
