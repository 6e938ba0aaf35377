// A progress bar on standard error.
#pragma once

#include <chrono>
#include <mutex>
#include <string_view>

namespace mimsy::client {

// The bar shows only on a terminal, and only once the work has taken a moment.
class Progress {
 public:
  enum class Unit { kBytes, kNone };

  Progress(size_t total, bool is_wanted, Unit unit = Unit::kBytes);
  Progress(const Progress&) = delete;
  ~Progress() { print(""); }

  // A value below an earlier one is ignored, so the bar never goes back.
  void advance_to(size_t done);
  // Erases the bar and prints text in its place. Any thread may call this.
  void print(std::string_view text);

 private:
  size_t total_;
  Unit unit_;
  size_t done_ = 0;
  bool is_shown_;
  bool is_drawn_ = false;
  std::chrono::steady_clock::time_point drawn_at_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
};

}  // namespace mimsy::client
