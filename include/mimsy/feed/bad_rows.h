// Counts a file's bad rows, and describes the first few.
#pragma once

#include <string>
#include <vector>

namespace mimsy::feed {

class BadRows {
 public:
  explicit BadRows(std::string file) : file_(std::move(file)) {}

  // `rows` is how many rows this one cause makes bad.
  void add(size_t line, std::string_view cause, size_t rows = 1);
  void take_from(BadRows& other);

  size_t count() const { return count_; }
  // Throws an error that lists the bad rows, if there are any.
  void refuse_any() const;
  // The notices to give when a load skips the bad rows instead of failing.
  std::vector<std::string> notes() const;

 private:
  std::string file_;
  size_t count_ = 0;
  size_t unreported_ = 0;
  std::vector<std::string> reports_;
};

}  // namespace mimsy::feed
