// mimsy.repeat(), whose arguments become a small plan for the engine.
#include "mimsy/engine/sinks.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

[[noreturn]] void throw_bad_attribute() {
  throw Error(sqlstate::kTypeMismatch,
              "an attribute of a repeat is a series or a double precision, a start and a stop");
}

// After the events and the anchor, each attribute is a formula in postfix order, a start and a
// stop.
class RepeatArguments {
 public:
  explicit RepeatArguments(FunctionCallInfo fcinfo) {
    const auto type_at = [&](int i) { return get_fn_expr_argtype(fcinfo->flinfo, i); };
    output.dates = add_series(PG_GETARG_DATUM(0));
    output.anchor = add_series(PG_GETARG_DATUM(1));
    for (int i = 2; i < PG_NARGS(); ++i) {
      const Datum value = PG_GETARG_DATUM(i);
      if (type_at(i) == type_at(0)) {
        stack_.emplace_back(steps.add(engine::OnRows{add_series(value), {}}));
      } else if (type_at(i) == FLOAT8OID) {
        stack_.push_back(std::isfinite(DatumGetFloat8(value)) ? engine::Term(DatumGetFloat8(value))
                                                              : engine::NoValue{});
      } else if (type_at(i) == TEXTOID) {
        apply_word(text_view(value));
      } else if (stack_.size() == 1 && ++i < PG_NARGS()) {
        output.attributes.push_back({"",
                                     "",
                                     stack_.back(),
                                     {},
                                     period_of(value, type_at(i - 1)),
                                     period_of(PG_GETARG_DATUM(i), type_at(i))});
        stack_.clear();
      } else {
        throw_bad_attribute();
      }
    }
    if (!stack_.empty()) throw_bad_attribute();
  }

  engine::Frame frame() const {
    engine::Frame frame(steps);
    for (const auto& [ref, value] : series_) frame[ref] = value;
    return frame;
  }

  engine::Steps steps;
  engine::Rows output;

 private:
  engine::Ref add_series(Datum series) {
    const engine::Ref ref = steps.add(engine::Given{static_cast<uint16_t>(series_.size()), false});
    return series_.emplace_back(ref, whole_value(series)).first;
  }

  void apply_word(std::string_view word) {
    if (word == engine::kMoveSinceEvent || word == engine::kPercentSinceEvent) {
      const auto* last = stack_.empty() ? nullptr : std::get_if<engine::Ref>(&stack_.back());
      const auto* rows = last != nullptr ? steps[*last].as<engine::OnRows>() : nullptr;
      if (rows == nullptr || rows->since_event) throw_bad_attribute();
      stack_.back() = steps.add(engine::OnRows{rows->series, word == engine::kMoveSinceEvent
                                                                 ? Arithmetic::kSubtract
                                                                 : Arithmetic::kPercentChange});
      return;
    }
    const Operation* operation = find_operation(word);
    if (operation == nullptr || operation->needs != Needs::kSameDay ||
        operation->parameters.size() > stack_.size()) {
      throw Error(sqlstate::kBadArgument, "a repeat cannot apply \"{}\" here", abbreviate(word));
    }
    const auto first = stack_.end() - std::ssize(operation->parameters);
    const engine::Ref result = steps.add(engine::Call{operation, {first, stack_.end()}});
    stack_.erase(first, stack_.end());
    stack_.emplace_back(result);
  }

  std::vector<std::pair<engine::Ref, ValuePtr>> series_;
  std::vector<engine::Term> stack_;
};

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

Generator start_repeat(FunctionCallInfo fcinfo) {
  const auto arguments = std::make_shared<RepeatArguments>(fcinfo);
  const auto sink = std::make_shared<engine::RowSink>(arguments->steps, arguments->output);
  sink->add({"", {}, arguments->frame()});
  return [arguments, sink, row_type = result_row_type(fcinfo), block = RowBlock(),
          next = size_t{0}]() mutable -> std::optional<Datum> {
    for (; next == block.size(); next = 0) {
      if (!sink->pop(block)) return {};
    }
    const size_t row = next++;
    return row_datum(row_type, {date_datum(block.events[row]), Int32GetDatum(block.steps[row]),
                                date_datum(block.dates[row]), number_array(block.values, row)});
  };
}

}  // namespace

MIMSY_FUNCTION(repeat) { return return_each(fcinfo, start_repeat); }

}  // namespace mimsy::postgres
