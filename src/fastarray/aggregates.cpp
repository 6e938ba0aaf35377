// SQL's count, min, max, sum and avg, worked out on whole columns.
#include "mimsy/fastarray/aggregates.h"

#include "mimsy/pg/datums.h"

namespace mimsy::fastarray {
namespace {

[[noreturn]] void throw_overflow() {
  throw Error(sqlstate::kOutOfRange, "value out of range: overflow");
}

Datum numeric_of(__int128 whole) {
  const std::string digits = fmt::format("{}", whole);
  return postgres::call([&] {
    return DirectFunctionCall3(numeric_in, CStringGetDatum(digits.c_str()),
                               ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1));
  });
}

}  // namespace

std::optional<ColumnAggregate> ColumnAggregate::of(const Aggref& call) {
  if (call.aggfnoid >= FirstGenbkiObjectId || call.aggorder != NIL || call.aggdistinct != NIL ||
      call.aggfilter != nullptr || list_length(call.args) > 1) {
    return {};
  }
  constexpr std::array<std::string_view, 5> kNames{"count", "min", "max", "sum", "avg"};
  const auto* name = std::ranges::find(kNames, std::string_view(get_func_name(call.aggfnoid)));
  if (name == kNames.end()) return {};
  const auto function = static_cast<Function>(name - kNames.begin());
  if (call.args == NIL) return ColumnAggregate(function, InvalidAttrNumber, InvalidOid, INT8OID);

  const Expr* argument = static_cast<const TargetEntry*>(linitial(call.args))->expr;
  const auto* column = reinterpret_cast<const Var*>(argument);
  if (!IsA(argument, Var) || column->varattno <= 0) return {};
  // The least symbol depends on a collation, and a sum of reals rounds to a real at each row.
  if (call.aggtype == TEXTOID || (function == Function::kSum && call.aggtype == FLOAT4OID))
    return {};
  return ColumnAggregate(function, column->varattno, column->vartype, call.aggtype);
}

void ColumnAggregate::add_days(const Days& days, Tally& tally) const {
  if (days.empty()) return;
  const bool is_first =
      std::exchange(tally.count, tally.count + static_cast<int64_t>(days.size())) == 0;
  const __int128 first = days.first() - postgres::kPostgresEpoch;
  const __int128 last = days.last() - postgres::kPostgresEpoch;
  if (function_ == Function::kMin && (is_first || first < tally.whole)) tally.whole = first;
  if (function_ == Function::kMax && (is_first || last > tally.whole)) tally.whole = last;
}

template <class Loop>
void ColumnAggregate::with_step(Loop loop) const {
  using enum Function;
  if (function_ == kCount) return loop([](Tally&, double) {});
  if (!is_of_floats()) {
    return loop([function = function_](Tally& tally, double cell) {
      const auto value = std::bit_cast<int64_t>(cell);
      if (function == kSum || function == kAverage) {
        tally.whole += value;
      } else if (tally.count == 0 || (value < tally.whole) == (function == kMin)) {
        tally.whole = value;
      }
    });
  }
  // The first test of each settles nearly every row. For PostgreSQL, NaN is the greatest number.
  if (function_ == kMin) {
    return loop([](Tally& tally, double value) {
      if (value > tally.number && tally.count != 0) [[likely]]
        return;
      tally.number = tally.count == 0 ? value : float8_min(tally.number, value);
    });
  }
  if (function_ == kMax) {
    return loop([](Tally& tally, double value) {
      if (value < tally.number && tally.count != 0) [[likely]]
        return;
      tally.number = tally.count == 0 ? value : float8_max(tally.number, value);
    });
  }
  loop([](Tally& tally, double value) {
    const double sum = tally.number + value;
    if (std::isinf(sum)) [[unlikely]] {
      if (!std::isinf(tally.number) && !std::isinf(value)) throw_overflow();
    }
    tally.number = sum;
  });
}

void ColumnAggregate::add_cells(const Values& cells, Tally& tally) const {
  with_step([&](auto step) {
    Tally own = tally;  // The compiler keeps a local one in registers.
    for (const double cell : cells.span()) {
      step(own, cell);
      ++own.count;
    }
    tally = own;
  });
}

void ColumnAggregate::add_cells(const Values& cells, std::span<const uint64_t> marks,
                                Tally* tallies) const {
  with_step([&](auto step) {
    const double* cell = cells.data();
    for (const uint64_t word : marks) {
      const auto add = [&](Tally& tally) {
        step(tally, *cell++);
        ++tally.count;
      };
      if (word == ~uint64_t{0}) {
        std::for_each(tallies, tallies + 64, add);
      } else {
        for (uint64_t left = word; left != 0; left &= left - 1)
          add(tallies[std::countr_zero(left)]);
      }
      tallies += 64;
    }
  });
}

void ColumnAggregate::store(const Tally& tally, TupleTableSlot* slot, AttrNumber number) const {
  const Column result{number, 0, result_, {}};
  if (function_ == Function::kCount) return result.set(slot, tally.count);
  if (tally.count == 0) return result.set(slot, {});
  const bool is_mean = function_ == Function::kAverage;
  if (is_of_floats()) {
    // PostgreSQL's avg() starts from a positive zero.
    const double mean = (0.0 + tally.number) / static_cast<double>(tally.count);
    return result.set(slot, std::bit_cast<Cell>(is_mean ? mean : tally.number));
  }
  if (result_ != NUMERICOID) return result.set(slot, static_cast<Cell>(tally.whole));
  const Datum sum = numeric_of(tally.whole);
  const Datum count = numeric_of(tally.count);
  result.set(slot, !is_mean ? sum : postgres::call([&] {
               return DirectFunctionCall2(numeric_div, sum, count);
             }));
}

}  // namespace mimsy::fastarray
