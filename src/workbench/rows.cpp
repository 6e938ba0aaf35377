// Sends the rows of a statement to the page.
#include "mimsy/workbench/rows.h"

namespace mimsy::workbench {
namespace {

// Each line of the reply is kept small enough for the page to parse without a pause.
constexpr size_t kCellsInLine = 10'000;

class TableSink final : public client::RowSink {
 public:
  explicit TableSink(Reply& reply) : reply_(reply) {}

  void begin(std::span<const client::Column> columns) override {
    Json list = Json::array();
    for (const client::Column& column : columns) {
      list.push_back({{"name", column.name}, {"type", type_name(column)}});
    }
    reply_.send({{"columns", std::move(list)}});
  }

  void add(std::span<const client::Cell> row) override {
    Json::array_t cells;
    cells.reserve(row.size());
    for (const client::Cell& cell : row) cells.push_back(cell ? Json(*cell) : Json());
    rows_.emplace_back(std::move(cells));
    if (rows_.size() * row.size() >= kCellsInLine) end();
  }

  void end() override { reply_.send({{"rows", std::exchange(rows_, {})}}); }

 private:
  Reply& reply_;
  Json::array_t rows_;
};

}  // namespace

void send_all_rows(client::Session& session, const Sql& sql, Reply& reply) {
  TableSink sink(reply);
  session.run(sql.text, sql.parameters, sink);
}

const char* type_name(const client::Column& column) {
  if (column.type == client::Column::Type::kInteger) return "integer";
  return column.is_number() ? "float" : "text";
}

}  // namespace mimsy::workbench
