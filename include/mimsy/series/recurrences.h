// Series whose value on each day depends on their own on the day before.
#pragma once

#include "mimsy/series/series.h"

namespace mimsy {

// y = a * y + b on each day that all three have, where y starts as the first such day's seed.
Series linear_recurrence(Operand a, Operand b, Operand seed);

// Runs a program on each day that all the inputs have, of which there must be one. The program is
// words apart by spaces, in reverse Polish notation, and leaves the seed and then the day's value.
//
//   previous              the last value so far, or with none, the seed
//   $1, $2, ...           an input
//   a number, or nan      that number, or no value
//   add, more_than, ...   the operation of that name, on the last one, two or three values
Series run_recurrence(std::string_view program, std::span<const Series> inputs);
bool is_recurrence_word(std::string_view operation);

// Wilder's parabolic stop, as TA-Lib has it. Its speed grows by `step` at each new extreme, up to
// `most`.
Series parabolic_stop(const Series& high, const Series& low, double step, double most);

// The lower band while the trend is up, and the upper while it is down, which it is at first. The
// trend turns when a close passes its band, and a band moves only inwards until a close has passed
// it.
Series band_stop(const Series& upper, const Series& lower, const Series& close);

}  // namespace mimsy
