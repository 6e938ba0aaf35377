// The files in which the workbench keeps queries between its runs.
#include "mimsy/workbench/query_files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "mimsy/text.h"

namespace mimsy::workbench {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kQueryExtension = ".mimsy";
constexpr size_t kLongestQueryName = 200;
// Of queries that were run, and apart from those of drafts, so that clicking through many symbols
// pushes out nothing that was typed.
constexpr size_t kMostPastQueries = 500;
constexpr size_t kMostPastBytes = 2'000'000;

// The XDG specification has a relative path ignored.
fs::path xdg_folder(const char* variable, const char* under_home) {
  const char* chosen = std::getenv(variable);
  if (chosen != nullptr && fs::path(chosen).is_absolute()) return fs::path(chosen) / "mimsy";
  const char* home = std::getenv("HOME");
  if (home == nullptr || *home == '\0')
    throw std::runtime_error(fmt::format("queries cannot be kept without HOME or {}", variable));
  return fs::path(home) / under_home / "mimsy";
}

fs::path folder_of_queries() { return xdg_folder("XDG_DATA_HOME", ".local/share") / "queries"; }
fs::path history_file() { return xdg_folder("XDG_STATE_HOME", ".local/state") / "history.jsonl"; }

bool is_query_name(std::string_view name) {
  return !name.empty() && name.size() <= kLongestQueryName && !name.starts_with('.') &&
         std::ranges::none_of(name, [](char c) { return c == '/' || (is_ascii(c) && c < ' '); });
}

fs::path file_of_query(const std::string& name) {
  if (!is_query_name(name)) {
    throw std::invalid_argument(fmt::format(
        "A query's name is that of its file, so it needs 1 to {} bytes, with no slash or control "
        "character, and no dot at the start.",
        kLongestQueryName));
  }
  return folder_of_queries() / (name + std::string(kQueryExtension));
}

[[noreturn]] void throw_file_error(const char* verb, const fs::path& file) {
  throw std::system_error(errno, std::generic_category(),
                          fmt::format("could not {} {}", verb, file.string()));
}

// Nothing if there is no such file.
std::optional<std::string> contents_of(const fs::path& file) {
  const std::ifstream stream(file);
  if (!stream && errno == ENOENT) return {};
  if (!stream) throw_file_error("read", file);
  std::ostringstream contents;
  contents << stream.rdbuf();
  return std::move(contents).str();
}

// Makes a folder if need be, and keeps other threads and programs from writing in it.
class LockedFolder {
 public:
  explicit LockedFolder(const fs::path& folder) {
    fs::create_directories(folder);
    descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor_ < 0) throw_file_error("open", folder);
    if (flock(descriptor_, LOCK_EX) == 0) return;
    close(descriptor_);
    throw_file_error("lock", folder);
  }
  LockedFolder(const LockedFolder&) = delete;
  ~LockedFolder() { close(descriptor_); }

 private:
  int descriptor_;
};

// A reader, or a crash, finds all of the old contents or all of the new. The mode is 0600.
void replace_file(const fs::path& file, std::string_view contents) {
  std::string interim = file.parent_path() / ".writing-XXXXXX";
  const int descriptor = mkstemp(interim.data());
  if (descriptor < 0) throw_file_error("write", file);
  for (ssize_t done = 0; !contents.empty() && done >= 0;) {
    done = write(descriptor, contents.data(), contents.size());
    if (done > 0) contents.remove_prefix(done);
  }
  const bool is_done =
      contents.empty() && fsync(descriptor) == 0 && rename(interim.c_str(), file.c_str()) == 0;
  const int cause = errno;
  close(descriptor);
  if (is_done) return;
  unlink(interim.c_str());
  errno = cause;
  throw_file_error("write", file);
}

void write_history(const std::vector<PastQuery>& queries) {
  struct Room {
    size_t count = 0;
    size_t bytes = 0;
  } of_runs, of_drafts;
  std::string lines;
  for (const auto& [text, time, was_run] : queries) {
    Room& used = was_run ? of_runs : of_drafts;
    if (used.count == kMostPastQueries || used.bytes >= kMostPastBytes) continue;
    used = {used.count + 1, used.bytes + text.size()};
    // A kept query's file, whose text may come here, need not be in UTF-8.
    const nlohmann::json entry{{"text", text}, {"time", time}, {"run", was_run}};
    lines += entry.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  }
  replace_file(history_file(), lines);
}

}  // namespace

std::vector<KeptQuery> kept_queries() {
  std::vector<KeptQuery> queries;
  if (!fs::exists(folder_of_queries())) return queries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_of_queries())) {
    const fs::path& file = entry.path();
    if (file.extension() != kQueryExtension || !is_query_name(file.stem().string()) ||
        !entry.is_regular_file())
      continue;
    if (const std::optional<std::string> text = contents_of(file))
      queries.push_back({file.stem(), std::string(trim(*text)), file});
  }
  std::ranges::sort(queries, {}, [](const KeptQuery& query) { return lower(query.name); });
  return queries;
}

std::optional<std::string> keep_query(const std::string& name, const std::string& text,
                                      bool replacing) {
  const fs::path file = file_of_query(name);
  const LockedFolder lock(file.parent_path());
  const std::optional<std::string> old = contents_of(file);
  if (old && !replacing)
    throw std::invalid_argument(fmt::format("There is already a query named \"{}\".", name));
  replace_file(file, fmt::format("{}\n", trim(text)));
  return old ? std::optional<std::string>(trim(*old)) : std::nullopt;
}

void delete_kept_query(const std::string& name) { fs::remove(file_of_query(name)); }

// A line that has been damaged is passed over, so that the others can still be used.
std::vector<PastQuery> history() {
  std::vector<PastQuery> queries;
  const std::string lines = contents_of(history_file()).value_or("");
  for (const std::string_view line : split(lines, "\n")) {
    nlohmann::json entry = nlohmann::json::parse(line, nullptr, false);
    if (entry.is_object() && entry["text"].is_string() && entry["time"].is_number_integer())
      queries.push_back({entry["text"], entry["time"], entry["run"] == true});
  }
  return queries;
}

void add_to_history(const std::string& text, bool was_run) {
  const LockedFolder lock(history_file().parent_path());
  std::vector<PastQuery> queries = history();
  if (const auto old = std::ranges::find(queries, text, &PastQuery::text); old != queries.end()) {
    was_run = was_run || old->was_run;
    queries.erase(old);
  }
  queries.insert(queries.begin(), {text, std::time(nullptr), was_run});
  write_history(queries);
}

void delete_from_history(const std::string& text) {
  const LockedFolder lock(history_file().parent_path());
  std::vector<PastQuery> queries = history();
  std::erase_if(queries, [&](const PastQuery& query) { return query.text == text; });
  write_history(queries);
}

}  // namespace mimsy::workbench
