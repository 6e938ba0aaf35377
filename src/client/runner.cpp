// Carries out statements.
#include "mimsy/client/runner.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <filesystem>

#include "mimsy/chart/collector.h"
#include "mimsy/client/backtest_report.h"
#include "mimsy/client/help.h"
#include "mimsy/client/pivots.h"
#include "mimsy/client/script.h"
#include "mimsy/client/sketch.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::client {
namespace {

std::atomic<const Session*> running = nullptr;
volatile std::sig_atomic_t interrupted = 0;

void on_interrupt(int /*signal*/) {
  const int saved = errno;
  interrupted = 1;
  if (const Session* session = running) session->cancel();
  errno = saved;
}

// Rows that are already on their way would otherwise go on being shown.
void stop_if_interrupted() {
  if (interrupted != 0) throw std::runtime_error("cancelled");
}

class ChartSink final : public RowSink {
 public:
  void begin(std::span<const Column> /*columns*/) override {}
  void add(std::span<const Cell> row) override {
    stop_if_interrupted();
    collector.add({parse_iso_day(*row[0]).value(), row[1].value_or(""), *row[2],
                   parse_double(*row[3]).value(), static_cast<int>(parse_double(*row[5]).value())});
  }
  void end() override {}

  chart::Collector collector;
};

void report(std::string_view text) {
  for (const std::string_view line : split(text, "\r\n"))
    fmt::print(stderr, "{}\n", printable(line));
}

// `position` counts characters.
size_t lines_before(std::string_view text, size_t position) {
  size_t lines = 0;
  for (const char c : text) {
    if ((c & 0xC0) != 0x80 && position-- <= 1) break;
    lines += c == '\n' ? 1 : 0;
  }
  return lines;
}

std::string as_typed(const std::string& name) {
  const std::string_view word = std::string_view(name).substr(name.starts_with('^') ? 1 : 0);
  const bool is_plain = !parse_double(name) && std::ranges::all_of(word, [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '.' || !is_ascii(c);
  });
  return is_plain ? name : language::mimsy_string(name);
}

// What the server says of a statement before it is run.
struct Description {
  std::string kind;
  std::string file;
  bool is_replacing;
  std::string columns;
  std::string reading;
  std::string units;
  bool has_symbols;
  std::string benchmark;
};

Description describe(Session& session, std::span<const Parameter> request) {
  try {
    const std::vector<std::string> row =
        session
            .fetch(
                "SELECT kind, file, replacing, columns, reading, units, has_symbols, benchmark"
                " FROM mimsy.describe($1, $2)",
                request)
            .at(0);
    return {row[0], row[1], row[2] == "t", row[3], row[4], row[5], row[6] == "t", row[7]};
  } catch (const ServerError& error) {
    // If the schema is missing, this says what to do about it.
    if (error.state == "3F000") session.mimsy_function();
    throw;
  }
}

// The names are read apart from the rows, since a join could reorder those or hold them back. The
// master has only what this role may read, and the first dataset's names come first.
TableStyle style_of_rows(Session& session, const Description& statement) {
  TableStyle style{percent_factors_of_rows(statement.units), {}};
  if (!statement.has_symbols) return style;
  for (std::vector<std::string>& row : session.fetch(
           "SELECT symbol, details OPERATOR(pg_catalog.->>) 'name' FROM mimsy.list_master()")) {
    if (!row[1].empty()) style.stock_names.try_emplace(std::move(row[0]), std::move(row[1]));
  }
  return style;
}

}  // namespace

Runner::Runner(const ConnectionOptions& connection, RunOptions options)
    : options_(std::move(options)),
      session_(connection, [this](std::string_view message) { notice(message); }),
      output_(options_.output) {
  std::signal(SIGPIPE, SIG_IGN);
  if (options_.is_quiet || isatty(STDERR_FILENO) == 0) return;
  session_.follow_progress([this](size_t percent) {
    if (!progress_) progress_.emplace(100, true, Progress::Unit::kNone);
    progress_->advance_to(percent);
  });
}

void Runner::say(std::string_view message) const {
  if (!options_.is_quiet) report(message);
}

// A statement may be translated twice.
void Runner::notice(std::string_view message) {
  if (hides_notices_ || std::ranges::count(notices_, message) != 0) return;
  progress_.reset();
  say(notices_.emplace_back(message));
}

bool Runner::run(std::string_view statement, std::string_view file, size_t line) {
  const auto start = std::chrono::steady_clock::now();
  notices_.clear();
  hides_notices_ = false;
  interrupted = 0;
  running = &session_;
  const auto previous = std::signal(SIGINT, on_interrupt);
  std::string failure;
  bool is_timed = false;
  try {
    if (!run_own(statement)) {
      run_in_server(std::string(statement));
      is_timed = true;
    }
  } catch (const ReaderGone&) {
    has_quit_ = !output_.is_terminal();
  } catch (const ServerError& error) {
    failure = error.what();
    if (error.query == statement) line += lines_before(statement, error.position);
  } catch (const std::exception& error) {
    failure = fmt::format("ERROR:  {}", error.what());
  }
  running = nullptr;
  progress_.reset();
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  output_.finish();
  std::signal(SIGINT, previous);
  if (!failure.empty())
    report(file.empty() ? failure : fmt::format("{}:{}: {}", file, line, failure));
  if (options_.is_timed && (is_timed || same_word(statement.substr(0, 4), "send"))) {
    report(fmt::format("Time: {:.3f} ms", time.count()));
  }
  return failure.empty();
}

bool Runner::run_own(std::string_view statement) {
  const std::vector<std::string> words = words_of(statement);
  const std::string all = fmt::format("{}", fmt::join(words, " "));
  const std::string& first = words.front();
  if (first == "send") {
    const std::string sql(trim(statement.substr(first.size())));
    if (options_.shows_sql) show_sql(sql);
    if (!options_.is_dry) show(sql);
    names_.clear();
  } else if (all == "show") {
    show("SELECT * FROM mimsy.holdings ORDER BY portfolio");
  } else if (all == "list") {
    show(
        "SELECT symbol AS name, 'symbol' AS kind, first_date, last_date, days FROM mimsy.symbols"
        " UNION ALL SELECT name, 'saved ' || kind, NULL, NULL, NULL FROM mimsy.saved"
        " UNION ALL SELECT name, 'watch', NULL, NULL, NULL FROM mimsy.watches");
  } else if (all == "trades" || all == "orders") {
    if (last_backtest_.empty()) {
      throw std::runtime_error(
          fmt::format(R"("{}" is for the last backtest, and there has been none)", all));
    }
    hides_notices_ = true;
    if (!options_.is_dry) show(fmt::format("SELECT * FROM mimsy.{}($1, $2)", all), last_backtest_);
  } else if (all == "load") {
    names_.clear();
    say(fmt::format("Read {} names.", names().size()));
  } else if (all == "timing" || all == "timing on" || all == "timing off") {
    options_.is_timed = words.size() == 1 ? !options_.is_timed : words[1] == "on";
    say(options_.is_timed ? "Timing is on." : "Timing is off.");
  } else if (all == "history") {
    size_t number = 0;
    for (const std::string& entry : history())
      output_.write(fmt::format("{:>5}  {}\n", ++number, entry));
  } else if (first == "help" || first == "?" || first == "\\?") {
    output_.write(help_on(words.size() > 1 ? words[1] : ""));
  } else if (all == "quit" || all == "exit" || all == "\\q") {
    has_quit_ = true;
  } else if (all == "quit server") {
    say("The server is PostgreSQL, and others may be using it. To stop it, run \"pg_ctl stop\".");
  } else if (starts_line_command(first)) {
    throw std::runtime_error(
        first == "load" ? R"("load" rereads the catalog; for files, run "mimsy load FILE")"
                        : fmt::format(R"("{}" is not a command; try "help")", abbreviate(all)));
  } else {
    return false;
  }
  return true;
}

void Runner::run_in_server(const std::string& text) {
  const std::array<Parameter, 2> request{text, options_.parameters};
  const Description statement = describe(session_, request);
  const std::string& kind = statement.kind;
  const std::string& file = statement.file;
  if (!statement.reading.empty()) say("Read as: " + statement.reading);
  if (kind == "backtest") return run_backtest(request, statement.benchmark, statement.has_symbols);
  if (kind != "command" && (options_.shows_sql || options_.is_dry)) {
    const std::string sql = session_.fetch("SELECT mimsy.sql($1, $2)", request).at(0).at(0);
    if (options_.shows_sql) show_sql(sql);
  }
  if (options_.is_dry) return;
  stop_if_interrupted();
  if (kind == "select" || (kind == "graph" && file.empty() && options_.is_for_program())) {
    return show(fmt::format("SELECT * FROM mimsy.rows($1, $2) AS t({})", statement.columns),
                request,
                options_.is_for_program() ? TableStyle() : style_of_rows(session_, statement));
  }
  if (kind == "summarize") {
    return show("SELECT * FROM mimsy.summary($1, $2)", request,
                {percent_factors_of_summary(statement.units), {}});
  }
  if (kind == "analyze" || kind == "correlate") return run_pivot(request, kind == "analyze");
  if (kind == "graph")
    return file.empty() ? draw(request) : write_picture(request, file, statement.is_replacing);
  session_.fetch(fmt::format("SELECT FROM {}($1, $2)", session_.mimsy_function()), request);
  names_.clear();
  say("Done.");
}

void Runner::run_backtest(std::span<const Parameter> request, const std::string& benchmark,
                          bool is_separate) {
  const std::string statistics = "SELECT * FROM mimsy.backtest($1, $2)";
  last_backtest_.assign(request.begin(), request.end());
  if (options_.is_dry) return void(session_.fetch("EXPLAIN " + statistics, request));
  if (lower(options_.output).ends_with(".svg")) return output_.write(svg_of(request));
  if (options_.is_for_program()) return show(statistics, request);
  BacktestReport report(session_, request, benchmark);
  progress_.reset();
  const Write write = [this](std::string_view text) { output_.write_row(text); };
  report.write_rows(write);
  if (is_separate) return;
  // What is run for the rest of the report would give the same notices, or those of the benchmark.
  hides_notices_ = true;
  report.write_statistics(write);
  const chart::Chart graph = report.graph();
  progress_.reset();
  output_.write("\n" + sketch(graph, output_.screen()));
}

void Runner::run_pivot(std::span<const Parameter> request, bool is_sheet) {
  const std::string sql =
      fmt::format("SELECT * FROM mimsy.{}($1, $2)", is_sheet ? "factor" : "correlations");
  if (is_sheet && lower(options_.output).ends_with(".svg")) return output_.write(svg_of(request));
  if (options_.is_for_program()) return show(sql, request);
  const FetchedRows rows = session_.fetch(sql, request);
  const Write write = [this](std::string_view text) { output_.write_row(text); };
  if (!is_sheet) return write_matrix(rows, write);
  write_sheet(rows, write);
  output_.write("\n" + sketch(graph_of_sheet(rows), output_.screen()));
}

std::string Runner::svg_of(std::span<const Parameter> request) {
  return session_.fetch("SELECT mimsy.graph($1, $2)", request).at(0).at(0);
}

void Runner::draw(std::span<const Parameter> request) {
  if (lower(options_.output).ends_with(".svg")) return output_.write(svg_of(request));
  ChartSink sink;
  session_.run(fmt::format("SELECT * FROM {}($1, $2)", session_.mimsy_function()), request, sink);
  output_.write(sketch(sink.collector.finish(), output_.screen()));
}

void Runner::write_picture(std::span<const Parameter> request, std::string file, bool replacing) {
  if (!lower(file).ends_with(".svg")) file += ".svg";
  if (const char* home = std::getenv("HOME"); home != nullptr && file.starts_with("~/"))
    file.replace(0, 1, home);
  if (!replacing && std::filesystem::exists(file)) {
    throw std::runtime_error(
        fmt::format(R"(file "{}" already exists; to replace it, add "replacing")", file));
  }
  Output picture(file);
  picture.write(svg_of(request));
  picture.finish();
  say(fmt::format("Wrote {}.", file));
}

void Runner::show(const std::string& sql, std::span<const Parameter> parameters, TableStyle style) {
  const Write write = [this](std::string_view text) {
    stop_if_interrupted();
    progress_.reset();
    options_.is_for_program() ? output_.write(text) : output_.write_row(text);
  };
  const std::unique_ptr<RowSink> sink =
      options_.csv    ? make_csv_sink(write)
      : options_.json ? make_json_sink(write)
                      : make_table_sink(write, !options_.is_quiet, std::move(style));
  if (const std::string tag = session_.run(sql, parameters, *sink); !tag.empty()) say(tag);
}

// Not among rows that a program is going to read.
void Runner::show_sql(const std::string& sql) {
  if (options_.is_for_program() && !options_.is_dry) return report(sql + ";");
  output_.write(sql + ";\n");
}

const std::vector<std::string>& Runner::names() {
  if (!names_.empty()) return names_;
  std::vector<std::string> names{"help", "history", "list",   "load",  "orders",
                                 "quit", "send",    "timing", "trades"};
  for (const std::vector<std::string>& row : session_.fetch("SELECT name FROM mimsy.names")) {
    if (printable(row[0]) == row[0]) names.push_back(as_typed(row[0]));
  }
  return names_ = sorted_unique(std::move(names));
}

}  // namespace mimsy::client
