// Connections to the database, kept between requests.
#pragma once

#include <mutex>

#include "mimsy/session/session.h"

namespace mimsy::workbench {

struct Connection {
  explicit Connection(const client::ConnectionOptions& options);

  client::Session::OnNotice on_notice;  // may be empty
  client::Session session;
};

class Pool {
 public:
  // Connects at once, so that a wrong option or password shows on the terminal.
  explicit Pool(const client::ConnectionOptions& options);

  // Gives a working connection. Idle ones that the server has closed are discarded.
  std::unique_ptr<Connection> take();
  void give_back(std::unique_ptr<Connection> connection);

  const std::string& database() const { return database_; }

 private:
  std::unique_ptr<Connection> take_idle();

  client::ConnectionOptions options_;
  std::string database_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace mimsy::workbench
