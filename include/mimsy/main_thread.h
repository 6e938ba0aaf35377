// Keeps helper threads away from what only the main thread may do, which is to call PostgreSQL or
// to change anything that the threads share.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace mimsy {

inline constinit thread_local bool is_helper_thread = false;

// A helper that meets this gives up its stocks, and the main thread does them instead.
struct NeedsMainThread {};

inline void require_main_thread() {
  if (is_helper_thread) throw NeedsMainThread();
}

// A value that the main thread makes when it is first needed, and that any thread may then read.
template <class T>
class Once {
 public:
  // Null until the value has been made.
  const T* peek() const { return is_made_.load(std::memory_order_acquire) ? &*value_ : nullptr; }

  template <class Make>
  const T& get(Make make) const {
    if (const T* made = peek()) return *made;
    require_main_thread();
    value_.emplace(make());
    is_made_.store(true, std::memory_order_release);
    return *value_;
  }

 private:
  mutable std::optional<T> value_;
  mutable std::atomic<bool> is_made_ = false;
};

// The same, with a value for each name.
template <class T>
class OnceEach {
 public:
  template <class Make>
  const T& get(std::string_view name, Make make) const {
    std::unique_lock lock(mutex_);
    if (const auto found = values_.find(name); found != values_.end()) return found->second;
    lock.unlock();
    require_main_thread();
    T made = make();
    lock.lock();
    return values_.emplace(name, std::move(made)).first->second;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::map<std::string, T, std::less<>> values_;
};

}  // namespace mimsy
