// Writes a plan as one SQL statement.
#include "mimsy/language/sql_writer.h"

#include <fmt/format.h>

#include "mimsy/error.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

// PostgreSQL's limit.
constexpr size_t kMostArguments = 100;

std::string literal(const std::string& text) { return sql_string(text); }
std::string literal(double number) { return fmt::format("{}", number); }
std::string literal(NoValue /*none*/) { return "'NaN'::double precision"; }
std::string literal(CurrentStock /*stock*/) { return "symbol"; }
std::string literal(Date date) { return sql_string(format_day(date.day)); }
std::string literal(Period period) { return sql_period(period); }
std::string literal(const Sql& sql) { return sql.text; }

struct Slot {
  size_t uses = 0;
  size_t level = 0;  // the subquery that can first compute it, among those of its kind
  bool is_gate = false;
  bool named() const { return uses > 1; }
};

// One pass through some stocks, or the lack of one. What is the same for every stock is computed
// once, before any pass, and so has its slot in `shared`.
class Pass {
 public:
  Pass(const Plan& plan, std::vector<Slot>& shared, std::string prefix)
      : plan_(plan), shared_(shared), own_(shared.size()), prefix_(std::move(prefix)) {}

  // Counts the uses of the steps that the stocks' `results` need.
  void need(Ref stocks, std::span<const Term> results) {
    stocks_ = stocks;
    for (const Term& argument : plan_.steps[stocks.step].arguments) use(argument, true);
    for (const Term& result : results) use(result, true);
    for (size_t i = own_.size(); i-- > 0;) {
      if (own_[i].uses == 0) continue;
      for (const Term& argument : plan_.steps[i].arguments) use(argument, true);
    }
  }

  void use(const Term& term, bool per_stock) {
    const auto* ref = std::get_if<Ref>(&term);
    if (ref == nullptr) return;
    const Step& step = plan_.steps[ref->step];
    slot(ref->step).uses += !step.per_stock && (per_stock || step.function == kSection) ? 2 : 1;
    if (!step.per_stock && per_stock) inputs_.push_back(ref->step);
  }

  // The shared steps that its stocks use.
  const std::vector<size_t>& inputs() const { return inputs_; }

  void set_level(size_t step) {
    for (const Term& argument : plan_.steps[step].arguments) {
      const auto* ref = std::get_if<Ref>(&argument);
      if (ref == nullptr || plan_.steps[ref->step].per_stock != plan_.steps[step].per_stock)
        continue;
      const Slot& input = slot(ref->step);
      slot(step).level = std::max(slot(step).level, input.level + (input.named() ? 1 : 0));
    }
  }

  // Each gate comes as early as it can, and what it does not need comes after it.
  void add_stocks(std::span<const Ref> gates = {}) {
    if (!stocks_) return;
    add_subquery({call(stocks_->step) + " AS symbol"});
    std::vector<size_t> first_gate(own_.size(), gates.size());
    for (size_t gate = gates.size(); gate-- > 0;) first_gate[gates[gate].step] = gate;
    for (size_t i = own_.size(); i-- > 0;) {
      for (const Term& argument : plan_.steps[i].arguments) {
        const auto* ref = std::get_if<Ref>(&argument);
        if (ref != nullptr) first_gate[ref->step] = std::min(first_gate[ref->step], first_gate[i]);
      }
    }
    for (size_t gate = 0, least = 0; gate <= gates.size(); ++gate) {
      for (size_t i = 0; i < own_.size(); ++i) {
        if (own_[i].uses == 0 || first_gate[i] != gate) continue;
        own_[i].level = least;
        set_level(i);
      }
      if (gate == gates.size()) break;
      own_[gates[gate].step].is_gate = true;
      least = std::max(least, own_[gates[gate].step].level + 1);
    }
    add_levels(own_, [&](size_t step) { return call(step); });
  }

  template <class Write>
  void add_levels(const std::vector<Slot>& slots, Write write) {
    std::map<size_t, std::vector<std::string>> levels;
    std::map<size_t, std::vector<std::string>> tests;
    for (size_t i = 0; i < slots.size(); ++i) {
      if (slots[i].named()) levels[slots[i].level].push_back(write(i) + " AS " + name(i));
      if (!slots[i].is_gate) continue;
      tests[slots[i].level].push_back(fmt::format("mimsy.ever({}, {}, {})", name(i),
                                                  literal(Date{plan_.gate_dates.first}),
                                                  literal(Date{plan_.gate_dates.last})));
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

  std::string call(size_t index, size_t first_argument = 0) const {
    const Step& step = plan_.steps[index];
    std::vector<std::string> arguments;
    for (const Term& argument : std::span(step.arguments).subspan(first_argument)) {
      arguments.push_back(term(argument));
    }
    if (step.function == kVerbatim) return fmt::format("{}", fmt::join(arguments, ""));
    return fmt::format("mimsy.{}({})", step.function, fmt::join(arguments, ", "));
  }

  std::string term(const Term& value) const {
    return std::visit(
        [&]<class Form>(const Form& form) {
          if constexpr (std::is_same_v<Form, Ref>) {
            const bool named =
                (plan_.steps[form.step].per_stock ? own_ : shared_)[form.step].named();
            return named ? name(form.step) : call(form.step);
          } else {
            return literal(form);
          }
        },
        value);
  }

  // For a place that takes any type.
  std::string typed(const Term& value) const {
    if (std::holds_alternative<double>(value))
      return "CAST(" + term(value) + " AS double precision)";
    if (std::holds_alternative<std::string>(value))
      return "CAST(" + term(value) + " AS pg_catalog.text)";
    return term(value);
  }

 private:
  Slot& slot(size_t step) { return (plan_.steps[step].per_stock ? own_ : shared_)[step]; }

  // The number keeps a name from being a keyword, or another's name.
  std::string name(size_t step) const {
    if (step == plan_.rows.step) return "days";
    return sql_alias(
        fmt::format("{}_{}", prefix(snake_case(plan_.steps[step].label), 50), step + 1));
  }

  const Plan& plan_;
  std::vector<Slot>& shared_;
  std::vector<Slot> own_;
  std::string prefix_;
  std::optional<Ref> stocks_;
  std::vector<size_t> inputs_;
  std::vector<std::string> subqueries_;
  std::string from_;  // the clauses that read the last of those
};

class SqlWriter {
 public:
  explicit SqlWriter(const Plan& plan)
      : plan_(plan), shared_(plan.steps.size()), main_(plan, shared_, "step") {
    count_uses();
    for (size_t i = 0; i < shared_.size(); ++i) {
      if (shared_[i].uses == 0) continue;
      const auto section = sections_.find(i);
      if (section == sections_.end()) {
        main_.set_level(i);
        continue;
      }
      for (const size_t input : section->second.inputs()) {
        shared_[i].level = std::max(shared_[i].level, shared_[input].level + 1);
      }
    }
  }

  std::string write() {
    main_.add_levels(shared_, [&](size_t step) {
      return sections_.contains(step) ? section(step) : main_.call(step);
    });
    main_.add_stocks(plan_.gates);
    if (!plan_.columns.empty()) return main_.select(typed(plan_.columns));
    std::vector<std::string> columns = plan_.anchor ? repeat_columns() : plain_columns();
    if (plan_.stocks) columns.insert(columns.begin(), "symbol");
    return main_.select(columns);
  }

 private:
  void count_uses() {
    std::vector<Term> terms = plan_.columns;
    if (terms.empty()) (terms = plan_.results()).emplace_back(plan_.rows);
    terms.insert(terms.end(), plan_.gates.begin(), plan_.gates.end());
    if (plan_.stocks) {
      main_.need(*plan_.stocks, terms);
    } else {
      for (const Term& term : terms) main_.use(term, false);
    }
    for (size_t i = shared_.size(); i-- > 0;) {
      if (shared_[i].uses == 0) continue;
      const std::span arguments(plan_.steps[i].arguments);
      if (plan_.steps[i].function == kSection) {
        sections_.try_emplace(i, plan_, shared_, "pass")
            .first->second.need(std::get<Ref>(arguments.front()), arguments.subspan(1));
      } else {
        for (const Term& argument : arguments) main_.use(argument, false);
      }
    }
  }

  std::string section(size_t step) {
    Pass& pass = sections_.at(step);
    pass.add_stocks();
    const std::array column{pass.call(step, 1)};
    return fmt::format("(\n{}\n)", pass.select(column));
  }

  std::vector<std::string> plain_columns() const {
    const std::string rows = main_.term(plan_.rows);
    std::vector<std::string> columns{fmt::format("mimsy.dates({}) AS date", rows)};
    for (const Output& output : plan_.outputs) {
      const Term& value = output.formula.front();
      columns.push_back((std::holds_alternative<Ref>(value)
                             ? fmt::format("mimsy.values({}, {})", main_.term(value), rows)
                         : std::holds_alternative<double>(value)
                             ? main_.typed(value)
                             : "CAST(NULL AS double precision)") +
                        " AS " + sql_alias(output.column));
    }
    return columns;
  }

  std::vector<std::string> typed(std::span<const Term> terms) const {
    std::vector<std::string> texts;
    for (const Term& term : terms) texts.push_back(main_.typed(term));
    return texts;
  }

  std::vector<std::string> repeat_columns() {
    const std::vector<std::string> arguments = typed(plan_.repeat_terms());
    if (arguments.size() > kMostArguments) {
      throw Error(sqlstate::kLimit, R"(the attributes have too much arithmetic "since the event")");
    }
    main_.add_subquery({fmt::format("mimsy.repeat({}) AS repeat", fmt::join(arguments, ", "))});
    std::vector<std::string> columns{"(repeat).event", "(repeat).step", "(repeat).date"};
    for (const Output& output : plan_.outputs) {
      columns.push_back(
          fmt::format("(repeat).value[{}] AS {}", columns.size() - 2, sql_alias(output.column)));
    }
    return columns;
  }

  const Plan& plan_;
  std::vector<Slot> shared_;
  Pass main_;
  std::map<size_t, Pass> sections_;
};

}  // namespace

std::string write_sql(const Plan& plan) { return SqlWriter(plan).write(); }

}  // namespace mimsy::language
