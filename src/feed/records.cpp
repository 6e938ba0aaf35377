// Cuts a stream of UTF-8 text into records and cells, and refuses input that is not such text.
#include "mimsy/feed/records.h"

#include <utf8.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "mimsy/error.h"
#include "mimsy/interrupt.h"
#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

constexpr size_t kFirstBufferBytes = size_t{64} << 10;
constexpr size_t kLongestRecord = size_t{16} << 20;
constexpr size_t kPadding = sizeof(uint64_t);

// Enough for a column for each of the world's stocks.
constexpr size_t kMostCells = 100'000;

struct Signature {
  std::string_view start;
  std::string_view format;
  const char* advice;
};

constexpr std::array kSignatures{
    Signature{"PAR1\x15", "a Parquet file",
              "Save it as CSV, as with pandas.read_parquet(...).to_csv(...)."},
    Signature{"\xd0\xcf\x11\xe0", "an .xls workbook, or one that has a password",
              "Save it as .xlsx or CSV."},
    Signature{"PK\3\4", "a zip archive",
              "Give it to \"mimsy load\" by itself, not inside another."}};

[[noreturn]] void throw_not_utf8() {
  throw Error(sqlstate::kBadFile, "it is not UTF-8 text")
      .with_hint(
          "Name its encoding with --encoding, such as WINDOWS-1252, UTF-16, SHIFT_JIS or GBK.");
}

}  // namespace

Input input_of(std::string_view text) {
  return [text] {
    return [rest = text](std::span<char> buffer) mutable {
      const size_t size = rest.copy(buffer.data(), buffer.size());
      rest.remove_prefix(size);
      return size;
    };
  };
}

Records::Records(const Input& input, Format format)
    : stream_(input()),
      format_(format),
      buffer_(kFirstBufferBytes + kPadding),
      begin_(buffer_.data()),
      end_(begin_) {
  refill();
  const std::string_view start(begin_, end_);
  refuse_binary(start);
  if (start.starts_with("\ufeff")) begin_ += 3;
}

// Reads more of the stream. False if the unfinished record has already reached kLongestRecord.
bool Records::refill() {
  check_interrupt();
  size_t size = end_ - begin_;
  if (size >= kLongestRecord) return false;
  std::memmove(buffer_.data(), begin_, size);
  buffer_.resize(std::max(buffer_.size(), 2 * size + kPadding));
  while (!exhausted_ && size < buffer_.size() - kPadding) {
    const size_t added = stream_(std::span(buffer_).first(buffer_.size() - kPadding).subspan(size));
    size += added;
    exhausted_ = added == 0;
  }
  std::fill_n(&buffer_[size], kPadding, '\n');
  begin_ = buffer_.data();
  end_ = begin_ + size;
  return true;
}

bool Records::next() {
  while (begin_ < end_ || !exhausted_) {
    if (read_record()) {
      if (fault_ != nullptr || !std::ranges::all_of(cells(), &std::string_view::empty)) return true;
    } else if (!refill()) {
      throw Error(sqlstate::kLimit,
                  "line {} is longer than {} MB, or opens a quote and does not close it",
                  next_line_, kLongestRecord >> 20);
    }
  }
  return false;
}

bool Records::read_record() {
  count_ = inner_lines_ = 0;
  fault_ = nullptr;
  if (!unescaped_.empty()) unescaped_.clear();
  const char* at = begin_;
  // An index column may be called "#".
  const bool is_comment = *at == '#' && at[1] != format_.delimiter;
  if (is_comment || !format_.fields.empty()) {
    at = std::find_if(at, end_, [](char c) { return c == '\n' || c == '\r'; });
    if (!is_comment) cut_fields({begin_, at});
  } else if (!read_simple_cells(at) && !read_cells(at)) {
    return false;
  }
  if (at + 1 >= end_ && !exhausted_) return false;
  cut_off_ = at == end_;
  begin_ = std::min(at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1), end_);
  line_ = std::exchange(next_line_, next_line_ + 1 + inner_lines_);
  return true;
}

const char* Records::end_of_cell(const char* at) const {
  while (*at != format_.delimiter && *at != '\n' && *at != '\r') ++at;
  return at;
}

void Records::add_cell(std::string_view cell) {
  if (!cell.empty() && (cell.front() <= ' ' || cell.back() <= ' ')) cell = trim(cell);
  if (count_ == cells_.size()) {
    if (count_ == kMostCells) {
      if (!cell.empty()) fault_ = "it has more than 100000 cells";
      return;
    }
    cells_.emplace_back();
  }
  cells_[count_++] = cell;
}

// The fast path for a record with no quotes or spaces. It finds the ends of cells eight bytes at a
// time, and gives false if the record needs read_cells().
bool Records::read_simple_cells(const char*& at) {
  constexpr uint64_t kOnes = 0x0101'0101'0101'0101;
  constexpr uint64_t kLow = kOnes * 0x7f;
  const char delimiter = format_.delimiter;
  const uint64_t delimiters = kOnes * static_cast<unsigned char>(delimiter);
  std::string_view* cell = cells_.data();
  std::string_view* const last = cell + cells_.size();
  for (const char *start = at, *base = at;; base += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, base, sizeof word);
    // The top bit of each byte that is the delimiter, or is at most a quote.
    const uint64_t others = word ^ delimiters;
    uint64_t marks =
        ~((((others & kLow) + kLow) | others) & (((word & kLow) + kOnes * (0x7f - '"')) | word)) &
        ~kLow;
    for (; marks != 0; marks &= marks - 1) {
      const char* end = base + std::countr_zero(marks) / 8;
      if (cell == last || (*end != delimiter && *end != '\n' && *end != '\r')) return false;
      *cell++ = {std::exchange(start, end + 1), end};
      if (*end == delimiter) continue;
      count_ = cell - cells_.data();
      at = end;
      return true;
    }
  }
}

bool Records::read_cells(const char*& at) {
  for (;; ++at) {
    while (*at == ' ' && format_.delimiter != ' ') ++at;
    std::string_view cell;
    // Spreadsheets keep leading zeros as ="0700".
    if (*at == '"' || (*at == '=' && at[1] == '"')) {
      if (!read_quoted(at, cell)) return false;
    } else {
      const char* first = std::exchange(at, end_of_cell(at));
      cell = {first, at};
    }
    add_cell(cell);
    if (*at != format_.delimiter) return true;
  }
}

bool Records::read_quoted(const char*& at, std::string_view& cell) {
  const std::string_view rest(at + (*at == '=' ? 2 : 1), end_);
  size_t close = rest.find('"');
  while (close != std::string_view::npos && rest.substr(close).starts_with("\"\"")) {
    close = rest.find('"', close + 2);
  }
  if (close == std::string_view::npos && !exhausted_) return false;
  const char* after = close == std::string_view::npos ? at : &rest[close] + 1;
  const char* end = end_of_cell(after);
  cell = rest.substr(0, close);
  const bool clean = close != std::string_view::npos && trim({after, end}).empty();
  // A stray quote must make only its own line bad, and not swallow the lines after it.
  if (!clean &&
      (close == std::string_view::npos || cell.find_first_of("\r\n") != std::string_view::npos)) {
    fault_ = "a quote is not closed";
    cell = {};
    at = end_of_cell(at);
    return end < end_ || exhausted_;
  }
  if (!clean) fault_ = "text follows a closing quote";
  at = end;
  inner_lines_ += std::ranges::count(cell, '\n');
  if (cell.find('"') == std::string_view::npos) return true;
  std::string& plain = unescaped_.emplace_back();
  for (size_t i = 0; i < cell.size(); i += cell[i] == '"' ? 2 : 1) plain += cell[i];
  const size_t size = plain.size();
  cell = {plain.append(kPadding, 0).data(), size};
  return true;
}

void Records::cut_fields(std::string_view line) {
  for (const auto& [first, last] : format_.fields) {
    if (std::cmp_greater(first, line.size())) break;
    add_cell(line.substr(first - 1, last - first + 1));
  }
}

void refuse_binary(std::string_view start) {
  for (const auto& [bytes, format, advice] : kSignatures) {
    if (start.starts_with(bytes))
      throw Error(sqlstate::kBadFile, "it is {}", format).with_hint(advice);
  }
  if (start.find('\0') != std::string_view::npos) throw_not_utf8();
}

void require_utf8(std::string_view text) {
  if (!utf8::is_valid(text.begin(), text.end())) throw_not_utf8();
}

}  // namespace mimsy::feed
