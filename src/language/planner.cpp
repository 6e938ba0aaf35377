// Turns a query into a plan: decides which dates give rows.
#include "mimsy/language/planner.h"

#include <algorithm>

#include <set>
#include "mimsy/language/catalog.h"
#include "mimsy/language/conditions.h"
#include "mimsy/language/name_resolver.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using enum Node::Dates;

std::string spell_operators(std::string_view text) {
  static const std::map<char, std::string_view> kWords{
      {'+', " plus "}, {'-', " minus "}, {'*', " times "}, {'/', " over "}};
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    // A hyphen inside "30-day" or "BRK-B" is no operator.
    const bool hyphen = text[i] == '-' && i > 0 && !is_space(text[i - 1]) && text[i - 1] != '(';
    const auto word = kWords.find(text[i]);
    result += word == kWords.end() || hyphen ? text.substr(i, 1) : word->second;
  }
  return result;
}

std::string unused_name(std::string_view text, std::set<std::string>& taken) {
  std::string stem = snake_case(spell_operators(text));
  if (stem.starts_with("the_")) stem.erase(0, 4);
  if (stem.empty()) stem = "value";
  for (int copy = 1;; ++copy) {
    const std::string suffix = copy == 1 ? "" : fmt::format("_{}", copy);
    std::string name = std::string(prefix(stem, kLongestName - suffix.size())) + suffix;
    if (taken.insert(name).second) return name;
  }
}

// Plans an attribute of a repeat. One that counts "since the event" is no series, since its value
// on a date differs from one event to another. So its arithmetic is done on the repeat's rows.
class EventFormula {
 public:
  EventFormula(const Node& node, ExpressionPlanner& expressions) : expressions_(expressions) {
    find_days(node);
    value = node.since_event ? on_rows(node) : *days;
  }

  Term value;
  std::optional<Ref> days;  // those that all its series have

 private:
  static bool is_arithmetic(const Node& node) {
    const auto* function = std::get_if<Function>(&node.form);
    return node.since_event &&
           (node.is<Calculation>() || (function != nullptr && function->others.empty()));
  }

  Term plan_leaf(const Node& node) {
    const auto* since = std::get_if<SinceEvent>(&node.form);
    return since != nullptr ? expressions_.plan_series(*since->operand, "an aggregate")
                            : expressions_.plan(node, node.dates != kOwn ? days : std::nullopt);
  }

  void find_days(const Node& node) {
    if (is_arithmetic(node))
      return for_each_child(node.form, [&](const NodePtr& child) { find_days(*child); });
    const Term leaf = node.dates == kOwn ? plan_leaf(node) : NoValue{};
    if (is_series(leaf))
      days = days ? expressions_.call("both", {*days, leaf}) : std::get<Ref>(leaf);
  }

  Term on_rows(const Node& node) {
    if (!is_arithmetic(node)) {
      const Term leaf = plan_leaf(node);
      std::optional<Arithmetic> change;
      if (const auto* since = std::get_if<SinceEvent>(&node.form))
        change = since->percent ? Arithmetic::kPercentChange : Arithmetic::kSubtract;
      return is_series(leaf) ? expressions_.add(engine::OnRows{std::get<Ref>(leaf), change}) : leaf;
    }
    if (const auto* function = std::get_if<Function>(&node.form))
      return expressions_.call(function->operation->name, {on_rows(*function->operand)});
    const auto& [op, left, right] = std::get<Calculation>(node.form);
    const Term first = on_rows(*left);
    return expressions_.calculate(op, first, on_rows(*right));
  }

  ExpressionPlanner& expressions_;
};

class Planner {
 public:
  Planner(const Query& query, Purpose purpose, std::vector<std::string>& notices)
      : query_(query),
        purpose_(purpose),
        expressions_(query, plan_.steps, notices),
        range_(query.condition ? possible_dates(query.condition) : DayRange{}),
        figures_(figures_shown(query)) {}

  Plan run() {
    if (query_.for_each) plan_.answer.stocks = stock_set(query_.universe);
    rows_.attributes = name_attributes(query_);
    plan_attributes();
    if (query_.condition) condition_.emplace(*query_.condition, expressions_);
    const Ref considered = plan_considered();
    if (query_.key.formula) key_ = plan_on(considered, *query_.key.formula, "a key");
    plan_carried_attributes(considered);

    rows_.dates = choose_events(considered);
    const bool summarizes = purpose_ == Purpose::kSummary;
    if (!summarizes && !rows_.anchor && !has_constant() && (query_.top || considered != shown())) {
      rows_.dates = call("both", {rows_.dates, in_range(shown())});
    }
    for (engine::Attribute& attribute : rows_.attributes) {
      if (!rows_.anchor && is_series(attribute.value))
        attribute.value = in_range(std::get<Ref>(attribute.value));
    }
    if (summarizes && (query_.limit || !query_.order.empty())) {
      throw Error(sqlstate::kUnsupported, R"(a summary cannot have "order by" or "limit")")
          .with_hint("Use those of SQL, on the rows that it gives.");
    }
    if (!summarizes && !rows_.anchor) plan_ordering(considered);
    plan_.answer.output = summarizes ? engine::Pass::Output(plan_summary()) : rows_;
    give_notices();

    add_prefilters(plan_, range_);
    if (purpose_ != Purpose::kSteadyRows) focus_reads(plan_, range_);
    return std::move(plan_);
  }

 private:
  Ref call(std::string_view function, std::vector<Term> arguments) {
    return expressions_.call(function, std::move(arguments));
  }

  Ref in_range(Ref series) {
    const auto [first, last] = ends_of(range_);
    return range_ == DayRange{} ? series : call("between", {series, first, last});
  }

  Ref calendar() { return expressions_.calendar(*query_.attributes.front().expression); }

  // Whether an attribute takes the days of the others.
  bool is_carried(const Node& attribute) const {
    return attribute.dates == kCarried || (attribute.dates == kFigure && figures_.empty());
  }

  template <class Test>
  bool any_attribute(Test test) const {
    return std::ranges::any_of(
        query_.attributes, [&](const Attribute& attribute) { return test(*attribute.expression); });
  }

  // What has no days of its own is given those of the rows.
  Ref plan_on(Ref days, const Node& node, std::string_view need) {
    return expressions_.plan_series(node, need,
                                    node.dates == kFigure ? std::optional(days) : std::nullopt);
  }

  Span unit_of_figures() const {
    Span by;
    for (const Node* figure : figures_) by = shorter_unit(by, figure->bars);
    return by;
  }

  bool has_constant() const {
    return std::ranges::any_of(rows_.attributes, [](const engine::Attribute& attribute) {
      return std::holds_alternative<double>(attribute.value);
    });
  }

  // All but those that are carried onto the others' days.
  void plan_attributes() {
    std::optional<Ref> first_repeated;
    if (!figures_.empty()) figure_days_ = expressions_.figure_days(figures_);
    for (size_t i = 0; i < rows_.attributes.size(); ++i) {
      const auto& [expression, text, name, repeat] = query_.attributes[i];
      engine::Attribute& output = rows_.attributes[i];
      output.horizon = foresight_of(*expression).horizon;
      if (repeat) std::tie(output.from, output.to) = std::pair(repeat->from, repeat->to);
      if (is_carried(*expression)) continue;
      const bool is_anchor = repeat && &query_.attributes[i] == query_.first_repeated();
      if (expression->dates == kNone) {
        output.value = is_anchor ? expressions_.plan_series(*expression, "a repeat")
                                 : expressions_.plan(*expression);
        continue;
      }
      Ref days{};
      if (query_.repeats() && expression->dates == kOwn) {
        const EventFormula formula(*expression, expressions_);
        std::tie(output.value, days) = std::pair(formula.value, *formula.days);
      } else {
        days = std::get<Ref>(output.value = expressions_.plan(*expression, figure_days_));
      }
      if (is_anchor) first_repeated = days;
      // A stock that is about to be delisted has no future, but must still have its days.
      if (attribute_days_.empty()) {
        expressions_.set_calendar(figure_days_ ? *figure_days_
                                               : expressions_.plan_present(*expression));
      }
      attribute_days_.push_back(days);
    }
    if (query_.repeats()) rows_.anchor = first_repeated ? *first_repeated : calendar();
  }

  void plan_carried_attributes(Ref considered) {
    for (size_t i = 0; i < rows_.attributes.size(); ++i) {
      const Node& expression = *query_.attributes[i].expression;
      if (!is_carried(expression)) continue;
      rows_.attributes[i].value = expressions_.plan(expression, considered);
      attribute_days_.push_back(std::get<Ref>(rows_.attributes[i].value));
    }
  }

  // True on the dates on which an attribute has a value.
  Ref shown() {
    if (!attribute_days_.empty()) return expressions_.union_of(attribute_days_);
    return call("not", {call("known", {condition_->own_days().front()})});
  }

  // True on the dates that could be events. Where only those with a value can matter, the days of
  // the condition's tests are left out.
  Ref plan_considered() {
    std::vector<Ref> days = attribute_days_;
    const bool has_carried = any_attribute([&](const Node& node) { return is_carried(node); });
    const bool counts_dropped = purpose_ == Purpose::kSummary && (condition_ || query_.top);
    if (has_carried || (counts_dropped && !days.empty())) days.push_back(calendar());
    // Rows of figures are on their periods' last days, whatever other days the condition has.
    if (condition_ && !figure_days_ &&
        (days.empty() || has_carried || counts_dropped || rows_.anchor || query_.once_in ||
         has_constant())) {
      days.insert(days.end(), condition_->own_days().begin(), condition_->own_days().end());
    }
    if (!days.empty()) return expressions_.union_of(days);
    throw Error(sqlstate::kTypeMismatch, "query has no series, so it has no dates")
        .with_hint("If this is a symbol, put it in quotes.")
        .at(query_.attributes.front().expression->position);
  }

  // Those of `dates` that pass a condition, and that the range and the group allow.
  Ref passing(ConditionPlanner* condition, Ref dates) {
    const std::optional<Ref> test =
        condition ? condition->plan(dates, false, range_) : std::nullopt;
    return in_range(
        expressions_.while_member(query_.universe, test ? call("both", {*test, dates}) : dates));
  }

  Ref choose_events(Ref considered) {
    std::optional<Ref> by;
    if (query_.top) {
      // Whether a stock is chosen must not depend on whether it will have a value to show.
      if (figure_days_) considered = days_in_contest();
      by = plan_on(considered, *query_.top->by, R"("top" or "bottom")");
      if (figure_days_) by = call("only", {*by, considered});
      const std::array days{*by, considered};
      considered = expressions_.union_of(std::span(days).first(query_.once_in ? 2 : 1));
    }
    Ref events = passing(condition_ ? &*condition_ : nullptr, considered);
    if (query_.once_in) {
      const Ref days = any_attribute([](const Node& node) { return node.dates != kNone; })
                           ? calendar()
                           : considered;
      events = call("once_in", {events, in_range(days), *query_.once_in});
    }
    if (by) events = *(places_ = plan_top(call("only", {*by, events}), considered));
    return key_ ? call("both", {events, in_range(call("known", {*key_}))}) : events;
  }

  // In each period of the figures shown, the row's day. A stock that has no row then still enters a
  // "top", on the last day of the figure by which it is judged.
  Ref days_in_contest() {
    const Ref rows = call("known", {*figure_days_});
    const Node* judged = query_.top->by.get();
    if (judged->dates != kFigure) return rows;
    const Span by = unit_of_figures();
    const Ref own = expressions_.period_lasts(expressions_.figure_days(std::array{judged}), by);
    const Ref has_row = call("among", {own, expressions_.spread(rows, own, by)});
    return call("or", {rows, call("only", {call("known", {own}), call("not", {has_row})})});
  }

  // Figures for a period compete whatever their stocks' last days in it.
  Ref plan_top(Ref entrants, Ref days) {
    const Span by = unit_of_figures();
    if (figure_days_) entrants = expressions_.at_period_ends(entrants, by);
    const engine::Key symbol{engine::Key::Kind::kSymbol};
    const std::optional<Name>& label = query_.top->label;
    const std::string method =
        fmt::format("{}{}", query_.top->lowest ? "bottom" : "top", label ? " in group" : "");
    const auto choose = [&](Ref among) {
      return located(query_.top->by->position, [&] {
        return expressions_.add(engine::CrossSection{
            stock_set(query_.universe), find_cross_section_method(method), query_.top->count,
            label ? engine::Key{engine::Key::Kind::kLabel, label->text} : symbol, among});
      });
    };
    std::optional<Ref> places;
    if (query_.top->bands) {
      for (const NodePtr& band : band_conditions(query_.top->bands)) {
        const Ref is_in = plan_condition(*band, expressions_, {entrants});
        const Ref own =
            expressions_.add(engine::Pick{choose(call("only", {entrants, is_in})), symbol});
        places = places ? call("choose", {is_in, own, *places}) : own;
      }
    } else {
      // A summary's baseline needs the stocks that were not chosen too.
      if (purpose_ != Purpose::kSummary)
        plan_.answer.stocks = {engine::StockSet::Kind::kChosen, "", {}, choose(entrants)};
      places = expressions_.add(engine::Pick{choose(entrants), symbol});
    }
    return figure_days_ ? expressions_.spread(*places, days, by) : *places;
  }

  // A key that is no attribute becomes one that is not shown.
  void add_order_key(Ref series, bool descending) {
    const std::optional<size_t> shown =
        position_in(rows_.attributes, Term(series), &engine::Attribute::value);
    const size_t place = shown.value_or(rows_.attributes.size());
    if (!shown) rows_.attributes.push_back({"", fmt::format("order key {}", place), series});
    plan_.ordering.keys.push_back({Ordering::Key::Of::kAttribute, place, descending});
  }

  void plan_ordering(Ref days) {
    Ordering& ordering = plan_.ordering;
    ordering.shown = rows_.attributes.size();
    if (query_.limit) {
      ordering.limit = query_.limit->rows + query_.limit->offset;
      ordering.skipped = query_.limit->offset;
      ordering.for_each_stock = query_.limit->for_each_stock;
    }
    for (const auto& [of, by, descending] : query_.order) {
      if (const auto named = position_in(query_.attributes, by, &Attribute::expression);
          named && by->dates != kNone) {
        ordering.keys.push_back({of, *named, descending});
      } else if (by) {
        add_order_key(in_range(plan_on(days, *by, R"("order by")")), descending);
      } else {
        ordering.keys.push_back({of, 0, descending});
      }
    }
    if (!places_ || !query_.order.empty()) return;
    if (!figure_days_ || unit_of_figures() != Span{})
      ordering.keys.push_back({Ordering::Key::Of::kDate, 0, false});
    add_order_key(*places_, false);
  }

  engine::EventSummary plan_summary() {
    const NodePtr ranges = query_.condition ? date_ranges_in(query_.condition) : nullptr;
    std::optional<ConditionPlanner> allowed;
    if (ranges) allowed.emplace(*ranges, expressions_);
    using enum engine::Key::Kind;
    const auto& [kind, formula, label] = query_.key;
    return {rows_,
            passing(allowed ? &*allowed : nullptr, shown()),
            kind,
            {kind != KeyKind::kLabel ? kNone
             : label                 ? kLabel
                                     : kSymbol,
             label.value_or("")},
            key_ ? std::optional(in_range(*key_)) : std::nullopt,
            formula && formula->is<Bands>() ? std::get<Bands>(formula->form).names
                                            : std::vector<std::string>()};
  }

  void give_notices() {
    const auto check = [&](const NodePtr& node, std::string_view part) {
      const Foresight foresight = node ? foresight_of(*node) : Foresight{};
      if (!foresight.horizon.any()) return;
      expressions_.notice(fmt::format(R"({} reads the future, in "{}")", part, foresight.phrase));
    };
    check(query_.key.formula, "the key");
    check(query_.condition, "the condition");
    if (query_.top) check(query_.top->by, query_.top->lowest ? "\"bottom\"" : "\"top\"");
  }

  const Query& query_;
  Purpose purpose_;
  Plan plan_;
  engine::Rows rows_;
  ExpressionPlanner expressions_;
  DayRange range_;
  std::vector<const Node*> figures_;
  std::optional<Ref> figure_days_;
  std::optional<Ref> places_;  // in a "top"
  std::optional<ConditionPlanner> condition_;
  std::optional<Ref> key_;
  std::vector<Ref> attribute_days_;
};

}  // namespace

std::vector<const Node*> figures_shown(const Query& query) {
  std::vector<const Node*> figures;
  for (const Attribute& attribute : query.attributes) {
    if (attribute.expression->dates == kOwn) return {};
    if (attribute.expression->dates == kFigure) figures.push_back(attribute.expression.get());
  }
  return figures;
}

Plan make_plan(const Query& query, Purpose purpose, std::vector<std::string>& notices) {
  return Planner(query, purpose, notices).run();
}

std::vector<engine::Attribute> name_attributes(const Query& query) {
  std::set<std::string> taken{"date"};
  if (query.for_each || query.save) taken.insert("symbol");
  if (query.repeats()) taken.insert({"event", "step"});

  std::vector<engine::Attribute> named(query.attributes.size());
  for (size_t i = 0; i < named.size(); ++i) {
    const std::optional<Name>& name = query.attributes[i].name;
    if (!name) continue;
    named[i].name = name->text;
    named[i].column = prefix(named[i].name, kLongestName);
    if (!taken.insert(named[i].column).second) {
      throw Error(sqlstate::kDuplicateColumn, "the result already has a column named \"{}\"",
                  named[i].column)
          .at(name->position);
    }
  }
  for (size_t i = 0; i < named.size(); ++i) {
    if (query.attributes[i].name) continue;
    named[i].name = query.attributes[i].text;
    named[i].column = unused_name(named[i].name, taken);
  }
  return named;
}

}  // namespace mimsy::language
