// All the rows of a report, in a temporary file that has no name.
#pragma once

#include <cstdio>

#include "mimsy/session/session.h"

namespace mimsy::workbench {

inline constexpr size_t kMostKeptRows = 50'000'000;
inline constexpr size_t kMostKeptBytes = 4'000'000'000;

// Once it has been given the end of its rows, any number of threads may read it.
class RowFile final : public client::RowSink {
 public:
  // `on_progress` is told now and then how many rows have come.
  explicit RowFile(std::function<void(size_t)> on_progress);
  RowFile(const RowFile&) = delete;
  ~RowFile() override;

  void begin(std::span<const client::Column> columns) override;
  void add(std::span<const client::Cell> row) override;
  void end() override;

  const std::vector<client::Column>& columns() const { return columns_; }
  size_t size() const { return starts_.size(); }
  client::Cell cell(size_t row, size_t column) const;
  std::vector<client::Cell> row(size_t row) const;

 private:
  std::function<void(size_t)> on_progress_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::vector<client::Column> columns_;
  std::vector<uint32_t> starts_;  // of each row in the file
  std::string line_;
  size_t bytes_ = 0;
  char* mapped_ = nullptr;
};

}  // namespace mimsy::workbench
