// The mimsy client's command line.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "mimsy/client/load.h"
#include "mimsy/client/serve.h"
#include "mimsy/text.h"

namespace {

void add_load_command(CLI::App& app, mimsy::client::LoadOptions& options) {
  CLI::App& load = *app.add_subcommand("load", "Load files of prices and the like, all or nothing");
  load.footer("It also takes the connection options -d, -h, -p and -U.");
  mimsy::feed::Arguments& given = options.arguments;
  load.add_option("path", options.paths, "A file, a folder of files, or - for standard input")
      ->required();
  load.add_option("--symbol", given.symbol, "The symbol, if not the file's name or a column");
  load.add_option("--group,--portfolio", given.group, "The group or portfolio that a list is of");
  load.add_option(
      "--feed", given.feed,
      fmt::format("{}; the default is by the header", fmt::join(mimsy::feed::kFeedNames, ", ")));
  load.add_option("--table", options.table, "The table of prices")->capture_default_str();
  load.add_option("--date", given.date, "The date, for a file that has none");
  load.add_option("--date-order", given.date_order, "mdy, dmy or ymd, for dates like 01/02/20");
  load.add_option("--decimal", given.decimal_mark, "point or comma, for numbers like 1,234");
  load.add_option("--map", given.map, "THEIRS=OURS names a column, and THEIRS= leaves it out")
      ->allow_extra_args(false);
  load.add_flag("--adjusted", given.adjusted, "The numbers already contain the splits");
  load.add_flag("--raw", given.raw, "The numbers are as they were on the day");
  load.add_flag("--skip-bad", given.skip_bad, "Load the good rows, and report the bad");
  load.add_flag("--purge", given.purge,
                "Delete instead. Give a file, or a symbol or * and a date, *, D1:D2, D1: or :D2");
  load.add_flag("--dry-run", options.dry_run, "Show how each column is read, and change nothing");
  load.add_flag("-q,--quiet", options.quiet, "Print no progress or summary");
}

int run(int argc, char** argv) {
  CLI::App app("Mimsy: plain-English questions about daily market data, in PostgreSQL", "mimsy");
  // -h is the host, as in psql.
  app.set_help_flag("--help", "Show this help");
  app.set_version_flag("--version", "mimsy " MIMSY_VERSION);
  app.require_subcommand(1)->fallthrough();

  mimsy::client::ConnectionOptions connection;
  app.add_option("-d,--dbname", connection.database, "Database name, connection string or URI");
  app.add_option("-h,--host", connection.host, "Server host or socket directory");
  app.add_option("-p,--port", connection.port, "Server port");
  app.add_option("-U,--username", connection.user, "Database user");

  mimsy::client::LoadOptions options;
  add_load_command(app, options);

  int port = 0;
  CLI::App& serve = *app.add_subcommand("serve", "Offer the workbench, a page for your browser");
  serve.add_option("--port", port, "The page's port, if not any free one; -p is the database's")
      ->check(CLI::Range(0, 65535));

  CLI11_PARSE(app, argc, argv);
  if (serve.parsed()) mimsy::client::serve(connection, port);
  mimsy::client::load(connection, options);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const mimsy::Error& error) {
    std::cerr << "mimsy: " << error.what() << '\n';
    if (!error.detail.empty()) std::cerr << "DETAIL:  " << error.detail << '\n';
    if (!error.hint.empty()) std::cerr << "HINT:  " << error.hint << '\n';
    return 1;
  } catch (const std::exception& error) {
    std::cerr << "mimsy: " << mimsy::trim(error.what()) << '\n';
    return 1;
  }
}
