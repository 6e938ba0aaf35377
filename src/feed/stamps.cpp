// Turns the dates and times of a file of numbers into days.
#include "mimsy/feed/stamps.h"

#include <charconv>
#include <map>
#include <set>

#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

constexpr size_t kRowsToSample = 400;
constexpr int kHour = 3600;
constexpr int kSecondsInDay = 24 * kHour;

// Evening starts at 17:00, or in UTC at 11:00, which is midnight in Auckland's summer.
bool is_evening(const Moment& moment) { return moment.second >= (moment.is_utc ? 11 : 17) * kHour; }

// Any fraction is dropped.
std::optional<int64_t> whole_number(std::string_view cell) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), number);
  const bool is_whole =
      error == std::errc() &&
      (end == cell.end() || (*end == '.' && std::all_of(end + 1, cell.end(), is_digit)));
  return is_whole && number != INT64_MIN ? std::optional(number) : std::nullopt;
}

// Seconds have at most ten digits until 2286, and each finer unit has three more.
int64_t ticks_per_second(int64_t ticks) {
  int64_t unit = 1;
  while (std::abs(ticks) / unit > 9'999'999'999) unit *= 1000;
  return unit;
}

int small_number(std::string_view cell) {
  return static_cast<int>(std::clamp<int64_t>(whole_number(cell).value_or(0), 0, 1'000'000));
}

int64_t divide_down(int64_t number, int64_t divisor) {
  return number / divisor - (number % divisor < 0 ? 1 : 0);
}

std::string_view cell_in(Stamps::Row row, std::optional<size_t> column) {
  return column && *column < row.size() ? row[*column] : std::string_view();
}

// Stooq and Finam write 09:35 as 093500.
std::optional<Clock> read_time_cell(std::string_view cell) {
  if (cell.size() < 5 || cell.size() > 6 || !std::ranges::all_of(cell, is_digit))
    return read_clock(cell);
  const int number = small_number(cell);
  return Clock{number / 10000 * kHour + number / 100 % 100 * 60 + number % 100, {}};
}

}  // namespace

Stamps::Stamps(const Input& input, const FileLayout& layout, const Options& options,
               Conventions& conventions)
    : layout_(layout), options_(options), conventions_(conventions) {
  const std::optional<size_t> column = layout.find("date");
  if (!column || layout.month_column || !layout.header.format.fields.empty()) return;
  // Only the leading columns are sampled, since a wide file's whole rows would be large.
  const size_t width =
      1 + std::max({*column, layout.time_column.value_or(0), layout.find("symbol").value_or(0)});
  std::vector<Cells> sample;
  for (Records records = layout.header.rows(input);
       sample.size() < kRowsToSample && records.next();) {
    const Row row = records.cells();
    if (row.size() >= width && std::ranges::any_of(row[*column], is_digit))
      sample.emplace_back(row.begin(), row.begin() + static_cast<ptrdiff_t>(width));
  }
  choose_form(sample, *column);
  if (layout.feed == Feed::kPrices || layout.feed == Feed::kWide) weigh_times(sample, *column);
}

void Stamps::choose_form(std::span<const Cells> sample, size_t column) {
  size_t numbers = 0;
  size_t months = 0;
  size_t unix_times = 0;
  int64_t largest = 0;
  bool has_early_times = false;
  for (const Cells& row : sample) {
    const std::string& cell = row[column];
    const std::optional<int64_t> number = whole_number(cell);
    const bool is_month = read_month(cell).has_value();
    months += is_month ? 1 : 0;
    numbers += is_month || number || is_date(cell) ? 1 : 0;
    has_hundredths_ = has_hundredths_ || (is_month && cell.find(".0") != std::string::npos);
    // Five digits are a spreadsheet's day, and six a date with a short year.
    if (number && (*number <= 0 || *number > 999'999) && !is_date(cell)) {
      ++unix_times;
      has_early_times =
          has_early_times || std::abs(*number) / ticks_per_second(*number) < 100'000'000;
      largest = std::max(largest, std::abs(*number));
    }
  }
  // 200102 is a month only if all the sampled dates can be, or if a table of years may follow.
  has_months_ =
      months > 0 && (months == numbers || layout_.ends_at_text) && read_month(sample[0][column]);
  if (has_months_) notes_.emplace_back("its dates are months, and each is stored as its last day");
  if (has_months_ || unix_times * 2 <= numbers || largest == 0) return;
  // Numbers of up to eight digits are mistyped dates, unless the largest is a whole Unix minute.
  if (largest < 100'000'000 && largest % 60 != 0) return;
  has_unix_times_ = true;
  if (has_early_times) least_unit_ = ticks_per_second(largest);
}

void Stamps::weigh_times(std::span<const Cells> sample, size_t column) {
  std::map<std::pair<std::string, Day>, std::set<int>> times;
  std::array<size_t, 8> evenings{};  // by weekday
  bool is_late = false;
  const std::optional<size_t> symbol = layout_.find("symbol");
  for (const Cells& cells : sample) {
    if (!layout_.time_column && !has_unix_times_ && !read_clock(cells[column])) continue;
    const std::vector<std::string_view> row(cells.begin(), cells.end());
    const std::optional<Moment> moment = read(row, column, layout_.header.records + 1);
    if (!moment || !moment->second) continue;
    times[{std::string(cell_in(row, symbol)), moment->day}].insert(*moment->second);
    evenings.at(weekday_of(moment->day)) += is_evening(*moment) ? 1 : 0;
    is_late = is_late ||
              (moment->is_utc && *moment->second >= 22 * kHour && *moment->second % kHour == 0);
  }
  size_t further_bars = 0;
  for (const auto& [day, seconds] : times) further_bars += seconds.size() - 1;
  // One extra bar among many days is just the last day, given again during trading.
  is_intraday_ = further_bars > 1 || (further_bars == 1 && times.size() <= 2);
  if (is_intraday_) {
    notes_.emplace_back("it has several bars a day, which are joined into one");
    return;
  }
  if (options_.zone_offset) return;
  constexpr int kFriday = 5;
  constexpr int kSunday = 7;
  moves_evenings_ = evenings[kSunday] > 0 && evenings[kFriday] == 0;
  if (moves_evenings_) {
    notes_.emplace_back(
        "its bars are stamped on Sunday evenings and never on Friday's, so each evening's goes on "
        "the next day; "
        "--time-zone (in SQL, time_zone) settles this");
  } else if (is_late && evenings[kFriday] == 0) {
    notes_.emplace_back(
        "its bars are stamped late in the day in UTC, and may be the next day's; set --time-zone "
        "(in SQL, time_zone) to the market's");
  }
}

std::optional<Moment> Stamps::at_unix_time(int64_t seconds) const {
  const int64_t days = divide_down(seconds, kSecondsInDay);
  if (kUnixEpoch + days <= kFirstDay || kUnixEpoch + days >= kLastDay - 1) return {};
  const int64_t local = seconds + (options_.zone_offset ? options_.zone_offset(seconds) : 0);
  const int64_t day = divide_down(local, kSecondsInDay);
  return Moment{static_cast<Day>(kUnixEpoch + day), static_cast<int>(local - day * kSecondsInDay),
                !options_.zone_offset};
}

std::optional<Day> Stamps::read_day(Row row, size_t column, size_t line) const {
  const std::string_view cell = cell_in(row, column);
  if (has_months_) return read_month(cell, has_hundredths_);
  if (!layout_.month_column) return conventions_.date(cell, line);
  const std::string_view name = cell_in(row, layout_.month_column);
  const int month = month_named(name).value_or(small_number(name));
  return layout_.day_column
             ? make_day(small_number(cell), month, small_number(cell_in(row, layout_.day_column)))
             : end_of_month(small_number(cell), month);
}

std::optional<Moment> Stamps::read(Row row, size_t column, size_t line) const {
  const std::string_view cell = cell_in(row, column);
  std::optional<Moment> moment;
  if (const std::optional<int64_t> ticks = has_unix_times_ ? whole_number(cell) : std::nullopt) {
    moment = at_unix_time(divide_down(*ticks, std::max(least_unit_, ticks_per_second(*ticks))));
  } else if (const std::optional<Day> day = read_day(row, column, line)) {
    std::optional<Clock> clock = read_clock(cell);
    if (!clock) clock = read_time_cell(cell_in(row, layout_.time_column));
    if (!clock) return Moment{*day};
    moment = options_.zone_offset && clock->offset
                 ? at_unix_time(int64_t{*day - kUnixEpoch} * kSecondsInDay + clock->second -
                                *clock->offset)
                 : Moment{*day, clock->second, clock->offset == 0};
  }
  if (moment && moves_evenings_ && is_evening(*moment) && moment->day < kLastDay) ++moment->day;
  return moment;
}

}  // namespace mimsy::feed
