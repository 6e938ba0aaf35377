// Series whose value on each day depends on their own on the day before.
#include "mimsy/series/recurrences.h"

#include "mimsy/error.h"
#include "mimsy/interrupt.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

Values on_days(Operand operand, const Days& days) {
  const auto* constant = std::get_if<double>(&operand);
  return constant != nullptr ? Values(days.size(), *constant)
                             : std::get<const Series*>(operand)->on(days);
}

// A condition is 1 or 0, and NaN if it is unknown.
struct ScalarOperation {
  std::string_view name;
  size_t arity;
  double (*run)(const double* values);
};

template <Arithmetic op>
double scalar_arithmetic(const double* x) {
  return calculate_constants(op, x[0], x[1]);
}

template <Comparison op>
double scalar_comparison(const double* x) {
  const std::optional<bool> holds = compare_constants(op, x[0], x[1]);
  return holds ? static_cast<double>(*holds) : NAN;
}

template <Unary function>
double scalar_function(const double* x) {
  const double result = std::isnan(x[0]) ? NAN : calculate(function, Values(1, x[0])).values[0];
  return std::isfinite(result) ? result : NAN;
}

// Either side decides the result if it has this value.
template <int decisive>
double scalar_logic(const double* x) {
  return x[0] == decisive || x[1] == decisive ? decisive : x[0] == x[1] ? x[0] : NAN;
}

constexpr auto kScalarOperations = std::to_array<ScalarOperation>({
    {"add", 2, scalar_arithmetic<Arithmetic::kAdd>},
    {"subtract", 2, scalar_arithmetic<Arithmetic::kSubtract>},
    {"multiply", 2, scalar_arithmetic<Arithmetic::kMultiply>},
    {"divide", 2, scalar_arithmetic<Arithmetic::kDivide>},
    {"power", 2, scalar_arithmetic<Arithmetic::kPower>},
    {"greatest", 2, scalar_arithmetic<Arithmetic::kGreatest>},
    {"least", 2, scalar_arithmetic<Arithmetic::kLeast>},
    {"less_than", 2, scalar_comparison<Comparison::kLess>},
    {"at_most", 2, scalar_comparison<Comparison::kAtMost>},
    {"exactly", 2, scalar_comparison<Comparison::kEqual>},
    {"other_than", 2, scalar_comparison<Comparison::kUnequal>},
    {"at_least", 2, scalar_comparison<Comparison::kAtLeast>},
    {"more_than", 2, scalar_comparison<Comparison::kGreater>},
    {"abs", 1, scalar_function<Unary::kAbs>},
    {"sqrt", 1, scalar_function<Unary::kSqrt>},
    {"log", 1, scalar_function<Unary::kLog>},
    {"exp", 1, scalar_function<Unary::kExp>},
    {"sign", 1, scalar_function<Unary::kSign>},
    {"floor", 1, scalar_function<Unary::kFloor>},
    {"round", 1, scalar_function<Unary::kRound>},
    {"and", 2, scalar_logic<0>},
    {"or", 2, scalar_logic<1>},
    {"not", 1, [](const double* x) { return 1 - x[0]; }},
    {"choose", 3, [](const double* x) { return std::isnan(x[0]) ? x[0] : x[x[0] != 0 ? 1 : 2]; }},
});

// With no operation, it pushes the input's value for the day, or else the constant.
struct RecurrenceWord {
  const ScalarOperation* operation = nullptr;
  const double* input = nullptr;
  double constant = NAN;
  bool is_previous = false;
};

// Anyone may call the SQL function, so the program is checked.
std::vector<RecurrenceWord> read_program(std::string_view program, std::span<const Values> inputs) {
  std::vector<RecurrenceWord> words;
  size_t depth = 0;
  bool is_sound = true;
  for (const std::string_view text : split(program, " ")) {
    RecurrenceWord& word = words.emplace_back();
    if (const auto place = position_in(kScalarOperations, text, &ScalarOperation::name)) {
      word.operation = &kScalarOperations.at(*place);
      is_sound &= depth >= word.operation->arity;
      depth -= word.operation->arity;
    } else if (text.starts_with('$')) {
      const double number = parse_double(text.substr(1)).value_or(0);
      is_sound &= number >= 1 && number <= static_cast<double>(inputs.size());
      if (is_sound) word.input = inputs[static_cast<size_t>(number) - 1].data();
    } else {
      word.is_previous = text == "previous";
      word.constant = parse_double(text).value_or(NAN);
      is_sound &= word.is_previous ? depth != 0 : text == "nan" || std::isfinite(word.constant);
    }
    ++depth;
  }
  if (!is_sound || depth != 2)
    throw Error(sqlstate::kBadArgument, "this is not a program of a recurrence");
  return words;
}

}  // namespace

// Four days are joined into one step, so that only one in four has to wait for the last.
Series linear_recurrence(Operand a, Operand b, Operand seed) {
  std::optional<Days> shared;
  for (const Operand operand : {a, b, seed}) {
    if (const auto* series = std::get_if<const Series*>(&operand))
      shared = shared ? *shared & (*series)->days : (*series)->days;
  }
  if (shared.value().empty()) return {};
  const Days& days = *shared;
  const Values factors = on_days(a, days);
  const Values terms = on_days(b, days);
  Values results(days.size());
  double last = on_days(seed, days.slice(0, 1))[0];
  constexpr size_t kJoined = 4;
  static_assert(kJoined <= Values::kPadding);
  for (size_t i = 0; i < results.size(); i += kJoined) {
    double factor = 1;
    double term = 0;
#pragma GCC unroll 4
    for (size_t k = i; k < i + kJoined; ++k) {
      factor = k == i ? factors.data()[k] : factor * factors.data()[k];
      term = k == i ? terms.data()[k] : term * factors.data()[k] + terms.data()[k];
      results.data()[k] = factor * last + term;
    }
    last = factor * last + term;
  }
  return keep_finite(days, results);
}

bool is_recurrence_word(std::string_view operation) {
  return position_in(kScalarOperations, operation, &ScalarOperation::name).has_value();
}

Series run_recurrence(std::string_view program, std::span<const Series> inputs) {
  Days days = inputs.front().days;
  for (const Series& input : inputs) days = days & input.days;
  std::vector<Values> columns;
  for (const Series& input : inputs) columns.push_back(input.on(days));
  const std::vector<RecurrenceWord> words = read_program(program, columns);
  std::vector<double> stack(words.size());
  Values results(days.size());
  double last = NAN;
  for (size_t day = 0; day < results.size(); ++day) {
    check_interrupt();
    double* top = stack.data();
    for (const auto& [operation, input, constant, is_previous] : words) {
      if (operation != nullptr) top -= operation->arity;
      *top = operation != nullptr ? operation->run(top)
             : input != nullptr   ? input[day]
             : !is_previous       ? constant
             : std::isnan(last)   ? stack[0]
                                  : last;
      ++top;
    }
    results[day] = stack[1];
    if (std::isfinite(stack[1])) last = stack[1];
  }
  return keep_finite(days, results);
}

// While the position is short, every price is negated, so that the stop always lies below.
namespace {

// A short is followed as a long in the prices' negatives. Nothing is called in here, so that all of
// the state stays in registers.
[[gnu::noinline]] void follow_parabola(const double* lows, const double* highs, size_t days,
                                       double step, double most, double* stops) {
  const double fall = lows[0] - lows[1];
  double sign = fall > 0 && fall > highs[1] - highs[0] ? -1 : 1;
  const double* worst = sign > 0 ? lows : highs;
  const double* best = sign > 0 ? highs : lows;
  double speed = step;
  double stop = sign * worst[0];
  double extreme = sign * best[1];
  for (size_t day = 1; day < days; ++day) {
    const size_t before = std::max<size_t>(day - 1, 1);
    if (sign * worst[day] <= stop) [[unlikely]] {
      sign = -sign;
      std::swap(worst, best);
      stop = std::min({-extreme, sign * worst[before], sign * worst[day]});
      extreme = sign * best[day];
      speed = step;
    }
    stops[day - 1] = sign * stop;
    // Whether a day has a new extreme cannot be predicted, so it is a mask and no branch.
    const uint64_t has_extreme = -static_cast<uint64_t>(sign * best[day] > extreme);
    speed =
        std::min(speed + std::bit_cast<double>(std::bit_cast<uint64_t>(step) & has_extreme), most);
    extreme = std::max(extreme, sign * best[day]);
    stop = std::min(stop + speed * (extreme - stop),
                    std::min(sign * worst[before], sign * worst[day]));
  }
}

}  // namespace

Series parabolic_stop(const Series& high, const Series& low, double step, double most) {
  if (!(step > 0 && most > 0))
    throw Error(sqlstate::kBadArgument, "a parabolic stop needs steps above 0");
  const Days days = high.days & low.days;
  if (days.size() < 2) return {};
  Values stops(days.size() - 1);
  follow_parabola(low.on(days).data(), high.on(days).data(), days.size(), std::min(step, most),
                  most, stops.data());
  return keep_finite(days.slice(1, days.size()), stops);
}

Series band_stop(const Series& upper, const Series& lower, const Series& close) {
  const Days days = upper.days & lower.days & close.days;
  const auto [uppers, lowers, closes] = std::array{upper.on(days), lower.on(days), close.on(days)};
  Values stops(days.size());
  double top = HUGE_VAL;
  double bottom = -HUGE_VAL;
  bool is_up = false;
  for (size_t day = 0; day < stops.size(); ++day) {
    const double before = closes[std::max<size_t>(day, 1) - 1];
    top = before > top ? uppers[day] : std::min(top, uppers[day]);
    bottom = before < bottom ? lowers[day] : std::max(bottom, lowers[day]);
    is_up = is_up ? closes[day] >= bottom : closes[day] > top;
    stops[day] = is_up ? bottom : top;
  }
  return {days, stops};
}

}  // namespace mimsy
