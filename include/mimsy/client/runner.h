// Carries out statements: the client's own commands here, and the rest in the server.
#pragma once

#include "mimsy/client/output.h"
#include "mimsy/client/progress.h"
#include "mimsy/client/script.h"
#include "mimsy/client/table.h"

namespace mimsy::client {

struct RunOptions {
  std::string output;
  Parameter parameters;  // JSON
  bool csv = false;
  bool json = false;
  bool shows_sql = false;
  bool is_dry = false;
  bool is_timed = false;
  bool is_quiet = false;

  bool is_for_program() const { return csv || json; }
};

class Runner {
 public:
  Runner(const ConnectionOptions& connection, RunOptions options);
  Runner(const Runner&) = delete;

  // False, once it has said why, if the statement fails. An error names any file and line. Ctrl-C
  // cancels it.
  bool run(const Statement& written, std::string_view file);

  bool has_quit() const { return has_quit_; }
  const RunOptions& options() const { return options_; }
  Session& session() { return session_; }
  // The words to complete, as they would be typed.
  const std::vector<std::string>& names();

  // What the command "history" lists.
  std::function<std::vector<std::string>()> history = [] { return std::vector<std::string>(); };

 private:
  bool run_own(std::string_view statement);
  void run_in_server(const std::string& text);
  void show_for_people(const Question& question);
  void write_picture(const Question& question);
  void start_section(const Statement& written, std::string_view file);
  void show(const Exhibit& exhibit);
  void show(const chart::Chart& chart);
  void show(const std::string& sql, std::span<const Parameter> parameters = {},
            TableStyle style = {});
  void show_sql(const std::string& sql);
  void write_text(std::string_view text);
  void say(std::string_view message) const;
  void notice(std::string_view message);

  RunOptions options_;
  Session session_;
  Output output_;
  bool writes_html_;
  bool has_head_ = false;             // of the HTML
  bool has_shown_ = false;            // any part of this statement's answer
  std::vector<std::string> notices_;  // given for this statement
  bool hides_notices_ = false;
  std::optional<Progress> progress_;
  std::vector<Parameter> last_backtest_;  // its text and parameters
  std::vector<std::string> names_;
  bool has_quit_ = false;
};

}  // namespace mimsy::client
