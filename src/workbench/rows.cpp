// Sends the rows of a statement to the page.
#include "mimsy/workbench/rows.h"

#include "mimsy/session/formats.h"

namespace mimsy::workbench {
namespace {

constexpr size_t kMostRows = 250'000;
constexpr size_t kMostCells = 2'500'000;
// Each line of the reply is kept small enough for the page to parse without a pause.
constexpr size_t kCellsInLine = 10'000;
constexpr size_t kCsvBytesInLine = 100'000;

struct TableIsFull {};

const char* type_name(const client::Column& column) {
  if (column.type == client::Column::Type::kInteger) return "integer";
  return column.is_number() ? "float" : "text";
}

class TableSink final : public client::RowSink {
 public:
  TableSink(Reply& reply, bool is_limited) : reply_(reply), is_limited_(is_limited) {}

  void begin(std::span<const client::Column> columns) override {
    Json list = Json::array();
    for (const client::Column& column : columns) {
      list.push_back({{"name", column.name}, {"type", type_name(column)}});
    }
    reply_.send({{"columns", std::move(list)}});
  }

  void add(std::span<const client::Cell> row) override {
    ++count_;
    if (is_limited_ && (count_ > kMostRows || count_ * row.size() > kMostCells))
      throw TableIsFull();
    Json::array_t cells;
    cells.reserve(row.size());
    for (const client::Cell& cell : row) cells.push_back(cell ? Json(*cell) : Json());
    rows_.emplace_back(std::move(cells));
    if (rows_.size() * row.size() >= kCellsInLine) end();
  }

  void end() override { reply_.send({{"rows", std::exchange(rows_, {})}}); }

 private:
  Reply& reply_;
  bool is_limited_;
  size_t count_ = 0;
  Json::array_t rows_;
};

}  // namespace

void send_all_rows(client::Session& session, const Sql& sql, Reply& reply) {
  TableSink sink(reply, false);
  session.run(sql.text, sql.parameters, sink);
}

void send_first_rows(client::Session& session, const Sql& sql, Reply& reply) {
  TableSink sink(reply, true);
  try {
    session.run(sql.text, sql.parameters, sink);
  } catch (const TableIsFull&) {
    sink.end();
    reply.send({{"truncated", true}});
  }
}

void send_csv(client::Session& session, const Sql& sql, Reply& reply) {
  std::string lines;
  const auto flush = [&] { reply.send({{"csv", std::exchange(lines, {})}}); };
  const auto sink = client::make_csv_sink([&](std::string_view line) {
    lines += line;
    if (lines.size() >= kCsvBytesInLine) flush();
  });
  session.run(sql.text, sql.parameters, *sink);
  flush();
}

}  // namespace mimsy::workbench
