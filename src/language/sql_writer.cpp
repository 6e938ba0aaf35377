// Writes a plan as one SQL statement.
#include "mimsy/language/sql_writer.h"

#include <fmt/format.h>

#include "mimsy/language/sql_text.h"
#include "mimsy/overloaded.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

// How a step appears in the statement.
struct Slot {
  size_t uses = 0;
  size_t level = 0;  // the first subquery that can work it out, among those of its scope
  bool is_prefilter = false;

  bool is_named() const { return uses > 1; }
};

std::string sql_date(Day day) { return sql_string(format_day(day)); }
std::string sql_dates(DayRange dates) {
  return sql_date(dates.first) + ", " + sql_date(dates.last);
}
std::string sql_symbol(const std::optional<std::string>& symbol) {
  return symbol ? sql_string(*symbol) : "symbol";
}

std::string sql_key(const engine::Key& key) {
  if (key.kind != engine::Key::Kind::kLabel)
    return key.kind == engine::Key::Kind::kNone ? "''" : sql_symbol(key.symbol);
  return fmt::format("mimsy.label({}, {})", sql_symbol(key.symbol), sql_string(key.column));
}

std::string sql_viewed(const engine::Read& read) {
  const auto& [shares, periods, currency] = read.view;
  return fmt::format("mimsy.series_as({}, {}, {}, {}, {}, {}, {}, {}, '{}')",
                     sql_symbol(read.symbol), sql_string(read.property),
                     shares == Shares::kAsStored, sql_string(currency), periods.back,
                     periods.is_first_reported, periods.count, periods.months,
                     kTrailingFolds.at(static_cast<size_t>(periods.fold)));
}

// The subqueries of one pass. What is the same for every stock is worked out before any pass, and
// so has its slot in `shared`.
class Pipeline {
 public:
  Pipeline(const engine::Plan& plan, engine::Pass pass, std::vector<Slot>& shared,
           std::string prefix)
      : plan_(plan),
        steps_(plan.steps),
        pass_(std::move(pass)),
        shared_(shared),
        own_(shared.size()),
        prefix_(std::move(prefix)) {}

  // Counts the uses of `results`, and of the stocks' steps that they need.
  void need(std::span<const engine::Ref> results) {
    for (const engine::Ref result : results) use(result, pass_.stocks.has_value());
    for (size_t i = own_.size(); i-- > 0;) {
      if (own_[i].uses != 0)
        for_each_input(steps_[{i}].form, [&](engine::Ref input) { use(input, true); });
    }
  }

  void use(engine::Ref ref, bool is_for_each_stock) {
    const engine::Step& step = steps_[ref];
    if (step.scope == engine::Step::Scope::kRow)
      return for_each_input(step.form, [&](engine::Ref input) { use(input, is_for_each_stock); });
    const bool is_input = is_for_each_stock && step.scope == engine::Step::Scope::kQuery;
    slot(ref).uses += is_input || step.as<engine::CrossSection>() != nullptr ? 2 : 1;
    if (is_input) inputs_.push_back(ref);
  }

  // The shared steps that its stocks use.
  const std::vector<engine::Ref>& inputs() const { return inputs_; }

  void set_level(engine::Ref ref) {
    for_each_input(steps_[ref].form, [&](engine::Ref input) {
      if (steps_[input].scope != steps_[ref].scope) return;
      slot(ref).level =
          std::max(slot(ref).level, slot(input).level + (slot(input).is_named() ? 1 : 0));
    });
  }

  // Each prefilter comes as early as it can, and what it does not need comes after it.
  void add_stocks() {
    if (!pass_.stocks) return;
    add_subquery({list_stocks(*pass_.stocks) + " AS symbol"});
    std::vector<std::vector<engine::Ref>> stages;
    for (const engine::Ref prefilter : pass_.prefilters) stages.push_back({prefilter});
    stages.push_back(inputs_of(pass_.output));
    std::set<engine::Ref> placed;
    for (size_t stage = 0, least = 0; stage < stages.size(); ++stage) {
      for (const engine::Ref ref : steps_needed(steps_, stages[stage])) {
        if (own_[ref.step].uses == 0 || !placed.insert(ref).second) continue;
        own_[ref.step].level = least;
        set_level(ref);
      }
      if (stage == pass_.prefilters.size()) break;
      Slot& prefilter = slot(pass_.prefilters[stage]);
      prefilter.is_prefilter = true;
      least = std::max(least, prefilter.level + 1);
    }
    add_levels(own_, [&](engine::Ref ref) { return expression(ref); });
  }

  template <class Write>
  void add_levels(const std::vector<Slot>& slots, Write write) {
    std::map<size_t, std::vector<std::string>> levels;
    std::map<size_t, std::vector<std::string>> tests;
    for (size_t i = 0; i < slots.size(); ++i) {
      if (slots[i].is_named())
        levels[slots[i].level].push_back(write(engine::Ref{i}) + " AS " + name({i}));
      if (slots[i].is_prefilter) {
        tests[slots[i].level].push_back(
            fmt::format("mimsy.ever({}, {})", name({i}), sql_dates(pass_.prefilter_dates)));
      }
    }
    for (auto& [level, columns] : levels) {
      add_subquery(std::move(columns));
      if (tests.contains(level))
        from_ += fmt::format(" WHERE {}", fmt::join(tests[level], " AND "));
    }
  }

  void add_subquery(std::vector<std::string> columns) {
    if (!from_.empty()) columns.insert(columns.begin(), "*");
    const std::string own = fmt::format("{}{}", prefix_, subqueries_.size() + 1);
    subqueries_.push_back(fmt::format("{} AS (\n  SELECT {}\n  {}OFFSET 0)", own,
                                      fmt::join(columns, ",\n         "),
                                      from_.empty() ? "" : from_ + " "));
    from_ = "FROM " + own;
  }

  std::string select(std::span<const std::string> columns) const {
    if (from_.empty()) return fmt::format("SELECT {}", fmt::join(columns, ", "));
    return fmt::format("WITH {}\nSELECT {}\n{}", fmt::join(subqueries_, ",\n"),
                       fmt::join(columns, ",\n       "), from_);
  }

  std::string expression(engine::Ref ref) const {
    return std::visit<std::string>(
        Overloaded{
            [](const engine::Read& read) {
              if (!read.view.is_plain()) return sql_viewed(read);
              return fmt::format(
                  "mimsy.{}({}, {}{})", read.view.shares == Shares::kToday ? "series" : "raw",
                  sql_symbol(read.symbol), sql_string(read.property),
                  read.margin == 0 ? ""
                                   : fmt::format(", {}, {}", sql_dates(read.dates), read.margin));
            },
            [&](const engine::Call& call) {
              std::vector<std::string> arguments;
              for (const engine::Term& argument : call.arguments)
                arguments.push_back(term(argument));
              return fmt::format("mimsy.{}({})", call.operation->name, fmt::join(arguments, ", "));
            },
            [](const engine::SingleDay& single) {
              return fmt::format("CAST('{{{}: 1}}' AS mimsy.series)", format_day(single.day));
            },
            [](const engine::Membership& member) {
              if (!member.column.empty()) {
                return fmt::format(
                    "CAST(CASE WHEN pg_catalog.texteq(pg_catalog.lower({} COLLATE "
                    "pg_catalog.\"C\"), "
                    "{}) THEN '{{{}: 1}}' ELSE '{{}}' END AS mimsy.series)",
                    sql_key({engine::Key::Kind::kLabel, member.column}),
                    sql_string(lower(member.group)), format_day(kFirstDay));
              }
              return fmt::format("mimsy.membership(symbol, {})", sql_string(member.group));
            },
            [](const engine::PortfolioSeries& of) {
              return fmt::format("mimsy.portfolio_series({}, {}, {}, {})", sql_string(of.portfolio),
                                 sql_string(of.function),
                                 of.is_of_stock ? sql_symbol(of.symbol) : "''",
                                 sql_string(of.currency));
            },
            [&](const engine::SqlExpression& sql) {
              return sql.before + (sql.input ? term(*sql.input) : "") + sql.after;
            },
            [&](const engine::Recurrence& recurrence) {
              std::vector<std::string> arguments;
              for (const engine::Ref input : recurrence.arguments) arguments.push_back(term(input));
              return fmt::format("mimsy.recurrence({}, {})", sql_string(recurrence.program),
                                 fmt::join(arguments, ", "));
            },
            [&](const engine::CrossSection& section) {
              std::string key = sql_key(section.key);
              if (section.is_in_groups()) {
                key = fmt::format(
                    "pg_catalog.textcat({}, pg_catalog.textcat(pg_catalog.chr({}), symbol))", key,
                    int{kBeforeSymbol});
              }
              return fmt::format("mimsy.section_agg('{}', {}, {}, {}, {})", section.method->name,
                                 section.count, key, term(section.series),
                                 sql_dates(section.dates));
            },
            [&](const engine::Pick& pick) {
              return fmt::format("mimsy.pick({}, {})", term(pick.from), sql_key(pick.key));
            },
            [](const auto&) -> std::string {
              throw std::logic_error("this step is no SQL expression");
            }},
        steps_[ref].form);
  }

  std::string term(const engine::Term& value) const {
    return std::visit<std::string>(
        Overloaded{[&](engine::Ref ref) {
                     return (is_own(ref) ? own_ : shared_)[ref.step].is_named() ? name(ref)
                                                                                : expression(ref);
                   },
                   [](double number) { return fmt::format("{}", number); },
                   [](engine::NoValue) { return "'NaN'::double precision"; },
                   [](Period period) { return sql_period(period); },
                   [](Date date) { return sql_date(date.day); }},
        value);
  }

  // For a place that takes any type.
  std::string typed(const engine::Term& value) const {
    return std::holds_alternative<double>(value) ? "CAST(" + term(value) + " AS double precision)"
                                                 : term(value);
  }

 private:
  bool is_own(engine::Ref ref) const { return steps_[ref].scope != engine::Step::Scope::kQuery; }
  Slot& slot(engine::Ref ref) { return (is_own(ref) ? own_ : shared_)[ref.step]; }

  // The number keeps a name from being a keyword, or another's name.
  std::string name(engine::Ref ref) const {
    if (ref == plan_.answer.rows().dates) return "days";
    return sql_alias(
        fmt::format("{}_{}", prefix(snake_case(name_of(steps_[ref])), 50), ref.step + 1));
  }

  std::string list_stocks(const engine::StockSet& stocks) const {
    using enum engine::StockSet::Kind;
    if (stocks.kind == kStocksAndFunds) return "mimsy.stocks_and_funds()";
    if (stocks.kind == kEverySymbol) return "mimsy.stocks()";
    if (stocks.kind == kGroup) return "mimsy.members(" + sql_string(stocks.group) + ")";
    if (stocks.kind == kChosen) return "mimsy.keys(" + term(*stocks.chosen) + ")";
    std::vector<std::string> literals(stocks.symbols.size());
    std::ranges::transform(stocks.symbols, literals.begin(), sql_string);
    return fmt::format("pg_catalog.unnest(CAST(ARRAY[{}] AS pg_catalog.text[]))",
                       fmt::join(literals, ", "));
  }

  const engine::Plan& plan_;
  const engine::Steps& steps_;
  engine::Pass pass_;
  std::vector<Slot>& shared_;
  std::vector<Slot> own_;
  std::string prefix_;
  std::vector<engine::Ref> inputs_;
  std::vector<std::string> subqueries_;
  std::string from_;  // the clauses that read the last subquery
};

class SqlWriter {
 public:
  explicit SqlWriter(const engine::Plan& plan)
      : plan_(plan),
        rows_(plan.answer.rows()),
        shared_(plan.steps.size()),
        main_(plan, plan.answer, shared_, "step") {
    // The dates of the rows always get a name, since every column uses them.
    std::vector<engine::Ref> results = roots_of(plan.answer);
    results.push_back(rows_.dates);
    main_.need(results);
    for (size_t i = shared_.size(); i-- > 0;) {
      if (shared_[i].uses == 0) continue;
      if (const auto* section = plan.steps[{i}].as<engine::CrossSection>()) {
        cross_sections_.try_emplace({i}, plan, engine::Pass::of(*section), shared_, "pass")
            .first->second.need(inputs_of(*section));
      } else {
        for_each_input(plan.steps[{i}].form, [&](engine::Ref input) { main_.use(input, false); });
      }
    }
    for (size_t i = 0; i < shared_.size(); ++i) {
      if (const auto section = cross_sections_.find({i}); section != cross_sections_.end()) {
        for (const engine::Ref input : section->second.inputs())
          shared_[i].level = std::max(shared_[i].level, shared_[input.step].level + 1);
      } else if (shared_[i].uses != 0) {
        main_.set_level({i});
      }
    }
  }

  std::string write() {
    main_.add_levels(shared_, [&](engine::Ref ref) {
      if (!cross_sections_.contains(ref)) return main_.expression(ref);
      Pipeline& pipeline = cross_sections_.at(ref);
      pipeline.add_stocks();
      return fmt::format("(\n{}\n)", pipeline.select(std::array{pipeline.expression(ref)}));
    });
    main_.add_stocks();
    std::vector<std::string> columns = rows_.anchor ? repeat_columns() : plain_columns();
    if (plan_.answer.stocks) columns.insert(columns.begin(), "symbol");
    return plan_.ordering.any() ? in_order(main_.select(columns)) : main_.select(columns);
  }

 private:
  std::string column_at(size_t attribute) const {
    return "answer." + sql_alias(rows_.attributes[attribute].column);
  }

  // Adds a column that numbers an attribute's values in order, with one number for those that tie.
  std::string with_rank(const std::string& rows, size_t attribute, bool descending,
                        const std::string& name) const {
    const std::string value = column_at(attribute);
    const bool by_stock = plan_.ordering.for_each_stock && plan_.answer.stocks;
    return fmt::format(
        "SELECT *, pg_catalog.count(*) FILTER (WHERE \"{3} differs\") OVER ({1}) AS \"{3}\" FROM ("
        "SELECT *, mimsy.ties({0}, pg_catalog.lag({0}) OVER ({1})) IS NOT TRUE AS \"{3} differs\""
        " FROM (\n{2}\n) AS answer) AS answer",
        value,
        fmt::format("{}ORDER BY {}{}", by_stock ? "PARTITION BY answer.symbol " : "", value,
                    descending ? " DESC NULLS LAST" : ""),
        rows, name);
  }

  std::string in_order(std::string rows) const {
    using enum Ordering::Key::Of;
    const Ordering& ordering = plan_.ordering;
    const bool has_symbol = plan_.answer.stocks.has_value();
    const std::string symbol = "answer.symbol COLLATE pg_catalog.\"C\"";
    std::vector<std::string> keys;
    for (const auto& [of, attribute, descending] : ordering.keys) {
      if (of == kSymbol && !has_symbol) continue;
      if (of == kAttribute) {
        const std::string name = fmt::format("order rank {}", keys.size() + 1);
        rows = with_rank(rows, attribute, descending, name);
        keys.push_back(fmt::format(R"(answer."{}")", name));
      } else {
        keys.push_back((of == kDate ? "answer.date" : symbol) + (descending ? " DESC" : ""));
      }
    }
    if (has_symbol) keys.push_back(symbol);
    keys.emplace_back("answer.date");
    std::string columns = has_symbol ? "answer.symbol, answer.date" : "answer.date";
    for (size_t i = 0; i < ordering.shown; ++i) columns += ", " + column_at(i);
    if (ordering.for_each_stock && has_symbol) {
      return fmt::format(
          "SELECT {0} FROM (SELECT *, pg_catalog.row_number() OVER (PARTITION BY {1} ORDER BY {2})"
          " AS \"order place\" FROM (\n{3}\n) AS answer) AS answer\n"
          "WHERE \"order place\" BETWEEN {5} AND {4} ORDER BY {1}, \"order place\"",
          columns, symbol, fmt::join(keys, ", "), rows, *ordering.limit, ordering.skipped + 1);
    }
    return fmt::format(
        "SELECT {} FROM (\n{}\n) AS answer\nORDER BY {}{}", columns, rows, fmt::join(keys, ", "),
        ordering.limit ? fmt::format(" LIMIT {} OFFSET {}", *ordering.limit - ordering.skipped,
                                     ordering.skipped)
                       : "");
  }

  std::vector<std::string> plain_columns() const {
    const std::string dates = main_.term(rows_.dates);
    std::vector<std::string> columns{fmt::format("mimsy.dates({}) AS date", dates)};
    for (const engine::Attribute& attribute : rows_.attributes) {
      const engine::Term& value = attribute.value;
      columns.push_back((std::holds_alternative<engine::Ref>(value)
                             ? fmt::format("mimsy.values({}, {})", main_.term(value), dates)
                         : std::holds_alternative<double>(value)
                             ? main_.typed(value)
                             : "CAST(NULL AS double precision)") +
                        " AS " + sql_alias(attribute.column));
    }
    return columns;
  }

  // mimsy.repeat() takes the arithmetic on its rows in postfix order.
  void add_formula(const engine::Term& value, std::vector<std::string>& arguments) const {
    const auto* ref = std::get_if<engine::Ref>(&value);
    if (ref == nullptr || plan_.steps[*ref].scope != engine::Step::Scope::kRow)
      return arguments.push_back(main_.typed(value));
    const engine::Step& step = plan_.steps[*ref];
    if (const auto* on_rows = step.as<engine::OnRows>()) {
      arguments.push_back(main_.term(on_rows->series));
      if (!on_rows->since_event) return;
    } else {
      for (const engine::Term& argument : step.as<engine::Call>()->arguments)
        add_formula(argument, arguments);
    }
    arguments.push_back("CAST(" + sql_string(name_of(step)) + " AS pg_catalog.text)");
  }

  std::vector<std::string> repeat_columns() {
    constexpr size_t kMostArguments = 100;  // PostgreSQL's limit
    std::vector<std::string> arguments{main_.term(rows_.dates), main_.term(*rows_.anchor)};
    std::vector<std::string> columns{"(repeat).event", "(repeat).step", "(repeat).date"};
    for (const engine::Attribute& attribute : rows_.attributes) {
      add_formula(attribute.value, arguments);
      arguments.insert(arguments.end(), {sql_period(attribute.from), sql_period(attribute.to)});
      columns.push_back(
          fmt::format("(repeat).value[{}] AS {}", columns.size() - 2, sql_alias(attribute.column)));
    }
    if (arguments.size() > kMostArguments) {
      throw Error(sqlstate::kLimit, R"(the attributes have too much arithmetic "since the event")");
    }
    main_.add_subquery({fmt::format("mimsy.repeat({}) AS repeat", fmt::join(arguments, ", "))});
    return columns;
  }

  const engine::Plan& plan_;
  const engine::Rows& rows_;
  std::vector<Slot> shared_;
  Pipeline main_;
  std::map<engine::Ref, Pipeline> cross_sections_;
};

}  // namespace

std::string write_sql(const engine::Plan& plan) { return SqlWriter(plan).write(); }

}  // namespace mimsy::language
