// mimsy.repeat().
#include <cmath>

#include "mimsy/functions/repeat_arguments.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"

namespace mimsy::postgres {
namespace {

Datum number_array(std::span<const Values> columns, size_t row) {
  std::array<Datum, FUNC_MAX_ARGS> values;
  std::array<bool, FUNC_MAX_ARGS> nulls;
  for (size_t i = 0; i < columns.size(); ++i) {
    values[i] = Float8GetDatum(columns[i][row]);
    nulls[i] = !std::isfinite(columns[i][row]);
  }
  return call([&] {
    int size = static_cast<int>(columns.size());
    int first = 1;
    return PointerGetDatum(construct_md_array(values.data(), nulls.data(), 1, &size, &first,
                                              FLOAT8OID, sizeof(double), true, TYPALIGN_DOUBLE));
  });
}

class RowMaker {
 public:
  explicit RowMaker(FunctionCallInfo fcinfo) : row_type_(result_row_type(fcinfo)) {
    std::vector<TypedDatum> arguments(PG_NARGS());
    for (int i = 0; i < PG_NARGS(); ++i) {
      arguments[i] = {PG_GETARG_DATUM(i), get_fn_expr_argtype(fcinfo->flinfo, i)};
    }
    blocks_ = repeat_of(arguments);
  }

  std::optional<NullableDatum> operator()() {
    for (; next_ == block_.size(); next_ = 0) {
      if (!blocks_->next(block_)) return {};
    }
    const size_t row = next_++;
    return NullableDatum{
        row_datum(row_type_, {date_datum(block_.events[row]), Int32GetDatum(block_.steps[row]),
                              date_datum(block_.dates[row]), number_array(block_.values, row)}),
        false};
  }

 private:
  TupleDesc row_type_;
  std::shared_ptr<RepeatBlocks> blocks_;
  RowBlock block_;
  size_t next_ = 0;
};

Generator start_repeat(FunctionCallInfo fcinfo) { return RowMaker(fcinfo); }

}  // namespace
}  // namespace mimsy::postgres

MIMSY_FUNCTION(repeat) {
  return mimsy::postgres::return_each(fcinfo, mimsy::postgres::start_repeat);
}
