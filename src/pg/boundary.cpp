// The border between C++ and PostgreSQL.
#include "mimsy/pg/boundary.h"

#include <array>
#include <cstring>
#include "mimsy/main_thread.h"
#include "mimsy/memory.h"

namespace mimsy::postgres {
namespace {

// Null if the text is empty or memory has run out. A message may quote part of a character, or
// bytes that are no character at all, which become '?'.
char* copy_text(std::string_view text) noexcept {
  if (text.empty()) return nullptr;
  auto* copy = static_cast<char*>(
      palloc_extended(text.size() + 1, MCXT_ALLOC_NO_OOM | MCXT_ALLOC_ZERO | MCXT_ALLOC_HUGE));
  if (copy == nullptr) return nullptr;
  std::memcpy(copy, text.data(), text.size());
  for (int at = 0, size = static_cast<int>(text.size()); at < size; ++at) {
    at += pg_encoding_verifymbstr(GetDatabaseEncoding(), copy + at, size - at);
    if (at < size) copy[at] = '?';
  }
  return copy;
}

// Not yet reported, unlike an error from PostgreSQL, so it has still to collect its context.
ErrorData fresh_error;

ErrorData* describe(int code, std::string_view message) noexcept {
  fresh_error = {};
  fresh_error.elevel = ERROR;
  fresh_error.sqlerrcode = code;
  fresh_error.message = copy_text(message);
  fresh_error.filename = "mimsy";
  return &fresh_error;
}

ErrorData* describe(const Error& error) noexcept {
  const char* code = error.state.code;
  ErrorData* data =
      describe(MAKE_SQLSTATE(code[0], code[1], code[2], code[3], code[4]), error.what());
  data->detail = copy_text(error.detail);
  data->hint = copy_text(error.hint);
  data->internalquery = copy_text(error.query);
  if (error.position && data->internalquery != nullptr) {
    data->internalpos =
        1 + pg_mbstrlen_with_len(data->internalquery, static_cast<int>(*error.position));
  }
  return data;
}

// This allocates nothing from the account that has run out.
ErrorData* describe_memory_limit() noexcept {
  std::array<char, 64> message{};
  snprintf(message.data(), message.size(), "statement needs more than %zu MB of memory",
           memory_account.limit() >> 20);
  ErrorData* data = describe(ERRCODE_CONFIGURATION_LIMIT_EXCEEDED, message.data());
  data->hint = copy_text("Ask for less at once, or raise mimsy.max_memory.");
  return data;
}

struct HandlerStack {
  HandlerStack() = default;
  HandlerStack(const HandlerStack&) = delete;
  ~HandlerStack() { restore(); }

  void restore() const { PG_exception_stack = handler; }

  sigjmp_buf* const handler = PG_exception_stack;
};

}  // namespace

void detail::run_guarded(void (*function)(void*), void* argument) {
  require_main_thread();
  const HandlerStack outer;
  ErrorContextCallback* const context_stack = error_context_stack;
  MemoryContext memory = CurrentMemoryContext;
  sigjmp_buf handler;
  if (sigsetjmp(handler, 0) == 0) {
    PG_exception_stack = &handler;
    function(argument);
    return;
  }
  outer.restore();
  error_context_stack = context_stack;
  MemoryContextSwitchTo(CurTransactionContext != nullptr ? CurTransactionContext : memory);
  ErrorData* data = CopyErrorData();
  FlushErrorState();
  MemoryContextSwitchTo(memory);
  throw Raised{data};
}

ErrorData* detail::describe_exception() noexcept {
  try {
    throw;
  } catch (const Raised& raised) {
    return raised.data;
  } catch (const Error& error) {
    return describe(error);
  } catch (const OverMemoryLimit&) {
    return describe_memory_limit();
  } catch (const std::bad_alloc&) {
    return describe(ERRCODE_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& exception) {
    return describe(ERRCODE_INTERNAL_ERROR, exception.what());
  } catch (...) {
    return describe(ERRCODE_INTERNAL_ERROR, "unknown C++ exception");
  }
}

void detail::raise(ErrorData* data) {
  if (data != &fresh_error) ReThrowError(data);
  ThrowErrorData(data);
  pg_unreachable();
}

ScratchContext::ScratchContext()
    : context_(call([] {
        return AllocSetContextCreate(CurrentMemoryContext, "Mimsy scratch", ALLOCSET_DEFAULT_SIZES);
      })) {
  MemoryContextSwitchTo(context_);
}

ScratchContext::~ScratchContext() {
  MemoryContextSwitchTo(previous_);
  if (!unwinding()) MemoryContextDelete(context_);
}

ErrorContext::ErrorContext(std::string line)
    : line_(std::move(line)),
      callback_{error_context_stack,
                [](void* text) { errcontext("%s", static_cast<const char*>(text)); },
                line_.data()} {
  error_context_stack = &callback_;
}

void notice(const std::string& message) {
  call([&] { ereport(NOTICE, errmsg_internal("%s", message.c_str())); });
}

}  // namespace mimsy::postgres
