// Fundamentals and macro data: every version of each period's value, and what was known on a day.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mimsy/market/splits.h"

namespace mimsy {

// A period's value, as it stood from one day on.
struct Version {
  auto key() const { return std::pair(known, period); }

  Day period;
  Day known;
  Day shares_of;      // the day in whose shares it is stated
  uint32_t line = 0;  // in the file that is being loaded
  double value;
};

// All the versions of one symbol's property, in order of their keys.
struct Filed {
  std::string symbol;
  std::string property;
  int expires = 0;  // in days from when a period was first known; 0 to go by the frequency
  std::vector<Version> versions = {};
};

// Yearly and trailing figures have these endings, so that they never mix with quarterly ones.
inline constexpr std::string_view kAnnualSuffix = "_annual";
inline constexpr std::string_view kTrailingSuffix = "_ttm";

// What a split does to a filed property, going by its name.
std::optional<Measure> measure_of_filed(std::string_view property);

// Which of the known periods and versions make up a day's value.
struct Periods {
  enum class Fold { kSum, kAverage, kMin, kMax };

  bool is_trailing() const { return count != 0; }
  auto operator<=>(const Periods&) const = default;

  int back = 0;  // from the latest period
  bool is_first_reported = false;
  // A trailing window has `count` units of so many months, or with 0 months, of periods.
  int count = 0;
  int months = 0;
  Fold fold = Fold::kSum;
};

inline constexpr std::array<std::string_view, 4> kTrailingFolds{"sum", "average", "min", "max"};
inline constexpr int kMostPeriods = 1000;

// On each of `days`, the value as it was known the day before, restated for the splits.
Series as_known(const Filed& filed, const Periods& periods, const Splits& splits, const Days& days);

// Where the versions are kept. Only the main thread may use it.
class Filings {
 public:
  virtual ~Filings() = default;

  virtual bool empty() const = 0;
  // A property's name is in lower case.
  virtual bool has_property(std::string_view name) const = 0;
  // The symbols that equal `name` but for case.
  virtual std::vector<std::string> spellings(std::string_view name) const = 0;
  virtual std::vector<std::string> properties() const = 0;
  virtual std::vector<std::string> symbols() const = 0;
  // For these symbols in any case, with the first dataset's before the others'.
  virtual std::vector<Filed> read(std::string_view property,
                                  std::span<const std::string> symbols) const = 0;
};

}  // namespace mimsy
