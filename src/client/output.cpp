// Where answers go.
#include "mimsy/client/output.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "mimsy/text.h"

namespace mimsy::client {
namespace {

// An empty command means that the user wants no pager.
std::string pager_command() {
  for (const char* variable : {"MIMSY_PAGER", "PAGER"}) {
    if (const char* command = std::getenv(variable)) return std::string(trim(command));
  }
  return "command -v less > /dev/null && exec less -RSX || exec more";
}

// Whether the text starts with one of U+202A to U+202E or U+2066 to U+2069, which can make a
// terminal show the rest of the line backwards.
bool starts_with_direction_mark(std::string_view text) {
  const std::string_view mark = text.substr(0, 3);
  return mark.size() == 3 && ((mark >= "\xE2\x80\xAA" && mark <= "\xE2\x80\xAE") ||
                              (mark >= "\xE2\x81\xA6" && mark <= "\xE2\x81\xA9"));
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\xE2' && starts_with_direction_mark(text.substr(i))) {
      result += fmt::format("\\u20{:02X}", (text[i + 1] & 1) << 6 | (text[i + 2] & 63));
      i += 2;
      continue;
    }
    const bool is_high_control =
        text[i] == '\xC2' && i + 1 < text.size() && static_cast<uint8_t>(text[i + 1]) < 0xA0;
    const auto byte = static_cast<uint8_t>(text[is_high_control ? ++i : i]);
    if (is_high_control || byte < ' ' || byte == 0x7F) {
      result += byte == '\n' ? "\\n" : fmt::format("\\x{:02X}", byte);
    } else {
      result += text[i];
    }
  }
  return result;
}

size_t width_of(std::string_view text) {
  if (std::ranges::all_of(text, is_ascii)) return text.size();
  // fmt pads by the width that a terminal gives each character.
  const size_t room = 2 * text.size();
  return room - (fmt::formatted_size("{:{}}", text, room) - text.size());
}

Output::Output(const std::string& path)
    : path_(path),
      file_(path.empty() ? stdout : nullptr),
      is_terminal_(path.empty() && isatty(STDOUT_FILENO) != 0) {}

Output::~Output() {
  if (file_ != nullptr && file_ != stdout) std::fclose(file_);
}

void Output::fail() const {
  throw std::system_error(errno, std::generic_category(),
                          "cannot write " + (path_.empty() ? "the output" : path_));
}

Screen Output::screen() const {
  Screen screen;
  winsize size{};
  if (is_terminal_ && ioctl(fileno(file_), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 &&
      size.ws_row > 0) {
    screen = {size.ws_col, size.ws_row};
  }
  screen.has_colour = is_terminal_ && std::getenv("NO_COLOR") == nullptr;
  return screen;
}

void Output::put(std::string_view text) {
  if (text.empty()) return;
  if (file_ == nullptr) file_ = std::fopen(path_.c_str(), "we");
  if (file_ == nullptr) fail();
  if (std::fwrite(text.data(), 1, text.size(), pager_ != nullptr ? pager_ : file_) == text.size())
    return;
  if (errno == EPIPE) throw ReaderGone();
  fail();
}

void Output::write(std::string_view text) {
  if (!is_terminal_ || pager_ != nullptr) return put(text);
  held_ += text;
  if (!is_too_wide_ && std::cmp_less(std::ranges::count(held_, '\n'), screen().lines)) return;
  if (const std::string command = pager_command(); !command.empty()) {
    pager_ = popen(command.c_str(), "w");  // NOLINT(cert-env33-c): it is the user's own setting
  }
  put(std::exchange(held_, {}));
}

void Output::write_row(std::string_view line) {
  is_too_wide_ = is_terminal_ && pager_ == nullptr && width_of(line) > screen().columns + 1;
  write(line);
}

void Output::finish() {
  is_too_wide_ = false;
  if (pager_ != nullptr) pclose(std::exchange(pager_, nullptr));
  put(std::exchange(held_, {}));
  if (file_ != nullptr && std::fflush(file_) != 0 && errno != EPIPE) fail();
}

}  // namespace mimsy::client
