// Arithmetic and comparison of series and constants, on the days that both sides have.
#pragma once

#include <optional>
#include <variant>

#include "mimsy/series/condition.h"
#include "mimsy/series/pointwise.h"

namespace mimsy {

// At least one of two operands must be a series. A constant that is not finite has no value.
using Operand = std::variant<const Series*, double>;

Series calculate(Arithmetic op, Operand a, Operand b);
MarkedDays compare(Comparison op, Operand a, Operand b);

// Arithmetic and comparison of two constants. NaN is no value, and an empty result is unknown.
double calculate_constants(Arithmetic op, double a, double b);
std::optional<bool> compare_constants(Comparison op, double a, double b);

}  // namespace mimsy
