// Tells a client how far some long work has come.
#include "mimsy/pg/progress.h"

#include "mimsy/pg/boundary.h"

namespace mimsy::postgres {
namespace {

bool shows_progress = false;

}  // namespace

void define_progress_setting() {
  DefineCustomBoolVariable("mimsy.show_progress",
                           "Whether a long backtest says how far it has come.", nullptr,
                           &shows_progress, false, PGC_USERSET, 0, nullptr, nullptr, nullptr);
}

void Progress::report(double done) {
  constexpr std::chrono::milliseconds kInterval(200);
  if (!shows_progress) return;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_ < kInterval) return;
  last_ = now;
  const char* code = sqlstate::kProgress.code;
  call([&] {
    ereport(NOTICE, errcode(MAKE_SQLSTATE(code[0], code[1], code[2], code[3], code[4])),
            errmsg_internal("%d%% done", static_cast<int>(100 * done)));
  });
}

}  // namespace mimsy::postgres
