// Writes a file's rows into a fastarray table.
#include "mimsy/postgres/upsert.h"

#include <cfloat>
#include <cmath>

#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/row_id.h"
#include "mimsy/fastarray/segments.h"
#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/privileges.h"
#include "mimsy/postgres/row_writer.h"
#include "mimsy/postgres/sources.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

using fastarray::Cell;
using fastarray::Column;
using fastarray::Layout;
using fastarray::Run;

// For each column of the file, its place in the layout.
std::vector<size_t> match_columns(Relation table, const Layout& layout,
                                  const feed::Prices& prices) {
  std::vector<size_t> places;
  for (const std::string& name : prices.columns) {
    const auto found = std::ranges::find_if(layout.columns, [&](const Column& column) {
      return same_word(column_name(table, column.number), name);
    });
    if (found == layout.columns.end()) {
      throw Error(sqlstate::kTypeMismatch, R"(column "{}" of "{}" is not numeric)", name,
                  name_of(table));
    }
    places.push_back(found - layout.columns.begin());
  }
  return places;
}

bool fits(double number, Oid type) {
  if (type == FLOAT8OID || std::isnan(number)) return true;
  if (type == FLOAT4OID) return std::abs(number) <= FLT_MAX;
  // From 2^53 on, the number may already have been rounded.
  const double limit = type == INT2OID ? 0x1p15 : type == INT4OID ? 0x1p31 : 0x1p53;
  return number == std::floor(number) && number < limit &&
         number + (type == INT8OID ? 0 : 1) > -limit;
}

std::optional<Cell> to_cell(double number, const Column& column) {
  if (std::isnan(number)) return {};
  if (column.type == FLOAT4OID) number = static_cast<float>(number);
  return column.cell_type() == fastarray::CellType::kFloat ? std::bit_cast<Cell>(number)
                                                           : static_cast<int64_t>(number);
}

class Upserter {
 public:
  Upserter(Relation table, const feed::Prices& prices)
      : table_(table),
        prices_(prices),
        layout_(RelationGetDescr(table)),
        places_(match_columns(table, layout_, prices)),
        writer_(table, given_columns()) {}

  LoadCounts run() {
    // With the writer lock, what is stored cannot change between reading it and writing.
    fastarray::batch_for(table_, call([] { return GetCurrentCommandId(true); }));
    for (const auto& [symbol, rows] : prices_.stocks) load_stock(stored_symbol(symbol), rows);
    fastarray::write_pending(RelationGetRelid(table_));
    writer_.finish();
    return counts_;
  }

 private:
  std::vector<AttrNumber> given_columns() const {
    std::vector<AttrNumber> numbers{layout_.symbol, layout_.date};
    for (const size_t place : places_) numbers.push_back(layout_.columns[place].number);
    return numbers;
  }

  // A symbol that was typed, or is a file's name, ignores case as it does in a query. One in the
  // data does not, since some markets have tickers that differ only so.
  std::string stored_symbol(const std::string& symbol) const {
    if (prices_.has_symbol_column) return symbol;
    fastarray::Store store(table_, RowExclusiveLock);
    return choose_spelling(symbol, find_spellings(store, symbol, SnapshotSelf)).value_or(symbol);
  }

  void load_stock(const std::string& symbol, std::span<const feed::Row> rows) {
    symbol_ = text_datum(symbol);
    fastarray::Store store(table_, RowExclusiveLock);
    auto row = rows.begin();
    const DayRange range{row->day, rows.back().day};
    const std::vector<Run> runs = find_runs(store, symbol, range, SnapshotSelf);
    for (const fastarray::Segment& segment : segments_of(runs, range)) {
      const fastarray::Rows stored =
          read_rows(store, layout_, *segment.run, segment.begin, segment.end);
      for (size_t index = 0; index < stored.size(); ++index) {
        for (; row != rows.end() && row->day < stored.day(index); ++row) insert(*row);
        if (row != rows.end() && row->day == stored.day(index))
          update(*row++, segment, stored, index);
      }
    }
    for (; row != rows.end(); ++row) insert(*row);
  }

  void insert(const feed::Row& row) {
    set_given_columns(row);
    writer_.insert();
    ++counts_.added;
  }

  void update(const feed::Row& row, const fastarray::Segment& segment,
              const fastarray::Rows& stored, size_t index) {
    const bool same =
        std::ranges::equal(places_, prices_.values_of(row), [&](size_t place, double number) {
          return stored.cell(index, place) == to_cell(number, layout_.columns[place]);
        });
    if (same) {
      ++counts_.unchanged;
      return;
    }
    if (++counts_.changed == 1) require_privilege(table_, ACL_UPDATE);
    layout_.fill(writer_.old_row(), symbol_, stored, index);
    writer_.old_row()->tts_tid = fastarray::row_id(segment.run->place(), segment.begin + index);
    set_given_columns(row);
    writer_.update();
  }

  void set_given_columns(const feed::Row& row) {
    TupleTableSlot* slot = writer_.row();
    fastarray::set_attribute(slot, layout_.symbol, symbol_, false);
    fastarray::set_attribute(slot, layout_.date, date_datum(row.day), false);
    const std::span<const double> numbers = prices_.values_of(row);
    for (size_t i = 0; i < places_.size(); ++i) {
      const Column& column = layout_.columns[places_[i]];
      column.set(slot, to_cell(numbers[i], column));
    }
  }

  Relation table_;
  const feed::Prices& prices_;
  Layout layout_;
  std::vector<size_t> places_;
  RowWriter writer_;
  Datum symbol_ = 0;
  LoadCounts counts_;
};

}  // namespace

void reject_misfits(Relation table, const feed::Options& options, feed::Prices& prices) {
  const Layout layout(RelationGetDescr(table));
  const std::vector<size_t> places = match_columns(table, layout, prices);
  const int32 width =
      TupleDescAttr(RelationGetDescr(table), layout.symbol - 1)->atttypmod - VARHDRSZ;
  for (auto& stock : prices.stocks) {
    const bool too_long = width >= 0 && pg_mbstrlen(stock.first.c_str()) > width;
    std::erase_if(stock.second, [&](const feed::Row& row) {
      if (too_long) {
        prices.bad_rows.add(options, row.line,
                            fmt::format("its symbol is longer than {} characters", width));
        return true;
      }
      for (size_t i = 0; i < places.size(); ++i) {
        const double number = prices.values_of(row)[i];
        const Oid type = layout.columns[places[i]].type;
        if (fits(number, type)) continue;
        prices.bad_rows.add(options, row.line,
                            fmt::format("column \"{}\": {} does not fit type {}", prices.columns[i],
                                        number, call([&] { return format_type_be(type); })));
        return true;
      }
      return false;
    });
  }
  std::erase_if(prices.stocks, [](const auto& stock) { return stock.second.empty(); });
}

LoadCounts upsert(Relation table, const feed::Prices& prices) {
  // A command of its own keeps the rows in one batch, even when a statement loads several files.
  call([] { CommandCounterIncrement(); });
  return Upserter(table, prices).run();
}

}  // namespace mimsy::postgres
