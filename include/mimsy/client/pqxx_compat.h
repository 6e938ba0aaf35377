// The one header that includes libpqxx, and evens out versions 6.4 to 8.
#pragma once

#include <functional>
#include <pqxx/pqxx>

#include "mimsy/packing/bytes.h"

namespace mimsy::client {

// libpqxx drops the server's notices unless a NoticeTaker takes them.
using TakeNotice = std::function<void(const char*)>;

#if PQXX_VERSION_MAJOR * 100 + PQXX_VERSION_MINOR >= 710

struct NoticeTaker {
  NoticeTaker(pqxx::connection& server, TakeNotice take) {
    server.set_notice_handler([take = std::move(take)](pqxx::zview text) { take(text.c_str()); });
  }
};

inline pqxx::result exec_with_bytes(pqxx::work& transaction, const char* sql,
                                    packing::ByteView bytes, const std::string& text) {
  return transaction.exec(sql, pqxx::params{pqxx::bytes_view(bytes.data(), bytes.size()), text});
}

#else

class NoticeTaker : public pqxx::errorhandler {
 public:
  NoticeTaker(pqxx::connection& server, TakeNotice take)
      : errorhandler(server), take_(std::move(take)) {}

  bool operator()(const char* text) noexcept override {
    take_(text);
    return true;
  }

 private:
  TakeNotice take_;
};

inline pqxx::result exec_with_bytes(pqxx::work& transaction, const char* sql,
                                    packing::ByteView bytes, const std::string& text) {
  return transaction.exec_params(sql, pqxx::binarystring(bytes.data(), bytes.size()), text);
}

#endif

}  // namespace mimsy::client
