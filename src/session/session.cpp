// A connection that streams rows and can be cancelled.
#include "mimsy/session/session.h"

#include <array>

#include "mimsy/error.h"
#include "mimsy/text.h"

namespace mimsy::client {
namespace {

using Result = std::unique_ptr<PGresult, void (*)(PGresult*)>;

Column::Type type_of(Oid type) {
  // The OIDs of built-in types, which never change.
  enum : Oid { kBool = 16, kInt8 = 20, kInt2, kInt4 = 23, kFloat4 = 700, kFloat8, kNumeric = 1700 };
  using enum Column::Type;
  if (type == kInt2 || type == kInt4 || type == kInt8) return kInteger;
  if (type == kFloat4 || type == kFloat8) return kFloat;
  return type == kNumeric ? kDecimal : type == kBool ? kBoolean : kText;
}

ServerError failure(const char* report) {
  ServerError error{std::string(trim(report))};
  error.message = error.what();
  return error;
}

ServerError error_in(const PGresult* result) {
  const auto field = [&](int code) -> std::string {
    const char* text = PQresultErrorField(result, code);
    return text == nullptr ? "" : text;
  };
  std::string report = PQresultErrorMessage(result);
  if (field(PG_DIAG_SQLSTATE).empty()) return failure(report.c_str());
  // Drop the QUERY line, since the line above the caret already shows the query.
  const std::string repeated = "QUERY:  " + field(PG_DIAG_INTERNAL_QUERY) + "\n";
  if (const size_t at = report.rfind(repeated); at != std::string::npos)
    report.erase(at, repeated.size());

  ServerError error{std::string(trim(report))};
  error.state = field(PG_DIAG_SQLSTATE);
  error.message = field(PG_DIAG_MESSAGE_PRIMARY);
  error.detail = field(PG_DIAG_MESSAGE_DETAIL);
  error.hint = field(PG_DIAG_MESSAGE_HINT);
  error.query = field(PG_DIAG_INTERNAL_QUERY);
  error.position = static_cast<size_t>(parse_double(field(PG_DIAG_INTERNAL_POSITION)).value_or(0));
  return error;
}

std::vector<Column> columns_of(const PGresult* result) {
  std::vector<Column> columns(PQnfields(result));
  for (int i = 0; i < PQnfields(result); ++i)
    columns[i] = {PQfname(result, i), type_of(PQftype(result, i))};
  return columns;
}

class Collector final : public RowSink {
 public:
  void begin(std::span<const Column> /*columns*/) override {}
  void add(std::span<const Cell> row) override {
    rows.emplace_back();
    for (const Cell& cell : row) rows.back().emplace_back(cell.value_or(""));
  }
  void end() override {}

  std::vector<std::vector<std::string>> rows;
};

}  // namespace

Session::Session(ConnectionOptions options, OnNotice on_notice)
    : options_(std::move(options)), on_notice_(std::move(on_notice)) {
  connect();
}

void Session::connect() {
  connection_.reset(PQconnectdb(connection_string(options_).c_str()));
  PGconn* connection = connection_.get();
  if (PQstatus(connection) != CONNECTION_OK) {
    if (PQconnectionNeedsPassword(connection) == 0 || !ask_password(options_)) {
      throw failure(PQerrorMessage(connection));
    }
    return connect();
  }
  canceller_.reset(PQgetCancel(connection));
  PQsetErrorContextVisibility(connection, PQSHOW_CONTEXT_NEVER);
  PQsetNoticeReceiver(
      connection,
      [](void* session, const PGresult* notice) {
        static_cast<Session*>(session)->receive_notice(notice);
      },
      this);
  mimsy_function_.clear();
  const char* style = PQparameterStatus(connection, "DateStyle");
  if (style != nullptr && !std::string_view(style).starts_with("ISO")) fetch("SET DateStyle = ISO");
  if (on_progress_) follow_progress(on_progress_);
}

void Session::follow_progress(std::function<void(size_t)> on_progress) {
  on_progress_ = std::move(on_progress);
  fetch("SET mimsy.show_progress = on");
}

void Session::receive_notice(const PGresult* notice) const {
  const ServerError fields = error_in(notice);
  if (on_progress_ && fields.state == sqlstate::kProgress.code)
    return on_progress_(std::strtoul(fields.message.c_str(), nullptr, 10));
  on_notice_(trim(PQresultErrorMessage(notice)));
}

std::string Session::run(const std::string& sql, std::span<const Parameter> parameters,
                         RowSink& sink) {
  if (!is_connected()) connect();
  std::vector<const char*> values;
  for (const Parameter& parameter : parameters) {
    if (parameter && parameter->find('\0') != std::string::npos)
      throw failure("the text has a zero byte in it");
    values.push_back(parameter ? parameter->c_str() : nullptr);
  }
  PGconn* connection = connection_.get();
  const bool is_alone = PQtransactionStatus(connection) == PQTRANS_IDLE;
  if ((values.empty() ? PQsendQuery(connection, sql.c_str())
                      : PQsendQueryParams(connection, sql.c_str(), static_cast<int>(values.size()),
                                          nullptr, values.data(), nullptr, nullptr, 0)) == 0) {
    throw failure(PQerrorMessage(connection));
  }
  PQsetSingleRowMode(connection);
  try {
    return read_results(sink);
  } catch (const ServerError&) {
    discard_results();
    throw;
  } catch (...) {
    // Cancelling would also undo the rest of a transaction.
    if (is_alone) cancel();
    discard_results();
    throw;
  }
}

std::string Session::read_results(RowSink& sink) {
  std::string tag;
  std::optional<std::vector<Cell>> row;
  while (const Result result{PQgetResult(connection_.get()), PQclear}) {
    const ExecStatusType status = PQresultStatus(result.get());
    if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT) {
      throw std::runtime_error("COPY needs psql; or use \"mimsy load\" or --csv");
    }
    if (status == PGRES_FATAL_ERROR) throw error_in(result.get());
    tag = status == PGRES_COMMAND_OK ? PQcmdStatus(result.get()) : "";
    if (status != PGRES_SINGLE_TUPLE && status != PGRES_TUPLES_OK) continue;
    if (!row) {
      sink.begin(columns_of(result.get()));
      row.emplace(PQnfields(result.get()));
    }
    for (int r = 0; r < PQntuples(result.get()); ++r) {
      for (int i = 0; i < std::ssize(*row); ++i) {
        const std::string_view text(PQgetvalue(result.get(), r, i),
                                    PQgetlength(result.get(), r, i));
        (*row)[i] = PQgetisnull(result.get(), r, i) != 0 ? Cell() : text;
      }
      sink.add(*row);
    }
    if (status == PGRES_TUPLES_OK) {
      sink.end();
      row.reset();
    }
  }
  return tag;
}

void Session::discard_results() {
  PGconn* connection = connection_.get();
  while (const Result result{PQgetResult(connection), PQclear}) {
    if (PQresultStatus(result.get()) == PGRES_COPY_IN) PQputCopyEnd(connection, "not supported");
    if (PQresultStatus(result.get()) != PGRES_COPY_OUT) continue;
    for (char* line = nullptr; PQgetCopyData(connection, &line, 0) > 0;) PQfreemem(line);
  }
}

std::vector<std::vector<std::string>> Session::fetch(const std::string& sql,
                                                     std::span<const Parameter> parameters) {
  Collector collector;
  run(sql, parameters, collector);
  return std::move(collector.rows);
}

bool Session::take_notifications() {
  PGconn* connection = connection_.get();
  if (PQconsumeInput(connection) == 0) throw failure(PQerrorMessage(connection));
  bool has_any = false;
  for (; PGnotify* notification = PQnotifies(connection); has_any = true) PQfreemem(notification);
  return has_any;
}

void Session::cancel() const noexcept {
  std::array<char, 256> error{};
  if (canceller_) PQcancel(canceller_.get(), error.data(), error.size());
}

const std::string& Session::mimsy_function() {
  if (mimsy_function_.empty()) {
    const auto rows = fetch(
        "SELECT extnamespace::pg_catalog.regnamespace FROM pg_catalog.pg_extension"
        " WHERE extname OPERATOR(pg_catalog.=) 'mimsy'");
    if (rows.empty())
      throw failure("this database lacks Mimsy; add it with CREATE EXTENSION mimsy");
    mimsy_function_ = rows[0][0] + ".mimsy";
  }
  return mimsy_function_;
}

}  // namespace mimsy::client
