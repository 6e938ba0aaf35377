// Functions that return a set, one datum per call.
#include "mimsy/pg/set_returning.h"

#include <array>
#include "mimsy/pg/datums.h"

namespace mimsy::postgres {
namespace {

// The state of a set-returning call. It lasts for the query, whereas the SRF_ macros make a memory
// context for each set. That matters because a whole-market query starts several sets for every
// stock, and most are nearly empty.
template <class Set>
class SetState {
 public:
  explicit SetState(FunctionCallInfo fcinfo)
      : expression_(reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo)->econtext),
        memory_(call([&] {
          return AllocSetContextCreate(fcinfo->flinfo->fn_mcxt, "mimsy set", ALLOCSET_SMALL_SIZES);
        })) {}

  std::optional<NullableDatum> next(FunctionCallInfo fcinfo, Set (*make)(FunctionCallInfo)) {
    if (!started_) start(fcinfo, make);
    if constexpr (std::is_same_v<Set, Datums>) {
      if (next_ < set_.size()) return set_[next_++];
    } else if (const std::optional<Datum> datum = set_()) {
      return NullableDatum{*datum, false};
    }
    started_ = false;
    return {};
  }

 private:
  void start(FunctionCallInfo fcinfo, Set (*make)(FunctionCallInfo)) {
    // The executor calls abandon() when it gives up on a set, to rescan or to end.
    if (!registered_) {
      call([&] { RegisterExprContextCallback(expression_, abandon, PointerGetDatum(this)); });
    }
    registered_ = true;
    MemoryContextReset(memory_);
    const InContext context(memory_);
    set_ = make(fcinfo);
    next_ = 0;
    started_ = true;
  }

  static void abandon(Datum erased) {
    auto* state = reinterpret_cast<SetState*>(DatumGetPointer(erased));
    state->registered_ = false;
    state->started_ = false;
  }

  ExprContext* expression_;
  MemoryContext memory_;
  Set set_;
  size_t next_ = 0;
  bool started_ = false;
  bool registered_ = false;
};

template <class Set>
Datum return_next(FunctionCallInfo fcinfo, Set (*make)(FunctionCallInfo)) {
  auto* result = reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
  if (result == nullptr || !IsA(result, ReturnSetInfo)) {
    throw Error(sqlstate::kUnsupported, "set-valued function called where a set is not allowed");
  }
  void*& state = fcinfo->flinfo->fn_extra;
  if (state == nullptr) state = make_in<SetState<Set>>(fcinfo->flinfo->fn_mcxt, fcinfo);
  const std::optional<NullableDatum> next = static_cast<SetState<Set>*>(state)->next(fcinfo, make);
  result->isDone = next ? ExprMultipleResult : ExprEndResult;
  fcinfo->isnull = !next || next->isnull;
  return next ? next->value : 0;
}

}  // namespace

Datum return_each(FunctionCallInfo fcinfo, Datums (*make)(FunctionCallInfo)) {
  return return_next(fcinfo, make);
}
Datum return_each(FunctionCallInfo fcinfo, Generator (*make)(FunctionCallInfo)) {
  return return_next(fcinfo, make);
}

Generator each_text(std::vector<std::string> texts) {
  return [texts = std::move(texts), next = size_t{0}]() mutable -> std::optional<Datum> {
    if (next == texts.size()) return {};
    return text_datum(texts[next++]);
  };
}

TupleDesc result_row_type(FunctionCallInfo fcinfo) {
  return call([&] {
    TupleDesc row_type = nullptr;
    get_call_result_type(fcinfo, nullptr, &row_type);
    return BlessTupleDesc(row_type);
  });
}

Datum row_datum(TupleDesc row_type, std::initializer_list<Datum> values) {
  static std::array<bool, MaxTupleAttributeNumber> no_nulls{};
  return call([&] {
    return HeapTupleGetDatum(
        heap_form_tuple(row_type, const_cast<Datum*>(values.begin()), no_nulls.data()));
  });
}

}  // namespace mimsy::postgres
