// The aggregates and functions that queries can name.
#include "mimsy/language/aggregates.h"

#include "mimsy/sinks/cross_sections.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

constexpr const char* kLaterHint = R"(To read its value on a day to come, write "later".)";

const Operation* find_with_role(std::string_view name, Role role,
                                std::optional<size_t> arity = {}) {
  const Operation* operation = find_operation(name, arity);
  return operation != nullptr && operation->role == role ? operation : nullptr;
}

bool cross_section_gives(std::string_view word, CrossSectionMethod::Gives gives) {
  const CrossSectionMethod* method = find_cross_section_method(aggregate_name(word));
  return method != nullptr && method->gives == gives;
}

// Some aggregates take only a number of days, and not a calendar span or the whole history.
void require_past_days(const Aggregate& aggregate) {
  if (!aggregate.period || !std::holds_alternative<int>(*aggregate.period)) {
    throw Error(sqlstate::kBadArgument, "aggregate \"{}\" needs a period in days",
                aggregate.name.text);
  }
}

bool needs_two_series(std::string_view word) {
  return is_in_list(lower(word), "correlation beta covariance");
}

void check_arguments(const Aggregate& aggregate, const Operation& operation) {
  if (operation.name == "quantile" && !aggregate.level) {
    throw Error(sqlstate::kSyntax, "this quantile does not say which")
        .with_hint(R"(Write "the 20 day 80% quantile of X", or "the quantile of X out of 7".)");
  }
  if (needs_two_series(operation.name) && aggregate.others.empty()) {
    throw Error(sqlstate::kSyntax, "aggregate \"{}\" takes two series", operation.name)
        .with_hint(fmt::format("Write \"{} of X with Y\".", operation.name));
  }
  if (operation.parameters.back().kind == Kind::kDays) require_past_days(aggregate);
  if (operation.role == Role::kStatistic && !aggregate.period && !aggregate.extent) {
    throw Error(sqlstate::kBadArgument, "aggregate \"{}\" needs a window or a period",
                operation.name)
        .with_hint(fmt::format(R"(Write "the 20 day {0} of X", or "the {0} of X in 2017".)",
                               operation.name));
  }
}

}  // namespace

std::string aggregate_name(std::string_view word) {
  return same_word(word, "avg") ? "average" : lower(word);
}

std::vector<std::string> built_in_aggregates() {
  std::vector<std::string> names{std::string(kCount)};
  for (const Operation& operation : operations()) {
    if (operation.role == Role::kAggregate || operation.role == Role::kStatistic)
      names.push_back(operation.name);
  }
  for (const CrossSectionMethod& method : cross_section_methods()) {
    if (is_rank(method.name)) names.emplace_back(method.name);
  }
  names.insert(names.end(), {"tercile", "quartile", "quintile"});
  return sorted_unique(std::move(names));
}

bool is_built_in(std::string_view word) {
  return same_word(word, kCount) || is_rank(word) || is_statistic(word) ||
         find_with_role(aggregate_name(word), Role::kAggregate) != nullptr;
}

bool hides_property(std::string_view word) {
  return is_in_list(aggregate_name(word), "average sum min max move pcmove");
}

bool is_statistic(std::string_view word) {
  return find_with_role(lower(word), Role::kStatistic) != nullptr;
}

bool counts_days(std::string_view word) {
  return is_in_list(lower(word), "count share longest_streak");
}

bool takes_two_series(std::string_view word) {
  return needs_two_series(word) ||
         find_operation(lower(word) + std::string(kWithSuffix)) != nullptr;
}

bool goes_across(std::string_view word) {
  return same_word(word, kCount) || same_word(word, kShare) ||
         cross_section_gives(word, CrossSectionMethod::Gives::kAggregate);
}

int quantiles_named(std::string_view word) {
  const std::string name = lower(word);
  return name == "tercile"    ? 3
         : name == "quartile" ? 4
         : name == "quintile" ? 5
         : name == "decile"   ? 10
                              : 0;
}

bool is_rank(std::string_view word) {
  return cross_section_gives(word, CrossSectionMethod::Gives::kRank) || quantiles_named(word) != 0;
}

bool is_for_each_stock(std::string_view method) {
  return is_rank(method) || is_in_list(lower(method), "ntile zscore scale winsorized neutral");
}

bool is_reserved(std::string_view word) {
  return same_word(word, kCount) ||
         find_with_role(aggregate_name(word), Role::kAggregate) != nullptr ||
         is_in_list(lower(word), "rank percentile decile abs log exp sqrt");
}

const Operation* find_function(std::string_view word) {
  return find_with_role(lower(word), Role::kCall);
}

void resolve_aggregate(Aggregate& aggregate, const Catalog& catalog) {
  std::string& name = aggregate.name.text;
  // A user's aggregate may have the name of a statistic.
  if (is_built_in(name) &&
      (is_reserved(name) || !catalog.find_object(ObjectKind::kAggregate, name))) {
    name = (is_rank(name) ? "window_" : "") + aggregate_name(name);
    if (name == kCount) return;
    check_arguments(aggregate, *find_operation(name));
    if (aggregate.others.size() == 1 && !needs_two_series(name)) name += kWithSuffix;
  } else if (const auto object = catalog.find_object(ObjectKind::kAggregate, name)) {
    aggregate.user = catalog.function_of(*object);
    if (aggregate.user->takes_series) require_past_days(aggregate);
    if (aggregate.extent || aggregate.ahead) {
      throw Error(sqlstate::kUnsupported, R"(aggregate "{}" {})", name,
                  aggregate.ahead ? R"(cannot follow "next")" : "takes a window, and no period")
          .with_hint(aggregate.ahead ? kLaterHint : "");
    }
  } else if (aggregate.ahead && find_definition(catalog, name)) {
    throw Error(sqlstate::kUnsupported, R"(a definition cannot follow "next")")
        .with_hint(kLaterHint);
  } else {
    throw Error(sqlstate::kUnknownFunction, "unknown aggregate \"{}\"", abbreviate(name))
        .with_hint(
            catalog.find_property(name) || catalog.find_object(ObjectKind::kDefinition, name)
                ? fmt::format(
                      R"(That is a property, so just a symbol follows it, as in "weekly {} of ibm".)",
                      name)
                : did_you_mean(name, joined(catalog.object_names(ObjectKind::kAggregate),
                                            built_in_aggregates())));
  }
  if (aggregate.ahead && find_operation(std::string(kNextPrefix) + name) == nullptr) {
    throw Error(sqlstate::kUnsupported, R"(aggregate "{}" cannot follow "next")", name)
        .with_hint(kLaterHint);
  }
}

}  // namespace mimsy::language
