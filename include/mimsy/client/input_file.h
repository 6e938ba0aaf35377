// Reads a file that may be gzipped.
#pragma once

#include <zlib.h>

#include <fstream>
#include <span>
#include <string>
#include <vector>

namespace mimsy::client {

// This does not use zlib's gzread(), which silently ignores any bytes after the last gzip member,
// although they may be rows.
class InputFile {
 public:
  // `name` is for messages.
  InputFile(const std::string& path, std::string name);
  InputFile(const InputFile&) = delete;
  ~InputFile() { inflateEnd(&stream_); }

  // Fills the buffer, unless the file ends first.
  size_t read(std::span<char> buffer);
  // How many of the file's own bytes have been read.
  size_t position() const { return position_; }

 private:
  size_t read_stored(std::span<char> buffer);
  bool has_input();
  void inflate_some();

  std::string name_;
  std::ifstream file_;
  size_t position_ = 0;
  bool is_gzipped_ = false;
  bool is_in_member_ = false;
  std::vector<char> input_;
  z_stream stream_{};
};

}  // namespace mimsy::client
