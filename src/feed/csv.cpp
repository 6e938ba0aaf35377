// Cuts delimited text into records and cells.
#include "mimsy/feed/csv.h"

#include <algorithm>

#include "mimsy/interrupt.h"
#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

// More than any table has columns. Stopping here keeps a line of commas from filling memory.
constexpr size_t kMostCells = 10'000;

}  // namespace

bool CsvReader::next() {
  while (!rest_.empty()) {
    check_interrupt();
    if (read_record()) return true;
  }
  return false;
}

bool CsvReader::read_record() {
  cells_.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  fault_ = nullptr;
  line_ = next_line_++;
  if (rest_.front() == '#') {
    rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
  }

  bool content = false;
  for (char end = delimiter_; end == delimiter_;) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    const std::string_view cell = trim(rest_.starts_with('"') ? read_quoted() : read_plain());
    content = content || !cell.empty();
    if (cells_.size() < kMostCells) {
      cells_.push_back(cell);
    } else if (!cell.empty()) {
      fault_ = "it has more than 10000 cells";
    }
    if (rest_.empty()) break;
    end = rest_.front();
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
  }
  return content || fault_ != nullptr;
}

std::string_view CsvReader::read_plain() {
  size_t size = 0;
  while (size < rest_.size() && rest_[size] != delimiter_ && rest_[size] != '\n' &&
         rest_[size] != '\r') {
    ++size;
  }
  const std::string_view cell = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return cell;
}

std::string_view CsvReader::read_quoted() {
  size_t close = rest_.find('"', 1);
  while (close != std::string_view::npos && rest_.substr(close).starts_with("\"\"")) {
    close = rest_.find('"', close + 2);
  }
  if (close == std::string_view::npos) {
    fault_ = "a quote is not closed";
    return read_plain();
  }
  std::string_view cell = rest_.substr(1, close - 1);
  rest_.remove_prefix(close + 1);
  next_line_ += std::ranges::count(cell, '\n');
  if (!trim(read_plain()).empty()) fault_ = "text follows a closing quote";

  if (cell.find('"') == std::string_view::npos) return cell;
  std::string& plain = unescaped_.emplace_back();
  for (size_t i = 0; i < cell.size(); i += cell[i] == '"' ? 2 : 1) plain += cell[i];
  return plain;
}

}  // namespace mimsy::feed
