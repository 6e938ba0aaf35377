// A file that the page has sent, opened as "mimsy load" would open it.
#include "mimsy/workbench/upload.h"

#include <openssl/evp.h>

#include "mimsy/client/files.h"
#include "mimsy/error.h"

namespace mimsy::workbench {
namespace {

constexpr size_t kMostMegabytes = 100;

unsigned char* bytes_of(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

std::string from_base64(std::string code) {
  std::string bytes(code.size(), 0);
  const int size = EVP_DecodeBlock(bytes_of(bytes), bytes_of(code), static_cast<int>(code.size()));
  const int padding = code.ends_with("==") ? 2 : code.ends_with('=') ? 1 : 0;
  if (size < padding) throw std::invalid_argument("the data is not in base64");
  bytes.resize(size - padding);
  return bytes;
}

std::string to_base64(std::string bytes) {
  std::string code((bytes.size() + 2) / 3 * 4 + 1, 0);
  code.resize(EVP_EncodeBlock(bytes_of(code), bytes_of(bytes), static_cast<int>(bytes.size())));
  return code;
}

// Takes what it reads from `room`, since a small archive may hold any amount.
std::string read_all(const feed::Input& input, size_t& room) {
  std::string text;
  std::vector<char> buffer(size_t{1} << 16);
  feed::Stream stream = input();
  while (const size_t size = stream(buffer)) {
    if (size > room) {
      throw Error(sqlstate::kLimit, "this file holds more than {} MB", kMostMegabytes)
          .with_hint("The command mimsy load takes files of any size.");
    }
    room -= size;
    text.append(buffer.data(), size);
  }
  return text;
}

}  // namespace

Upload open_upload(const Json& arguments) {
  Upload upload;
  const std::string file = arguments.value("file", "");
  const client::FileOptions options{arguments.value("encoding", ""), arguments.value("sheet", ""),
                                    [](size_t) {},
                                    [&](const std::string&, std::vector<std::string> names) {
                                      upload.sheets = std::move(names);
                                    }};
  size_t room = kMostMegabytes * 1'000'000;
  const client::VisitTable take = [&](const std::string& name, const feed::Input& input) {
    std::string text = read_all(input, room);
    if (name == file) {
      upload.text = std::move(text);
    } else {
      upload.members.push_back({{"name", name}, {"data", to_base64(std::move(text))}});
    }
  };
  visit_tables_in(from_base64(arguments.value("data", "")), file, options, take);
  // The server would refuse such bytes without saying what the file is, or what to do.
  feed::refuse_binary(upload.text);
  feed::require_utf8(upload.text);
  return upload;
}

}  // namespace mimsy::workbench
