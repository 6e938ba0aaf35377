// A progress bar on standard error.
#include "mimsy/client/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace mimsy::client {

Progress::Progress(size_t total, bool is_wanted, Unit unit)
    : total_(total), unit_(unit), is_shown_(is_wanted && isatty(STDERR_FILENO) != 0) {}

void Progress::advance_to(size_t done) {
  constexpr size_t kWidth = 30;
  const auto now = std::chrono::steady_clock::now();
  done_ = std::max(done_, done);
  if (!is_shown_ || now - drawn_at_ < std::chrono::milliseconds(50)) return;
  drawn_at_ = now;
  // The size of a pipe is not known beforehand.
  const size_t total = std::max({total_, done_, size_t{1}});
  const std::lock_guard lock(mutex_);
  fmt::print(stderr, "\r[{:<{}}] {:>3}%", std::string(done_ * kWidth / total, '#'), kWidth,
             done_ * 100 / total);
  if (unit_ == Unit::kBytes) fmt::print(stderr, "  {} MB", done_ / 1'000'000);
  is_drawn_ = true;
}

void Progress::print(std::string_view text) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(is_drawn_, false)) std::fputs("\r\033[K", stderr);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace mimsy::client
