// "mimsy load": reads files, and stores them all in one transaction.
#include "mimsy/client/load.h"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <future>

#include "mimsy/client/files.h"
#include "mimsy/client/pqxx_compat.h"
#include "mimsy/client/progress.h"
#include "mimsy/feed/reader.h"
#include "mimsy/memory.h"
#include "mimsy/session/session.h"
#include "mimsy/text.h"

namespace mimsy::client {
namespace {

// The server stores one part while the next is read.
class ServerSink final : public feed::Sink {
 public:
  ServerSink(pqxx::work& transaction, const LoadOptions& options, Progress& progress)
      : transaction_(transaction), options_(options), progress_(progress) {}

  void take(feed::Part part) override {
    packing::Bytes bytes = encode(part);
    wait();
    storing_ = std::async(std::launch::async, [this, file = part.file, bytes = std::move(bytes)] {
      return store(file, bytes);
    });
  }

  void note(const std::string& text) override { progress_.print("NOTICE:  " + text + "\n"); }
  void explain(const std::string& text) override {
    progress_.print("");
    if (options_.dry_run) fmt::print("{}\n", text);
  }

  bool mark() override {
    wait();
    transaction_.exec("SAVEPOINT streaming");
    marked_ = counts_;
    return true;
  }
  void undo() override {
    wait();
    transaction_.exec("ROLLBACK TO streaming");
    counts_ = *marked_;
  }
  void end_file() {
    if (!std::exchange(marked_, {})) return;
    wait();
    transaction_.exec("RELEASE streaming");
  }

  std::unique_ptr<packing::Spill> make_spill() override { return client::make_spill(); }

  const feed::Counts& wait() {
    if (storing_.valid()) counts_ += storing_.get();
    return counts_;
  }

 private:
  feed::Counts store(const std::string& file, packing::ByteView bytes) {
    try {
      const pqxx::result result = exec_with_bytes(
          transaction_, "SELECT * FROM mimsy.load_part($1, $2)", bytes, options_.table);
      const auto count = [&](int column) { return result[0][column].as<int64_t>(); };
      return {count(0), count(1), count(2), count(3)};
    } catch (const pqxx::sql_error& error) {
      std::string_view message = trim(error.what());
      if (error.sqlstate() == "3F000" && message.find("\"mimsy\"") != std::string_view::npos) {
        throw std::runtime_error("this database lacks Mimsy; add it with CREATE EXTENSION mimsy");
      }
      if (message.starts_with("ERROR:")) message = trim(message.substr(message.find(':') + 1));
      throw std::runtime_error(message.starts_with(file) ? std::string(message)
                                                         : fmt::format("{}: {}", file, message));
    }
  }

  pqxx::work& transaction_;
  const LoadOptions& options_;
  Progress& progress_;
  feed::Counts counts_;
  std::optional<feed::Counts> marked_;
  std::future<feed::Counts> storing_;
};

size_t size_of(const std::string& file) {
  return std::filesystem::is_regular_file(file) ? std::filesystem::file_size(file) : 0;
}

// Turns the arguments of "--purge IBM 2020-01-01:", which name no file, into a one-line purge file.
std::optional<std::string> purge_line(const LoadOptions& options) {
  const std::vector<std::string>& words = options.paths;
  if (!options.arguments.purge || words.size() != 2 || words[1] == "-" ||
      std::filesystem::exists(words[1]))
    return {};
  return fmt::format("\"{}\",\"{}\"\n", words[0], words[1]);
}

// Gives Options::zone_offset. The name is checked first, since libc takes an unknown zone for UTC.
std::function<int(int64_t)> use_time_zone(const std::string& name) {
  if (name.empty()) return {};
  if (name != "UTC" && !std::filesystem::is_regular_file("/usr/share/zoneinfo/" + name)) {
    throw std::runtime_error(
        fmt::format(R"(there is no time zone "{}"; give one such as Europe/Paris)", name));
  }
  setenv("TZ", name.c_str(), 1);
  tzset();
  return [](time_t time) {
    tm local{};
    localtime_r(&time, &local);
    return static_cast<int>(local.tm_gmtoff);
  };
}

void report(const feed::Counts& counts, size_t files, const LoadOptions& options) {
  const std::string outcome =
      options.arguments.purge
          ? fmt::format("{} rows deleted", counts.changed)
          : fmt::format("{} file{}: {} rows added, {} changed, {} unchanged", files,
                        files == 1 ? "" : "s", counts.added, counts.changed, counts.unchanged);
  fmt::print("{}, {} rejected{}\n", outcome, counts.rejected,
             options.dry_run ? " (a dry run, so nothing was kept)" : "");
}

}  // namespace

void load(const ConnectionOptions& connection, const LoadOptions& options) {
  keep_freed_memory_for_load();
  const std::optional<std::string> line = purge_line(options);
  const std::vector<std::string> files =
      line ? std::vector<std::string>{"-"} : list_files(options.paths);
  size_t total = 0;
  for (const std::string& file : files) total += size_of(file);
  const Day today = to_day(std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()));
  const std::function<int(int64_t)> zone_offset = use_time_zone(options.time_zone);

  Progress progress(total, !options.quiet);
  // On a terminal, a throwaway Session connects first, so that it can prompt for a password.
  pqxx::connection server(connection_string(
      isatty(STDIN_FILENO) != 0 ? Session(connection, [](std::string_view) {}).options()
                                : connection));
  const NoticeTaker notices(server, [&](const char* text) { progress.print(text); });
  pqxx::work transaction(server);
  ServerSink sink(transaction, options, progress);
  size_t done = 0;
  size_t rejected = 0;
  size_t tables = 0;
  const VisitTable read = [&](const std::string& name, const feed::Input& input) {
    feed::Options reading(options.arguments, name == "-" ? "" : name, today);
    reading.zone_offset = zone_offset;
    rejected += read_file(input, reading, sink);
    sink.end_file();
    ++tables;
  };
  const auto note_sheets = [&](const std::string& name, const std::vector<std::string>& sheets) {
    if (!options.sheet.empty() || sheets.size() == 1) return;
    sink.note(fmt::format("{}: only its first sheet is loaded; --sheet chooses among: {}", name,
                          fmt::join(sheets, ", ")));
  };
  const FileOptions opening{options.encoding, options.sheet,
                            [&](size_t bytes) { progress.advance_to(done + bytes); }, note_sheets};
  for (const std::string& file : files) {
    line ? read(file, feed::input_of(*line)) : visit_tables(file, opening, read);
    done += size_of(file);
  }
  feed::Counts counts = sink.wait();
  counts.rejected += static_cast<int64_t>(rejected);
  if (!options.dry_run) {
    transaction.exec("SELECT mimsy.finish_load()");
    transaction.commit();
  }
  progress.print("");
  if (!options.quiet) report(counts, tables, options);
}

}  // namespace mimsy::client
