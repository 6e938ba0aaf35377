// Reads the files in a zip archive.
#include "mimsy/client/archive.h"

#include <fmt/core.h>
#include <zip.h>

#include <fstream>

#include "mimsy/text.h"

namespace mimsy::client {

bool Archive::is_at(const std::string& path) {
  std::string start(4, 0);
  return std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)) &&
         start == "PK\3\4";
}

Archive::Archive(const std::string& path, std::string name) : name_(std::move(name)) {
  zip_t* opened = zip_open(path.c_str(), ZIP_RDONLY, nullptr);
  if (opened == nullptr) {
    throw std::runtime_error(fmt::format("{}: the zip archive is damaged or cut short", name_));
  }
  zip_.reset(opened, zip_discard);
}

std::vector<std::string> Archive::members() const {
  std::vector<std::string> names;
  for (zip_int64_t i = 0; i < zip_get_num_entries(zip_.get(), 0); ++i) {
    if (const char* member = zip_get_name(zip_.get(), i, 0)) names.emplace_back(member);
  }
  return sorted_unique(std::move(names));
}

bool Archive::has(const std::string& member) const {
  return zip_name_locate(zip_.get(), member.c_str(), 0) >= 0;
}

feed::Stream Archive::open(const std::string& member) const {
  const std::string place = name_ + "/" + member;
  zip_file_t* opened = zip_fopen(zip_.get(), member.c_str(), 0);
  if (opened == nullptr)
    throw std::runtime_error(fmt::format("{}: {}", place, zip_strerror(zip_.get())));
  const std::shared_ptr<zip_file_t> file(opened,
                                         [archive = zip_](zip_file_t* done) { zip_fclose(done); });
  return [file, place](std::span<char> buffer) {
    const zip_int64_t size = zip_fread(file.get(), buffer.data(), buffer.size());
    if (size < 0)
      throw std::runtime_error(fmt::format("{}: {}", place, zip_file_strerror(file.get())));
    return static_cast<size_t>(size);
  };
}

}  // namespace mimsy::client
