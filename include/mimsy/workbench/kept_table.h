// A report as the page's table shows it. What it shows, sorts and downloads are the same rows.
#pragma once

#include <mutex>

#include "mimsy/session/exhibits.h"
#include "mimsy/workbench/reply.h"
#include "mimsy/workbench/row_file.h"

namespace mimsy::workbench {

struct Order {
  bool operator==(const Order&) const = default;

  std::optional<size_t> column;  // among those that are shown; with none, the query's order
  bool is_descending = false;
};

class KeptTable {
 public:
  // Runs the report. The reply is told how many rows have come.
  KeptTable(const client::Question& question, std::string_view report, client::Session& session,
            Reply& reply);

  bool shows(std::string_view column) const;
  // The columns that are shown, the number of rows, and some rows that tell how wide each must be.
  Json outline() const;
  Json rows(Order order, size_t first, size_t count);
  // Gives all the rows, with the report's own columns.
  void write(Order order, client::RowSink& sink);
  client::FetchedRows fetched() const;

 private:
  struct Shown : client::Column {
    size_t source;
    double percent_factor = 0;
    bool is_name = false;  // of the stock in the source
  };
  using Places = std::vector<uint32_t>;

  void choose_columns(bool leaves_out_idle);
  client::Cell cell(size_t row, const Shown& column) const;
  Json json_of(size_t row) const;
  size_t widest_row(const Shown& column) const;
  // Null for the query's order.
  std::shared_ptr<const Places> places_in(Order order);
  Places sorted(const Shown& column, bool is_descending) const;

  client::TableStyle style_;
  RowFile file_;
  std::vector<Shown> shown_;
  std::mutex mutex_;  // guards the last order and its places
  Order order_;
  std::shared_ptr<const Places> places_;
};

}  // namespace mimsy::workbench
