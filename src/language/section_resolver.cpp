// Resolves what goes across stocks.
#include "mimsy/language/aggregates.h"
#include "mimsy/language/name_resolver.h"
#include "mimsy/language/planner.h"
#include "mimsy/text.h"

namespace mimsy::language {

// A bare word is a column of the master, unless it is a series.
void Resolver::resolve_neutral(CrossSection& section, const Place& place) {
  constexpr size_t kMostRegressors = 20;
  if (section.others.size() > kMostRegressors) {
    throw Error(sqlstate::kLimit, "a series cannot be neutral to more than {} others",
                kMostRegressors)
        .at(place.position);
  }
  for (const NodePtr& other : std::exchange(section.others, {})) {
    const auto* bare = std::get_if<BareName>(&other->form);
    const std::optional<Name> name =
        bare != nullptr ? place.names().plain(bare->name) : std::nullopt;
    if (!name || is_property(name->text) || !find_label(catalog_.labels(), name->text)) {
      section.others.push_back(other);
    } else if (std::exchange(section.label, bare->name)) {
      throw Error(sqlstate::kUnsupported,
                  "a series can be neutral to only one column of the master")
          .at(place.position);
    }
  }
}

NodePtr Resolver::resolve(const CrossSection& written, const Place& place) {
  CrossSection section = written;
  section.method.text = aggregate_name(section.method.text);
  std::string& method = section.method.text;
  if (method == "neutral") resolve_neutral(section, place);
  const Scope each = place.scope.applied_to({});
  const std::optional<Name> bands =
      section.label && method != "neutral" && bands_named(*section.label, each) ? section.label
                                                                                : std::nullopt;
  if (const int count = quantiles_named(method); count != 0 && method != "decile") {
    method = "ntile";
    section.count = count;
  }
  if (method == "ntile" ? section.count == 0 : method == "quantile" && !section.level) {
    throw Error(sqlstate::kSyntax, "this quantile does not say which")
        .with_hint(
            R"(Write "the 80% quantile of X across stocks", or "the quantile of X out of 7".)")
        .at(place.position);
  }
  if ((section.label || is_for_each_stock(method)) && !place.scope.has_stock()) {
    throw Error(sqlstate::kSyntax, R"({} needs "for each stock")",
                !is_for_each_stock(method) ? "\"across its\""
                : is_rank(method)          ? "a " + method
                                           : "this")
        .with_hint(R"(For one stock, give it a name with "define", and write "NAME of ibm".)")
        .at(place.position);
  }
  // With no stocks to read, the answer would be silently empty, so let the catalog say why.
  if (!assumed_) catalog_.explain_absence(true);
  section.symbol = place.scope.symbol;
  if (section.stocks)
    section.stocks = std::make_shared<Universe>(resolve(*section.stocks, place.names()));
  if (bands && !is_for_each_stock(method)) section.stocks = std::make_shared<Universe>();
  if (bands) section.label.reset();
  if (section.label && !place.names().is_open(*section.label)) {
    section.label->text = place.at(*section.label, [&] {
      return require_label(catalog_, plain_name(*section.label, place.names()).text);
    });
  }
  const Universe* outer = std::exchange(stocks_, section.stocks ? section.stocks.get() : stocks_);
  section.operand = resolve(section.operand, each);
  for (const NodePtr& other : std::exchange(section.others, {})) {
    const NodePtr series = resolve_like(other, each);
    if (!series->is<Bands>() || method != "neutral") {
      require_one_currency(*series, "taken together");
      section.others.push_back(series);
      continue;
    }
    // Each band but the first has a constant of its own.
    const std::vector<NodePtr> conditions = band_conditions(series);
    for (const NodePtr& condition : std::span(conditions).subspan(1)) {
      section.others.push_back(
          place.make(Choice{condition, place.make(Number{1}), place.make(Number{0})}));
    }
  }
  if (method == kShare) require_condition(*section.operand, kShare);
  if (!counts_days(section.method.text)) {
    as_expression(section.operand);
    if (!section.label || !keeps_currencies_apart(section.label->text)) {
      require_one_currency(*section.operand,
                           is_rank(method) || method == "ntile" ? "ranked" : "taken together");
    }
  }
  if (section.condition) section.condition = resolve(section.condition, each);
  stocks_ = outer;
  return bands ? across_bands(section, *bands, place) : place.make(std::move(section));
}

void Resolver::resolve_analysis(Query& query) {
  const Day first = query.condition ? possible_dates(query.condition).first : kFirstDay;
  for (const Attribute& attribute : query.attributes) {
    refuse_future(*attribute.expression, first, "a factor");
    require_one_currency(*attribute.expression, "ranked");
  }
  if (query.condition) refuse_future(*query.condition, first, "the condition of an analysis");
  uses_.properties.insert({require_property(catalog_, "close"), "ret"});
  // A group's own latest date may be that of a member which has long been delisted.
  const Days market = catalog_.market_days({}, 1)->days;
  query.analysis->latest =
      std::max(latest_.of_market(), market.empty() ? kFirstDay : market.last());
}

}  // namespace mimsy::language
