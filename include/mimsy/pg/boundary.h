// The border between C++ and PostgreSQL: exceptions on one side, longjmp on the other.
//
// entry() wraps whatever PostgreSQL calls, and call() whatever calls PostgreSQL. An exception
// always ends as an ERROR, so while one unwinds, destructors leave PostgreSQL's resources for the
// aborting transaction to release.
#pragma once

#include <exception>
#include <new>
#include <type_traits>
#include <utility>

#include "mimsy/error.h"
#include "mimsy/pg/compat.h"

namespace mimsy::postgres {

// A PostgreSQL error on its way through C++. The data lives until the transaction ends.
struct Raised {
  ErrorData* data;
};

namespace detail {
void run_guarded(void (*function)(void*), void* argument);

// Describes the exception being handled, without raising anything.
ErrorData* describe_exception() noexcept;
[[noreturn]] void raise(ErrorData* data);
}  // namespace detail

// Runs code that may ereport, turning that into Raised. A longjmp may leave `body`, so it must
// hold nothing that has a destructor.
template <class Body>
auto call(Body body) {
  using Result = decltype(body());
  if constexpr (std::is_void_v<Result>) {
    detail::run_guarded([](void* erased) { (*static_cast<Body*>(erased))(); }, &body);
  } else {
    Result result{};
    call([&] { result = body(); });
    return result;
  }
}

// Runs C++ for PostgreSQL, turning any exception into an ERROR once the handler has ended.
template <class Body>
auto entry(Body body) {
  ErrorData* error = nullptr;
  try {
    return body();
  } catch (...) {
    error = detail::describe_exception();
  }
  detail::raise(error);
}

// entry() as a function pointer, for callbacks.
template <auto function>
struct EntryPoint;

template <class Result, class... Parameters, Result (*function)(Parameters...)>
struct EntryPoint<function> {
  static Result run(Parameters... parameters) {
    return entry([&] { return function(parameters...); });
  }
};

template <auto function>
inline constexpr auto entry_point = &EntryPoint<function>::run;

// As opposed to the last chance to do something before the end.
inline bool is_end(XactEvent event) {
  return event != XACT_EVENT_PRE_COMMIT && event != XACT_EVENT_PARALLEL_PRE_COMMIT &&
         event != XACT_EVENT_PRE_PREPARE;
}

inline bool unwinding() { return std::uncaught_exceptions() > 0; }

inline void check_for_interrupts() {
  if (INTERRUPTS_PENDING_CONDITION()) call([] { ProcessInterrupts(); });
}

// A T that is destroyed when `context` is reset or deleted. Its destructor must not ereport.
template <class T, class... Arguments>
T* make_in(MemoryContext context, Arguments&&... arguments) {
  static_assert(alignof(T) <= MAXIMUM_ALIGNOF);
  void* memory = MemoryContextAllocExtended(context, sizeof(MemoryContextCallback) + sizeof(T),
                                            MCXT_ALLOC_NO_OOM);
  if (memory == nullptr) throw std::bad_alloc();
  auto* callback = static_cast<MemoryContextCallback*>(memory);
  T* object = new (callback + 1) T(std::forward<Arguments>(arguments)...);
  callback->func = [](void* erased) { static_cast<T*>(erased)->~T(); };
  callback->arg = object;
  MemoryContextRegisterResetCallback(context, callback);
  return object;
}

class InContext {
 public:
  explicit InContext(MemoryContext context) : previous_(MemoryContextSwitchTo(context)) {}
  InContext(const InContext&) = delete;
  ~InContext() { MemoryContextSwitchTo(previous_); }

 private:
  MemoryContext previous_;
};

// What is allocated during its life is freed at its end.
class ScratchContext {
 public:
  ScratchContext();
  ScratchContext(const ScratchContext&) = delete;
  ~ScratchContext();

 private:
  MemoryContext previous_ = CurrentMemoryContext;
  MemoryContext context_;
};

// While it lasts, PostgreSQL's errors have this line in their context.
class ErrorContext {
 public:
  explicit ErrorContext(std::string line);
  ErrorContext(const ErrorContext&) = delete;
  ~ErrorContext() { error_context_stack = callback_.previous; }

 private:
  std::string line_;
  ErrorContextCallback callback_;
};

// Installs `ours`. It must call `next`, which starts as PostgreSQL's standard function.
template <class Hook>
void chain_hook(Hook& hook, Hook& next, std::type_identity_t<Hook> ours) {
  if (hook != nullptr) next = hook;
  hook = ours;
}

void notice(const std::string& message);

}  // namespace mimsy::postgres

// Defines the C function mimsy_NAME, whose body follows and runs under entry().
#define MIMSY_FUNCTION(name)                                  \
  static Datum name##_body(FunctionCallInfo fcinfo);          \
  extern "C" {                                                \
  PG_FUNCTION_INFO_V1(mimsy_##name);                          \
  PGDLLEXPORT Datum mimsy_##name(PG_FUNCTION_ARGS) {          \
    return mimsy::postgres::entry_point<name##_body>(fcinfo); \
  }                                                           \
  }                                                           \
  static Datum name##_body([[maybe_unused]] FunctionCallInfo fcinfo)
