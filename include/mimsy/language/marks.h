// The parser's record of which words make each part of a statement. It is kept only on request.
#pragma once

#include <map>

#include "mimsy/language/lexer.h"
#include "mimsy/language/syntax.h"

namespace mimsy::language {

enum class Sort {
  kStatement,
  // Clauses, which a statement or a formula can do without.
  kClause,
  kAttribute,
  kStocks,
  kExtent,
  // Formulas.
  kSeries,
  kCondition,
  // The rest have no parts of their own.
  kName,  // a property or a symbol that stands alone
  kProperty,
  kSymbol,
  kAggregate,
  kFunction,
  kGroup,
  kPortfolio,
  kPortfolioProperty,
  kColumn,
  kLabel,
  kKey,
  kAtom,
  kNewName,
  kNumber,
  kCount,
  kPeriod,
  kWindow,
  kDate,
  kYear,
  kWords,  // such as "is up", for which others may be put
  kKeyword,
};

inline bool is_clause(Sort sort) { return sort >= Sort::kClause && sort < Sort::kSeries; }
inline bool is_formula(Sort sort) { return sort == Sort::kSeries || sort == Sort::kCondition; }
inline bool is_leaf(Sort sort) { return sort >= Sort::kName; }
std::string_view name_of(Sort sort);

// Bytes [begin, end) of a text.
struct TextRange {
  bool operator==(const TextRange&) const = default;
  bool contains(TextRange other) const { return begin <= other.begin && other.end <= end; }
  size_t size() const { return end - begin; }

  size_t begin;
  size_t end;
};

// The same words may be a clause, a formula and a leaf, but only one of each.
class Marks {
 public:
  struct Mark {
    Sort sort;
    TextRange range;
  };

  void add(Sort sort, TextRange range);
  // The series that was marked last has turned out to be a condition.
  void make_condition() { add(Sort::kCondition, last_series_); }
  // The extent that was marked last belongs further out, so the parts around it end before it.
  void release_extent(const Tokens& tokens);

  // In the order of the text, each before those inside it.
  std::vector<Mark> in_order() const;

 private:
  std::map<std::tuple<size_t, ptrdiff_t, int>, Mark> marks_;
  TextRange last_series_{};
  TextRange last_extent_{};
};

// Marks the tokens that have been taken from index `first` on, if there are any.
inline void mark(const Tokens& tokens, Sort sort, size_t first) {
  if (tokens.marks != nullptr && first < tokens.index())
    tokens.marks->add(sort, {tokens.peek(first - tokens.index()).begin, tokens.peek(-1).end});
}

// Marks the tokens that `parse` takes, and gives what it gives.
template <class Parse>
auto marked(Tokens& tokens, Sort sort, Parse parse) {
  const size_t first = tokens.index();
  auto result = parse();
  mark(tokens, sort, first);
  return result;
}

// Takes `phrase` if it comes next, and then calls `parse` for the rest of the clause.
template <class Parse>
bool accept_clause(Tokens& tokens, std::string_view phrase, Parse parse,
                   Sort sort = Sort::kClause) {
  const size_t first = tokens.index();
  if (!tokens.accept(phrase)) return false;
  parse();
  mark(tokens, sort, first);
  return true;
}

// Parses the name of a symbol, a group or the like, and marks it.
Name parse_name(Tokens& tokens, Sort sort);

}  // namespace mimsy::language
