// Connections to the database, kept between requests.
#include "mimsy/workbench/pool.h"

namespace mimsy::workbench {
namespace {

constexpr size_t kMostIdle = 3;

// This makes the server stop a running query if this program dies.
constexpr const char* kSetUp = "SET client_connection_check_interval = '1s'";

// A session that had lost its connection opens another here, which needs setting up too.
bool works(client::Session& session) {
  try {
    session.fetch(kSetUp);
    return true;
  } catch (const client::ServerError&) {
    return false;
  }
}

}  // namespace

Connection::Connection(const client::ConnectionOptions& options)
    : session(options, [this](std::string_view text) {
        if (on_notice) on_notice(text);
      }) {
  session.fetch(kSetUp);
}

Pool::Pool(const client::ConnectionOptions& options) {
  client::Session& first = idle_.emplace_back(std::make_unique<Connection>(options))->session;
  first.mimsy_function();  // throws if the database lacks Mimsy
  options_ = first.options();
  database_ = first.database();
}

std::unique_ptr<Connection> Pool::take() {
  while (std::unique_ptr<Connection> connection = take_idle()) {
    if (works(connection->session)) return connection;
  }
  return std::make_unique<Connection>(options_);
}

// Takes the most recently used connection, whose backend has the warmest caches.
std::unique_ptr<Connection> Pool::take_idle() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) return nullptr;
  std::unique_ptr<Connection> connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

void Pool::give_back(std::unique_ptr<Connection> connection) {
  connection->on_notice = nullptr;
  const std::lock_guard lock(mutex_);
  if (idle_.size() == kMostIdle) idle_.erase(idle_.begin());
  idle_.push_back(std::move(connection));
}

}  // namespace mimsy::workbench
