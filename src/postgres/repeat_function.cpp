// mimsy.repeat().
#include <cmath>

#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/repeat_arguments.h"
#include "mimsy/postgres/series_datum.h"
#include "mimsy/postgres/set_returning.h"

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

class RowMaker {
 public:
  explicit RowMaker(FunctionCallInfo fcinfo)
      : anchor_(whole(value_of(PG_GETARG_DATUM(1)))->days()),
        repeat_(std::make_shared<Repeat>(whole(value_of(PG_GETARG_DATUM(0)))->condition().holds,
                                         anchor_, attributes_in(fcinfo))),
        days_(repeat_->events().empty() ? std::vector<Day>() : anchor_.list()),
        row_type_(result_row_type(fcinfo)) {}

  // Rows in which no attribute has a value are left out.
  std::optional<NullableDatum> operator()() {
    std::array<double, FUNC_MAX_ARGS> values;
    for (bool any = false; !any; ++next_) {
      while (next_ == rows_.days.size()) {
        if (!repeat_->next(rows_)) return {};
        next_ = 0;
      }
      for (size_t i = 0; i < rows_.values.size(); ++i) {
        values[i] = rows_.values[i][next_];
        any = any || std::isfinite(values[i]);
      }
    }
    const size_t row = next_ - 1;
    return NullableDatum{
        row_datum(row_type_, {date_datum(repeat_->events()[rows_.events[row]]),
                              Int32GetDatum(rows_.steps[row]), date_datum(days_[rows_.days[row]]),
                              number_array(std::span(values).first(rows_.values.size()))}),
        false};
  }

 private:
  static std::vector<RepeatedAttribute> attributes_in(FunctionCallInfo fcinfo) {
    std::vector<TypedDatum> arguments;
    for (int i = kFirstAttribute; i < PG_NARGS(); ++i) {
      arguments.push_back({PG_GETARG_DATUM(i), get_fn_expr_argtype(fcinfo->flinfo, i)});
    }
    return attributes_of(arguments, get_fn_expr_argtype(fcinfo->flinfo, 0));
  }

  Days anchor_;
  std::shared_ptr<Repeat> repeat_;
  std::vector<Day> days_;
  TupleDesc row_type_;
  RepeatRows rows_;
  size_t next_ = 0;
};

Generator start_repeat(FunctionCallInfo fcinfo) { return RowMaker(fcinfo); }

}  // namespace
}  // namespace mimsy::postgres

MIMSY_FUNCTION(repeat) {
  return mimsy::postgres::return_each(fcinfo, mimsy::postgres::start_repeat);
}
