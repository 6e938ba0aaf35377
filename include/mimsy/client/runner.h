// Carries out statements: the client's own commands here, and the rest in the server.
#pragma once

#include "mimsy/client/output.h"
#include "mimsy/client/progress.h"
#include "mimsy/client/table.h"
#include "mimsy/session/session.h"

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
  bool run(std::string_view statement, std::string_view file, size_t line);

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
  void run_backtest(std::span<const Parameter> request, const std::string& benchmark,
                    bool is_separate);
  void run_pivot(std::span<const Parameter> request, bool is_sheet);
  std::string svg_of(std::span<const Parameter> request);
  void draw(std::span<const Parameter> request);
  void write_picture(std::span<const Parameter> request, std::string file, bool replacing);
  void show(const std::string& sql, std::span<const Parameter> parameters = {},
            TableStyle style = {});
  void show_sql(const std::string& sql);
  void say(std::string_view message) const;
  void notice(std::string_view message);

  RunOptions options_;
  Session session_;
  Output output_;
  std::vector<std::string> notices_;  // given for this statement
  bool hides_notices_ = false;
  std::optional<Progress> progress_;
  std::vector<Parameter> last_backtest_;  // its text and parameters
  std::vector<std::string> names_;
  bool has_quit_ = false;
};

}  // namespace mimsy::client
