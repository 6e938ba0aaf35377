// mimsy-serve, which "mimsy serve" runs with the arguments PORT DATABASE HOST SERVER_PORT USER
// DATASETS.
#include <sys/stat.h>

#include <iostream>

#include "mimsy/text.h"
#include "mimsy/workbench/http.h"

int main(int argc, char** argv) {
  try {
    if (argc != 7) throw std::invalid_argument("this program is to be run by \"mimsy serve\"");
    // The folders and files that it makes hold the user's queries, and so are for that user alone.
    umask(S_IRWXG | S_IRWXO);
    const mimsy::workbench::Page page = mimsy::workbench::read_page();
    mimsy::workbench::Pool pool({argv[2], argv[3], argv[4], argv[5], argv[6], ""});
    mimsy::workbench::serve_http(page, pool, std::stoi(argv[1]));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "mimsy: " << mimsy::trim(error.what()) << '\n';
    return 1;
  }
}
