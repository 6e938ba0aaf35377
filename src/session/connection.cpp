// Connecting as psql does.
#include "mimsy/session/connection.h"

#include <libpq-fe.h>
#include <unistd.h>

#include <functional>
#include <memory>
#include <stdexcept>

namespace mimsy::client {
namespace {

void add_setting(std::string& settings, std::string_view keyword, std::string_view value) {
  if (value.empty()) return;
  (settings += keyword) += "='";
  for (const char c : value) {
    if (c == '\'' || c == '\\') settings += '\\';
    settings += c;
  }
  settings += "' ";
}

template <class Visit>
void for_each_setting(const std::string& text, Visit visit) {
  char* message = nullptr;
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> parsed(
      PQconninfoParse(text.c_str(), &message), PQconninfoFree);
  const std::unique_ptr<char, void (*)(void*)> error(message, PQfreemem);
  if (!parsed) throw std::runtime_error(error ? error.get() : "out of memory");
  for (const PQconninfoOption* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) visit(option->keyword, option->val);
  }
}

void add_database(std::string& settings, const std::string& database) {
  if (database.find('=') == std::string::npos && !database.starts_with("postgresql://") &&
      !database.starts_with("postgres://")) {
    return add_setting(settings, "dbname", database);
  }
  for_each_setting(database, std::bind_front(add_setting, std::ref(settings)));
}

// libpq's "options" is a single setting, so any value that it already has must be carried over.
void add_datasets(std::string& settings, const std::string& datasets) {
  const char* from_environment = std::getenv("PGOPTIONS");
  std::string options = from_environment == nullptr ? "" : from_environment;
  for_each_setting(settings, [&](std::string_view keyword, const char* value) {
    if (keyword == "options") options = value;
  });
  options += " -c mimsy.datasets=";
  for (const char c : datasets) {
    if (c == '\\' || std::isspace(static_cast<unsigned char>(c)) != 0) options += '\\';
    options += c;
  }
  add_setting(settings, "options", options);
}

}  // namespace

// Of two settings for one keyword, libpq takes the later.
std::string connection_string(const ConnectionOptions& options) {
  std::string settings;
  add_setting(settings, "fallback_application_name", "mimsy");
  add_setting(settings, "client_encoding", "UTF8");
  add_setting(settings, "host", options.host);
  add_setting(settings, "port", options.port);
  add_setting(settings, "user", options.user);
  add_database(settings, options.database);
  if (!options.datasets.empty()) add_datasets(settings, options.datasets);
  add_setting(settings, "password", options.password);
  return settings;
}

bool ask_password(ConnectionOptions& options) {
  const char* typed =
      options.password.empty() && isatty(STDIN_FILENO) != 0 ? getpass("Password: ") : nullptr;
  if (typed == nullptr || *typed == '\0') return false;
  options.password = typed;
  return true;
}

}  // namespace mimsy::client
