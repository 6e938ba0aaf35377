// The files in which the workbench keeps queries between its runs, in the user's XDG folders.
//
// Each file is replaced whole and at once, so several threads and programs may use them together.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace mimsy::workbench {

struct KeptQuery {
  std::string name;
  std::string text;
  std::filesystem::path file;
};

// In order of name.
std::vector<KeptQuery> kept_queries();
// Unless `replacing`, a name that is in use is an error. Gives any text that was replaced.
std::optional<std::string> keep_query(const std::string& name, const std::string& text,
                                      bool replacing);
void delete_kept_query(const std::string& name);

struct PastQuery {
  std::string text;
  int64_t time;  // in seconds since 1970
  bool was_run;  // otherwise it was typed, and then replaced
};

// The latest first.
std::vector<PastQuery> history();
// A text that is there already moves to the front.
void add_to_history(const std::string& text, bool was_run);
void delete_from_history(const std::string& text);

}  // namespace mimsy::workbench
