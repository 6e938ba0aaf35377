// Goes through a file's rows.
#include "mimsy/feed/row_reader.h"

#include "mimsy/feed/crsp.h"
#include "mimsy/feed/records.h"

namespace mimsy::feed {
namespace {

bool starts_summary(std::string_view cell) {
  return is_in_list(lower(take_while(cell, is_letter)),
                    "total totals sum average mean median highest lowest high low max min "
                    "difference change count rows records source note notes copyright disclaimer "
                    "summe gesamt");
}

}  // namespace

RowReader::RowReader(const Input& input, const FileLayout& layout, const Options& options)
    : layout_(layout),
      options_(options),
      records_(layout.header.rows(input)),
      conventions_(input, layout, options),
      stamps_(input, layout, options, conventions_),
      bad_rows_(options.file),
      notes_(options.file) {}

bool RowReader::next() {
  do {
    finish_row();
    in_row_ = records_.next();
    has_other_table_ = in_row_ && layout_.ends_at_text && notes_.count() != 0;
    if (has_other_table_) in_row_ = false;
    if (in_row_) check_shape();
  } while (!is_good());
  return in_row_;
}

void RowReader::check_shape() {
  if (records_.fault() != nullptr) return reject(records_.fault());
  const std::span cells = records_.cells();
  const size_t width = layout_.columns.size();
  // A list has no numbers to show that a line is not one of its rows.
  if (is_list(layout_.feed) && (is_note() || std::ranges::equal(cells, layout_.header.headings))) {
    return reject("it is not a row");
  }
  if (cells.size() > width &&
      !std::ranges::all_of(cells.subspan(width), &std::string_view::empty)) {
    return reject(fmt::format("it has {} cells, and the header has {}", cells.size(), width));
  }
  if (cells.size() >= width || layout_.columns[cells.size()].heading.empty()) return;
  // A download that was cut off may also have lost its last digits.
  if (records_.is_cut_off() && !has_short_rows_ && !is_list(layout_.feed))
    reject("the file ends in the middle of this row");
  has_short_rows_ = true;
}

void RowReader::finish_row() {
  if (!in_row_) return;
  if (is_good()) {
    if (notes_.count() != 0) bad_rows_.take_from(notes_);
    return;
  }
  // Files that have been joined end to end repeat their header.
  if (!std::ranges::equal(records_.cells(), layout_.header.headings)) {
    (is_note() ? notes_ : bad_rows_).add(line(), cause_);
  }
  cause_.clear();
}

bool RowReader::is_note() const {
  const std::span cells = records_.cells();
  const size_t width = layout_.columns.size();
  if (cells.size() > width && std::ranges::all_of(cells.first(width), &std::string_view::empty))
    return true;
  const std::optional<size_t> date = layout_.find("date");
  if (is_list(layout_.feed) || !date) {
    return layout_.columns.size() > 1 && cells.front().find(' ') != std::string_view::npos &&
           std::ranges::all_of(cells.subspan(1), &std::string_view::empty);
  }
  const std::string_view day = text(*date);
  if (is_date(day) ||
      (!day.empty() && is_digit(day.front()) && day.find(' ') == std::string_view::npos))
    return false;
  if (starts_summary(day) || (day.empty() && starts_summary(cells.front()))) return true;
  for (size_t i = 0; i < layout_.columns.size(); ++i) {
    if (layout_.columns[i].holds_numbers() && is_number(text(i))) return false;
  }
  return true;
}

void RowReader::reject(std::string cause) {
  if (is_good()) cause_ = std::move(cause);
}

void RowReader::reject(size_t column, std::string_view problem) {
  const std::string& heading = layout_.columns[column].heading;
  reject(fmt::format("column {}: \"{}\" {}",
                     heading.empty() ? std::to_string(column + 1) : '"' + abbreviate(heading) + '"',
                     abbreviate(text(column)), problem));
}

std::string_view RowReader::symbol(size_t column) {
  std::string_view cell = text(column);
  // The apostrophe in '000001 is only there to keep a spreadsheet from dropping the zeros.
  if (cell.size() > 1 && cell[0] == '\'' && is_digit(cell[1]) && !cell.ends_with('\''))
    cell.remove_prefix(1);
  if (cell.empty()) reject(fmt::format("it has no {}", layout_.columns[column].name));
  const auto is_control = [](char c) { return is_ascii(c) && (c < ' ' || c == '`'); };
  if (std::ranges::any_of(cell, [&](char c) { return !is_ascii(c) || is_control(c); })) {
    require_utf8(cell);
    if (std::ranges::any_of(cell, is_control)) reject(column, "is not a name");
  }
  if (cell.size() > kLongestSymbol)
    reject(column, fmt::format("is longer than {} bytes", kLongestSymbol));
  return cell;
}

Day RowReader::other_date(size_t column) {
  if (const std::optional<Day> day =
          stamps_.needs_only_date() ? parse_iso_day(text(column)) : std::nullopt) {
    text(column).copy(month_.data(), month_.size());
    month_start_ = *day - (text(column)[8] - '0') * 10 - (text(column)[9] - '0') + 1;
    return *day;
  }
  const std::optional<Moment> moment = stamps_.read(records_.cells(), column, line());
  if (!moment) reject(column, conventions_.why_no_date(text(column)));
  second_ = moment ? moment->second.value_or(0) : 0;
  return moment ? moment->day : kFirstDay;
}

double RowReader::other_number(size_t column) {
  const std::string_view cell = text(column);
  if (cell.empty()) return NAN;
  if (const std::optional<double> number = conventions_.number(cell, line())) return *number;
  if (!is_missing(cell) && !(is_crsp(layout_.feed) && is_crsp_code(cell))) {
    reject(column, conventions_.why_no_number(cell));
  }
  return NAN;
}

double RowReader::ratio(size_t column) {
  const std::string_view cell = text(column);
  if (is_missing(cell) || is_number(cell)) return number(column);
  const std::optional<double> ratio = read_ratio(cell, conventions_.mark());
  if (!ratio) reject(column, "is not a ratio, such as 2 or 2:1");
  return ratio.value_or(NAN);
}

}  // namespace mimsy::feed
