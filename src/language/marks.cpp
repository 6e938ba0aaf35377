// The parser's record of which words make each part of a statement.
#include "mimsy/language/marks.h"

#include <array>

#include "mimsy/language/phrases.h"

namespace mimsy::language {

std::string_view name_of(Sort sort) {
  static constexpr auto kNames = std::to_array<std::string_view>({"statement",
                                                                  "clause",
                                                                  "attribute",
                                                                  "stocks",
                                                                  "extent",
                                                                  "series",
                                                                  "condition",
                                                                  "property or symbol",
                                                                  "property",
                                                                  "symbol",
                                                                  "aggregate",
                                                                  "function",
                                                                  "group",
                                                                  "portfolio",
                                                                  "portfolio property",
                                                                  "column",
                                                                  "label",
                                                                  "key",
                                                                  "atom",
                                                                  "name",
                                                                  "number",
                                                                  "count",
                                                                  "period",
                                                                  "window",
                                                                  "date",
                                                                  "year",
                                                                  "words",
                                                                  "keyword"});
  static_assert(kNames.size() == static_cast<size_t>(Sort::kKeyword) + 1);
  return kNames.at(static_cast<size_t>(sort));
}

void Marks::add(Sort sort, TextRange range) {
  const int depth = is_leaf(sort) ? 2 : is_formula(sort) ? 1 : 0;
  marks_[{range.begin, -static_cast<ptrdiff_t>(range.end), depth}] = {sort, range};
  if (sort == Sort::kSeries) last_series_ = range;
  if (sort == Sort::kExtent) last_extent_ = range;
}

void Marks::release_extent(const Tokens& tokens) {
  const size_t end = tokens.peek(tokens.index_at(last_extent_.begin) - 1 - tokens.index()).end;
  std::vector<Mark> around;
  std::erase_if(marks_, [&](const auto& entry) {
    const TextRange range = entry.second.range;
    const bool is_around = range.end == last_extent_.end && range.begin < last_extent_.begin;
    if (is_around) around.push_back(entry.second);
    return is_around;
  });
  for (const auto& [sort, range] : around) add(sort, {range.begin, end});
}

std::vector<Marks::Mark> Marks::in_order() const {
  std::vector<Mark> all;
  all.reserve(marks_.size());
  for (const auto& [place, mark] : marks_) all.push_back(mark);
  return all;
}

Name parse_name(Tokens& tokens, Sort sort) {
  const std::string_view what = sort == Sort::kSymbol      ? "a symbol"
                                : sort == Sort::kGroup     ? "a group"
                                : sort == Sort::kPortfolio ? "a portfolio"
                                : sort == Sort::kAggregate ? "an aggregate, such as \"average\""
                                : sort == Sort::kColumn  ? "a column of the master, such as sector"
                                : sort == Sort::kNewName ? "a name"
                                                         : "a property";
  return marked(tokens, sort, [&] { return parse_name(tokens, what); });
}

}  // namespace mimsy::language
