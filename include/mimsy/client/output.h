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

// With its control characters spelt out, so that a terminal does not obey them.
std::string printable(std::string_view text);

// In a terminal's columns.
size_t width_of(std::string_view text);

// The pager, or the program at the end of a pipe, wants no more.
struct ReaderGone : std::exception {};

class Output {
 public:
  // With no path, standard output.
  explicit Output(const std::string& path);
  Output(const Output&) = delete;
  ~Output();

  bool is_terminal() const { return is_terminal_; }
  Screen screen() const;
  void write(std::string_view text);
  // Ends an answer, and waits for any pager.
  void finish();

 private:
  void put(std::string_view text);

  std::string name_;
  std::FILE* file_;
  bool is_terminal_;
  std::FILE* pager_ = nullptr;
  std::string held_;  // for a terminal, until it is known whether it fits
};

}  // namespace mimsy::client
