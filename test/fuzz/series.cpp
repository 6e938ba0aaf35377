// A series from text, from points as the binary form gives them, or from stored bytes, and then any
// operation on it.
#include "mimsy/series/series.h"
#include "fuzz.h"
#include "mimsy/packing/flat_series.h"
#include "mimsy/series/operations.h"

namespace mimsy {
namespace {

void check(const Series& series) {
  expect(series.values.size() == series.size() &&
         std::ranges::all_of(series.values.span(), [](double x) { return std::isfinite(x); }) &&
         (series.days.empty() || series.days.last() <= kLastDay));
}

packing::Bytes flat(const Series& series) {
  packing::Bytes bytes(packing::flat_size(series));
  packing::flatten(series, bytes.data());
  return bytes;
}

Series from_points(Input& input) {
  std::vector<Point> points(input.below(300));
  Day day = std::array{kFirstDay, 730000, kLastDay - 1000}[input.below(3)];
  for (Point& point : points) {
    point = {day, input.below(4) == 1 ? input.number<double>() : input.number<int8_t>() / 4.0};
    day = std::min(day + 1 + static_cast<Day>(input.below(9)), kLastDay);
  }
  return series_of(std::move(points));
}

Argument argument_for(Kind kind, const ValuePtr& first, Input& input) {
  const auto count = [&] {
    return input.below(8) == 1 ? input.number<int>() : input.number<int8_t>();
  };
  switch (kind) {
    case Kind::kOperand:
      if (input.below(2) == 1) return input.number<double>();
      [[fallthrough]];
    case Kind::kSeries:
    case Kind::kWhole: return input.below(2) == 0 ? first : make_value(from_points(input));
    case Kind::kNumber: return input.number<double>();
    case Kind::kDate: return Date{std::clamp(input.number<Day>(), kFirstDay - 1, kLastDay + 1)};
    case Kind::kDays:
    case Kind::kInteger: return Period(count());
    default:
      return kind != Kind::kUnit && input.below(2) == 0 ? Period(count()) : Span{count(), count()};
  }
}

void operate(const Series& series, Input& input) {
  const Operation& operation = operations()[input.below(operations().size())];
  ArgumentList arguments;
  for (const Parameter& parameter : operation.parameters) {
    arguments.push_back(argument_for(parameter.kind, make_value(series), input));
  }
  // SQL has no function that takes only numbers.
  if (std::ranges::none_of(arguments, [](const Argument& a) { return a.index() == 0; })) return;
  check(apply(operation, std::move(arguments))->series());
}

}  // namespace

void fuzz(Input& input) {
  attempt([&] {
    const size_t form = input.below(4);
    Series series = form == 0 ? parse_series(input.rest()) : from_points(input);
    if (form == 1) series = packing::unflatten(input.damage(flat(series)));
    check(series);
    if (form >= 2) return operate(series, input);
    expect(attempt([&] { expect(flat(parse_series(format_series(series))) == flat(series)); }));
  });
}

}  // namespace mimsy
