// What a caller tells the reader about a file.
#pragma once

#include <array>
#include <string>
#include <vector>

#include <functional>
#include "mimsy/error.h"
#include "mimsy/feed/dates.h"
#include "mimsy/feed/numbers.h"
#include "mimsy/symbol_kind.h"

namespace mimsy::feed {

enum class Feed : uint8_t {
  kPrices,
  kWide,
  kCrsp,
  kCrspIndex,
  kSplits,
  kDividends,
  kRates,
  kFundamentals,
  kMaster,
  kAliases,
  kMembers,
  kHoldings,
  kTrades
};
inline constexpr std::array<std::string_view, 13> kFeedNames{
    "prices",       "wide",   "crsp",    "crsp-index", "splits",   "dividends", "rates",
    "fundamentals", "master", "aliases", "members",    "holdings", "trades"};

inline std::string_view name_of(Feed feed) { return kFeedNames.at(static_cast<size_t>(feed)); }
inline bool is_crsp(Feed feed) { return feed == Feed::kCrsp || feed == Feed::kCrspIndex; }
// A list has rows of text. The other feeds have numbers by symbol and date.
inline bool is_list(Feed feed) { return feed >= Feed::kMaster; }

// Whether numbers are already restated for splits.
enum class Basis : uint8_t { kUnknown, kRaw, kAdjusted };

// The options as the user typed them. An empty string is an option that was not given.
struct Arguments {
  std::string symbol;
  std::string group;
  std::string feed;
  std::string date;
  std::string date_order;
  std::string decimal_mark;
  std::vector<std::string> map;
  bool adjusted = false;
  bool raw = false;
  bool skip_bad = false;
  bool purge = false;
  std::string dividends;
  std::string kind;
  std::string currency;
  std::string base;
  std::string lag;
  std::string expires;
};

struct Options {
  // `file` is for messages, and for the symbol if nothing else gives one. It may be empty.
  Options(const Arguments& arguments, std::string file_name, Day date_today);

  // The file's name, less its folder, its extensions and the "(1)" of a second download.
  std::string stem() const;

  // A notice about the whole file: "prices.csv: ...".
  std::string about(std::string_view text) const;
  // An error about the whole file: "prices.csv has ...".
  Error fault(std::string_view predicate, std::string hint = {}) const;

  std::string file;
  std::string symbol;
  std::string group;
  std::optional<Feed> feed;
  std::optional<Day> date;
  std::optional<DateOrder> date_order;
  std::optional<DecimalMark> decimal_mark;
  std::vector<std::pair<std::string, std::string>> map;  // their heading, and our name or nothing
  Basis basis;
  bool skip_bad;
  bool purge;
  std::optional<bool> closes_have_dividends;
  std::optional<SymbolKind> kind;
  std::string currency;  // of the prices, or of a portfolio
  std::string base;      // the currency of which rates are the price
  std::optional<Span> lag;
  int expires = 0;  // in days, or 0 to go by the frequency
  Day today;
  // If a time zone was given, the seconds by which it is ahead of UTC at a Unix time.
  std::function<int(int64_t)> zone_offset;
  int last_year;  // the latest year that two digits can stand for
};

// Whether a file in a folder looks like data.
bool has_data_extension(std::string_view file);

// "prices.csv, line 3", or "line 3".
std::string place_in(std::string_view file, size_t line);

}  // namespace mimsy::feed
