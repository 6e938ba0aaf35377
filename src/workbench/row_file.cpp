// All the rows of a report, in a temporary file. Each cell ends with a zero byte.
#include "mimsy/workbench/row_file.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <cstring>
#include <system_error>

namespace mimsy::workbench {
namespace {

constexpr size_t kRowsBetweenReports = 200'000;
// No text in UTF-8 has this byte.
constexpr std::string_view kNull = "\xFF";

[[noreturn]] void throw_unkept() {
  throw std::system_error(errno, std::generic_category(),
                          "cannot keep the answer in a temporary file");
}

// Gives the cell, and moves past it.
client::Cell take_cell(const char*& next) {
  const std::string_view text(next);
  next += text.size() + 1;
  return text == kNull ? client::Cell() : text;
}

}  // namespace

RowFile::RowFile(std::function<void(size_t)> on_progress)
    : on_progress_(std::move(on_progress)), file_(std::tmpfile(), std::fclose) {
  if (!file_) throw_unkept();
}

RowFile::~RowFile() {
  if (mapped_ != nullptr) munmap(mapped_, bytes_);
}

void RowFile::begin(std::span<const client::Column> columns) {
  columns_.assign(columns.begin(), columns.end());
}

void RowFile::add(std::span<const client::Cell> row) {
  if (size() == kMostKeptRows || bytes_ > kMostKeptBytes) {
    throw std::runtime_error(
        fmt::format("the workbench keeps at most {} million rows or {} GB of an answer; for more, "
                    "use mimsy --csv",
                    kMostKeptRows / 1'000'000, kMostKeptBytes / 1'000'000'000));
  }
  line_.clear();
  for (const client::Cell& cell : row) (line_ += cell.value_or(kNull)) += '\0';
  if (std::fwrite(line_.data(), 1, line_.size(), file_.get()) != line_.size()) throw_unkept();
  starts_.push_back(static_cast<uint32_t>(bytes_));
  bytes_ += line_.size();
  if (size() % kRowsBetweenReports == 0) on_progress_(size());
}

void RowFile::end() {
  on_progress_ = nullptr;
  if (bytes_ == 0) return;
  if (std::fflush(file_.get()) != 0) throw_unkept();
  void* mapped = mmap(nullptr, bytes_, PROT_READ, MAP_SHARED, fileno(file_.get()), 0);
  if (mapped == MAP_FAILED)
    throw_unkept();  // NOLINT(performance-no-int-to-ptr): it is the system's
  mapped_ = static_cast<char*>(mapped);
}

client::Cell RowFile::cell(size_t row, size_t column) const {
  const char* next = mapped_ + starts_[row];
  for (size_t i = 0; i < column; ++i) take_cell(next);
  return take_cell(next);
}

std::vector<client::Cell> RowFile::row(size_t row) const {
  const char* next = mapped_ + starts_[row];
  std::vector<client::Cell> cells(columns_.size());
  for (client::Cell& cell : cells) cell = take_cell(next);
  return cells;
}

}  // namespace mimsy::workbench
