// Reads a file that may be gzipped.
#include "mimsy/client/input_file.h"

#include <fmt/core.h>

#include <system_error>

namespace mimsy::client {

InputFile::InputFile(const std::string& path, std::string name)
    : name_(std::move(name)), file_(path, std::ios::binary) {
  if (!file_) throw std::system_error(errno, std::generic_category(), name_);
  is_gzipped_ = file_.get() == 0x1f && file_.get() == 0x8b;
  file_.clear();
  file_.seekg(0);
  if (!is_gzipped_) return;
  input_.resize(size_t{1} << 16);
  constexpr int kGzipOnly = 16;
  if (inflateInit2(&stream_, kGzipOnly + MAX_WBITS) != Z_OK) throw std::bad_alloc();
}

size_t InputFile::read_stored(std::span<char> buffer) {
  file_.read(buffer.data(), std::ssize(buffer));
  if (file_.bad()) throw std::system_error(errno, std::generic_category(), name_);
  position_ += file_.gcount();
  return file_.gcount();
}

bool InputFile::has_input() {
  if (stream_.avail_in == 0) {
    stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
    stream_.avail_in = read_stored(input_);
  }
  return stream_.avail_in != 0;
}

void InputFile::inflate_some() {
  // Tapes and some archivers pad a file with zeros.
  if (!is_in_member_ && *stream_.next_in == 0) {
    ++stream_.next_in;
    --stream_.avail_in;
    return;
  }
  if (!is_in_member_ && *stream_.next_in != 0x1f) {
    throw std::runtime_error(
        fmt::format("{}: the gzipped data ends at byte {}, and other bytes follow it; gzip the "
                    "whole file again",
                    name_, position_ - stream_.avail_in));
  }
  const int status = inflate(&stream_, Z_NO_FLUSH);
  if (status != Z_OK && status != Z_STREAM_END) {
    throw std::runtime_error(
        fmt::format("{}: {}", name_, stream_.msg != nullptr ? stream_.msg : zError(status)));
  }
  is_in_member_ = status == Z_OK;
  if (!is_in_member_) inflateReset(&stream_);
}

size_t InputFile::read(std::span<char> buffer) {
  if (!is_gzipped_) return read_stored(buffer);
  stream_.next_out = reinterpret_cast<Bytef*>(buffer.data());
  stream_.avail_out = buffer.size();
  while (stream_.avail_out != 0 && has_input()) inflate_some();
  if (stream_.avail_out != 0 && is_in_member_) {
    throw std::runtime_error(name_ + ": unexpected end of file");
  }
  return buffer.size() - stream_.avail_out;
}

}  // namespace mimsy::client
