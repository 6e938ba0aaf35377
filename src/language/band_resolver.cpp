// Resolves the uses of bands, which stand where a group or a column of the master does. Each use
// becomes conditions on the band's number, so nothing below the language knows of them.
#include <fmt/format.h>

#include "mimsy/language/formula_parser.h"
#include "mimsy/language/name_resolver.h"
#include "mimsy/language/parser.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

bool has_bands(const NamedObject& definition) {
  if (lower(definition.body).find("bands") == std::string::npos) return false;
  const Tokens tokens(definition.body, kFirstDay);
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.comes("in bands (", i)) return true;
  }
  return false;
}

std::optional<size_t> place_of_band(const NodePtr& bands, std::string_view name) {
  return position_in(std::get<Bands>(bands->form).names, lower(name), lower);
}

}  // namespace

std::vector<NodePtr> band_conditions(const NodePtr& bands) {
  std::vector<NodePtr> conditions(std::get<Bands>(bands->form).names.size());
  for (size_t i = 0; i < conditions.size(); ++i) {
    const NodePtr number = make_node(bands->position, Number{static_cast<double>(i + 1)});
    conditions[i] = make_node(bands->position, Compare{Comparison::kEqual, bands, number, {}});
  }
  return conditions;
}

// A stock has the same band wherever that is used: among all stocks, and under no view.
NodePtr Resolver::resolve(const Bands& written, const Place& place) {
  static const Universe kAllStocks;
  const Universe* outer = std::exchange(stocks_, &kAllStocks);
  const View view = std::exchange(view_, {});
  const NodePtr number = resolve_like(written.operand, place.scope);
  stocks_ = outer;
  view_ = view;
  refuse_future(*number, kFirstDay, "a band");
  return place.make(Bands{number, written.names});
}

NodePtr Resolver::bands_named(const Name& name, const Scope& scope) {
  const std::optional<Name> plain = scope.names->plain(name);
  const std::optional<NamedObject> definition =
      plain ? definition_named(plain->text, *scope.names) : std::nullopt;
  if (!definition || !has_bands(*definition)) return nullptr;
  return resolve(make_node(name.position, BareName{{plain->text, name.position}}), scope);
}

NodePtr Resolver::in_band(const NodePtr& bands, std::string_view name) {
  if (const std::optional<size_t> place = place_of_band(bands, name))
    return band_conditions(bands)[*place];
  throw Error(sqlstate::kUnknownObject, R"(there is no band "{}")", abbreviate(name))
      .with_hint(
          fmt::format("The bands are {}.", fmt::join(std::get<Bands>(bands->form).names, ", ")));
}

// The name may be that of the band alone, as in "small", or follow its definition's, as in
// "size.small".
NodePtr Resolver::find_band(const std::string& name, size_t position) {
  Names names;
  names.position = position;
  const Scope each{&names, true, {}};
  std::vector<std::pair<std::string, std::string>> matches;
  for (const std::string& defined : catalog_.object_names(ObjectKind::kDefinition)) {
    const NamedObject definition = *catalog_.find_object(ObjectKind::kDefinition, defined);
    if (!has_bands(definition) || !parameters_of(definition).parameters.empty()) continue;
    const std::string band =
        lower(name).starts_with(lower(defined) + ".") ? name.substr(defined.size() + 1) : name;
    const NodePtr body = parse_definition(definition, {}, catalog_.today()).body;
    if (body->is<Bands>() && place_of_band(body, band)) matches.emplace_back(defined, band);
  }
  if (matches.size() > 1) {
    throw Error(sqlstate::kAmbiguous, R"("{}" is a band of both "{}" and "{}")", name,
                matches[0].first, matches[1].first)
        .with_hint(fmt::format(R"(Write "{}.{}".)", matches[0].first, name));
  }
  if (matches.empty()) return nullptr;
  if (++bands_open_ > kDeepestNesting / 10)
    throw Error(sqlstate::kCycle, R"(the band "{}" is defined in terms of itself)", name);
  const NodePtr bands = bands_named({matches[0].first, position}, each);
  --bands_open_;
  return bands ? in_band(bands, matches[0].second) : nullptr;
}

// The cross-section is taken once for each band, and a stock gets that of its own.
NodePtr Resolver::across_bands(const CrossSection& section, const Name& name, const Place& place) {
  const std::vector<NodePtr> own = band_conditions(bands_named(name, place.scope));
  const std::vector<NodePtr> each = band_conditions(bands_named(name, place.scope.applied_to({})));
  NodePtr result = place.make(Number{NAN});
  for (size_t i = 0; i < own.size(); ++i) {
    CrossSection part = section;
    part.condition =
        section.condition ? place.make(Logic{true, section.condition, each[i]}) : each[i];
    result = place.make(Choice{own[i], place.make(std::move(part)), result});
  }
  return result;
}

}  // namespace mimsy::language
