// Carries out an action, and cancels it if the page stops listening or asks for that.
#include "mimsy/workbench/perform.h"

#include <deque>
#include <future>
#include <set>

#include "mimsy/error.h"
#include "mimsy/text.h"

namespace mimsy::workbench {
namespace {

using namespace std::chrono_literals;

// The latest are remembered, since a cancel may arrive before the request that it is for.
class CancelledTickets {
 public:
  void add(std::string ticket) {
    const std::lock_guard lock(mutex_);
    if (tickets_.size() == kMost) tickets_.pop_front();
    tickets_.push_back(std::move(ticket));
  }
  bool has(const std::string& ticket) {
    const std::lock_guard lock(mutex_);
    return !ticket.empty() && std::ranges::count(tickets_, ticket) != 0;
  }

 private:
  static constexpr size_t kMost = 100;

  std::mutex mutex_;
  std::deque<std::string> tickets_;
};
CancelledTickets cancelled_tickets;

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
    if (is_cancelled(call)) call.session.cancel();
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

// SQLSTATE class 08 is a failed connection, and 57P covers a server's shutdown.
bool is_lost(const client::ServerError& error) {
  return error.state.empty() || error.state.starts_with("08") || error.state.starts_with("57P");
}

void cancel_ticket(std::string ticket) { cancelled_tickets.add(std::move(ticket)); }

bool is_cancelled(const Call& call) {
  return call.reply.is_abandoned() || cancelled_tickets.has(call.arguments.value("ticket", ""));
}

void perform(Action action, const Json& arguments, Pool& pool, Reply& reply) {
  try {
    std::unique_ptr<Connection> connection = pool.take();
    // A query that is checked and then run gives its notices twice.
    connection->on_notice = [&, seen = std::set<std::string>()](std::string_view text) mutable {
      if (seen.emplace(text).second) reply.send(notice(text));
    };
    const Call call{arguments, connection->session, reply};
    const Json outcome = outcome_of(action, call);
    // A cancelled connection is not reused, since a late cancel request could stop another query.
    if (!is_cancelled(call)) pool.give_back(std::move(connection));
    reply.send(outcome);
  } catch (const client::ServerError& error) {
    reply.send(described(error, arguments));
  } catch (const Error& error) {
    reply.send(
        {{"error", {{"message", error.what()}, {"detail", error.detail}, {"hint", error.hint}}}});
  } catch (const std::exception& error) {
    reply.send({{"error", {{"message", error.what()}}}});
  }
}

}  // namespace mimsy::workbench
