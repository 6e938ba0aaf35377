// Tells a client how far some long work has come, if the setting mimsy.show_progress asks for that.
#pragma once

#include <chrono>

namespace mimsy::postgres {

void define_progress_setting();

// It sends a NOTICE with the code kProgress a few times a second, once the work has lasted a while.
class Progress {
 public:
  // `done` is a fraction.
  void report(double done);

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace mimsy::postgres
