// The actions that look at files, load them, and cancel a load.
#include <thread>

#include "mimsy/feed/outline.h"
#include "mimsy/text.h"
#include "mimsy/workbench/perform.h"
#include "mimsy/workbench/upload.h"

namespace mimsy::workbench {
namespace {

constexpr const char* kLoadSql =
    "SELECT mimsy.load_report(coalesce($1, ''), dry_run => $2::boolean, symbol => $3,"
    " map => pg_catalog.string_to_array($4, pg_catalog.chr(10)), file => $5,"
    " target => coalesce($6, 'prices'), feed => $7, group_name => $8, date => $9,"
    " date_order => $10, decimal_mark => $11, adjusted => $12 = 'adjusted', raw => $12 = 'raw',"
    " skip_bad => $13::boolean, purge => $14::boolean, dividends => $15, kind => $16,"
    " time_zone => $17, currency => $18, base => $19, lag => $20, expires => $21)";

// The argument `map` has a line for each column.
Json run_load(const Call& call, std::string text, bool is_dry_run) {
  std::vector<client::Parameter> values{std::move(text), is_dry_run ? "true" : "false"};
  std::ranges::move(
      parameters(call, {"symbol", "map", "file", "target", "feed", "group_name", "date",
                        "date_order", "decimal_mark", "basis", "skip_bad", "purge", "dividends",
                        "kind", "time_zone", "currency", "base", "lag", "expires"}),
      std::back_inserter(values));
  return Json::parse(call.session.fetch(kLoadSql, values).at(0).at(0));
}

// The options that bear on how a file's columns are laid out.
feed::Options layout_options(const Json& arguments) {
  const auto text = [&](const char* name) { return arguments.value(name, ""); };
  feed::Arguments given;
  given.symbol = text("symbol");
  given.group = text("group_name");
  given.feed = text("feed");
  given.date = text("date");
  given.date_order = text("date_order");
  given.purge = !text("purge").empty();
  given.base = text("base");
  given.lag = text("lag");
  given.expires = text("expires");
  const std::string map = text("map");
  for (const std::string_view line : split(map, "\n")) given.map.emplace_back(line);
  return {given, text("file"),
          to_day(std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()))};
}

Json json_of(const feed::Outline& outline) {
  const auto& [layout, named] = outline;
  Json columns = Json::array();
  for (const feed::FileColumn& column : layout.columns) {
    const feed::Cells& cells = layout.header.first_row;
    const size_t place = columns.size();
    columns.push_back({{"heading", column.heading},
                       {"name", column.name},
                       {"symbol", column.symbol},
                       {"sample", place < cells.size() ? abbreviate(cells[place]) : ""}});
  }
  Json json{{"feed", name_of(layout.feed)}, {"columns", std::move(columns)}};
  if (named && !named->is_plausible) json["doubt"] = {{"guess", named->guess}};
  return json;
}

// Sends a zip archive's files, or else all that can be told of a file: a fault that stops it is a
// part of the answer, since the outline is needed to mend that.
void preview(const Call& call) {
  Upload upload = open_upload(call.arguments);
  if (!upload.members.empty()) return call.reply.send({{"members", std::move(upload.members)}});
  call.reply.send({{"sheets", upload.sheets}});
  const feed::Options options = layout_options(call.arguments);
  const std::optional<feed::Outline> outline = outline_of(feed::input_of(upload.text), options);
  if (outline) call.reply.send({{"outline", json_of(*outline)}});
  try {
    call.reply.send({{"report", run_load(call, std::move(upload.text), true)}});
  } catch (const client::ServerError& error) {
    if (is_lost(error)) throw;
    call.reply.send(
        {{"fault", {{"message", error.message}, {"detail", error.detail}, {"hint", error.hint}}}});
  }
}

// Asks on a new connection what became of a transaction. Gives "" if the server cannot say.
std::string status_of(const std::string& transaction, const client::ConnectionOptions& options) {
  using namespace std::chrono_literals;
  constexpr int kTries = 20;
  for (int tries = 0; tries < kTries; ++tries, std::this_thread::sleep_for(100ms)) {
    try {
      client::Session session(options, [](std::string_view) {});
      const std::vector<client::Parameter> id{transaction};
      std::string status = session.fetch("SELECT pg_catalog.pg_xact_status($1)", id).at(0).at(0);
      if (status != "in progress") return status;
    } catch (const client::ServerError&) {
      continue;
    }
  }
  return "";
}

// False if nobody can tell whether it was committed. It throws only if it was not.
bool commit(client::Session& session, const std::string& transaction) {
  try {
    session.fetch("COMMIT");
    return true;
  } catch (const client::ServerError& error) {
    if (!is_lost(error)) throw;
    const std::string status = status_of(transaction, session.options());
    if (status == "aborted") throw;
    return status == "committed";
  }
}

// Loads a file in a transaction of its own. An error means that nothing of it was kept.
void load(const Call& call) {
  Upload upload = open_upload(call.arguments);
  if (!upload.members.empty()) throw std::invalid_argument("load a zip archive's files one by one");
  client::Session& session = call.session;
  Json report;
  std::string transaction;
  try {
    session.fetch("BEGIN");
    report = run_load(call, std::move(upload.text), false);
    transaction = session.fetch("SELECT pg_catalog.pg_current_xact_id()").at(0).at(0);
    if (is_cancelled(call)) throw std::runtime_error("the load was cancelled");
  } catch (const client::ServerError& error) {
    if (!is_lost(error)) session.fetch("ROLLBACK");
    throw;
  }
  const bool is_kept = commit(session, transaction);
  call.reply.send({{"report", std::move(report)}, {"fate", is_kept ? "kept" : "unknown"}});
}

void cancel(const Call& call) { cancel_ticket(call.arguments.value("of", "")); }

}  // namespace

Actions load_actions() { return {{"preview", preview}, {"load", load}, {"cancel", cancel}}; }

}  // namespace mimsy::workbench
