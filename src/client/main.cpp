// The mimsy client's command line.
#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <iostream>

#include "mimsy/client/load.h"
#include "mimsy/client/prompt.h"
#include "mimsy/client/serve.h"
#include "mimsy/client/watch.h"
#include "mimsy/text.h"

namespace {

void add_load_command(CLI::App& app, mimsy::client::LoadOptions& options) {
  CLI::App& load = *app.add_subcommand("load", "Load files of prices and the like, all or nothing");
  load.footer("It also takes the connection options -d, -h, -p, -U and --datasets.");
  mimsy::feed::Arguments& given = options.arguments;
  load.add_option("path", options.paths, "A file, a folder of files, or - for standard input")
      ->required();
  load.add_option("--symbol", given.symbol, "The symbol, if not the file's name or a column");
  load.add_option("--group,--portfolio", given.group,
                  "The group or portfolio that the file belongs to");
  load.add_option(
      "--feed", given.feed,
      fmt::format("{}; the default is by the header", fmt::join(mimsy::feed::kFeedNames, ", ")));
  load.add_option("--table", options.table, "The table of prices")->capture_default_str();
  load.add_option("--date", given.date, "The date, for a file that has none");
  load.add_option("--date-order", given.date_order, "mdy, dmy or ymd, for dates like 01/02/20");
  load.add_option("--decimal", given.decimal_mark, "point or comma, for numbers like 1,234");
  load.add_option("--map", given.map, "THEIRS=OURS names a column, and THEIRS= leaves it out")
      ->allow_extra_args(false);
  load.add_option("--encoding", options.encoding, "The text's encoding, if not UTF-8");
  load.add_option("--sheet", options.sheet, "The sheet of a workbook, if not the first");
  load.add_option("--time-zone", options.time_zone, "The market's time zone, as in Europe/Paris");
  load.add_option("--kind", given.kind, fmt::format("{}", fmt::join(mimsy::kKindNames, ", ")));
  load.add_option("--dividends", given.dividends,
                  "included if the closes are adjusted for dividends, or else apart");
  load.add_option("--currency", given.currency,
                  "The currency of the prices or the portfolio, such as USD or GBp");
  load.add_option("--base", given.base, "The base currency of exchange rates, if not EUR");
  load.add_option("--lag", given.lag,
                  "How long after a period its figures were known, as in \"45 days\"");
  load.add_option("--expires", given.expires, "How long a period's figures count, or never");
  load.add_flag("--adjusted", given.adjusted, "The numbers already contain the splits");
  load.add_flag("--raw", given.raw, "The numbers are as they were on the day");
  load.add_flag("--skip-bad", given.skip_bad, "Load the good rows, and report the bad");
  load.add_flag("--purge", given.purge,
                "Delete instead. Give a file, or a symbol or * and a date, *, D1:D2, D1: or :D2");
  load.add_flag("--dry-run", options.dry_run, "Show how each column is read, and change nothing");
  load.add_flag("-q,--quiet", options.quiet, "Print no progress or summary");
}

struct Scripts {
  std::vector<std::string> texts;
  std::vector<std::string> files;
};

void add_run_options(CLI::App& app, Scripts& scripts, mimsy::client::RunOptions& options) {
  app.add_option("-c,--command", scripts.texts, "Run these statements")->allow_extra_args(false);
  app.add_option("-f,--file", scripts.files, "Run the statements in a file")
      ->allow_extra_args(false);
  app.add_option("-o,--output", options.output, "Write answers to a file");
  app.add_option_function<std::string>(
      "--params", [&](const std::string& json) { options.parameters = json; },
      "Values for :name, as a JSON object");
  CLI::Option* csv = app.add_flag("--csv", options.csv, "Answer in CSV");
  app.add_flag("--json", options.json, "Answer with an array of objects")->excludes(csv);
  app.add_flag("-P,--print-sql", options.shows_sql, "Show the SQL of each query");
  app.add_flag("-n,--no-run", options.is_dry, "Check each statement, and do not run it");
  app.add_flag("-t,--timing", options.is_timed, "Show how long each statement takes");
  app.add_flag("-q,--quiet", options.is_quiet, "Print only answers and errors");
}

// It comes after add_run_options(), since it refuses most of those.
void add_watch_command(CLI::App& app, mimsy::client::WatchOptions& options) {
  constexpr int kSecondsInWeek = 7 * 24 * 3600;
  CLI::App& watch = *app.add_subcommand(
      "watch", "After each load, print each change in a watch as a line of JSON");
  watch.footer("It also takes the connection options -d, -h, -p and -U, and -q for no notices.");
  watch.add_option("name", options.names, "One or more of your watches")->required();
  CLI::Option* once = watch.add_flag("--once", options.is_once, "Poll once, and end");
  watch.add_option("--every", options.every, "Also poll this often, as in 30s, 5m or 1h")
      ->transform(
          CLI::AsNumberWithUnit(std::map<std::string, int>{{"s", 1}, {"m", 60}, {"h", 3600}}))
      ->check(CLI::Range(1, kSecondsInWeek))
      ->excludes(once);
  // A change is given only once, so an option that would send it elsewhere must not be passed over.
  for (const char* other : {"-c", "-f", "-o", "-n", "--csv", "--params"})
    watch.excludes(app.get_option(other));
}

// Runs -c and -f in command-line order. With neither, runs standard input or the prompt.
bool run_statements(const CLI::App& app, const Scripts& scripts, mimsy::client::Runner& runner) {
  auto text = scripts.texts.begin();
  auto file = scripts.files.begin();
  for (const CLI::Option* option : app.parse_order()) {
    if ((option->check_sname("c") && !run_script(runner, *text++)) ||
        (option->check_sname("f") && !run_file(runner, *file++))) {
      return false;
    }
  }
  if (!scripts.texts.empty() || !scripts.files.empty()) return true;
  if (isatty(STDIN_FILENO) == 0) return run_file(runner, "-");
  run_prompt(runner);
  return true;
}

int run(int argc, char** argv) {
  CLI::App app("Mimsy: plain-English questions about daily market data, in PostgreSQL", "mimsy");
  // -h is the host, as in psql.
  app.set_help_flag("--help", "Show this help");
  app.set_version_flag("--version", "mimsy " MIMSY_VERSION);
  app.require_subcommand(0, 1)->fallthrough();
  app.footer("With no command, -c or -f, it is a prompt, or runs what is piped in.");

  mimsy::client::ConnectionOptions connection;
  app.add_option("-d,--dbname", connection.database, "Database name, connection string or URI");
  app.add_option("-h,--host", connection.host, "Server host or socket directory");
  app.add_option("-p,--port", connection.port, "Server port");
  app.add_option("-U,--username", connection.user, "Database user");
  app.add_option("--datasets", connection.datasets, "The datasets to use, if not \"own, main\"");

  mimsy::client::LoadOptions options;
  add_load_command(app, options);

  app.add_subcommand("check", "List what looks wrong in the stored prices, splits and dividends");

  int port = 0;
  app.add_subcommand("serve", "Offer the workbench, a page for your browser")
      ->add_option("--port", port, "The page's port, if not any free one; -p is the database's")
      ->check(CLI::Range(0, 65535));

  Scripts scripts;
  mimsy::client::RunOptions run_options;
  add_run_options(app, scripts, run_options);

  mimsy::client::WatchOptions watch_options;
  add_watch_command(app, watch_options);

  CLI11_PARSE(app, argc, argv);
  if (app.got_subcommand("watch")) {
    watch_options.is_quiet = run_options.is_quiet;
    mimsy::client::watch(connection, watch_options);
    return 0;
  }
  if (app.got_subcommand("serve")) mimsy::client::serve(connection, port);
  if (app.got_subcommand("load")) {
    options.quiet = options.quiet || run_options.is_quiet;
    options.dry_run = options.dry_run || run_options.is_dry;
    mimsy::client::load(connection, options);
    return 0;
  }
  for (const std::string& file : scripts.files) {
    std::error_code missing;
    if (std::filesystem::equivalent(file, run_options.output, missing)) {
      throw std::runtime_error(file + " cannot be both the input and the output");
    }
  }
  mimsy::client::Runner runner(connection, run_options);
  if (app.got_subcommand("check"))
    return run_script(runner, "send SELECT * FROM mimsy.check()") ? 0 : 1;
  return run_statements(app, scripts, runner) ? 0 : 1;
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
