// The table of operations as SQL functions. They all share one C function, which finds its row by
// the name that it was called by.
#include <bitset>
#include "mimsy/language/aggregates.h"
#include "mimsy/language/indicators.h"
#include "mimsy/language/parser.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"
#include "mimsy/series/operations.h"
#include "mimsy/series/recurrences.h"
#include "mimsy/series/series.h"

extern "C" {
PGDLLEXPORT Datum mimsy_operation(PG_FUNCTION_ARGS);
PGDLLEXPORT Datum mimsy_read(PG_FUNCTION_ARGS);
}

namespace mimsy::postgres {
namespace {

struct Binding {
  const Operation* operation;
  Oid* types;
  std::bitset<FUNC_MAX_ARGS> is_intermediate;  // for each argument
};

// Such a call makes a new datum each time, which only its caller sees.
bool makes_new_series(const Node* expression) {
  if (!IsA(expression, FuncExpr)) return false;
  FmgrInfo function{};
  call([&] { fmgr_info(reinterpret_cast<const FuncExpr*>(expression)->funcid, &function); });
  return function.fn_addr == mimsy_operation || function.fn_addr == mimsy_read;
}

std::bitset<FUNC_MAX_ARGS> intermediate_arguments(const Node* expression) {
  std::bitset<FUNC_MAX_ARGS> found;
  if (expression == nullptr || !IsA(expression, FuncExpr)) return found;
  const auto arguments = items_of<Node>(reinterpret_cast<const FuncExpr*>(expression)->args);
  for (size_t i = 0; i < arguments.size(); ++i) found[i] = makes_new_series(arguments[i]);
  return found;
}

const Binding& binding_of(FmgrInfo* function) {
  if (function->fn_extra == nullptr) {
    const InContext context(function->fn_mcxt);
    Oid* types = nullptr;
    int arity = 0;
    const char* name = call([&] {
      get_func_signature(function->fn_oid, &types, &arity);
      return get_func_name(function->fn_oid);
    });
    const Operation* operation = find_operation(name, static_cast<size_t>(arity));
    if (operation == nullptr) {
      throw Error(sqlstate::kUnknownFunction, "Mimsy has no operation \"{}\"", name);
    }
    function->fn_extra = make_in<Binding>(
        function->fn_mcxt, Binding{operation, types, intermediate_arguments(function->fn_expr)});
  }
  return *static_cast<Binding*>(function->fn_extra);
}

Argument argument_of(Datum datum, Oid type) {
  switch (type) {
    case FLOAT8OID: return DatumGetFloat8(datum);
    case INT4OID:
    case INTERVALOID: return period_of(datum, type);
    case DATEOID: return Date{clamped_day(datum)};
    default: return value_of(datum);
  }
}

std::vector<std::string_view> types_for(Kind kind) {
  switch (kind) {
    case Kind::kSeries:
    case Kind::kWhole: return {"mimsy.series"};
    case Kind::kOperand: return {"mimsy.series", "double precision"};
    case Kind::kNumber: return {"double precision"};
    case Kind::kDays:
    case Kind::kInteger: return {"integer"};
    case Kind::kUnit: return {"interval"};
    case Kind::kDate: return {"date"};
    default: return {"integer", "interval"};
  }
}

// Every choice of types in which some argument is a series.
std::vector<std::string> signatures(const Operation& operation) {
  std::vector<std::string> lists{""};
  for (const Parameter& parameter : operation.parameters) {
    std::vector<std::string> longer;
    for (const std::string& list : lists) {
      for (const std::string_view type : types_for(parameter.kind)) {
        longer.push_back(
            fmt::format("{}{}{} {}", list, list.empty() ? "" : ", ", parameter.name, type));
      }
    }
    lists = std::move(longer);
  }
  std::erase_if(lists, [](const std::string& list) {
    return list.find("mimsy.series") == std::string::npos;
  });
  return lists;
}

Datums list_operations(FunctionCallInfo fcinfo) {
  TupleDesc row_type = result_row_type(fcinfo);
  Datums rows;
  for (const Operation& operation : operations()) {
    for (const std::string& signature : signatures(operation)) {
      add_row(rows, row_type,
              {text_datum(operation.name), text_datum(signature), text_datum(operation.summary)});
    }
  }
  return rows;
}

Datums list_words(FunctionCallInfo fcinfo) {
  TupleDesc row_type = result_row_type(fcinfo);
  Datums rows;
  for (const std::string_view word : language::keywords())
    add_row(rows, row_type, {text_datum("keyword"), text_datum(word)});
  for (const std::string& name : language::built_in_aggregates()) {
    add_row(
        rows, row_type,
        {text_datum(language::is_reserved(name) ? "aggregate" : "statistic"), text_datum(name)});
  }
  for (const Operation& operation : operations()) {
    if (operation.role == Role::kCall)
      add_row(rows, row_type, {text_datum("function"), text_datum(operation.name)});
  }
  add_row(rows, row_type, {text_datum("function"), text_datum("clip")});
  for (const std::string_view name : portfolio_functions()) {
    add_row(rows, row_type, {text_datum("portfolio property"), text_datum(name)});
  }
  return rows;
}

Datums list_indicators(FunctionCallInfo fcinfo) {
  TupleDesc row_type = result_row_type(fcinfo);
  Datums rows;
  for (const auto& [name, body, help] : language::indicators())
    add_row(rows, row_type, {text_datum(name), text_datum(help), text_datum(body)});
  return rows;
}

}  // namespace

MIMSY_FUNCTION(list_indicators) { return return_each(fcinfo, list_indicators); }

MIMSY_FUNCTION(recurrence) {
  const Oid series_type = get_fn_expr_rettype(fcinfo->flinfo);
  std::vector<Series> inputs;
  for (int i = 1; i < PG_NARGS(); ++i) {
    if (series_type == InvalidOid || get_fn_expr_argtype(fcinfo->flinfo, i) != series_type)
      throw Error(sqlstate::kTypeMismatch, "the inputs of a recurrence must be series");
    inputs.push_back(whole(value_of(PG_GETARG_DATUM(i)))->series());
  }
  return series_datum(make_value(run_recurrence(text_view(PG_GETARG_DATUM(0)), inputs)));
}

MIMSY_FUNCTION(operation) {
  const Binding& binding = binding_of(fcinfo->flinfo);
  ArgumentList arguments;
  arguments.reserve(PG_NARGS());
  for (int i = 0; i < PG_NARGS(); ++i) {
    arguments.push_back(binding.is_intermediate[i]
                            ? take_value(PG_GETARG_DATUM(i))
                            : argument_of(PG_GETARG_DATUM(i), binding.types[i]));
  }
  return series_datum(apply(*binding.operation, std::move(arguments)));
}

MIMSY_FUNCTION(ties) {
  return BoolGetDatum(
      compare_constants(Comparison::kEqual, PG_GETARG_FLOAT8(0), PG_GETARG_FLOAT8(1)) == true);
}

MIMSY_FUNCTION(ever) {
  const DayRange range{clamped_day(PG_GETARG_DATUM(1)), clamped_day(PG_GETARG_DATUM(2))};
  return BoolGetDatum(!between(value_of(PG_GETARG_DATUM(0)), range)->condition().holds.empty());
}

MIMSY_FUNCTION(words) { return return_each(fcinfo, list_words); }

MIMSY_FUNCTION(operations) { return return_each(fcinfo, list_operations); }

}  // namespace mimsy::postgres
