// Writes out a definition where it is used.
#include <fmt/format.h>

#include "mimsy/language/formula_parser.h"
#include "mimsy/language/name_resolver.h"
#include "mimsy/language/parser.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

// A default is resolved in no query's names.
const Names kNoNames;

}  // namespace

std::optional<NamedObject> Resolver::definition_named(std::string_view name,
                                                      const Names& names) const {
  if (names.is_indicator) return indicator_named(name);
  if (catalog_.find_property(name)) return {};
  const std::optional<NamedObject> stored = find(ObjectKind::kDefinition, name);
  return stored ? stored : indicator_named(name);
}

NodePtr Resolver::apply(const NamedObject& definition, const Scope& scope, const Place& place,
                        std::span<const NodePtr> arguments, std::optional<std::string> portfolio) {
  Names names;
  names.position = place.position;
  names.definitions = place.names().definitions;
  names.portfolio = std::move(portfolio);
  names.is_indicator = definition.is_indicator;

  return located(place.position, [&] {
    // Only the definition being created has no body, and expand() reports its use as a cycle.
    if (definition.body.empty()) return expand(definition.name, nullptr, std::move(names), scope);
    // An argument that is null or left off the end takes its default, if it has one.
    const std::vector<NodePtr> defaults = parameters_of(definition).defaults;
    std::vector<Names::Argument> given;
    for (size_t i = 0; i < std::max(arguments.size(), defaults.size()); ++i) {
      if (i < arguments.size() && arguments[i]) {
        given.push_back({arguments[i], &place.names()});
      } else if (defaults[i]) {
        given.push_back({make_node(place.position, defaults[i]->form), &kNoNames});
      }
    }
    std::vector<NodePtr> known;
    for (const auto& [argument, whose] : given) {
      const auto* bare = std::get_if<BareName>(&argument->form);
      known.push_back(bare != nullptr && whose->is_open(bare->name) ? nullptr : argument);
    }
    const ParsedDefinition parsed = parse_definition(definition, known, catalog_.today());
    for (size_t i = 0; i < given.size(); ++i) names.arguments[parsed.parameters[i]] = given[i];
    return expand(definition.name, parsed.body, std::move(names), scope);
  });
}

NodePtr Resolver::expand(const std::string& name, const NodePtr& body, Names names, Scope scope) {
  const std::string label = (names.portfolio ? "portfolio " : "") + lower(name);
  std::vector<std::string>& path = names.definitions;
  // An indicator is in no cycle, though a user's definition may have its name.
  const auto first = names.is_indicator ? path.end() : std::ranges::find(path, label);
  if (first != path.end() || !body) {
    throw Error(sqlstate::kCycle, "\"{}\" is defined in terms of itself", name)
        .with_detail(fmt::format("The cycle is {}, {}.", fmt::join(first, path.end(), ", "), label))
        .with_hint(
            path.end() - first == 1
                ? R"(It may use its own value "1 day ago", if it ends with "starting at" and a first such value.)"
                : "");
  }
  if (path.size() == kDeepestNesting) {
    throw Error(sqlstate::kTooComplex, "definitions nest more than {} deep", kDeepestNesting);
  }
  path.push_back(label);
  names.is_recursive = body->is<Recursive>();
  names.bind_atoms(body, catalog_, uses_);
  scope.names = &names;
  return resolve(body, scope);
}

// The window is the argument n. The operand is the argument x, or if there is none, the stock.
// Null if the definition cannot be used so.
NodePtr Resolver::apply_as_aggregate(const NamedObject& definition, const Aggregate& written,
                                     const Place& place) {
  const ParsedDefinition parsed = parameters_of(definition);
  const std::optional<size_t> window = position_in(parsed.parameters, "n");
  const std::optional<size_t> series = position_in(parsed.parameters, "x");
  const bool is_plain =
      !written.ahead && !written.extent && !written.level && written.others.empty();
  if (!is_plain || (written.period ? !window : !series && !definition.is_indicator)) return nullptr;
  std::vector<NodePtr> arguments(parsed.parameters.size());
  if (written.period) {
    if (!std::holds_alternative<int>(*written.period)) {
      throw Error(sqlstate::kBadArgument, R"(aggregate "{}" needs a period in days)",
                  definition.name)
          .at(place.position);
    }
    arguments[*window] =
        make_node(place.position, Number{static_cast<double>(std::get<int>(*written.period))});
  }
  if (series) {
    // A bare symbol is also the stock whose properties the definition reads.
    const auto* bare = std::get_if<BareName>(&written.operand->form);
    const bool is_symbol =
        bare != nullptr && !place.names().gives(bare->name) && !is_property(bare->name.text) &&
        (catalog_.find_symbol(bare->name.text) || same_word(bare->name.text, "stock"));
    if (!is_symbol || !parsed.defaults[*series]) arguments[*series] = written.operand;
    return apply(definition, is_symbol ? scope_for(bare->name, place) : place.scope, place,
                 arguments);
  }
  return apply_to_stock(definition, written.operand, arguments, place);
}

// The stock may be under bars and views, as in "weekly ibm in usd".
NodePtr Resolver::apply_to_stock(const NamedObject& definition, const NodePtr& stock,
                                 std::span<const NodePtr> arguments, const Place& place) {
  if (const auto* viewed = std::get_if<Viewed>(&stock->form)) {
    return with_view(*viewed, place.position,
                     [&] { return apply_to_stock(definition, viewed->operand, arguments, place); });
  }
  if (const auto* bars = std::get_if<Bars>(&stock->form)) {
    const Span outer = std::exchange(bars_, bars->unit);
    NodePtr applied = apply_to_stock(definition, bars->operand, arguments, place);
    bars_ = outer;
    return applied;
  }
  const auto* symbol = std::get_if<BareName>(&stock->form);
  if (symbol == nullptr ||
      (is_property(symbol->name.text) && !catalog_.find_symbol(symbol->name.text))) {
    throw Error(sqlstate::kSyntax,
                R"(aggregate "{}" takes a symbol, or "stock" for the current one)", definition.name)
        .at(place.position);
  }
  return apply(definition, scope_for(symbol->name, place), place, arguments);
}

NodePtr Resolver::resolve(const Recursive& recursive, const Place& place) {
  const size_t depth = place.names().definitions.size();
  const NodePtr body = resolve_like(recursive.left, place.scope);
  const NodePtr seed = resolve_like(recursive.right, place.scope);
  if (seed->open_depth != 0 || (body->open_depth != 0 && body->open_depth != depth)) {
    throw Error(
        sqlstate::kCycle,
        "a previous value cannot be used in a start, or be passed to another recursive definition")
        .at(place.position);
  }
  if (body->open_depth == 0) {
    throw Error(sqlstate::kSyntax,
                R"(this definition has "starting at", but does not use its previous value)")
        .with_hint(R"(Write its name, and "1 day ago".)")
        .at(place.position);
  }
  return place.make(Recursive{body, seed, depth});
}

NodePtr Resolver::as_previous(const Offset& offset, const Place& place) {
  const Names& names = place.names();
  const auto* bare = std::get_if<BareName>(&offset.operand->form);
  if (!names.is_recursive || bare == nullptr || offset.distance != Period(-1) ||
      !same_word(bare->name.text, names.definitions.back()))
    return nullptr;
  return place.make(Previous{names.definitions.size()});
}

}  // namespace mimsy::language
