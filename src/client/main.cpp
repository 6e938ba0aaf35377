// The mimsy client's command line.
#include <CLI/CLI.hpp>
#include <iostream>

#include "mimsy/client/load.h"
#include "mimsy/text.h"

namespace {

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
  CLI::App& load = *app.add_subcommand("load", "Load price files, all or nothing");
  load.footer("It also takes the connection options -d, -h, -p and -U.");
  load.add_option("path", options.paths, "A file, a folder of files, or - for standard input")
      ->required();
  load.add_option("--symbol", options.symbol, "The symbol, if not the file's name or a column");
  load.add_option("--table", options.table, "The table to load")->capture_default_str();
  load.add_option("--date-order", options.date_order, "mdy or dmy, for dates like 01/02/2020");
  load.add_option("--decimal", options.decimal_mark, "point or comma, for numbers like 1,234");
  load.add_flag("--skip-bad", options.skip_bad, "Load the good rows, and report the bad");
  load.add_flag("-q,--quiet", options.quiet, "Print no summary");

  CLI11_PARSE(app, argc, argv);
  mimsy::client::load(connection, options);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "mimsy: " << mimsy::trim(error.what()) << '\n';
    return 1;
  }
}
