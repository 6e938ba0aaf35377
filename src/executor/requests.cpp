// The arguments of mimsy() and its kin.
#include "mimsy/executor/requests.h"

#include "mimsy/pg/datums.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

std::optional<language::Constant> constant_of(const JsonbValue& value) {
  if (value.type == jbvString) {
    return language::Constant{false, std::string(value.val.string.val, value.val.string.len)};
  }
  if (value.type != jbvNumeric) return {};
  return language::Constant{true, call([&] { return numeric_normalize(value.val.numeric); })};
}

// Gives `visit` each key and value of an object, or each element of an array.
template <class Visit>
void for_each_in(JsonbContainer* container, Visit visit) {
  JsonbIterator* iterator = call([&] { return JsonbIteratorInit(container); });
  JsonbValue value{};
  while (const auto token = call([&] { return JsonbIteratorNext(&iterator, &value, true); })) {
    check_for_interrupts();
    if (token == WJB_KEY || token == WJB_VALUE || token == WJB_ELEM) visit(token, value);
  }
}

language::ParameterValue value_of(const JsonbValue& json) {
  if (std::optional<language::Constant> constant = constant_of(json)) return {{*constant}};
  if (json.type != jbvBinary || !JsonContainerIsArray(json.val.binary.data)) return {};
  language::ParameterValue list{{}, true};
  for_each_in(json.val.binary.data, [&](JsonbIteratorToken, const JsonbValue& element) {
    if (const auto constant = constant_of(element)) list.constants.push_back(*constant);
  });
  if (list.constants.size() != JsonContainerSize(json.val.binary.data)) return {};
  return list;
}

}  // namespace

language::Request request_of(std::span<const NullableDatum> arguments) {
  const NullableDatum text = arguments[0];
  const NullableDatum parameters = arguments[1];
  if (text.isnull) throw Error(sqlstate::kNullValue, "the query is null");
  language::Request request{text_view(text.value)};
  if (arguments.size() > 2 && !arguments[2].isnull)
    request.datasets = text_view(arguments[2].value);
  if (parameters.isnull) return request;
  Jsonb* json = call([&] { return DatumGetJsonbP(parameters.value); });
  if (!JB_ROOT_IS_OBJECT(json)) {
    throw Error(sqlstate::kBadArgument, "params must be a JSON object")
        .with_hint(R"(Write '{"name": "IBM"}' for :name.)");
  }
  std::string name;
  for_each_in(&json->root, [&](JsonbIteratorToken token, const JsonbValue& value) {
    if (token == WJB_KEY) {
      name = lower(constant_of(value)->text);
    } else if (!request.parameters.emplace(name, value_of(value)).second) {
      throw Error(sqlstate::kAmbiguous, "two parameters are named \"{}\"", abbreviate(name));
    }
  });
  return request;
}

}  // namespace mimsy::postgres
