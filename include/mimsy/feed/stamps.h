// Turns the dates and times of a file of numbers into days.
//
// The first rows show what one cell cannot: that 200101 is a month, which unit a Unix time is in,
// that a day has many bars, and that each bar is stamped on the evening before its day.
#pragma once

#include "mimsy/feed/conventions.h"

namespace mimsy::feed {

struct Moment {
  Day day;
  std::optional<int> second = {};  // of the day
  bool is_utc = false;
};

class Stamps {
 public:
  using Row = std::span<const std::string_view>;

  Stamps(const Input& input, const FileLayout& layout, const Options& options,
         Conventions& conventions);

  std::optional<Moment> read(Row row, size_t column, size_t line) const;

  // Whether a cell that is a plain ISO date settles the row's day, with no need to read a time.
  bool needs_only_date() const {
    return !layout_.time_column || !(is_intraday_ || moves_evenings_);
  }
  bool is_intraday() const { return is_intraday_; }
  // Notices that tell the user how the dates were interpreted.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void choose_form(std::span<const Cells> sample, size_t column);
  void weigh_times(std::span<const Cells> sample, size_t column);
  std::optional<Day> read_day(Row row, size_t column, size_t line) const;
  std::optional<Moment> at_unix_time(int64_t seconds) const;

  const FileLayout& layout_;
  const Options& options_;
  Conventions& conventions_;
  bool has_months_ = false;
  bool has_hundredths_ = false;
  bool has_unix_times_ = false;
  // The fewest ticks per second to assume, since a Unix time near 1970 does not show its unit.
  int64_t least_unit_ = 1;
  bool is_intraday_ = false;
  bool moves_evenings_ = false;
  std::vector<std::string> notes_;
};

}  // namespace mimsy::feed
