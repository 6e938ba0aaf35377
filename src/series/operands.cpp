// Arithmetic and comparison of series and constants.
#include "mimsy/series/operands.h"

#include <cmath>

namespace mimsy {
namespace {

Days common_days(Operand a, Operand b) {
  if (std::holds_alternative<double>(a)) std::swap(a, b);
  const Days& days = std::get<const Series*>(a)->days;
  if (const auto* constant = std::get_if<double>(&b)) {
    return std::isfinite(*constant) ? days : Days();
  }
  return days & std::get<const Series*>(b)->days;
}

Numbers numbers_on(Operand operand, const Days& days) {
  if (const auto* constant = std::get_if<double>(&operand)) return *constant;
  return std::get<const Series*>(operand)->on(days);
}

}  // namespace

Series calculate(Arithmetic op, Operand a, Operand b) {
  Days days = common_days(a, b);
  Calculated result = calculate(op, numbers_on(a, days), numbers_on(b, days), days.size());
  return series_from(std::move(days), std::move(result));
}

MarkedDays compare(Comparison op, Operand a, Operand b) {
  Days days = common_days(a, b);
  Bits marks = mark_where(op, numbers_on(a, days), numbers_on(b, days), days.size());
  return {std::move(days), std::move(marks)};
}

double calculate_constants(Arithmetic op, double a, double b) {
  if (!std::isfinite(a) || !std::isfinite(b)) return NAN;
  const double result = calculate(op, a, b, 1).values[0];
  return std::isfinite(result) ? result : NAN;
}

std::optional<bool> compare_constants(Comparison op, double a, double b) {
  if (!std::isfinite(a) || !std::isfinite(b)) return {};
  return test_bit(mark_where(op, a, b, 1), 0);
}

}  // namespace mimsy
