// What the reader gives the database: a part of a file, read and checked. The client sends it as
// bytes, which are never stored.
#pragma once

#include <algorithm>

#include "mimsy/feed/options.h"
#include "mimsy/market/filings.h"
#include "mimsy/packing/bytes.h"
#include "mimsy/packing/rows.h"
#include "mimsy/text.h"

namespace mimsy::feed {

// These two columns are stored in the table of actions, and not with the prices.
inline constexpr std::string_view kSplit = "split";
inline constexpr std::string_view kDividend = "dividend";
inline bool is_action(std::string_view column) { return column == kSplit || column == kDividend; }

// CRSP's and Compustat's cumulative factors: a later day's shares per share of the row's day.
inline bool is_share_factor(std::string_view column) {
  return column == "cfacpr" || column == "ajexdi";
}

// All of a file's rows for one symbol, sorted by day, with no day twice. A row's tag is its line
// number, and its cells are finite floats. Fundamentals have versions in place of rows.
struct Stock {
  std::string symbol;
  packing::Rows rows;
  std::vector<Filed> filed = {};
};

// An entry of a list or a purge, with these fields. An empty string is NULL, and dates are ISO.
//
//   master    symbol, attribute, value
//   aliases   symbol, alias, scheme
//   members   symbol, group, start, end     with no symbol: full lists cover start to end
//   holdings  symbol, portfolio, shares, price, date
//   trades    symbol, portfolio, the line as format_entry() writes it
//   a purge   symbol (none for all), group, first, last
using Record = std::array<std::string, 5>;

struct Part {
  bool has_prices() const { return !std::ranges::all_of(columns, is_action); }
  std::optional<size_t> find(std::string_view column) const { return position_in(columns, column); }
  // The stock's numbers in this column. The series is empty if the part has no such column.
  Series series(const Stock& stock, std::string_view column) const {
    const std::optional<size_t> place = find(column);
    return place ? series_in(stock.rows, *place) : Series();
  }

  std::string file;
  std::string currency;  // of a portfolio
  Feed feed = Feed::kPrices;
  bool purge = false;
  bool skip_bad = false;
  // A symbol that was typed, or is a file's name, ignores case as it does in a query. A symbol in
  // the data does not, since some markets have tickers that differ only in case.
  bool symbols_ignore_case = false;
  Basis basis = Basis::kUnknown;
  bool basis_is_given = false;  // by an option, and not just by the layout
  bool closes_have_dividends = false;
  bool volumes_are_restated = false;  // for splits, though the prices are raw
  bool is_of_stocks = true;
  bool is_by_product = false;  // derived from another part's rows, and so not counted

  std::vector<std::string> columns;
  std::vector<Stock> stocks;
  std::vector<Record> records;
};

struct Counts {
  Counts& operator+=(const Counts& other) {
    added += other.added;
    changed += other.changed;
    unchanged += other.unchanged;
    rejected += other.rejected;
    return *this;
  }

  int64_t added = 0;
  int64_t changed = 0;
  int64_t unchanged = 0;
  int64_t rejected = 0;
};

packing::Bytes encode(const Part& part);
// Anyone can send bytes, so this checks all that the types above promise.
Part decode(packing::ByteView bytes);

}  // namespace mimsy::feed
