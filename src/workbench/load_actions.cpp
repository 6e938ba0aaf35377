// The actions that load files.
#include "mimsy/workbench/actions.h"

namespace mimsy::workbench {
namespace {

void load(const Call& call) {
  const Sql sql{
      "SELECT * FROM mimsy.load(coalesce($1, ''), file => $2, symbol => $3,"
      " target => coalesce($4, 'prices'), feed => $5, group_name => $6, date => $7,"
      " date_order => $8, decimal_mark => $9, adjusted => ($10 = 'adjusted') IS TRUE,"
      " raw => ($10 = 'raw') IS TRUE, skip_bad => $11::boolean IS TRUE,"
      " dry_run => $12::boolean IS TRUE)",
      parameters(call, {"data", "file", "symbol", "target", "feed", "group_name", "date",
                        "date_order", "decimal_mark", "basis", "skip_bad", "dry_run"})};
  send_all_rows(call.session, sql, call.reply);
}

}  // namespace

Actions load_actions() { return {{"load", load}}; }

}  // namespace mimsy::workbench
