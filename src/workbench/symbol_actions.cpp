// The actions on one symbol.
#include "mimsy/workbench/sidebar_actions.h"

namespace mimsy::workbench {
namespace {

void send_properties_with_values(const Call& call) {
  send_all_rows(call.session,
                {"SELECT name FROM mimsy.property_names() WHERE CASE WHEN kind <> 'derived' THEN"
                 " EXISTS (SELECT FROM mimsy.unnest(mimsy.raw($1, name))) END",
                 parameters(call, {"symbol"})},
                call.reply);
}

void rename_symbol(const Call& call) {
  send_all_rows(call.session,
                {"SELECT mimsy.rename_symbol($1, coalesce($2, ''), $3)",
                 parameters(call, {"symbol", "name", "alias"})},
                call.reply);
}

void remove_symbol(const Call& call) {
  send_all_rows(call.session, {"SELECT mimsy.remove_symbol($1)", parameters(call, {"symbol"})},
                call.reply);
}

}  // namespace

Actions symbol_actions() {
  return {{"symbol.properties", send_properties_with_values},
          {"symbol.rename", rename_symbol},
          {"symbol.remove", remove_symbol}};
}

}  // namespace mimsy::workbench
