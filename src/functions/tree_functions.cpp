// The functions behind the workbench's builder and its completion.
#include "mimsy/english/reading.h"
#include "mimsy/executor/database.h"
#include "mimsy/language/completion.h"
#include "mimsy/language/offers.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

using language::Tree;
using language::Vocabulary;

std::vector<std::string> listed_groups() {
  return distinct_texts(showing_lists(datasets_in(datasets_setting())),
                        "SELECT DISTINCT group_name FROM mimsy_catalog.member WHERE dataset = {0}");
}

Datum part_datum(size_t part) { return Int32GetDatum(static_cast<int32>(part)); }

// A question's tree is that of its reading. `failure` is set if the text has no reading.
Tree tree_of_reading(const language::Request& request, const Vocabulary& vocabulary,
                     std::optional<Error>& failure) {
  std::string text(request.text);
  try {
    if (!trim(text).empty() && !language::unfilled_gap(request))
      text = english::Reading(request, vocabulary.catalog()).request().text;
  } catch (const Error& error) {
    failure = error;
  }
  try {
    return {text, vocabulary};
  } catch (const Error& error) {
    throw Error(failure.value_or(error));
  }
}

Datums list_parts(FunctionCallInfo fcinfo) {
  const language::Request request{text_view(PG_GETARG_DATUM(0))};
  TupleDesc row_type = result_row_type(fcinfo);
  Datums rows;
  retry_while_stale([&] {
    rows.clear();
    const Database database;
    const Vocabulary vocabulary(database, listed_groups, request.text);
    std::optional<Error> failure;
    const Tree tree = tree_of_reading(request, vocabulary, failure);
    if (!failure) failure = tree.mistake();
    const std::string mistake =
        failure ? fmt::format("{}\n{}", failure->what(), failure->hint) : "";
    for (size_t i = 0; i < tree.parts().size(); ++i) {
      add_row(rows, row_type,
              {part_datum(i), part_datum(tree[i].parent), text_datum(name_of(tree[i].sort)),
               text_datum(tree.text_of(tree[i].range)), BoolGetDatum(tree[i].is_gap),
               text_datum(i == 0 ? trim(mistake) : "")});
    }
  });
  return rows;
}

Datums list_offers(FunctionCallInfo fcinfo) {
  const std::string text(text_view(PG_GETARG_DATUM(0)));
  std::vector<language::Offer> offers;
  retry_while_stale([&] {
    const Database database;
    const Vocabulary vocabulary(database, listed_groups, text);
    offers = offers_for(Tree(text, vocabulary), PG_GETARG_INT32(1), text_view(PG_GETARG_DATUM(2)));
  });
  TupleDesc row_type = result_row_type(fcinfo);
  Datums rows;
  for (const auto& [family, label, result, refusal, next, is_current] : offers) {
    add_row(rows, row_type,
            {text_datum(family), text_datum(label), text_datum(result), text_datum(refusal),
             part_datum(next), BoolGetDatum(is_current)});
  }
  return rows;
}

Datums list_expected(FunctionCallInfo fcinfo) {
  const auto [sorts, keywords] = language::expected_after(text_view(PG_GETARG_DATUM(0)), today());
  TupleDesc row_type = result_row_type(fcinfo);
  Datums rows;
  for (const language::Sort sort : sorts)
    add_row(rows, row_type, {text_datum(name_of(sort)), text_datum("")});
  for (const std::string_view keyword : keywords)
    add_row(rows, row_type, {text_datum("keyword"), text_datum(keyword)});
  return rows;
}

}  // namespace

MIMSY_FUNCTION(tree) { return return_each(fcinfo, list_parts); }
MIMSY_FUNCTION(offers) { return return_each(fcinfo, list_offers); }
MIMSY_FUNCTION(expected) { return return_each(fcinfo, list_expected); }

}  // namespace mimsy::postgres
