// Whether a file puts the day or the month first, and which mark it has for decimals.
#include "mimsy/feed/conventions.h"

#include <fmt/format.h>

#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

constexpr std::array<std::string_view, 3> kOrders{"month first", "day first", "year first"};
constexpr std::array<std::string_view, 2> kMarks{"decimal point", "decimal comma"};

// Gives the convention, 0 or 1, under which `read` accepts the cell, if only one of the two does.
template <class Convention, class Read>
std::optional<Convention> shown_by(std::string_view cell, Read read) {
  const bool first = read(cell, Convention{0}).has_value();
  if (first == read(cell, Convention{1}).has_value()) return {};
  return Convention{first ? 0 : 1};
}

template <class Convention, class Read>
std::optional<Convention> look_ahead(Records records, std::span<const size_t> columns,
                                     size_t most_rows, Read read) {
  for (size_t row = 0; row < most_rows && records.next(); ++row) {
    for (const size_t column : columns) {
      if (column >= records.cells().size()) break;
      if (const auto shown = shown_by<Convention>(records.cells()[column], read)) return shown;
    }
  }
  return {};
}

Error ambiguity_error(const Options& options, size_t line, std::string_view message,
                      std::string_view option) {
  return Error(sqlstate::kBadFile, "{}: {}", place_in(options.file, line), message)
      .with_hint(fmt::format("Set {}.", option));
}

}  // namespace

Error ambiguous_date(std::string_view cell, const std::string& place) {
  return Error(sqlstate::kBadFile, "{}{}date \"{}\" could have the month or the day first", place,
               place.empty() ? "" : ": ", abbreviate(cell))
      .with_hint("Set --date-order (in SQL, date_order) to mdy or dmy.");
}

Conventions::Conventions(const Input& input, const FileLayout& layout, const Options& options)
    : input_(input),
      layout_(layout),
      options_(options),
      order_(options.date_order),
      mark_(options.decimal_mark) {
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    const std::string& name = layout.columns[i].name;
    if (name == "date" || (layout.columns[i].is_label && is_in_list(name, "known start")) ||
        (is_list(layout.feed) && (name == "start" || name == "end"))) {
      date_columns_.push_back(i);
    } else if (is_list(layout.feed) ? is_in_list(name, "shares price cost amount")
                                    : layout.columns[i].holds_numbers()) {
      number_columns_.push_back(i);
    }
  }
  if (!layout.header.format.fields.empty()) {
    order_ = DateOrder::kYearFirst;
    mark_ = DecimalMark::kPoint;
  }
  if (!order_ && !date_columns_.empty() && layout.feed != Feed::kMaster) check_year_is_last();
}

// Nearly every date like 20-01-02 also reads with the day first, but then the rows leap by years.
void Conventions::check_year_is_last() const {
  constexpr size_t kRowsToWeigh = 400;
  std::array spans{kNoDays, kNoDays};
  Records records = layout_.header.rows(input_);
  std::string first;
  size_t line = 0;
  for (size_t row = 0; row < kRowsToWeigh && records.next(); ++row) {
    if (date_columns_.front() >= records.cells().size()) continue;
    const std::string_view cell = records.cells()[date_columns_.front()];
    const std::array days{read_date(cell, DateOrder::kDayFirst, options_.last_year),
                          read_date(cell, DateOrder::kYearFirst, options_.last_year)};
    if (is_date(cell) && (!days[1] || (first.empty() && days[0] == days[1]))) return;
    if (!days[0]) continue;
    if (first.empty()) std::tie(first, line) = std::pair(cell, records.line());
    for (size_t i = 0; i < spans.size(); ++i) {
      spans[i] = hull(spans[i], {*days[i], *days[i]});
    }
  }
  if (first.empty() || (spans[1].last - spans[1].first) * 4 >= spans[0].last - spans[0].first)
    return;
  throw ambiguity_error(options_, line,
                        fmt::format("date \"{}\" could have the year first or last", first),
                        "--date-order (in SQL, date_order) to ymd, mdy or dmy");
}

std::optional<Day> Conventions::date(std::string_view cell, size_t line) {
  const auto read = [&](std::string_view text, DateOrder order) {
    return read_date(text, order, options_.last_year);
  };
  if (!order_ && read(cell, DateOrder::kMonthFirst) != read(cell, DateOrder::kDayFirst)) {
    order_ = look_ahead<DateOrder>(layout_.header.rows(input_), date_columns_, SIZE_MAX, read);
    if (!order_) throw ambiguous_date(cell, place_in(options_.file, line));
  }
  const std::optional<Day> day = read(cell, order_.value_or(DateOrder::kMonthFirst));
  return day ? day : read_serial_date(cell);
}

std::optional<double> Conventions::number(std::string_view cell, size_t line) {
  if (mark_) return read_number(cell, *mark_);
  if (cell.find_first_of(".,") == std::string_view::npos ||
      read_number(cell, DecimalMark::kPoint) == read_number(cell, DecimalMark::kComma)) {
    return read_number(cell, DecimalMark::kPoint);
  }
  // 1.234 is in real doubt only where semicolons suggest that commas have another use.
  constexpr size_t kRowsForPoint = 10'000;
  const bool is_usual =
      cell.find(',') == std::string_view::npos && layout_.header.format.delimiter != ';';
  mark_ = shown_by<DecimalMark>(cell, read_number);
  if (!mark_) {
    mark_ = look_ahead<DecimalMark>(layout_.header.rows(input_), number_columns_,
                                    is_usual ? kRowsForPoint : SIZE_MAX, read_number);
  }
  if (!mark_ && !is_usual) {
    throw ambiguity_error(
        options_, line,
        fmt::format("the mark in \"{}\" could be for decimals or thousands", abbreviate(cell)),
        "--decimal (in SQL, decimal_mark) to point or comma");
  }
  return read_number(cell, mark_.emplace(mark()));
}

std::string Conventions::describe() const {
  std::vector<std::string_view> parts;
  if (order_) parts.push_back(kOrders.at(static_cast<size_t>(*order_)));
  if (mark_) parts.push_back(kMarks.at(static_cast<size_t>(*mark_)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string Conventions::why_no_date(std::string_view cell) const {
  if (order_ && is_date(cell))
    return fmt::format("is not a date with the {}", kOrders.at(static_cast<size_t>(*order_)));
  return read_date(cell, DateOrder::kYearFirst, options_.last_year) && !read_month(cell)
             ? "is not a date, unless --date-order (in SQL, date_order) is ymd"
             : "is not a date";
}

std::string Conventions::why_no_number(std::string_view cell) const {
  return is_number(cell)
             ? fmt::format("is not a number with a {}", kMarks.at(static_cast<size_t>(mark())))
             : "is not a number";
}

}  // namespace mimsy::feed
