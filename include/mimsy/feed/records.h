// Cuts a stream of UTF-8 text into records and cells, and refuses input that is not such text.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mimsy::feed {

// Fills what it can of a buffer, and gives the size. That is 0 only at the end.
using Stream = std::function<size_t(std::span<char>)>;

// Starts a stream at the file's beginning. The reader makes several passes, since later rows can
// show how to read earlier ones.
using Input = std::function<Stream()>;

// The text must outlive the result.
Input input_of(std::string_view text);

struct Format {
  char delimiter = ',';
  // For fixed-width text, the first and last column of each cell, counting from 1.
  std::span<const std::pair<int, int>> fields;
};

// Lines end with LF, CRLF or CR. A quoted cell may hold delimiters, line ends and doubled quotes.
// Cells are trimmed. A BOM, records with no content, and lines that start with # are passed over.
class Records {
 public:
  Records(const Input& input, Format format);

  bool next();

  // The cells are valid until next() is called again. Eight readable bytes follow each cell.
  std::span<const std::string_view> cells() const { return {cells_.data(), count_}; }
  size_t line() const { return line_; }
  // What is wrong with the record's quotes or size; null if nothing is.
  const char* fault() const { return fault_; }
  // Whether the text stops in this record, with no line end.
  bool is_cut_off() const { return cut_off_; }

 private:
  bool refill();
  // These give false if the record may go on past the buffer.
  bool read_record();
  bool read_cells(const char*& at);
  bool read_quoted(const char*& at, std::string_view& cell);
  bool read_simple_cells(const char*& at);
  void cut_fields(std::string_view line);
  const char* end_of_cell(const char* at) const;
  void add_cell(std::string_view cell);

  Stream stream_;
  Format format_;
  std::vector<char> buffer_;
  const char* begin_;
  const char* end_;  // followed by newlines, so that scans need no bounds check
  bool exhausted_ = false;

  size_t next_line_ = 1;
  size_t line_ = 0;
  size_t inner_lines_ = 0;
  const char* fault_ = nullptr;
  bool cut_off_ = false;
  std::vector<std::string_view> cells_;
  size_t count_ = 0;
  std::deque<std::string> unescaped_;
};

// Throws if a file's first bytes show a known binary format, or include a zero byte.
void refuse_binary(std::string_view start);

// Only headings and names need this check. The rest of a file is either numbers or not loaded.
void require_utf8(std::string_view text);

}  // namespace mimsy::feed
