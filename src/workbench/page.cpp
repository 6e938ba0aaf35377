// The files of the page.
#include "mimsy/workbench/page.h"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace mimsy::workbench {
namespace {

namespace fs = std::filesystem;

std::string contents_of(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw std::runtime_error(
        "the workbench's page is not installed: there is no " + path.string() +
        "\nHINT:  In Mimsy's source, run \"make workbench\", which needs Node.js and npm, and then "
        "\"make install\".");
  }
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

}  // namespace

Page read_page() {
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  // The page is beside the program in the build folder, and elsewhere once it is installed.
  const fs::path folder = fs::is_directory(programs / "workbench")
                              ? programs / "workbench"
                              : (programs / MIMSY_PAGE_FROM_PROGRAMS).lexically_normal();
  return {{"/", {"text/html; charset=utf-8", contents_of(folder / "index.html")}},
          {"/main.js", {"text/javascript; charset=utf-8", contents_of(folder / "main.js")}},
          {"/main.css", {"text/css; charset=utf-8", contents_of(folder / "main.css")}},
          {"/icon.svg", {"image/svg+xml", contents_of(folder / "icon.svg")}}};
}

}  // namespace mimsy::workbench
