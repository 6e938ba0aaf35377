// Reads the files in a zip archive.
#pragma once

#include <memory>

#include "mimsy/feed/records.h"

struct zip;

namespace mimsy::client {

class Archive {
 public:
  static bool is_at(const std::string& path);

  // `name` is for messages.
  Archive(const std::string& path, std::string name);

  const std::string& name() const { return name_; }
  // The names of the archive's files, sorted bytewise.
  std::vector<std::string> members() const;
  bool has(const std::string& member) const;
  feed::Stream open(const std::string& member) const;

 private:
  std::string name_;
  std::shared_ptr<zip> zip_;
};

}  // namespace mimsy::client
