// Carries out statements.
#include "mimsy/client/runner.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <filesystem>

#include "mimsy/chart/reports.h"
#include "mimsy/chart/svg.h"
#include "mimsy/client/help.h"
#include "mimsy/client/html.h"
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

}  // namespace

Runner::Runner(const ConnectionOptions& connection, RunOptions options)
    : options_(std::move(options)),
      session_(connection, [this](std::string_view message) { notice(message); }),
      output_(options_.output),
      writes_html_(lower(options_.output).ends_with(".html") && !options_.is_for_program() &&
                   !options_.is_dry) {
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

void Runner::start_section(const Statement& written, std::string_view file) {
  if (!std::exchange(has_head_, true)) {
    const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
    output_.write(
        html_of_head(file.empty() ? "Mimsy" : std::filesystem::path(file).stem().string(),
                     fmt::format("Made by Mimsy on {}, from the database {}{}",
                                 format_day(to_day(today)), session_.database(),
                                 options_.parameters ? ", with " + *options_.parameters : "")));
  }
  output_.write(html_of_statement(written.comment, trim(written.text)));
}

bool Runner::run(const Statement& written, std::string_view file) {
  const std::string_view statement = trim(written.text);
  size_t line = written.line;
  if (writes_html_) start_section(written, file);
  const auto start = std::chrono::steady_clock::now();
  notices_.clear();
  hides_notices_ = has_shown_ = false;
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
  if (writes_html_) {
    for (const std::string& text : notices_) output_.write(html_of_note(text, false));
    if (!failure.empty()) output_.write(html_of_note(failure, true));
  }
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
      write_text(fmt::format("{:>5}  {}\n", ++number, entry));
  } else if (first == "help" || first == "?" || first == "\\?") {
    write_text(help_on(words.size() > 1 ? words[1] : ""));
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
  const Question question(session_, text, options_.parameters);
  const std::string& kind = question.kind;
  const std::string sql = question.sql_of(question.own_report());
  if (!question.reading.empty()) notice("Read as: " + question.reading);
  if (kind == "backtest") {
    last_backtest_.assign(question.request.begin(), question.request.end());
    if (options_.is_dry) session_.fetch("EXPLAIN " + sql, question.request);
  } else if (kind != "command" && (options_.shows_sql || options_.is_dry)) {
    const FetchedRows rows = session_.fetch("SELECT mimsy.sql($1, $2)", question.request);
    if (options_.shows_sql) show_sql(rows.at(0).at(0));
  }
  if (options_.is_dry) return;
  stop_if_interrupted();
  if (kind == "command") {
    question.run_command(session_);
    names_.clear();
    return say("Done.");
  }
  if (!question.file.empty()) return write_picture(question);
  if (options_.is_for_program()) return show(sql, question.request);
  if (kind != "select" && lower(options_.output).ends_with(".svg"))
    return output_.write(chart::to_svg(question.fetch_chart(session_)));
  show_for_people(question);
}

void Runner::show_for_people(const Question& question) {
  const std::string_view report = question.own_report();
  const std::string sql = question.sql_of(report);
  if (question.kind == "graph") return show(question.fetch_chart(session_));
  const bool is_streamed = report == "rows" || report == "summary";
  if (is_streamed) show(sql, question.request, question.style_of(session_, report));
  const FetchedRows rows = is_streamed ? FetchedRows() : session_.fetch(sql, question.request);
  // What is run from here on would give the same notices, or those of a benchmark.
  hides_notices_ = true;
  bool has_chart = writes_html_ && report != "rows";
  if (report == "correlations") {
    show(exhibit_of_matrix(rows));
    has_chart = has_chart && rows.size() <= chart::kMostCells;
  } else if (report == "factor") {
    for (const Exhibit& exhibit : exhibits_of_sheet(rows)) show(exhibit);
    has_chart = true;
  } else if (report == "backtest") {
    if (const std::optional<Exhibit> runs = exhibit_of_runs(rows)) show(*runs);
    if (!question.has_symbols) show(exhibit_of_account(rows, question, session_));
    has_chart = has_chart || !question.has_symbols;
  }
  if (has_chart) show(question.fetch_chart(session_));
}

void Runner::write_picture(const Question& question) {
  std::string file = question.file;
  if (!lower(file).ends_with(".svg")) file += ".svg";
  if (const char* home = std::getenv("HOME"); home != nullptr && file.starts_with("~/"))
    file.replace(0, 1, home);
  if (!question.is_replacing && std::filesystem::exists(file)) {
    throw std::runtime_error(
        fmt::format(R"(file "{}" already exists; to replace it, add "replacing")", file));
  }
  const chart::Chart chart = question.fetch_chart(session_);
  Output picture(file);
  picture.write(chart::to_svg(chart));
  picture.finish();
  say(fmt::format("Wrote {}.", file));
  if (writes_html_) show(chart);
}

void Runner::show(const Exhibit& exhibit) {
  progress_.reset();
  if (writes_html_) return output_.write(html_of_table(exhibit));
  if (std::exchange(has_shown_, true)) output_.write("\n");
  write_table([this](std::string_view text) { output_.write_row(text); }, exhibit);
}

void Runner::show(const chart::Chart& chart) {
  progress_.reset();
  if (writes_html_) return output_.write(html_of_chart(chart));
  if (std::exchange(has_shown_, true)) output_.write("\n");
  output_.write(sketch(chart, output_.screen()));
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
      : writes_html_  ? make_html_sink(write, std::move(style))
                      : make_table_sink(write, !options_.is_quiet, std::move(style));
  if (const std::string tag = session_.run(sql, parameters, *sink); !tag.empty()) say(tag);
}

// Not among rows that a program is going to read.
void Runner::show_sql(const std::string& sql) {
  if (options_.is_for_program() && !options_.is_dry) return report(sql + ";");
  write_text(sql + ";\n");
}

void Runner::write_text(std::string_view text) {
  output_.write(writes_html_ ? html_of_statement("", text) : text);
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
