// Connecting as psql does.
#pragma once

#include <string>

namespace mimsy::client {

// An empty field is left to the PG* variables and libpq's defaults.
struct ConnectionOptions {
  std::string database;  // a name, a connection string or a URI
  std::string host;
  std::string port;
  std::string user;
  std::string datasets;  // a value for the setting mimsy.datasets
  std::string password;
};

std::string connection_string(const ConnectionOptions& options);

// Prompts for a password. False if there is no terminal, one is already set, or none is typed.
bool ask_password(ConnectionOptions& options);

}  // namespace mimsy::client
