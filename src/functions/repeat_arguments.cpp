// The attributes of a repeat, as SQL gives them.
#include "mimsy/functions/repeat_arguments.h"

#include "mimsy/pg/datums.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

[[noreturn]] void throw_bad_attribute() {
  throw Error(sqlstate::kTypeMismatch,
              "an attribute of a repeat is a series or a double precision, a start and a stop");
}

class FormulaBuilder {
 public:
  void add(std::variant<RowValue, double> term) {
    is_series_.push_back(std::holds_alternative<RowValue>(term));
    std::visit([&](auto& value) { formula_.emplace_back(std::move(value)); }, term);
  }

  void add_word(std::string_view word) {
    if (word == kMoveSinceEvent || word == kPercentSinceEvent) {
      auto* last = formula_.empty() ? nullptr : std::get_if<RowValue>(&formula_.back());
      if (last == nullptr || last->since_event) throw_bad_attribute();
      last->since_event =
          word == kMoveSinceEvent ? Arithmetic::kSubtract : Arithmetic::kPercentChange;
      return;
    }
    const Operation* operation = find_operation(word);
    if (operation == nullptr || operation->needs != Needs::kSameDay ||
        operation->parameters.size() > is_series_.size()) {
      throw Error(sqlstate::kBadArgument, "a repeat cannot apply \"{}\" here", abbreviate(word));
    }
    const size_t first = is_series_.size() - operation->parameters.size();
    bool any_series = false;
    for (size_t i = first; i < is_series_.size(); ++i) {
      const Kind kind = operation->parameters[i - first].kind;
      if (kind != Kind::kOperand && (kind != Kind::kSeries || !is_series_[i]))
        throw_bad_attribute();
      any_series = any_series || is_series_[i];
    }
    if (!any_series) throw_bad_attribute();
    is_series_.resize(first);
    is_series_.push_back(true);
    formula_.emplace_back(operation);
  }

  bool empty() const { return formula_.empty(); }

  Formula take() {
    if (std::exchange(is_series_, {}).size() != 1) throw_bad_attribute();
    return std::exchange(formula_, {});
  }

 private:
  Formula formula_;
  std::vector<bool> is_series_;  // for each result that has not been used
};

Period offset_of(TypedDatum datum) {
  const Period period = period_of(datum.value, datum.type);
  check_period("a repeat", Kind::kOffset, period);
  return period;
}

}  // namespace

std::vector<RepeatedAttribute> attributes_of(std::span<const TypedDatum> arguments,
                                             Oid series_type) {
  std::vector<RepeatedAttribute> attributes;
  FormulaBuilder builder;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto [value, type] = arguments[i];
    if (type == series_type) {
      builder.add(RowValue{whole_value(value)->series(), {}});
    } else if (type == FLOAT8OID) {
      builder.add(DatumGetFloat8(value));
    } else if (type == TEXTOID) {
      builder.add_word(text_view(value));
    } else if (i + 1 < arguments.size()) {
      attributes.push_back({builder.take(), offset_of(arguments[i]), offset_of(arguments[i + 1])});
      ++i;
    } else {
      throw_bad_attribute();
    }
  }
  if (!builder.empty()) throw_bad_attribute();
  return attributes;
}

std::unique_ptr<RepeatBlocks> repeat_of(std::span<const TypedDatum> arguments) {
  return std::make_unique<RepeatBlocks>(whole_value(arguments[0].value)->condition().holds,
                                        whole_value(arguments[1].value)->days(),
                                        attributes_of(arguments.subspan(2), arguments[0].type));
}

}  // namespace mimsy::postgres
