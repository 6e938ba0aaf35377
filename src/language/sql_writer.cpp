// Writes a plan as one SQL statement.
#include "mimsy/language/sql_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "mimsy/text.h"

namespace mimsy::language {
namespace {

std::string quoted(std::string_view text, char quote, std::string_view doubled) {
  std::string result(1, quote);
  for (const char c : text) result.append(doubled.find(c) == std::string_view::npos ? 1 : 2, c);
  return result + quote;
}

// The E form reads the same whatever standard_conforming_strings says.
std::string literal(const std::string& text) {
  return (text.find('\\') == std::string::npos ? "" : "E") + quoted(text, '\'', "'\\");
}

// After AS, even a keyword needs no quotes.
std::string alias(const std::string& name) {
  const bool plain = !is_digit(name.front()) && std::ranges::all_of(name, [](char c) {
    return (c >= 'a' && c <= 'z') || is_digit(c) || c == '_';
  });
  return plain ? name : quoted(name, '"', "\"");
}

std::string literal(double number) { return fmt::format("{}", number); }
std::string literal(NoValue /*none*/) { return "'NaN'::double precision"; }
std::string literal(CurrentStock /*stock*/) { return "symbol"; }

std::string literal(Date date) { return "'" + format_day(date.day) + "'"; }

std::string literal(Period period) {
  if (const auto* days = std::get_if<int>(&period)) return std::to_string(*days);
  const Span span = std::get<Span>(period);
  return span.months != 0 ? fmt::format("interval '{} months'", span.months)
                          : fmt::format("interval '{} days'", span.days);
}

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

    const std::string rows = term(plan_.rows);
    std::vector<std::string> columns{fmt::format("mimsy.dates({}) AS date", rows)};
    if (plan_.for_each) columns.insert(columns.begin(), "symbol");
    for (const Output& output : plan_.outputs) {
      columns.push_back(fmt::format("{} AS {}", value(output.value, rows), alias(output.column)));
    }
    return fmt::format("WITH {}\nSELECT {}\nFROM step{}", fmt::join(subqueries_, ",\n"),
                       fmt::join(columns, ",\n       "), subqueries_.size());
  }

 private:
  struct Slot {
    size_t uses = 0;
    size_t level = 0;  // the subquery that can first compute it, among those of its kind
    bool named() const { return uses > 1; }
  };

  void use(const Term& term, bool per_stock) {
    if (const auto* ref = std::get_if<Ref>(&term)) {
      // What is the same for every stock is computed once, before them.
      slots_[ref->step].uses += per_stock && !plan_.steps[ref->step].per_stock ? 2 : 1;
    }
  }

  void count_uses() {
    slots_[plan_.rows.step].uses = 2;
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
        if (ref == nullptr || plan_.steps[ref->step].per_stock != plan_.steps[i].per_stock)
          continue;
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
    return alias(fmt::format("{}_{}", prefix(snake_case(plan_.steps[step].label), 50), step + 1));
  }

  std::string call(size_t index) const {
    const Step& step = plan_.steps[index];
    std::vector<std::string> arguments;
    arguments.reserve(step.arguments.size());
    for (const Term& argument : step.arguments) arguments.push_back(term(argument));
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

  std::string value(const Term& output, const std::string& rows) const {
    if (std::holds_alternative<Ref>(output)) {
      return fmt::format("mimsy.values({}, {})", term(output), rows);
    }
    return fmt::format("CAST({} AS double precision)",
                       std::holds_alternative<double>(output) ? term(output) : "NULL");
  }

  const Plan& plan_;
  std::vector<Slot> slots_;
  std::vector<std::string> subqueries_;
};

}  // namespace

std::string write_sql(const Plan& plan) { return SqlWriter(plan).write(); }

}  // namespace mimsy::language
