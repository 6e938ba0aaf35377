// The grammar of tests that are not of a series: of the date, the symbol, a label, or having data.
#include "mimsy/english/grammar.h"
#include "mimsy/language/sql_text.h"

namespace mimsy::english {

// "year = 2016", "symbol = 'IBM'" or "sector is 'Energy'".
std::optional<Phrase> Grammar::accept_test_of_columns() {
  if (std::optional<std::string> dates = accept_recurring(words_))
    return make_exact_condition(std::move(*dates));
  if (const std::optional<Time> time = accept_date_test(words_, catalog_.today())) {
    Phrase dates = make_exact_condition(time->as_condition());
    dates.dates = time;
    return dates;
  }
  if (words_.accept("symbol/ticker =/is")) {
    Phrase symbol = make_exact_condition("");
    symbol.owner = accept_owner();
    if (!symbol.owner) throw misunderstood("a symbol");
    symbol.names_stocks = true;
    return symbol;
  }
  if (words_.comes("symbol/ticker !=/<>")) {
    throw misunderstood_at(words_.peek(1),
                           "List the stocks that you want, as in symbol in ('A', 'B').");
  }
  if (question_.stocks.empty() && words_.comes("symbol/ticker in (")) {
    words_.skip(2);
    question_.stocks = "stock in " + group();
    question_.is_for_each = true;
    Phrase symbols = make_exact_condition("");
    symbols.names_stocks = true;
    return symbols;
  }
  return accept_test_of_label();
}

// "sector is 'Energy'".
std::optional<Phrase> Grammar::accept_test_of_label() {
  const size_t link = words_.match("=|is not?|!=|<>", 1);
  const Word& value = words_.peek(1 + link);
  if (link == 0 || value.kind != Word::Kind::kString || words_.peek().kind != Word::Kind::kWord ||
      !language::find_label(catalog_.labels(), words_.peek().text)) {
    return {};
  }
  const bool is_not = link == 2 || words_.comes("!=|<>", 1);
  Phrase label = make_exact_condition(fmt::format(
      "{} is {}{}", words_.peek().lower, is_not ? "not " : "", language::mimsy_string(value.text)));
  label.is_timeless = true;
  words_.skip(link + 2);
  return label;
}

// "has no data before 1995".
std::optional<Phrase> Grammar::accept_test_for_data() {
  const size_t count =
      words_.match("have? no/any? data/history/rows|do not have any? data/history/rows");
  if (count == 0 || !time_comes(count)) return {};
  const bool lacks = words_.comes("have? no|do not");
  words_.skip(count);
  Phrase last = make_fold("last", stock());
  last.time = accept_time();
  last.is_time_its_own = true;
  return make_condition(lacks ? "{1} is missing" : "{1} is not missing", {last});
}

}  // namespace mimsy::english
