// Writes a plan as one SQL statement.
#include "mimsy/language/sql_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

std::string literal(const std::string& text) { return sql_string(text); }
std::string literal(double number) { return fmt::format("{}", number); }
std::string literal(NoValue /*none*/) { return "'NaN'::double precision"; }
std::string literal(CurrentStock /*stock*/) { return "symbol"; }
std::string literal(Date date) { return sql_string(format_day(date.day)); }
std::string literal(Period period) { return sql_period(period); }
std::string literal(const Sql& sql) { return sql.text; }

class SqlWriter {
 public:
  explicit SqlWriter(const Plan& plan) : plan_(plan), slots_(plan.steps.size()) {
    count_uses();
    assign_levels();
  }

  std::string write() {
    add_levels(false);
    if (plan_.for_each) add_subquery({"mimsy.stocks() AS symbol"});
    add_levels(true);

    std::vector<std::string> columns = plan_.anchor ? repeat_columns() : plain_columns();
    if (plan_.for_each) columns.insert(columns.begin(), "symbol");
    return fmt::format("WITH {}\nSELECT {}\nFROM step{}", fmt::join(subqueries_, ",\n"),
                       fmt::join(columns, ",\n       "), subqueries_.size());
  }

 private:
  struct Slot {
    size_t uses = 0;
    size_t level = 0;  // the subquery that can first compute it, among those of its kind
    bool named() const { return uses > 1; }
  };

  std::vector<std::string> plain_columns() const {
    const std::string rows = term(plan_.rows);
    std::vector<std::string> columns{fmt::format("mimsy.dates({}) AS date", rows)};
    for (const Output& output : plan_.outputs) {
      const std::string value = std::holds_alternative<Ref>(output.value)
                                    ? fmt::format("mimsy.values({}, {})", term(output.value), rows)
                                    : constant(output.value);
      columns.push_back(fmt::format("{} AS {}", value, sql_alias(output.column)));
    }
    return columns;
  }

  std::vector<std::string> repeat_columns() {
    std::string arguments = term(plan_.rows) + ", " + term(*plan_.anchor);
    std::vector<std::string> columns{"(repeat).event", "(repeat).step", "(repeat).date"};
    for (const Output& output : plan_.outputs) {
      arguments += fmt::format(", {}, {}, {}",
                               std::holds_alternative<double>(output.value) ? constant(output.value)
                                                                            : term(output.value),
                               literal(output.from), literal(output.to));
      columns.push_back(
          fmt::format("(repeat).value[{}] AS {}", columns.size() - 2, sql_alias(output.column)));
    }
    add_subquery({fmt::format("mimsy.repeat({}) AS repeat", arguments)});
    return columns;
  }

  void use(const Term& term, bool per_stock) {
    if (const auto* ref = std::get_if<Ref>(&term)) {
      // What is the same for every stock is computed once, before them.
      slots_[ref->step].uses += per_stock && !plan_.steps[ref->step].per_stock ? 2 : 1;
    }
  }

  void count_uses() {
    slots_[plan_.rows.step].uses = 2;
    if (plan_.anchor) use(*plan_.anchor, plan_.for_each);
    for (const Output& output : plan_.outputs) use(output.value, plan_.for_each);
    for (size_t i = slots_.size(); i-- > 0;) {
      if (slots_[i].uses == 0) continue;
      for (const Term& argument : plan_.steps[i].arguments) use(argument, plan_.steps[i].per_stock);
    }
  }

  void assign_levels() {
    for (size_t i = 0; i < slots_.size(); ++i) {
      for (const Term& argument : plan_.steps[i].arguments) {
        const auto* ref = std::get_if<Ref>(&argument);
        if (ref == nullptr || plan_.steps[ref->step].per_stock != plan_.steps[i].per_stock) {
          continue;
        }
        const Slot& input = slots_[ref->step];
        slots_[i].level = std::max(slots_[i].level, input.level + (input.named() ? 1 : 0));
      }
    }
  }

  void add_levels(bool per_stock) {
    std::map<size_t, std::vector<std::string>> levels;
    for (size_t i = 0; i < slots_.size(); ++i) {
      if (!slots_[i].named() || plan_.steps[i].per_stock != per_stock) continue;
      levels[slots_[i].level].push_back(fmt::format("{} AS {}", call(i), name(i)));
    }
    for (auto& [level, columns] : levels) add_subquery(std::move(columns));
  }

  void add_subquery(std::vector<std::string> columns) {
    const size_t previous = subqueries_.size();
    if (previous > 0) columns.insert(columns.begin(), "*");
    subqueries_.push_back(fmt::format("step{} AS (\n  SELECT {}\n  {}OFFSET 0)", previous + 1,
                                      fmt::join(columns, ",\n         "),
                                      previous > 0 ? fmt::format("FROM step{} ", previous) : ""));
  }

  // The number keeps a name from being a keyword, or another's name.
  std::string name(size_t step) const {
    if (step == plan_.rows.step) return "days";
    return sql_alias(
        fmt::format("{}_{}", prefix(snake_case(plan_.steps[step].label), 50), step + 1));
  }

  std::string call(size_t index) const {
    const Step& step = plan_.steps[index];
    std::vector<std::string> arguments;
    arguments.reserve(step.arguments.size());
    for (const Term& argument : step.arguments) arguments.push_back(term(argument));
    if (step.function == kVerbatim) return fmt::format("{}", fmt::join(arguments, ""));
    return fmt::format("mimsy.{}({})", step.function, fmt::join(arguments, ", "));
  }

  std::string term(const Term& value) const {
    return std::visit(
        [&]<class Form>(const Form& form) {
          if constexpr (std::is_same_v<Form, Ref>) {
            return slots_[form.step].named() ? name(form.step) : call(form.step);
          } else {
            return literal(form);
          }
        },
        value);
  }

  std::string constant(const Term& value) const {
    return fmt::format("CAST({} AS double precision)",
                       std::holds_alternative<double>(value) ? term(value) : "NULL");
  }

  const Plan& plan_;
  std::vector<Slot> slots_;
  std::vector<std::string> subqueries_;
};

}  // namespace

std::string write_sql(const Plan& plan) { return SqlWriter(plan).write(); }

}  // namespace mimsy::language
