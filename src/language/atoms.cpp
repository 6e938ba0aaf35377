// Atoms: strings that reach into any table or view.
#include "mimsy/language/atoms.h"

#include <fmt/format.h>

#include "mimsy/language/marks.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using enum Token::Kind;
using Argument = Atom::Argument;
using Type = RelationColumn::Type;

Argument parse_argument(Tokens& tokens) {
  const bool negative = tokens.peek(1).kind == kNumber && tokens.accept("-");
  if (tokens.peek().kind == kSign || tokens.peek().kind == kEnd) {
    throw tokens.expected("Date, Symbol, _, a constant or a name in the atom");
  }
  const Token& token = tokens.take();
  if (token.kind != kWord) return {Argument::Kind::kConstant, (negative ? "-" : "") + token.text};
  return {token.is("date")     ? Argument::Kind::kDate
          : token.is("symbol") ? Argument::Kind::kSymbol
          : token.is("_")      ? Argument::Kind::kAnything
                               : Argument::Kind::kVariable,
          token.text};
}

std::vector<Argument> parse_arguments(std::string_view brackets, Day today) {
  Tokens tokens(brackets, today);
  std::vector<Argument> arguments;
  tokens.expect("(");
  do {
    arguments.push_back(parse_argument(tokens));
  } while (tokens.accept(","));
  tokens.expect(")");
  if (tokens.peek().kind != kEnd) throw tokens.expected("the end of the atom");
  return arguments;
}

// The first opening bracket that is not inside a quoted name.
size_t find_bracket(std::string_view text) {
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') quoted = !quoted;
    if (text[i] == '(' && !quoted) return i;
  }
  return 0;
}

}  // namespace

bool is_atom(const Token& token) {
  const std::string_view text = trim(token.text);
  return token.kind == kString && !token.is_bound && text.ends_with(')') && find_bracket(text) != 0;
}

NodePtr accept_atom(Tokens& tokens) {
  if (!is_atom(tokens.peek()) || tokens.peek(1).is("of")) return nullptr;
  const Token& token = tokens.take();
  mark(tokens, Sort::kAtom, tokens.index() - 1);
  const std::string_view text = trim(token.text);
  const size_t bracket = find_bracket(text);
  const std::string_view brackets = text.substr(bracket);
  return make_node(
      token.begin,
      Atom{std::string(trim(text.substr(0, bracket))),
           located(token.begin, [&] { return parse_arguments(brackets, tokens.today()); }),
           std::string(brackets), token.end});
}

BoundAtom::BoundAtom(const Atom& atom, const Catalog& catalog) {
  const std::optional<RelationShape> shape = catalog.find_relation(atom.relation);
  if (!shape) {
    throw Error(sqlstate::kUnknownTable, "unknown table or view \"{}\"", abbreviate(atom.relation));
  }
  relation_ = shape->sql_name;
  std::span columns(shape->columns);
  if (shape->is_saved_series && atom.arguments.size() + 1 == columns.size()) {
    columns = columns.subspan(1);
  }
  if (atom.arguments.size() != columns.size()) {
    throw Error(sqlstate::kSyntax, "{} has {} columns, but the atom has {} arguments", relation_,
                columns.size(), atom.arguments.size())
        .with_hint("Write _ for a column that does not matter.");
  }
  for (size_t i = 0; i < columns.size(); ++i) bind(atom.arguments[i], columns[i]);
  if (!date_column_.empty()) {
    // A row at infinity matches no date.
    filters_.push_back(fmt::format("pg_catalog.isfinite({})", date_column_));
  } else if (!variables_.empty()) {
    throw Error(sqlstate::kSyntax, "an atom needs Date to make a series of \"{}\"",
                variables_.front().first);
  }
}

void BoundAtom::bind(const Argument& argument, const RelationColumn& column) {
  const std::string value = "source." + column.sql_name;
  const auto filter = [&](const std::string& left, const std::string& right) {
    filters_.push_back(fmt::format("{} OPERATOR(pg_catalog.=) {}", left, right));
  };
  const auto set_key = [&](std::string& key, std::string_view type) {
    const std::string cast = fmt::format("CAST({} AS pg_catalog.{})", value, type);
    if (!key.empty()) return filter(key, cast);
    key = cast;
  };
  switch (argument.kind) {
    case Argument::Kind::kAnything: return;
    case Argument::Kind::kConstant: return filter(value, sql_string(argument.text));
    case Argument::Kind::kSymbol: return set_key(symbol_column_, "text");
    case Argument::Kind::kDate:
      if (column.type == Type::kDate) return set_key(date_column_, "date");
      throw Error(sqlstate::kTypeMismatch, "column {} of {} is not a date", column.sql_name,
                  relation_);
    case Argument::Kind::kVariable:
      if (column.type != Type::kNumber && column.type != Type::kBoolean) {
        throw Error(sqlstate::kTypeMismatch,
                    "\"{}\" cannot be a series, since column {} of {} is not a number",
                    argument.text, column.sql_name, relation_)
            .with_hint("Put a constant in quotes, or write _ for a column that does not matter.");
      }
      variables_.emplace_back(
          argument.text, column.type == Type::kBoolean ? "CAST(" + value + " AS integer)" : value);
  }
}

Lookup BoundAtom::lookup(std::string_view value) const {
  const std::string rows = fmt::format(
      "SELECT DISTINCT {}{} AS date, CAST({} AS double precision) AS value FROM {} AS source{}{}",
      uses_symbol() ? symbol_column_ + " COLLATE pg_catalog.\"C\" AS symbol, " : "",
      date_column_.empty() ? "CAST('2000-01-01' AS pg_catalog.date)" : date_column_, value,
      relation_, filters_.empty() ? "" : " WHERE ", fmt::join(filters_, " AND "));
  return {fmt::format("(SELECT mimsy.{}date, value) FROM ({}) AS atom)",
                      uses_symbol() ? "panel_agg(symbol, " : "series_agg(", rows),
          uses_symbol(),
          {}};
}

Match BoundAtom::match() const { return {lookup("1"), !date_column_.empty()}; }

std::vector<std::pair<std::string, Lookup>> BoundAtom::variables() const {
  std::vector<std::pair<std::string, Lookup>> series;
  series.reserve(variables_.size());
  for (const auto& [name, value] : variables_) series.emplace_back(name, lookup(value));
  return series;
}

}  // namespace mimsy::language
