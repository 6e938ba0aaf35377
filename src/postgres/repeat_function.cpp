// mimsy.repeat().
#include <cmath>

#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/series_datum.h"
#include "mimsy/postgres/set_returning.h"
#include "mimsy/series/operations.h"
#include "mimsy/series/repeat.h"

namespace mimsy::postgres {
namespace {

constexpr int kFirstAttribute = 2;

Datum number_array(std::span<const double> numbers) {
  std::array<Datum, FUNC_MAX_ARGS> values;
  std::array<bool, FUNC_MAX_ARGS> nulls;
  for (size_t i = 0; i < numbers.size(); ++i) {
    values[i] = Float8GetDatum(numbers[i]);
    nulls[i] = !std::isfinite(numbers[i]);
  }
  return call([&] {
    int size = static_cast<int>(numbers.size());
    int first = 1;
    return PointerGetDatum(construct_md_array(values.data(), nulls.data(), 1, &size, &first,
                                              FLOAT8OID, sizeof(double), true, TYPALIGN_DOUBLE));
  });
}

RepeatRows read_arguments(FunctionCallInfo fcinfo) {
  const auto type = [&](int i) { return get_fn_expr_argtype(fcinfo->flinfo, i); };
  const auto offset = [&](int i) {
    const Period period = period_of(PG_GETARG_DATUM(i), type(i));
    check_period("a repeat", Kind::kOffset, period);
    return period;
  };
  std::vector<ValuePtr> series;
  const auto series_at = [&](int i) {
    return series.emplace_back(whole(value_of(PG_GETARG_DATUM(i))));
  };

  std::vector<RepeatedAttribute> attributes;
  for (int i = kFirstAttribute; i < PG_NARGS(); i += 3) {
    if (i + 2 >= PG_NARGS() || (type(i) != FLOAT8OID && type(i) != type(0))) {
      throw Error(sqlstate::kTypeMismatch,
                  "an attribute of a repeat is a series or a double precision, a start and a stop");
    }
    attributes.push_back(
        {type(i) == FLOAT8OID ? Operand(PG_GETARG_FLOAT8(i)) : &series_at(i)->series(),
         offset(i + 1), offset(i + 2)});
  }
  return {series_at(0)->condition().holds, series_at(1)->days(), attributes};
}

Generator start_repeat(FunctionCallInfo fcinfo) {
  return [rows = read_arguments(fcinfo),
          row_type = result_row_type(fcinfo)]() mutable -> std::optional<NullableDatum> {
    const RepeatRow* row = rows.next();
    if (row == nullptr) return {};
    return NullableDatum{row_datum(row_type, {date_datum(row->event), Int32GetDatum(row->step),
                                              date_datum(row->day), number_array(row->values)}),
                         false};
  };
}

}  // namespace
}  // namespace mimsy::postgres

MIMSY_FUNCTION(repeat) {
  return mimsy::postgres::return_each(fcinfo, mimsy::postgres::start_repeat);
}
