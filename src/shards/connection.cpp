// Calls mimsy.serve() on other servers.
#include "mimsy/shards/link.h"

#include <libpq-fe.h>

#include <map>

#include "mimsy/pg/datums.h"
#include "mimsy/pg/relation.h"
#include "mimsy/text.h"

namespace mimsy::shards {
namespace {

using namespace postgres;
using Options = std::map<std::string, std::string>;
using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

// What postgres_fdw would connect with, and by its rule: only a superuser, or a mapping that one
// has exempted, may connect without a password, which would be with the server's own credentials.
struct Credentials {
  explicit Credentials(Oid server_id) {
    const ForeignServer* server = call([&] { return GetForeignServer(server_id); });
    const UserMapping* mapping = call([&] { return GetUserMapping(GetUserId(), server_id); });
    server_name = server->servername;
    needs_password = !call([] { return superuser(); });
    for (const List* list : {server->options, mapping->options}) {
      for (DefElem* option : items_of<DefElem>(list)) {
        options[option->defname] = call([&] { return defGetString(option); });
        const auto is_off = [&](std::string_view name) {
          return option->defname == name && !call([&] { return defGetBoolean(option); });
        };
        if (is_off("password_required")) needs_password = false;
        if (is_off("keep_connections")) keeps_connection = false;
      }
    }
    options["client_encoding"] = GetDatabaseEncodingName();
    options["fallback_application_name"] = "mimsy";
  }
  bool operator==(const Credentials&) const = default;

  std::string server_name;
  Options options;
  bool needs_password;
  bool keeps_connection = true;
};

// It has one transaction on the shard for each transaction here, so that a shard gives one state.
class Connection {
 public:
  Connection() = default;
  Connection(const Connection&) = delete;
  ~Connection() { close(); }

  void begin(Oid server) {
    if (is_in_transaction_) return;
    if (Credentials now(server); credentials_ != now) {
      close();
      credentials_ = std::move(now);
    }
    // A connection that has been idle may have been closed by the shard since.
    if (connection_ != nullptr && try_to_begin()) return;
    close();
    connect();
    if (!try_to_begin()) throw failure(nullptr);
  }

  void send(packing::ByteView request) {
    const char* value = reinterpret_cast<const char*>(request.data());
    const int size = static_cast<int>(request.size());
    const int binary = 1;
    is_busy_ = true;
    if (PQsendQueryParams(connection_, "SELECT mimsy.serve($1)", 1, nullptr, &value, &size, &binary,
                          binary) == 0)
      throw failure(nullptr);
    PQsetSingleRowMode(connection_);
  }

  void receive(const packing::TakeBytes& take) {
    packing::RecordJoiner records;
    while (const Result result = next_result()) {
      const ExecStatusType status = PQresultStatus(result.get());
      if (status == PGRES_TUPLES_OK) continue;
      if (status != PGRES_SINGLE_TUPLE) throw failure(result.get());
      records.add(
          std::as_bytes(std::span(PQgetvalue(result.get(), 0, 0), PQgetlength(result.get(), 0, 0))),
          take);
    }
    is_busy_ = false;
    records.finish();
  }

  bool is_busy() const { return is_busy_; }

  // Nothing waits for the shard's reply, since its transaction has written nothing.
  void end_transaction() {
    if (!std::exchange(is_in_transaction_, false)) return;
    if (!credentials_->keeps_connection || PQsendQuery(connection_, "COMMIT") == 0) close();
  }

  void close() {
    if (connection_ == nullptr) return;
    is_busy_ = false;
    PQfinish(std::exchange(connection_, nullptr));
    ReleaseExternalFD();
    is_in_transaction_ = false;
  }

 private:
  void connect() {
    const auto& [name, options, needs_password, keeps_connection] = *credentials_;
    if (needs_password && (!options.contains("password") || options.at("password").empty()))
      throw no_password();
    // The others are postgres_fdw's own options.
    const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> known(PQconndefaults(),
                                                                             PQconninfoFree);
    std::vector<const char*> keywords;
    std::vector<const char*> values;
    for (const PQconninfoOption* option = known.get();
         option != nullptr && option->keyword != nullptr; ++option) {
      if (!options.contains(option->keyword)) continue;
      keywords.push_back(option->keyword);
      values.push_back(options.at(option->keyword).c_str());
    }
    keywords.push_back(nullptr);
    if (!call([] { return AcquireExternalFD(); })) {
      throw Error(sqlstate::kCannotConnect, "too many files are open to connect to server \"{}\"",
                  name);
    }
    connection_ = PQconnectStartParams(keywords.data(), values.data(), 0);
    if (connection_ == nullptr) ReleaseExternalFD();

    // libpq leaves the timeout to a caller that does not block.
    const double seconds = options.contains("connect_timeout")
                               ? parse_double(options.at("connect_timeout")).value_or(0)
                               : 0;
    auto status =
        PQstatus(connection_) == CONNECTION_BAD ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING;
    while (
        status != PGRES_POLLING_OK && status != PGRES_POLLING_FAILED &&
        wait(status == PGRES_POLLING_READING ? WL_SOCKET_READABLE : WL_SOCKET_WRITEABLE, seconds))
      status = PQconnectPoll(connection_);
    if (status != PGRES_POLLING_OK) {
      throw Error(sqlstate::kCannotConnect, "could not connect to server \"{}\"", name)
          .with_detail(std::string(status == PGRES_POLLING_FAILED
                                       ? trim(PQerrorMessage(connection_))
                                       : "The time ran out."));
    }
    if (needs_password && PQconnectionUsedPassword(connection_) == 0) throw no_password();
  }

  Error no_password() const {
    return Error(sqlstate::kPasswordRequired, "server \"{}\" must be connected to with a password",
                 credentials_->server_name)
        .with_detail(
            "Unless you are a superuser, your user mapping must have one, and the server must ask "
            "for it.");
  }

  bool try_to_begin() {
    const auto all_succeed = [&] {
      bool has_failed = false;
      while (const Result result = next_result())
        has_failed |= PQresultStatus(result.get()) != PGRES_COMMAND_OK;
      return !has_failed;
    };
    // The shard watches its socket, so that closing the connection stops its work. A cancel request
    // is lost if it comes between two messages of a statement, and sending one can block.
    const std::string sql = fmt::format(
        "BEGIN ISOLATION LEVEL {}; SET LOCAL search_path = pg_catalog;"
        " SET LOCAL client_connection_check_interval = 100",
        IsolationIsSerializable() ? "SERIALIZABLE" : "REPEATABLE READ");
    // The reply to the last COMMIT may still be waiting.
    return is_in_transaction_ =
               all_succeed() && PQsendQuery(connection_, sql.c_str()) != 0 && all_succeed();
  }

  // False if `seconds` pass first. With 0 there is no limit.
  bool wait(int event, double seconds = 0) const {
    return call([&] {
      int happened = 0;
      while ((happened & (event | WL_TIMEOUT)) == 0) {
        happened = WaitLatchOrSocket(
            MyLatch, event | WL_LATCH_SET | WL_EXIT_ON_PM_DEATH | (seconds > 0 ? WL_TIMEOUT : 0),
            PQsocket(connection_), static_cast<int>(1000 * std::clamp(seconds, 0.0, 1e6)),
            PG_WAIT_EXTENSION);
        ResetLatch(MyLatch);
        CHECK_FOR_INTERRUPTS();
      }
      return (happened & event) != 0;
    });
  }

  // A connection that breaks gives a result with the error.
  Result next_result() {
    while (PQisBusy(connection_) != 0 && wait(WL_SOCKET_READABLE) &&
           PQconsumeInput(connection_) != 0) {
    }
    return {PQgetResult(connection_), PQclear};
  }

  Error failure(const PGresult* result) const {
    const auto field = [&](int code, std::string_view otherwise = "") {
      const char* text = PQresultErrorField(result, code);
      return std::string(text != nullptr ? text : otherwise);
    };
    SqlState state = sqlstate::kConnectionFailure;
    field(PG_DIAG_SQLSTATE).copy(state.code, sizeof state.code - 1);
    const bool lacks_mimsy = field(PG_DIAG_SQLSTATE) == "3F000";
    return Error(state, "{}", field(PG_DIAG_MESSAGE_PRIMARY, trim(PQerrorMessage(connection_))))
        .with_detail(field(PG_DIAG_MESSAGE_DETAIL))
        .with_hint(field(PG_DIAG_MESSAGE_HINT,
                         lacks_mimsy ? "Run CREATE EXTENSION mimsy on the shard. Or attach a view "
                                       "of the table, which fetches the rows."
                                     : ""));
  }

  std::optional<Credentials> credentials_;
  PGconn* connection_ = nullptr;
  bool is_in_transaction_ = false;
  bool is_busy_ = false;  // with a request whose reply has not all been read
};

// By server and user. The map is never destroyed, since at exit the sockets close by themselves.
Connection& connection_to(Oid server) {
  using Connections = std::map<std::pair<Oid, Oid>, Connection>;
  static Connections& connections = *[] {
    RegisterXactCallback(
        [](XactEvent event, void*) {
          if (is_end(event))
            for (auto& [key, connection] : connections) connection.end_transaction();
        },
        nullptr);
    return new Connections();
  }();
  return connections[{server, GetUserId()}];
}

// Errors name the shard, and leave no connection in the middle of anything.
template <class Action>
void with_connection(std::span<const RemoteCall> all, const RemoteCall& one, Action action) {
  const auto abandon = [&] {
    for (const RemoteCall& each : all) {
      if (each.server == one.server || connection_to(each.server).is_busy())
        connection_to(each.server).close();
    }
  };
  try {
    action(connection_to(one.server));
  } catch (Error& error) {
    abandon();
    error.detail = std::string(
        trim(fmt::format("{} The shard is {}.", error.detail, qualified_name(one.partition))));
    throw;
  } catch (...) {
    abandon();
    throw;
  }
}

}  // namespace

void call_shards(std::span<const RemoteCall> calls, const TakeRecord& take) {
  // Partitions that are on one server take turns on its connection.
  std::vector<bool> is_sent(calls.size());
  for (size_t due = 0; due < calls.size(); ++due) {
    for (size_t i = due; i < calls.size(); ++i) {
      if (is_sent[i] || connection_to(calls[i].server).is_busy()) continue;
      with_connection(calls, calls[i], [&](Connection& connection) {
        connection.begin(calls[i].server);
        connection.send(calls[i].request);
      });
      is_sent[i] = true;
    }
    with_connection(calls, calls[due], [&](Connection& connection) {
      connection.receive(std::bind_front(std::cref(take), calls[due].shard));
    });
  }
}

}  // namespace mimsy::shards
