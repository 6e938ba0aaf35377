// What the calls in one SQL statement have in common.
#include "mimsy/executor/statement.h"
#include "mimsy/pg/boundary.h"

namespace mimsy::postgres {
namespace {

// The context of the innermost executor that is running, other than a Cursor's.
MemoryContext running_executor = nullptr;

// Advances whenever locks may have been released, or a table, privilege or role has changed.
uint64_t generation = 0;

// Lives in the context of the executor that it serves.
class Statement {
 public:
  explicit Statement(MemoryContext executor) : executor_(executor) { all_.emplace(executor, this); }
  Statement(const Statement&) = delete;
  ~Statement() { all_.erase(executor_); }

  static Statement* find(MemoryContext executor) {
    const auto found = all_.find(executor);
    return found == all_.end() ? nullptr : found->second;
  }

  static Statement& of(MemoryContext executor) {
    Statement* found = find(executor);
    return found != nullptr ? *found : *make_in<Statement>(executor, executor);
  }

  // It is made again whenever it may be out of date.
  std::shared_ptr<const Database> database() {
    const std::pair now(GetUserId(), generation);
    if (!database_ || made_for_ != now) {
      database_ = std::make_shared<Database>();
      made_for_ = now;
    }
    return database_;
  }

  std::map<int64, SeriesByKey> cross_sections;

 private:
  static inline std::map<MemoryContext, Statement*> all_;

  MemoryContext executor_;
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
  return executor == running_executor || Statement::find(executor) != nullptr;
}

std::shared_ptr<const Database> database_of(FunctionCallInfo fcinfo) {
  return is_in_statement(fcinfo) ? Statement::of(fcinfo->flinfo->fn_mcxt).database()
                                 : std::make_shared<Database>();
}

int64 keep_cross_section(FunctionCallInfo fcinfo, SeriesByKey series) {
  // A number is never used again, so that one from another statement finds nothing.
  static int64 last_number = 0;
  Statement::of(fcinfo->flinfo->fn_mcxt).cross_sections.emplace(++last_number, std::move(series));
  return last_number;
}

const SeriesByKey& find_cross_section(FunctionCallInfo fcinfo, int64 number) {
  const Statement* statement = Statement::find(fcinfo->flinfo->fn_mcxt);
  if (statement != nullptr && statement->cross_sections.contains(number))
    return statement->cross_sections.at(number);
  throw Error(sqlstate::kWrongState, "a cross-section has outlived its query");
}

void install_statement_hooks() {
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
