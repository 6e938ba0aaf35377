// Who may use the workbench: whoever has its token, on its own page.
#pragma once

#include <string>
#include <string_view>

namespace mimsy::workbench {

std::string random_secret();

class Access {
 public:
  explicit Access(int port) : port_(port) {}

  // The token is in the fragment, which a browser neither sends nor passes on.
  std::string address() const;

  // Each takes the value of an HTTP header. Only 127.0.0.1 and localhost count as our own host,
  // since an attacker's DNS could point any other name here.
  bool is_own_host(std::string_view host) const;
  bool is_own_origin(std::string_view origin) const;
  bool has_token(std::string_view authorization) const;

 private:
  int port_;
  std::string token_ = random_secret();
};

}  // namespace mimsy::workbench
