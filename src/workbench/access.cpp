// Who may use the workbench.
#include "mimsy/workbench/access.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <system_error>

namespace mimsy::workbench {

std::string random_secret() {
  std::array<unsigned char, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "could not get random numbers");
  }
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string Access::address() const {
  return fmt::format("http://127.0.0.1:{}/#token={}", port_, token_);
}

bool Access::is_own_host(std::string_view host) const {
  constexpr int kUnwrittenPort = 80;
  const std::string port = fmt::format(":{}", port_);
  if (host.ends_with(port)) {
    host.remove_suffix(port.size());
  } else if (port_ != kUnwrittenPort) {
    return false;
  }
  return host == "127.0.0.1" || host == "localhost";
}

bool Access::is_own_origin(std::string_view origin) const {
  constexpr std::string_view kScheme = "http://";
  return origin.starts_with(kScheme) && is_own_host(origin.substr(kScheme.size()));
}

// Compares in constant time, so that timing does not show how much of a guess was right.
bool Access::has_token(std::string_view authorization) const {
  const std::string wanted = "Bearer " + token_;
  if (authorization.size() != wanted.size()) return false;
  int difference = 0;
  for (size_t i = 0; i < wanted.size(); ++i) difference |= wanted[i] ^ authorization[i];
  return difference == 0;
}

}  // namespace mimsy::workbench
