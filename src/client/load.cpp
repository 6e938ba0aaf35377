// "mimsy load": sends files to mimsy.load(), all in one transaction.
#include "mimsy/client/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <pqxx/pqxx>
#include <system_error>

#include "mimsy/text.h"

namespace mimsy::client {
namespace {

namespace fs = std::filesystem;

// A little under PostgreSQL's limit on one value.
constexpr size_t kLargestFile = 1'000'000'000;

// libpqxx drops the server's notices unless something takes them.
class NoticePrinter : public pqxx::errorhandler {
 public:
  explicit NoticePrinter(pqxx::connection& server) : errorhandler(server) {}

  bool operator()(const char* message) noexcept override {
    std::fputs(message, stderr);
    return true;
  }
};

bool is_data_file(const fs::directory_entry& entry) {
  const std::string extension = lower(entry.path().extension().string());
  return !entry.is_directory() && !entry.path().filename().string().starts_with('.') &&
         (extension == ".csv" || extension == ".tsv" || extension == ".txt");
}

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
    if (std::ssize(files) == first) {
      throw std::runtime_error(path + " has no .csv, .tsv or .txt files");
    }
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

std::string read_file(const std::string& path) {
  const auto close = [](FILE* file) { std::fclose(file); };
  const std::unique_ptr<FILE, decltype(close)> opened(
      path == "-" ? nullptr : std::fopen(path.c_str(), "rb"), close);
  FILE* file = path == "-" ? stdin : opened.get();
  if (file == nullptr) throw std::system_error(errno, std::generic_category(), path);

  std::string contents;
  if (fs::is_regular_file(path)) {
    contents.reserve(std::min<size_t>(fs::file_size(path), kLargestFile));
  }
  std::array<char, 1 << 16> buffer{};
  while (const size_t size = std::fread(buffer.data(), 1, buffer.size(), file)) {
    // libpq would end the text at a NUL.
    if (std::string_view(buffer.data(), size).find('\0') != std::string_view::npos) {
      throw std::runtime_error(path + " is not UTF-8 text");
    }
    contents.append(buffer.data(), size);
    if (contents.size() > kLargestFile) throw std::runtime_error(path + " is over 1 GB; split it");
  }
  if (std::ferror(file) != 0) throw std::system_error(errno, std::generic_category(), path);
  return contents;
}

pqxx::row load_file(pqxx::work& transaction, const std::string& path, const LoadOptions& options) {
  try {
    return transaction.exec_params(
        "SELECT * FROM mimsy.load($1, symbol => nullif($2, ''), target => $3,"
        " file => nullif($4, '-'), skip_bad => $5, date_order => nullif($6, ''),"
        " decimal_mark => nullif($7, ''))",
        read_file(path), options.symbol, options.table, path, options.skip_bad, options.date_order,
        options.decimal_mark)[0];
  } catch (const pqxx::sql_error& error) {
    const std::string_view message = trim(error.what());
    if (error.sqlstate() == "3F000" && message.find("\"mimsy\"") != std::string_view::npos) {
      throw std::runtime_error(
          "this database does not have Mimsy; run CREATE EXTENSION mimsy in it");
    }
    if (message.find(path + ",") != std::string_view::npos) throw;
    throw std::runtime_error(fmt::format("{}: {}", path, message));
  }
}

}  // namespace

void load(const ConnectionOptions& connection, const LoadOptions& options) {
  const std::vector<std::string> files = list_files(options.paths);
  pqxx::connection server(connection_string(connection));
  NoticePrinter notices(server);
  pqxx::work transaction(server);
  std::array<long long, 4> totals{};
  for (const std::string& file : files) {
    const pqxx::row counts = load_file(transaction, file, options);
    for (size_t i = 0; i < totals.size(); ++i) {
      totals[i] += counts[static_cast<int>(i)].as<long long>();
    }
  }
  transaction.commit();
  if (options.quiet) return;
  fmt::print("{} file{}: {} rows added, {} changed, {} unchanged, {} rejected\n", files.size(),
             files.size() == 1 ? "" : "s", totals[0], totals[1], totals[2], totals[3]);
}

}  // namespace mimsy::client
