// Reads fundamentals and macro data: values that have a period, and a date on which they became
// known.
#include <map>
#include <set>

#include "mimsy/feed/row_reader.h"
#include "mimsy/feed/stock_stream.h"

namespace mimsy::feed {
namespace {

// The last day of 2020Q1, 2020-Q1, Q1 2020 or 2020.
std::optional<Day> read_quarter_or_year(std::string_view cell) {
  std::string text = lower(cell);
  std::erase_if(text, [](char c) { return c == ' ' || c == '-'; });
  if (text.size() == 6 && text[0] == 'q') text = text.substr(2) + text.substr(0, 2);
  const bool is_quarter = text.size() == 6 && text[4] == 'q' && is_digit(text[5]);
  if ((text.size() != 4 && !is_quarter) || !std::all_of(text.begin(), text.begin() + 4, is_digit))
    return {};
  return end_of_month(std::stoi(text.substr(0, 4)), is_quarter ? 3 * (text[5] - '0') : 12);
}

// Sharadar's dimensions that begin with MR have the latest restatement, under the period's own
// date.
bool is_most_recent(std::string_view frequency) {
  return is_in_list(lower(frequency), "mrq mry mrt");
}

class FilingReader {
 public:
  FilingReader(const Input& input, RowReader& rows, Sink& sink)
      : rows_(rows), sink_(sink), layout_(rows.layout()), options_(rows.options()) {
    const auto is_own = [](const FileColumn& column) {
      return column.holds_numbers() && column.symbol.empty();
    };
    if (!options_.symbol.empty() || std::ranges::any_of(layout_.columns, is_own))
      symbols_.emplace(rows, "symbol", options_.symbol);
    for (size_t i = 0; i < layout_.columns.size(); ++i) {
      if (layout_.columns[i].holds_numbers()) figures_.push_back(i);
    }
    if (!frequency_) return;
    for (Records records = layout_.header.rows(input); !has_as_reported_ && records.next();) {
      has_as_reported_ = *frequency_ < records.cells().size() &&
                         is_in_list(lower(records.cells()[*frequency_]), "arq ary art");
    }
  }

  bool read(bool may_stream) {
    StockStream stocks(part_for(options_, Feed::kFundamentals), kWidth, sink_, rows_.bad_rows(),
                       may_stream, [this](Stock& stock, bool) { make_versions(stock); });
    std::vector<double> values(figures_.size());
    while (rows_.next()) {
      const Day period = period_ ? read_period() : read_date(*known_);
      const Day known = known_on(period);
      const std::string_view symbol = symbols_ ? symbols_->read() : "";
      for (size_t i = 0; i < values.size(); ++i) values[i] = rows_.number(figures_[i]);
      const std::optional<std::string_view> suffix = suffix_for(period);
      const std::string item = item_ ? filed_name(rows_.symbol(*item_)) : "";
      if (item_ && item.empty()) rows_.reject(*item_, "is not a name");
      const std::optional<Day> shares_of = day_of_shares();
      if (!rows_.is_good() || !suffix) continue;
      if (known_ && period_ && known <= period) ++early_rows_;
      for (size_t i = 0; i < values.size(); ++i) {
        if (std::isnan(values[i])) continue;
        const FileColumn& column = layout_.columns[figures_[i]];
        const double day = column.vintage.value_or(known);
        const std::array<double, kWidth> cells{number_of(item_ ? item : column.name, *suffix), day,
                                               std::max<double>(shares_of.value_or(kFirstDay), day),
                                               values[i]};
        const bool is_own = options_.symbol.empty() && !column.symbol.empty();
        if (!stocks.add(is_own ? column.symbol : symbol, period, rows_.line(), cells)) return false;
      }
    }
    stocks.finish();
    send_notes();
    return true;
  }

 private:
  // Each value goes through the stream as a row of these cells, under its period.
  enum Cell : size_t { kProperty, kKnown, kSharesOf, kValue, kWidth };

  Day read_date(size_t column) {
    const std::optional<Day> day = rows_.conventions().date(rows_.text(column), rows_.line());
    if (!day) rows_.reject(column, rows_.conventions().why_no_date(rows_.text(column)));
    return day.value_or(kFirstDay);
  }

  Day read_period() {
    const std::optional<Day> day = read_quarter_or_year(rows_.text(*period_));
    return day ? *day : rows_.date(*period_);
  }

  // With a lag, a row that has no date of its own is still known, and none is known sooner.
  Day known_on(Day period) {
    const bool is_given = known_ && !(options_.lag && is_missing(rows_.text(*known_)));
    const Day day = is_given ? read_date(*known_) : options_.date.value_or(kFirstDay);
    return options_.lag ? std::max(day, std::min(add_span(period, *options_.lag), kLastDay)) : day;
  }

  // Nothing if amounts per share are as they were filed.
  std::optional<Day> day_of_shares() {
    if (options_.basis != Basis::kUnknown)
      return options_.basis == Basis::kAdjusted ? std::optional(options_.today) : std::nullopt;
    // Sharadar restates every row for the splits up to its last update.
    return restated_ && frequency_ && !is_missing(rows_.text(*restated_))
               ? std::optional(read_date(*restated_))
               : std::nullopt;
  }

  // The ending of the row's properties' names. Nothing if the row is to be passed over.
  std::optional<std::string_view> suffix_for(Day period) {
    if (start_) {
      if (is_missing(rows_.text(*start_))) return "";
      const int days = period - read_date(*start_);
      if (days < 135) return "";
      if (days > 330 && days < 400) return kAnnualSuffix;
      passed_over_.insert("cover neither a quarter nor a year");
      return {};
    }
    const std::string frequency = frequency_ ? lower(rows_.text(*frequency_)) : "";
    if (has_as_reported_ && is_most_recent(frequency)) {
      passed_over_.insert(
          "have restated figures under their periods' own dates (MRQ, MRY and MRT)");
      return {};
    }
    if (is_in_list(frequency, "art mrt ttm ltm trailing")) return kTrailingSuffix;
    return is_in_list(frequency, "ary mry fy a y 12m annual annually year yearly") ? kAnnualSuffix
                                                                                   : "";
  }

  // A symbol has one series of closes, whatever its frequency.
  double number_of(const std::string& name, std::string_view suffix) {
    std::string full(prefix(name, kLongestName - suffix.size()));
    if (name != "close") full += suffix;
    const auto [entry, is_new] = numbers_.try_emplace(std::move(full), names_.size());
    if (is_new) names_.push_back(entry->first);
    return static_cast<double>(entry->second);
  }

  // Identical values count once, and those that disagree are bad.
  void make_versions(Stock& stock) {
    const packing::Rows rows = std::exchange(stock.rows, packing::Rows());
    std::map<std::string_view, std::vector<Version>> by_property;
    for (size_t i = 0; i < rows.size(); ++i) {
      const auto whole = [&](Cell cell) { return static_cast<int>(rows.number(i, cell)); };
      by_property[names_[whole(kProperty)]].push_back(
          {rows.day(i), whole(kKnown), whole(kSharesOf), rows.tag(i), rows.number(i, kValue)});
    }
    std::map<uint32_t, std::string> faults;  // by line
    for (auto& [name, versions] : by_property) {
      std::ranges::stable_sort(versions, {}, &Version::key);
      for (size_t i = 1; i < versions.size(); ++i) {
        const Version& first = versions[i - 1];
        const Version& second = versions[i];
        if (first.key() != second.key() || first.value == second.value) continue;
        for (const auto& [line, other] :
             {std::pair(first.line, second.line), {second.line, first.line}}) {
          faults.try_emplace(
              line,
              fmt::format("{} of {} for {}, as known on {}, has another value on line {}", name,
                          stock.symbol, format_day(first.period), format_day(first.known), other));
        }
      }
    }
    for (const auto& [line, cause] : faults) rows_.bad_rows().add(line, cause);
    for (auto& [name, versions] : by_property) {
      std::erase_if(versions,
                    [&](const Version& version) { return faults.contains(version.line); });
      const auto is_same = [](const Version& a, const Version& b) { return a.key() == b.key(); };
      versions.erase(std::unique(versions.begin(), versions.end(), is_same), versions.end());
      if (!versions.empty())
        stock.filed.push_back({{}, std::string(name), options_.expires, std::move(versions)});
    }
  }

  void send_notes() {
    for (const std::string_view why : passed_over_)
      sink_.note(options_.about(fmt::format("passed over the rows that {}", why)));
    if (early_rows_ == 0) return;
    sink_.note(
        options_.about(fmt::format("{} of its rows are dated as known by their period's end, which "
                                   "no report is; unless they are forecasts, set --lag",
                                   early_rows_)));
  }

  RowReader& rows_;
  Sink& sink_;
  const FileLayout& layout_;
  const Options& options_;
  const std::optional<size_t> period_ = layout_.find("date");
  const std::optional<size_t> known_ = layout_.find("known");
  const std::optional<size_t> start_ = layout_.find("start");
  const std::optional<size_t> frequency_ = layout_.find("frequency");
  const std::optional<size_t> restated_ = layout_.find("restated");
  const std::optional<size_t> item_ = layout_.find("item");
  std::optional<NameColumn> symbols_;
  std::vector<size_t> figures_;
  std::vector<std::string> names_;  // of the properties, by their numbers
  std::map<std::string, size_t> numbers_;
  bool has_as_reported_ = false;
  std::set<std::string_view> passed_over_;
  size_t early_rows_ = 0;
};

}  // namespace

bool read_filings(const Input& input, RowReader& rows, Sink& sink, bool may_stream) {
  return FilingReader(input, rows, sink).read(may_stream);
}

}  // namespace mimsy::feed
