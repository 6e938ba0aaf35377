// A connection that streams rows and can be cancelled. It uses libpq, since libpqxx 6 does neither,
// and drops the fields of an error.
#pragma once

#include <libpq-fe.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <vector>

#include "mimsy/session/connection.h"

namespace mimsy::client {

// what() is the whole report, with the caret, as psql would print it.
struct ServerError : std::runtime_error {
  using std::runtime_error::runtime_error;

  std::string state;  // empty if the connection failed
  std::string message;
  std::string detail;
  std::string hint;
  std::string query;    // the Mimsy text that `position` is in
  size_t position = 0;  // in characters, from 1; 0 for none
};

struct Column {
  enum class Type { kText, kInteger, kFloat, kDecimal, kBoolean };

  bool is_number() const { return type != Type::kText && type != Type::kBoolean; }

  std::string name;
  Type type;
};

using Cell = std::optional<std::string_view>;
using Parameter = std::optional<std::string>;

class RowSink {
 public:
  virtual ~RowSink() = default;
  virtual void begin(std::span<const Column> columns) = 0;
  virtual void add(std::span<const Cell> row) = 0;
  virtual void end() = 0;
};

class Session {
 public:
  using OnNotice = std::function<void(std::string_view)>;

  // On a terminal it asks for a password, if the server wants one.
  Session(ConnectionOptions options, OnNotice on_notice);
  Session(const Session&) = delete;

  // Gives the last statement's command tag, or "" if it returned rows. If the sink throws, the
  // statement is cancelled, unless a transaction is open. A lost connection is reopened first.
  std::string run(const std::string& sql, std::span<const Parameter> parameters, RowSink& sink);

  // Runs a statement and gives all its rows, with an empty string for NULL.
  std::vector<std::vector<std::string>> fetch(const std::string& sql,
                                              std::span<const Parameter> parameters = {});

  // From now on, long work says how many percent of it are done.
  void follow_progress(std::function<void(size_t)> on_progress);

  // Whether any notification has come since the last call. It does not wait: for that, wait until
  // socket() can be read. Throws if the connection has been lost.
  bool take_notifications();
  int socket() const { return PQsocket(connection_.get()); }
  bool is_connected() const { return PQstatus(connection_.get()) == CONNECTION_OK; }

  // A signal handler or another thread may call this.
  void cancel() const noexcept;

  // The schema-qualified name of the function mimsy(). Throws if the extension is not installed.
  const std::string& mimsy_function();
  // The options include any password that the user typed at the prompt.
  const ConnectionOptions& options() const { return options_; }
  std::string database() const { return PQdb(connection_.get()); }

 private:
  void connect();
  void receive_notice(const PGresult* notice) const;
  std::string read_results(RowSink& sink);
  void discard_results();

  ConnectionOptions options_;
  OnNotice on_notice_;
  std::function<void(size_t)> on_progress_;
  std::unique_ptr<PGconn, void (*)(PGconn*)> connection_{nullptr, PQfinish};
  std::unique_ptr<PGcancel, void (*)(PGcancel*)> canceller_{nullptr, PQfreeCancel};
  std::string mimsy_function_;
};

}  // namespace mimsy::client
