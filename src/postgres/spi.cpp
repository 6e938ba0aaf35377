// Running SQL from C++.
#include "mimsy/postgres/spi.h"

namespace mimsy::postgres {
namespace {

struct Receiver : DestReceiver {
  const std::function<void(TupleTableSlot*)>& visit;
  const std::function<void(TupleDesc)>& start;
};

bool receive(TupleTableSlot* slot, DestReceiver* self) {
  slot_getallattrs(slot);
  entry([&] { static_cast<Receiver*>(self)->visit(slot); });
  return true;
}

void start_up(DestReceiver* self, int /*operation*/, TupleDesc columns) {
  const auto& start = static_cast<Receiver*>(self)->start;
  if (start) entry([&] { start(columns); });
}

void run(const std::string& sql, const SPIExecuteOptions& options) {
  call([&] {
    SPI_connect();
    const int result = SPI_execute_extended(sql.c_str(), &options);
    if (result < 0) elog(ERROR, "could not run SQL: %s", SPI_result_code_string(result));
    SPI_finish();
  });
}

}  // namespace

void for_each_row(const std::string& sql, const std::function<void(TupleTableSlot*)>& visit,
                  const std::function<void(TupleDesc)>& start) {
  const auto nothing = [](DestReceiver*) {};
  Receiver receiver{{receive, start_up, nothing, nothing, DestTuplestore}, visit, start};
  SPIExecuteOptions options{};
  options.read_only = true;
  options.dest = &receiver;
  run(sql, options);
}

void execute(const std::string& sql) { run(sql, {}); }

}  // namespace mimsy::postgres
