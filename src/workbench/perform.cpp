// Carries out an action, and cancels it if the page stops listening.
#include "mimsy/workbench/perform.h"

#include <future>
#include <set>

#include "mimsy/text.h"

namespace mimsy::workbench {
namespace {

using namespace std::chrono_literals;

// SQLSTATE class 08 is a failed connection, and 57P covers a server's shutdown.
bool is_lost(const client::ServerError& error) {
  return error.state.empty() || error.state.starts_with("08") || error.state.starts_with("57P");
}

Json described(const client::ServerError& error, const Json& arguments) {
  Json fields{{"message", error.message}, {"detail", error.detail}, {"hint", error.hint}};
  if (is_lost(error)) fields["lost"] = "database";
  if (error.position != 0) {
    fields["position"] = error.position;
    // The position may be in the question's reading, a definition or a saved view.
    if (error.query != arguments.value("query", "")) fields["source"] = error.query;
  }
  return {{"error", std::move(fields)}};
}

Json notice(std::string_view text) {
  constexpr std::string_view kLabel = "NOTICE:";
  if (text.starts_with(kLabel)) text = trim(text.substr(kLabel.size()));
  return {{"notice", {{"message", text}}}};
}

Json outcome_of(Action action, const Call& call) {
  const auto start = std::chrono::steady_clock::now();
  std::future<void> work = std::async(std::launch::async, action, std::cref(call));
  // The server ignores a cancel request between statements, so it is resent until the action ends.
  while (work.wait_for(50ms) == std::future_status::timeout) {
    call.reply.probe();
    if (call.reply.is_abandoned()) call.session.cancel();
  }
  try {
    work.get();
  } catch (const client::ServerError& error) {
    if (is_lost(error)) throw;
    return described(error, call.arguments);
  }
  return {{"done", (std::chrono::steady_clock::now() - start) / 1.0ms}};
}

}  // namespace

void perform(Action action, const Json& arguments, Pool& pool, Reply& reply) {
  try {
    std::unique_ptr<Connection> connection = pool.take();
    // A query that is checked and then run gives its notices twice.
    connection->on_notice = [&, seen = std::set<std::string>()](std::string_view text) mutable {
      if (seen.emplace(text).second) reply.send(notice(text));
    };
    const Json outcome = outcome_of(action, {arguments, connection->session, reply});
    // A cancelled connection is not reused, since a late cancel request could stop another query.
    if (!reply.is_abandoned()) pool.give_back(std::move(connection));
    reply.send(outcome);
  } catch (const client::ServerError& error) {
    reply.send(described(error, arguments));
  } catch (const std::exception& error) {
    reply.send({{"error", {{"message", error.what()}}}});
  }
}

}  // namespace mimsy::workbench
