// The names that may fill a gap in a statement, and what stands in for them.
#include "mimsy/language/vocabulary.h"

#include "mimsy/language/aggregates.h"
#include "mimsy/language/indicators.h"
#include "mimsy/language/parser.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

std::vector<std::string> defined_names(const Catalog& catalog) {
  std::vector<std::string> names = catalog.object_names(ObjectKind::kDefinition);
  for (const Indicator& indicator : indicators()) names.emplace_back(indicator.name);
  return sorted_unique(std::move(names));
}

std::vector<std::string> function_names() {
  std::vector<std::string> names{"clip", "max", "min"};
  for (const Operation& operation : operations()) {
    if (operation.role == Role::kCall) names.push_back(operation.name);
  }
  return sorted_unique(std::move(names));
}

std::vector<std::string> values_in(const Catalog& catalog, std::string_view column) {
  const std::optional<std::string> known = find_label(catalog.labels(), column);
  std::vector<std::string> values;
  if (!known) return values;
  for (const auto& [symbol, value] : catalog.labels_in(*known)) values.push_back(value);
  return sorted_unique(std::move(values));
}

std::vector<std::string> groups_of_master(const Catalog& catalog) {
  std::vector<std::string> groups;
  for (const std::string& column : catalog.labels()) {
    if (column != "name") groups = joined(std::move(groups), values_in(catalog, column));
  }
  return groups;
}

bool is_plain_word(std::string_view name) {
  if (name.starts_with('^')) name.remove_prefix(1);
  return !name.empty() && (is_letter(name[0]) || name[0] == '_') &&
         std::ranges::all_of(
             name, [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '.'; });
}

}  // namespace

Vocabulary::Vocabulary(const Catalog& catalog, ListGroups groups, std::string_view text)
    : catalog_(catalog), list_groups_(std::move(groups)), text_(text) {}

std::vector<std::string> Vocabulary::names(Sort sort, std::string_view column) const {
  switch (sort) {
    case Sort::kProperty: return joined(catalog_.properties(), defined_names(catalog_));
    case Sort::kSymbol: return catalog_.symbols();
    case Sort::kAggregate:
      return joined(built_in_aggregates(), catalog_.object_names(ObjectKind::kAggregate));
    case Sort::kFunction: return joined(function_names(), defined_names(catalog_));
    case Sort::kGroup:
      return groups_ ? *groups_
                     : groups_.emplace(joined(list_groups_(), groups_of_master(catalog_)));
    case Sort::kPortfolio: return catalog_.object_names(ObjectKind::kPortfolio);
    case Sort::kPortfolioProperty:
      return joined({portfolio_functions().begin(), portfolio_functions().end()},
                    catalog_.object_names(ObjectKind::kPortfolioProperty));
    case Sort::kColumn: return catalog_.labels();
    case Sort::kLabel: return values_in(catalog_, column);
    case Sort::kKey:
      return joined({"year", "quarter", "month", "weekday", "stock"}, catalog_.labels());
    default: return {};
  }
}

Day Vocabulary::latest() const {
  if (!latest_) {
    const Days days = catalog_.symbols().empty() ? Days() : catalog_.market_days({}, 1)->days;
    latest_ = days.empty() ? catalog_.today() : days.last();
  }
  return *latest_;
}

const std::string& Vocabulary::symbol() const {
  for (Tokens tokens(text_, kFirstDay); !symbol_ && tokens.peek().kind != Token::Kind::kEnd;) {
    const bool is_owner = tokens.take().is("of") && tokens.peek().kind != Token::Kind::kSign &&
                          !tokens.peek(1).is("of") && !catalog_.find_property(tokens.peek().text);
    if (is_owner) symbol_ = catalog_.find_symbol(tokens.peek().text);
  }
  if (symbol_) return *symbol_;
  for (const std::string& symbol : catalog_.symbols()) {
    if (catalog_.is_stock_or_fund(symbol)) return symbol_.emplace(symbol);
  }
  return symbol_.emplace(catalog_.market_name());
}

std::string Vocabulary::stand_in(Sort sort, const Tokens& tokens, bool has_stock) const {
  const auto stock = [&] { return spelled(Sort::kSymbol, symbol(), catalog_); };
  const auto series = [&] { return "close of " + (has_stock ? "stock" : stock()); };
  switch (sort) {
    case Sort::kSeries: return series();
    case Sort::kCondition:
    case Sort::kAtom: return series() + " > 0";
    case Sort::kName:
    case Sort::kProperty: return "close";
    case Sort::kSymbol: return stock();
    case Sort::kAggregate: return "average";
    case Sort::kFunction: return "abs";
    case Sort::kPortfolioProperty: return "value";
    case Sort::kNewName: return fmt::format("name_{}", tokens.index());
    case Sort::kNumber:
    case Sort::kCount: return "1";
    case Sort::kPeriod:
    case Sort::kWindow: return "5 day";
    case Sort::kDate: return format_day(latest());
    case Sort::kYear: return std::to_string(year_of(latest()));
    default: {
      const std::vector<std::string> all =
          names(sort, tokens.peek(tokens.peek(-1).is("not") ? -3 : -2).text);
      return spelled(sort, all.empty() ? "none" : all.front(), catalog_);
    }
  }
}

std::string spelled(Sort sort, std::string_view name, const Catalog& catalog) {
  static const std::vector<std::string_view> kKeywords = keywords();
  const bool is_taken =
      sort == Sort::kLabel || (sort != Sort::kKey && position_in(kKeywords, lower(name))) ||
      (sort == Sort::kSymbol && (catalog.find_property(name) || find_definition(catalog, name)));
  return is_plain_word(name) && !is_taken ? std::string(name) : mimsy_string(name);
}

}  // namespace mimsy::language
