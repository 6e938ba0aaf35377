// "mimsy watch". A poll is committed only after its lines have been delivered, so the process may
// end at any moment and lose no change.
#include "mimsy/client/watch.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <iostream>
#include <system_error>
#include <thread>

#include "mimsy/error.h"
#include "mimsy/session/formats.h"

namespace mimsy::client {
namespace {

using namespace std::chrono_literals;

// The signal handler reads these.
std::atomic<const Session*> polling_session = nullptr;
std::atomic<bool> has_uncommitted_lines = false;
std::atomic<bool> is_asked_to_stop = false;

// The server rolls back what is open. Without the cancel, it would first finish a long poll.
[[noreturn]] void stop_watching() {
  if (const Session* session = polling_session.exchange(nullptr)) session->cancel();
  _exit(0);
}

// Lines that are not committed would come again, so the first signal waits for their commit.
void on_stop_signal(int /*signal*/) {
  if (is_asked_to_stop.exchange(true) || !has_uncommitted_lines) stop_watching();
}

void handle_stop_signals() {
  struct sigaction action {};
  action.sa_handler = on_stop_signal;
  action.sa_flags = SA_NODEFER;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // These become errors of write().
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

// Tells the signal handler of a poll, for as long as this lasts.
struct OpenPoll {
  explicit OpenPoll(const Session& session) { polling_session = &session; }
  OpenPoll(const OpenPoll&) = delete;
  ~OpenPoll() {
    polling_session = nullptr;
    has_uncommitted_lines = false;
  }
};

[[noreturn]] void fail_to_write(int cause) {
  throw std::system_error(cause, std::generic_category(), "cannot write the output");
}

// How long a reader that has stalled may hold up a stop.
constexpr std::chrono::milliseconds kPatience = 200ms;

// Waits for the events, or for the reader to go. False if neither has happened in that time.
bool wait_for_output(int16_t events, std::chrono::milliseconds most) {
  pollfd output{STDOUT_FILENO, events, 0};
  return poll(&output, 1, static_cast<int>(most.count())) > 0;
}

// Half a line at the end of a file would spoil the first line that the next run appends.
void take_back(size_t bytes) {
  const off_t end = lseek(STDOUT_FILENO, 0, SEEK_CUR);
  if (bytes != 0 && end == lseek(STDOUT_FILENO, 0, SEEK_END))
    std::ignore = ftruncate(STDOUT_FILENO, end - static_cast<off_t>(bytes));
}

// A pipe takes a write of up to PIPE_BUF bytes whole or not at all, so a kill leaves no half line.
void write_line(std::string_view line) {
  has_uncommitted_lines = true;
  for (size_t done = 0; done < line.size();) {
    while (!wait_for_output(POLLOUT, kPatience)) {
      if (is_asked_to_stop) stop_watching();
    }
    const ssize_t written = write(STDOUT_FILENO, line.data() + done, line.size() - done);
    if (const int cause = errno; written < 0 && cause != EINTR && cause != EAGAIN) {
      take_back(done);
      fail_to_write(cause);
    }
    done += std::max<ssize_t>(written, 0);
  }
}

bool is_pipe_empty() {
  int unread = 0;
  return ioctl(STDOUT_FILENO, FIONREAD, &unread) != 0 || unread == 0;
}

// What is still in a pipe would die with its reader. No event tells that a pipe has become empty.
void wait_until_read() {
  constexpr std::chrono::milliseconds kStep = 10ms;
  for (auto patience = kPatience; !is_pipe_empty();) {
    if (wait_for_output(0, kStep) && !is_pipe_empty()) fail_to_write(EPIPE);
    if (is_asked_to_stop && (patience -= kStep) <= 0ms) stop_watching();
  }
}

// Lines in a file must outlast a power cut, as the commit will.
void deliver_lines() {
  struct stat output {};
  if (fstat(STDOUT_FILENO, &output) != 0) fail_to_write(errno);
  if (S_ISFIFO(output.st_mode)) wait_until_read();
  if (S_ISREG(output.st_mode) && fsync(STDOUT_FILENO) != 0) fail_to_write(errno);
}

// So that a misspelt name is found before any watch has given up its changes.
void require_watch(Session& session, const std::string& name) {
  const char* sql = R"(SELECT FROM mimsy.watches WHERE owner = current_user
    AND pg_catalog.lower(name COLLATE "C") = pg_catalog.lower($1::pg_catalog.text COLLATE "C"))";
  if (!session.fetch(sql, std::array<Parameter, 1>{name}).empty()) return;
  throw Error(sqlstate::kUnknownObject, "unknown watch \"{}\"", name)
      .with_hint(
          "The view mimsy.watches lists yours. To poll one of another role, connect as that role "
          "with -U.");
}

void print_changes(Session& session, const std::string& name) {
  const OpenPoll open(session);
  // At a higher level, a poll fails if it has waited for another.
  session.fetch("BEGIN ISOLATION LEVEL READ COMMITTED");
  session.run("SELECT $1::pg_catalog.text AS watch, * FROM mimsy.poll($1)",
              std::array<Parameter, 1>{name}, *make_json_lines_sink(write_line));
  if (has_uncommitted_lines) deliver_lines();
  session.fetch("COMMIT");
}

// Returns once a load has been committed, or the seconds have passed.
void wait_for_load(Session& session, std::optional<int> seconds) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point end = Clock::now() + std::chrono::seconds(seconds.value_or(0));
  while (!session.take_notifications()) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - Clock::now());
    if (seconds && left <= 0ms) return;
    // The output is there only to tell when its reader has gone.
    std::array<pollfd, 2> files{{{session.socket(), POLLIN, 0}, {STDOUT_FILENO, 0, 0}}};
    poll(files.data(), files.size(), seconds ? static_cast<int>(left.count()) : -1);
    if (files[1].revents != 0) fail_to_write(EPIPE);
  }
}

// Throws if the database lacks the extension, or is on a standby.
void require_watchable(Session& session) {
  session.mimsy_function();
  if (session.fetch("SELECT pg_catalog.pg_is_in_recovery()")[0][0] == "f") return;
  throw Error(sqlstate::kWrongState, "a watch cannot be polled on a standby")
      .with_hint("Connect to the primary server, since a poll stores its answer.");
}

class Watcher {
 public:
  Watcher(ConnectionOptions connection, const WatchOptions& options)
      : connection_(std::move(connection)), options_(options) {}

  void run() {
    // A server that cannot be reached at the start has most likely been named wrongly.
    connect();
    if (options_.is_once) return poll_all();
    while (true) {
      try {
        if (!session_) connect();
        follow_loads();
      } catch (const ServerError& error) {
        if (!may_pass(error)) throw;
        pause_after(error);
      }
    }
  }

 private:
  static constexpr std::chrono::milliseconds kFirstPause = 100ms;
  static constexpr std::chrono::milliseconds kLongestPause = 10s;

  void connect() {
    session_.emplace(connection_, [this](std::string_view notice) { say(std::string(notice)); });
    connection_ = session_->options();  // with any password that was typed
    require_watchable(*session_);
    // A poll that timed out while a slow reader worked would repeat its lines without end.
    session_->fetch(R"(SELECT pg_catalog.set_config(name, '0', false) FROM pg_catalog.pg_settings
      WHERE name IN ('idle_in_transaction_session_timeout', 'transaction_timeout'))");
    for (const std::string& name : options_.names) require_watch(*session_, name);
  }

  void poll_all() {
    for (const std::string& name : options_.names) {
      print_changes(*session_, name);
      if (is_asked_to_stop) stop_watching();
    }
  }

  [[noreturn]] void follow_loads() {
    // This comes first, so that no load falls between a poll and the wait for the next.
    session_->fetch("LISTEN mimsy");
    while (true) {
      poll_all();
      if (std::exchange(pause_, kFirstPause) != kFirstPause) say("mimsy: watching again");
      wait_for_load(*session_, options_.every);
    }
  }

  // A lost server or shard, a deadlock, or a lock that was not granted in time.
  bool may_pass(const ServerError& error) const {
    return !session_ || !session_->is_connected() || error.state.starts_with("08") ||
           error.state.starts_with("40") || error.state == "55P03";
  }

  void pause_after(const ServerError& error) {
    session_.reset();
    if (is_asked_to_stop) stop_watching();
    say(fmt::format("mimsy: will try again: {}",
                    error.message.substr(0, error.message.find('\n'))));
    std::this_thread::sleep_for(std::exchange(pause_, std::min(2 * pause_, kLongestPause)));
  }

  // The same notice may come with each poll or try, and is printed only the first time.
  void say(const std::string& notice) {
    if (!options_.is_quiet && std::exchange(last_notice_, notice) != notice)
      std::cerr << notice + '\n';
  }

  ConnectionOptions connection_;
  const WatchOptions& options_;
  std::optional<Session> session_;
  std::chrono::milliseconds pause_ = kFirstPause;  // before the next try
  std::string last_notice_;
};

}  // namespace

void watch(const ConnectionOptions& connection, const WatchOptions& options) {
  // Otherwise the server's socket would take the output's number, and get its lines.
  if (fcntl(STDOUT_FILENO, F_GETFD) < 0) fail_to_write(errno);
  handle_stop_signals();
  Watcher(connection, options).run();
}

}  // namespace mimsy::client
