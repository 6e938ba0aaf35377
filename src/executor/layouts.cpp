// The columns in which an answer is given.
#include "mimsy/executor/layouts.h"

#include "mimsy/pg/boundary.h"
#include "mimsy/pg/relation.h"

namespace mimsy::postgres {

using enum AnswerColumn::Kind;

Oid AnswerColumn::type() const {
  if (kind == kDate || kind == kEvent) return DATEOID;
  return kind == kStep ? INT4OID : kind == kValue ? FLOAT8OID : TEXTOID;
}

std::string column_definition(const std::string& name, Oid type) {
  return fmt::format("{} {}", quote_name(name), call([&] { return format_type_be(type); }));
}

std::string Layout::definitions() const {
  std::vector<std::string> each(columns.size());
  for (size_t i = 0; i < each.size(); ++i) {
    each[i] = column_definition(columns[i].name, columns[i].type());
  }
  return fmt::format("{}", fmt::join(each, ", "));
}

Layout long_layout(const language::Translation& translation) {
  return {true,
          {{kDate, "date"},
           {translation.for_each ? kSymbol : kNoSymbol, "symbol"},
           {kAttribute, "attribute"},
           {kValue, "value"},
           {kEvent, "event"},
           {kStep, "step"}},
          translation.attributes};
}

Layout wide_layout(const language::Translation& translation) {
  std::vector<AnswerColumn> columns;
  if (translation.for_each) columns.push_back({kSymbol, "symbol"});
  if (translation.repeats) columns.insert(columns.end(), {{kEvent, "event"}, {kStep, "step"}});
  columns.push_back({kDate, "date"});
  for (size_t i = 0; i < translation.columns.size(); ++i) {
    columns.push_back({kValue, translation.columns[i], i});
  }
  return {false, std::move(columns), translation.attributes};
}

}  // namespace mimsy::postgres
