// The files that a load reads, and its temporary ones.
#include "mimsy/client/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "mimsy/client/input_file.h"
#include "mimsy/client/recoding.h"
#include "mimsy/client/workbook.h"
#include "mimsy/feed/options.h"
#include "mimsy/text.h"

namespace mimsy::client {
namespace {

namespace fs = std::filesystem;

constexpr const char* kHasNoData = " has no .csv, .tsv, .psv, .txt or .dat files";

[[noreturn]] void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

// The file is unlinked at once, so it disappears however the program ends.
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

// Copies a pipe to a temporary file, since the reader makes several passes.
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

// Hidden files are skipped, since folders from a Mac have one beside each real file.
bool is_data_file(const fs::path& path) {
  const std::string name = path.filename();
  return !name.starts_with('.') && feed::has_data_extension(name);
}

void visit_sheet(const Archive& archive, const FileOptions& options, const VisitTable& visit) {
  const Workbook book(archive);
  std::vector<std::string> names;
  for (const Workbook::Sheet& sheet : book.sheets()) names.push_back(sheet.name);
  const auto chosen = std::ranges::find_if(book.sheets(), [&](const Workbook::Sheet& sheet) {
    return options.sheet.empty() || same_word(sheet.name, options.sheet);
  });
  if (chosen == book.sheets().end()) {
    throw std::runtime_error(fmt::format(R"({} has no sheet "{}"; it has: {})", archive.name(),
                                         options.sheet, fmt::join(names, ", ")));
  }
  options.on_sheets(archive.name(), std::move(names));
  const TemporaryFile text;
  book.write_csv(*chosen,
                 [&](std::string_view line) { text.write(std::as_bytes(std::span(line))); });
  visit(archive.name(), [&]() -> feed::Stream {
    return std::bind_front(&InputFile::read,
                           std::make_shared<InputFile>(text.path(), archive.name()));
  });
}

void visit_members(const Archive& archive, const VisitTable& visit) {
  std::vector<std::string> members = archive.members();
  std::erase_if(members, [](const std::string& member) { return !is_data_file(member); });
  if (members.empty()) throw std::runtime_error(archive.name() + kHasNoData);
  for (const std::string& member : members)
    visit(archive.name() + "/" + member, [&] { return archive.open(member); });
}

// `name` is for messages, and may give the symbol.
void visit_file(const std::string& path, const std::string& name, const FileOptions& options,
                const VisitTable& visit) {
  const auto visit_text = [&](const std::string& table, const feed::Input& input) {
    visit(table, [&] {
      return options.encoding.empty() ? input() : recoded(input(), options.encoding, table);
    });
  };
  if (Archive::is_at(path)) {
    const Archive archive(path, name);
    return Workbook::is_in(archive) ? visit_sheet(archive, options, visit)
                                    : visit_members(archive, visit_text);
  }
  visit_text(name, [&]() -> feed::Stream {
    return [file = std::make_shared<InputFile>(path, name), &options](std::span<char> buffer) {
      const size_t size = file->read(buffer);
      options.on_read(file->position());
      return size;
    };
  });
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
      if (!entry.is_directory() && is_data_file(entry.path()))
        files.push_back(entry.path().string());
    }
    if (std::ssize(files) == first) throw std::runtime_error(path + kHasNoData);
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

void visit_tables(const std::string& path, const FileOptions& options, const VisitTable& visit) {
  const std::shared_ptr<TemporaryFile> copy =
      path != "-" && fs::is_regular_file(path) ? nullptr : copy_of(path);
  visit_file(copy ? copy->path() : path, path, options, visit);
}

void visit_tables_in(std::string_view bytes, const std::string& name, const FileOptions& options,
                     const VisitTable& visit) {
  const TemporaryFile file;
  file.write(std::as_bytes(std::span(bytes)));
  visit_file(file.path(), name, options, visit);
}

std::unique_ptr<packing::Spill> make_spill() { return std::make_unique<FileSpill>(); }

}  // namespace mimsy::client
