// Which Database a call reads.
#include "mimsy/executor/database_of_call.h"

namespace mimsy::postgres {
namespace {

// The context of the innermost executor that is running, other than a Cursor's.
MemoryContext running_executor = nullptr;

// Advances whenever locks may have been released, or a table, privilege or role has changed.
uint64_t generation = 0;

// Lives in the context of the executor that it serves.
class SharedDatabase {
 public:
  // Without a Database of the caller's, it makes one when it is asked, and again if that may be out
  // of date.
  SharedDatabase(MemoryContext executor, std::shared_ptr<const Database> given)
      : executor_(executor), is_given_(given != nullptr), database_(std::move(given)) {
    all_.emplace(executor, this);
  }
  SharedDatabase(const SharedDatabase&) = delete;
  ~SharedDatabase() { all_.erase(executor_); }

  static SharedDatabase* find(MemoryContext executor) {
    const auto found = all_.find(executor);
    return found == all_.end() ? nullptr : found->second;
  }

  std::shared_ptr<const Database> get() {
    const std::pair now(GetUserId(), generation);
    if (!is_given_ && (!database_ || made_for_ != now)) {
      database_ = std::make_shared<Database>();
      made_for_ = now;
    }
    return database_;
  }

 private:
  static inline std::map<MemoryContext, SharedDatabase*> all_;

  MemoryContext executor_;
  bool is_given_;
  std::shared_ptr<const Database> database_;
  std::pair<Oid, uint64_t> made_for_;
};

ExecutorRun_hook_type next_noting_hook = standard_ExecutorRun;

// The last parameters differ between versions.
template <class... Rest>
void note_executor(QueryDesc* query, Rest... rest) {
  MemoryContext outer = std::exchange(running_executor, query->estate->es_query_cxt);
  PG_TRY();
  { next_noting_hook(query, rest...); }
  PG_FINALLY();
  { running_executor = outer; }
  PG_END_TRY();
}

}  // namespace

bool is_in_statement(FunctionCallInfo fcinfo) {
  MemoryContext executor = fcinfo->flinfo->fn_mcxt;
  return executor == running_executor || SharedDatabase::find(executor) != nullptr;
}

std::shared_ptr<const Database> database_of(FunctionCallInfo fcinfo) {
  MemoryContext executor = fcinfo->flinfo->fn_mcxt;
  if (SharedDatabase* shared = SharedDatabase::find(executor)) return shared->get();
  if (executor != running_executor) return std::make_shared<Database>();
  return make_in<SharedDatabase>(executor, executor, nullptr)->get();
}

void serve_calls_in(const Cursor& cursor, const Database& database) {
  make_in<SharedDatabase>(cursor.memory(), cursor.memory(), database.shared_from_this());
}

void install_call_hooks() {
  chain_hook(ExecutorRun_hook, next_noting_hook, note_executor);
  CacheRegisterRelcacheCallback([](Datum, Oid) { ++generation; }, 0);
  for (const int cache : {AUTHOID, AUTHMEMROLEMEM, NAMESPACEOID}) {
    CacheRegisterSyscacheCallback(
        cache, [](Datum, int, uint32) { ++generation; }, 0);
  }
  RegisterSubXactCallback(
      [](SubXactEvent event, SubTransactionId, SubTransactionId, void*) {
        if (event == SUBXACT_EVENT_ABORT_SUB) ++generation;
      },
      nullptr);
}

}  // namespace mimsy::postgres
