// Reads lines from a terminal, with editing, history and completion.
#pragma once

#include <histedit.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace mimsy::client {

class Editor {
 public:
  // `names` gives the words to complete.
  explicit Editor(std::function<const std::vector<std::string>&()> names);
  Editor(const Editor&) = delete;
  ~Editor();

  enum class Ending { kEnter, kInterrupt, kEndOfInput };
  Ending read(std::string prompt, std::string& line);

  // Adds an entry to the history and saves the file, keeping what other running clients have added.
  void remember(const std::string& entry);
  std::vector<std::string> remembered() const;

 private:
  static Editor& of(EditLine* line);
  unsigned char complete();

  std::function<const std::vector<std::string>&()> names_;
  EditLine* line_;
  History* history_;
  std::string history_file_;
  std::string prompt_;
  bool is_abandoned_ = false;
};

}  // namespace mimsy::client
