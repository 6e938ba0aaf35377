// Turns text of another encoding into UTF-8.
#include "mimsy/client/recoding.h"

#include <fmt/core.h>
#include <iconv.h>

#include <memory>

namespace mimsy::client {

feed::Stream recoded(feed::Stream stream, const std::string& encoding, std::string file) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(opened) == -1) {
    throw std::runtime_error(
        fmt::format(R"(there is no encoding "{}"; "iconv -l" lists them)", encoding));
  }
  return [stream = std::move(stream), converter = std::shared_ptr<void>(opened, iconv_close),
          encoding, file = std::move(file), in = std::string(),
          out = std::string()](std::span<char> buffer) mutable {
    constexpr size_t kChunk = size_t{1} << 14;
    constexpr size_t kMostGrowth = 8;
    while (out.empty()) {
      // The last chunk may have ended inside a character.
      const size_t held = in.size();
      in.resize(held + kChunk);
      in.resize(held + stream(std::span(in).subspan(held)));
      if (in.empty()) break;
      out.resize(in.size() * kMostGrowth);
      char* from = in.data();
      char* to = out.data();
      size_t left = in.size();
      size_t room = out.size();
      if (iconv(converter.get(), &from, &left, &to, &room) == SIZE_MAX &&
          (errno != EINVAL || in.size() == held)) {
        throw std::runtime_error(fmt::format("{}: it is not {} text", file, encoding));
      }
      in.erase(0, in.size() - left);
      out.resize(out.size() - room);
    }
    const size_t size = out.copy(buffer.data(), buffer.size());
    out.erase(0, size);
    return size;
  };
}

}  // namespace mimsy::client
