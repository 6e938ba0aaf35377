// Where answers go: a file, or standard output, through a pager once they overflow a terminal.
#pragma once

#include <cstdio>
#include <stdexcept>
#include <string>

namespace mimsy::client {

struct Screen {
  size_t columns = 100;
  size_t lines = 24;
  bool has_colour = false;
};

// Gives the text with its control characters escaped, so that a terminal does not obey them.
std::string printable(std::string_view text);

// How many columns the text takes on a terminal.
size_t width_of(std::string_view text);

// Thrown when the pager, or the program at the other end of a pipe, has stopped reading.
struct ReaderGone : std::exception {};

class Output {
 public:
  // An empty path means standard output. A file is not opened until there is something to write.
  explicit Output(const std::string& path);
  Output(const Output&) = delete;
  ~Output();

  bool is_terminal() const { return is_terminal_; }
  Screen screen() const;
  void write(std::string_view text);
  // Like write(), but also starts the pager if the line is wider than the terminal.
  void write_row(std::string_view line);
  // Ends an answer, and waits for any pager.
  void finish();

 private:
  void put(std::string_view text);

  [[noreturn]] void fail() const;

  std::string path_;
  std::FILE* file_;
  bool is_terminal_;
  std::FILE* pager_ = nullptr;
  bool is_too_wide_ = false;
  std::string held_;  // text held back until it is known whether it needs a pager
};

}  // namespace mimsy::client
