// The columns in which an answer is given.
#pragma once

#include "mimsy/language/translator.h"
#include "mimsy/pg/compat.h"

namespace mimsy::postgres {

struct AnswerColumn {
  enum Kind { kSymbol, kNoSymbol, kAttribute, kDate, kEvent, kStep, kValue };

  Oid type() const;

  Kind kind;
  std::string name;
  size_t attribute = 0;  // of a value in the wide layout
};

struct Layout {
  // "date date, close double precision"
  std::string definitions() const;

  bool is_long;  // with a row for each value, and not a column for each attribute
  std::vector<AnswerColumn> columns;
  std::vector<std::string> attributes;
};

Layout long_layout(const language::Translation& translation);
Layout wide_layout(const language::Translation& translation);

std::string column_definition(const std::string& name, Oid type);

}  // namespace mimsy::postgres
