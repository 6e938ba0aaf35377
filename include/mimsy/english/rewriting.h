// Matches a whole clause of a backtest against a form that has slots, such as "<verb> on <x>".
#pragma once

#include "mimsy/english/names.h"

namespace mimsy::english {

// Words that all mean one phrase of the exact language.
struct Synonym {
  Pattern words;
  std::string_view exact;
};

std::span<const Synonym> signal_verbs();
std::span<const Synonym> limit_names();

// A form is written as a Pattern is, but with no "|". Each of these slots takes some words, and
// gives a text:
//
//   <x>        any words, as few as will do, as they were typed
//   <w>        one word
//   <n>        a number, or a sweep's parameter
//   <verb>     "go long" and the like, as "buy", "sell", "short" or "cover"
//   <limit>    "profit target" and the like
//   <relation> "crosses below", ">" and the like, as they were typed
//   <symbol>   a symbol or a company
//   <symbols>  several, apart by commas
//   <mix>      holdings, with their shares if they have any
//   <days>     a length of time, as a count of trading days
//   <unit>     "every quarter" and the like, as "quarterly"
//   <dates>    a period of the calendar, as the clauses "from" and "to"
//   <recurring> "on Mondays" and the like, as a condition
class ClauseMatcher {
 public:
  // `variables` are the sweep's parameters. Both they and the catalog must outlast it.
  ClauseMatcher(language::Request clause, const language::Catalog& catalog,
                std::span<const std::string> variables);
  ClauseMatcher(const ClauseMatcher&) = delete;

  // The text of each slot, if the form takes all the words.
  std::optional<std::vector<std::string>> match(std::string_view form);

 private:
  bool match_from(std::string_view form);
  bool match_any_words(std::string_view rest);
  std::optional<std::string> accept_slot(std::string_view slot);
  std::optional<std::string> accept_number();
  std::optional<std::string> accept_symbol();
  std::optional<std::string> accept_symbols();
  std::optional<std::string> accept_share();
  std::optional<std::string> accept_mix();
  std::optional<std::string> accept_days();
  std::optional<std::string> accept_unit();
  std::optional<std::string> accept_dates();
  std::string typed_since(size_t first) const;

  language::Request clause_;
  const language::Catalog& catalog_;
  std::span<const std::string> variables_;
  Words words_;
  Names names_;
  std::vector<std::string> slots_;
};

}  // namespace mimsy::english
