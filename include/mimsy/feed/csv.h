// Cuts delimited text into records and cells.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace mimsy::feed {

// Lines end with LF, CRLF or CR. A quoted cell may hold delimiters, line ends and doubled quotes.
// Cells are trimmed. Records with no content, and lines that start with #, are passed over.
class CsvReader {
 public:
  CsvReader(std::string_view text, char delimiter, size_t first_line = 1)
      : rest_(text), delimiter_(delimiter), next_line_(first_line) {}

  bool next();

  // Valid until next() is called again.
  const std::vector<std::string_view>& cells() const { return cells_; }
  size_t line() const { return line_; }
  char delimiter() const { return delimiter_; }
  // What is wrong with the record's quotes; null if nothing is.
  const char* fault() const { return fault_; }

  // A reader of the records after this one.
  CsvReader ahead() const { return {rest_, delimiter_, next_line_}; }

 private:
  bool read_record();
  std::string_view read_plain();
  std::string_view read_quoted();

  std::string_view rest_;
  char delimiter_;
  size_t next_line_;
  size_t line_ = 0;
  const char* fault_ = nullptr;
  std::vector<std::string_view> cells_;
  std::deque<std::string> unescaped_;
};

}  // namespace mimsy::feed
