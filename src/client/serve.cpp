// "mimsy serve". The server is a program of its own, since loading its HTTP library would slow
// every start of the client.
#include "mimsy/client/serve.h"

#include <unistd.h>

#include <filesystem>
#include <system_error>

namespace mimsy::client {

void serve(const ConnectionOptions& connection, int port) {
  const std::string program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("mimsy-serve");
  execl(program.c_str(), program.c_str(), std::to_string(port).c_str(), connection.database.c_str(),
        connection.host.c_str(), connection.port.c_str(), connection.user.c_str(),
        connection.datasets.c_str(), nullptr);
  throw std::system_error(errno, std::generic_category(), "could not run " + program);
}

}  // namespace mimsy::client
