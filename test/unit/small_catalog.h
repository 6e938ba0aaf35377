// A catalog in memory.
#pragma once

#include "mimsy/language/catalog.h"
#include "mimsy/text.h"

namespace mimsy::language {

class SmallCatalog : public Catalog {
 public:
  std::optional<std::string> find_symbol(std::string_view name) const override {
    return find(name, symbols());
  }
  std::optional<std::string> find_property(std::string_view name) const override {
    return find(name, properties());
  }
  std::vector<std::string> symbols() const override { return {"IBM", "SP500", "O'\\X"}; }
  std::vector<std::string> properties() const override {
    return {"close", "high", "low", "volume"};
  }
  void explain_absence(bool /*misspelt*/) const override {}
  bool is_restated(const Read& /*read*/) const override { return false; }
  const engine::Group& group(std::string_view /*name*/) const override {
    static const engine::Group kGroup;
    return kGroup;
  }
  const engine::Labels& currencies() const override {
    static const engine::Labels kNone;
    return kNone;
  }
  bool is_stock_or_fund(const std::string& /*symbol*/) const override { return true; }
  bool is_filed(const Read& /*read*/) const override { return false; }
  std::vector<std::string> symbols_held(std::string_view /*portfolio*/) const override {
    return {"IBM"};
  }
  std::vector<std::string> labels() const override { return {"name", "sector"}; }
  const engine::Labels& labels_in(std::string_view column) const override {
    static const engine::Labels kSectors{{"IBM", "0"}, {"SP500", "1"}};
    static const engine::Labels kNames{{"IBM", "International Business Machines Corp."}};
    return column == "name" ? kNames : kSectors;
  }
  std::string market_name() const override { return "sp500"; }
  bool is_priced(const std::string& /*symbol*/) const override { return true; }
  std::shared_ptr<const MarketDays> market_days(const Universe& /*stocks*/,
                                                size_t /*count*/) const override {
    return std::make_shared<MarketDays>(MarketDays{first_days(3)});
  }
  Days dates_of(const Plan& /*plan*/) const override { return first_days(2); }
  Day today() const override { return *make_day(1993, 5, 12); }

  // dN is d(N-1) + d(N-1), and d0 is close. There is a portfolio "pair" and an aggregate "range".
  std::optional<NamedObject> find_object(ObjectKind kind, std::string_view name) const override {
    if ((kind == ObjectKind::kPortfolio && name == "pair") ||
        (kind == ObjectKind::kAggregate && name == "range")) {
      return NamedObject{std::string(name), ""};
    }
    if (kind != ObjectKind::kDefinition || name.size() < 2 || name.size() > 6 || name[0] != 'd' ||
        !is_digit(name[1])) {
      return {};
    }
    const int n = std::stoi(std::string(name.substr(1)));
    return NamedObject{std::string(name), n == 0 ? "close" : fmt::format("d{0} + d{0}", n - 1)};
  }
  std::optional<RelationShape> find_relation(std::string_view /*name*/) const override {
    using enum RelationColumn::Type;
    return RelationShape{"public.t", {{"note", kOther}, {"day", kDate}}, false};
  }
  UserAggregate function_of(const NamedObject& /*aggregate*/) const override { return {}; }
  std::vector<std::string> object_names(ObjectKind /*kind*/) const override { return {}; }

 protected:
  static Days first_days(int count) {
    return Days::all_in({*make_day(2020, 1, 1), *make_day(2020, 1, count)});
  }
  static std::optional<std::string> find(std::string_view name,
                                         const std::vector<std::string>& names) {
    for (const std::string& known : names) {
      if (same_word(known, name)) return known;
    }
    return {};
  }
};

}  // namespace mimsy::language
