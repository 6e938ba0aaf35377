// The workbench's web server: GET gives the page, and POST /api/ACTION gives data.
#include "mimsy/workbench/http.h"

#include <fmt/format.h>
#include <httplib.h>

#include "mimsy/workbench/access.h"
#include "mimsy/workbench/perform.h"

namespace mimsy::workbench {
namespace {

using httplib::Request;
using httplib::Response;

// The page sends files of up to 100 MB, which grow as JSON.
constexpr size_t kLongestBody = 256'000'000;
// A request occupies a thread for as long as its query runs.
constexpr size_t kThreads = 32;

enum Status { kBadRequest = 400, kForbidden = 403, kNotFound = 404 };

void refuse(Response& response, Status status, const char* why) {
  response.status = status;
  response.set_content(why, "text/plain");
}

const char* objection_to(const Request& request, const Access& access) {
  if (!access.is_own_host(request.get_header_value("Host")) ||
      (request.has_header("Origin") && !access.is_own_origin(request.get_header_value("Origin")))) {
    return "The workbench answers only its own page, at the address that mimsy serve printed.";
  }
  if (request.method != "GET" && !access.has_token(request.get_header_value("Authorization"))) {
    return "This address lacks the right token. Open the one that mimsy serve printed.";
  }
  return nullptr;
}

void send_file(const Page& page, const Request& request, Response& response) {
  const auto found = page.find(request.path);
  if (found == page.end()) return refuse(response, kNotFound, "There is no such page.");
  std::string contents = found->second.contents;
  const std::string nonce = random_secret();
  constexpr std::string_view kMark = "{nonce}";
  if (request.path == "/") contents.replace(contents.find(kMark), kMark.size(), nonce);
  response.set_header(
      "Content-Security-Policy",
      fmt::format("default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{}'; "
                  "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
                  "frame-ancestors 'none'; require-trusted-types-for 'script'",
                  nonce));
  // Unlike set_content, this does not compress, which on loopback only takes time.
  const size_t size = contents.size();
  response.set_content_provider(
      size, found->second.type,
      [contents = std::move(contents)](size_t offset, size_t length, httplib::DataSink& sink) {
        return offset <= contents.size() && length <= contents.size() - offset &&
               sink.write(contents.data() + offset, length);
      });
}

void send_data(Pool& pool, const Request& request, Response& response) {
  const Action action = find_action(request.matches.str(1));
  if (action == nullptr) return refuse(response, kNotFound, "There is no such action.");
  const auto arguments = std::make_shared<Json>(Json::parse(request.body, nullptr, false));
  if (!arguments->is_object() || !std::ranges::all_of(*arguments, &Json::is_string)) {
    return refuse(response, kBadRequest, "The body must be a JSON object of strings.");
  }
  response.set_chunked_content_provider(
      "application/x-ndjson", [action, arguments, &pool](size_t, httplib::DataSink& sink) {
        Reply reply([&](std::string_view text) { return sink.write(text.data(), text.size()); });
        perform(action, *arguments, pool, reply);
        sink.done();
        return true;
      });
}

void configure(httplib::Server& server) {
  server.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  // The default would let another program listen on the same port, and be sent the token.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  // With keep-alive, the unread body of a refused request would be taken for the next request.
  server.set_keep_alive_max_count(1);
  server.set_tcp_nodelay(true);
  server.set_write_timeout(std::chrono::minutes(1));
  server.set_payload_max_length(kLongestBody);
  server.set_default_headers({{"Cache-Control", "no-store"},
                              {"Cross-Origin-Opener-Policy", "same-origin"},
                              {"Cross-Origin-Resource-Policy", "same-origin"},
                              {"Referrer-Policy", "same-origin"},
                              {"X-Content-Type-Options", "nosniff"}});
}

int bind_to_loopback(httplib::Server& server, int port) {
  const std::string loopback = "127.0.0.1";
  const int bound = port == 0                             ? server.bind_to_any_port(loopback)
                    : server.bind_to_port(loopback, port) ? port
                                                          : -1;
  if (bound < 0) {
    throw std::system_error(errno, std::generic_category(),
                            fmt::format("could not listen on port {}", port));
  }
  return bound;
}

}  // namespace

void serve_http(const Page& page, Pool& pool, int port) {
  httplib::Server server;
  configure(server);
  const Access access(bind_to_loopback(server, port));
  server.set_pre_routing_handler([&](const Request& request, Response& response) {
    const char* objection = objection_to(request, access);
    if (objection == nullptr) return httplib::Server::HandlerResponse::Unhandled;
    refuse(response, kForbidden, objection);
    return httplib::Server::HandlerResponse::Handled;
  });
  server.Get(".*", std::bind_front(send_file, std::cref(page)));
  server.Post("/api/(.*)", std::bind_front(send_data, std::ref(pool)));

  fmt::print("The workbench for database \"{}\" is at\n\n    {}\n\nPress Ctrl+C to stop it.\n",
             pool.database(), access.address());
  std::fflush(stdout);
  if (!server.listen_after_bind()) throw std::runtime_error("could not accept connections");
}

}  // namespace mimsy::workbench
