// The actions that read a statement without running it.
#include "mimsy/workbench/actions.h"

namespace mimsy::workbench {
namespace {

// Commands and backtests have none. Translating the query also finds its mistakes, without running
// it.
void sql(const Call& call) {
  send_all_rows(call.session,
                with_query(call,
                           "SELECT mimsy.sql($1, $2) FROM mimsy.describe(coalesce($1, ''), $2) "
                           "WHERE kind NOT IN ('command', 'backtest')"),
                call.reply);
}

}  // namespace

Actions editor_actions() { return {{"sql", sql}}; }

}  // namespace mimsy::workbench
