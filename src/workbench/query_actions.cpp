// The actions on kept queries and on the history. Each gives the list as it then is.
#include "mimsy/workbench/query_files.h"
#include "mimsy/workbench/sidebar_actions.h"

namespace mimsy::workbench {
namespace {

void send_kept(const Call& call) {
  Json::array_t rows;
  for (const auto& [name, text, file] : kept_queries())
    rows.push_back(Json::array({name, text, file.string()}));
  call.reply.send({{"rows", std::move(rows)}});
}

// A text that is replaced goes to the history, since another tab may have just kept it.
void put_kept(const Call& call) {
  const std::optional<std::string> old =
      keep_query(call.arguments.value("name", ""), call.arguments.value("text", ""),
                 call.arguments.value("replacing", "") == "true");
  if (old) add_to_history(*old, false);
  send_kept(call);
}

void delete_kept(const Call& call) {
  delete_kept_query(call.arguments.value("name", ""));
  send_kept(call);
}

void send_history(const Call& call) {
  Json::array_t rows;
  for (const auto& [text, time, was_run] : history())
    rows.push_back(Json::array({text, std::to_string(time), was_run ? "true" : "false"}));
  call.reply.send({{"rows", std::move(rows)}});
}

void put_past(const Call& call) {
  add_to_history(call.arguments.value("text", ""), call.arguments.value("run", "") == "true");
  send_history(call);
}

void delete_past(const Call& call) {
  delete_from_history(call.arguments.value("text", ""));
  send_history(call);
}

}  // namespace

Actions query_actions() {
  return {{"queries", send_kept},    {"queries.put", put_kept}, {"queries.delete", delete_kept},
          {"history", send_history}, {"history.put", put_past}, {"history.delete", delete_past}};
}

}  // namespace mimsy::workbench
