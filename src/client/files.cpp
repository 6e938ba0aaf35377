// The files that a load reads, and its temporary ones.
#include "mimsy/client/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "mimsy/client/input_file.h"
#include "mimsy/feed/options.h"

namespace mimsy::client {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

// It has no name, so it goes when the program does, however that ends.
class TemporaryFile {
 public:
  TemporaryFile() {
    std::string name = fs::temp_directory_path() / "mimsy-XXXXXX";
    descriptor_ = mkstemp(name.data());
    if (descriptor_ < 0) throw_errno(name);
    unlink(name.c_str());
  }
  TemporaryFile(const TemporaryFile&) = delete;
  ~TemporaryFile() { close(descriptor_); }

  std::string path() const { return fmt::format("/dev/fd/{}", descriptor_); }

  void write(std::span<const std::byte> bytes) const {
    for (ssize_t done = 0; !bytes.empty(); bytes = bytes.subspan(done)) {
      done = ::write(descriptor_, bytes.data(), bytes.size());
      if (done <= 0) throw_errno("could not write to a temporary file");
    }
  }

  void read(size_t offset, std::span<std::byte> bytes) const {
    for (ssize_t done = 0; !bytes.empty(); bytes = bytes.subspan(done), offset += done) {
      done = pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
      if (done <= 0) throw_errno("could not read from a temporary file");
    }
  }

 private:
  int descriptor_;
};

class FileSpill final : public packing::Spill {
 public:
  void write(std::span<const uint64_t> words) override {
    (file_ ? *file_ : file_.emplace()).write(std::as_bytes(words));
  }
  void read(size_t first, std::span<uint64_t> words) const override {
    file_->read(first * sizeof(uint64_t), std::as_writable_bytes(words));
  }

 private:
  std::optional<TemporaryFile> file_;
};

// A pipe can be read only once.
std::shared_ptr<TemporaryFile> copy_of(const std::string& path) {
  const int source = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY);
  if (source < 0) throw_errno(path);
  auto copy = std::make_shared<TemporaryFile>();
  std::vector<std::byte> buffer(size_t{1} << 20);
  while (const ssize_t size = read(source, buffer.data(), buffer.size())) {
    if (size < 0) throw_errno(path);
    copy->write(std::span(buffer).first(size));
  }
  close(source);
  return copy;
}

bool is_data_file(const fs::directory_entry& entry) {
  const std::string name = entry.path().filename();
  return !entry.is_directory() && !name.starts_with('.') && feed::has_data_extension(name);
}

}  // namespace

std::vector<std::string> list_files(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (!fs::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    const auto first = std::ssize(files);
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
      if (is_data_file(entry)) files.push_back(entry.path().string());
    }
    if (std::ssize(files) == first)
      throw std::runtime_error(path + " has no .csv, .tsv, .psv, .txt or .dat files");
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

feed::Input open_input(const std::string& path, std::function<void(size_t)> on_read) {
  const std::shared_ptr<TemporaryFile> copy =
      path != "-" && fs::is_regular_file(path) ? nullptr : copy_of(path);
  return [path, copy, on_read = std::move(on_read)]() -> feed::Stream {
    const auto file = std::make_shared<InputFile>(copy ? copy->path() : path, path);
    return [file, on_read](std::span<char> buffer) {
      const size_t size = file->read(buffer);
      on_read(file->position());
      return size;
    };
  };
}

std::unique_ptr<packing::Spill> make_spill() { return std::make_unique<FileSpill>(); }

}  // namespace mimsy::client
