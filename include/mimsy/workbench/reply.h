// The reply to a request for data: lines of JSON, sent as they are ready. workbench/src/api.ts
// reads them.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <nlohmann/json.hpp>

namespace mimsy::workbench {

using Json = nlohmann::json;

// Several threads may share one Reply.
class Reply {
 public:
  // Sends text to the browser, and gives false if the browser has disconnected.
  using Write = std::function<bool(std::string_view)>;

  explicit Reply(Write write) : write_(std::move(write)) {}

  void send(const Json& line);
  // Sends an empty line, since only a write shows that the browser has gone.
  void probe() { write("\n"); }
  bool is_abandoned() const { return is_abandoned_; }

 private:
  void write(std::string_view text);

  Write write_;
  std::mutex mutex_;
  std::atomic<bool> is_abandoned_ = false;
};

}  // namespace mimsy::workbench
