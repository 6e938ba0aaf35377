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

void tree(const Call& call) {
  send_all_rows(call.session,
                {"SELECT parent, sort, words, is_gap, mistake FROM mimsy.tree(coalesce($1, '')) "
                 "ORDER BY part",
                 parameters(call, {"query"})},
                call.reply);
}

void offers(const Call& call) {
  send_all_rows(call.session,
                {"SELECT family, label, result, refusal, next_part, is_current "
                 "FROM mimsy.offers($1, $2, coalesce($3, ''))",
                 parameters(call, {"query", "part", "entry"})},
                call.reply);
}

void expected(const Call& call) {
  send_all_rows(
      call.session,
      {"SELECT kind, keyword FROM mimsy.expected(coalesce($1, ''))", parameters(call, {"query"})},
      call.reply);
}

}  // namespace

Actions editor_actions() {
  return {{"sql", sql}, {"tree", tree}, {"offers", offers}, {"expected", expected}};
}

}  // namespace mimsy::workbench
