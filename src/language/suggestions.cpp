// The words that are suggested for a leaf of a statement's tree.
#include "mimsy/language/suggestions.h"

#include "mimsy/language/dates.h"
#include "mimsy/language/phrases.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/language/templates.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

// Trying a symbol or a group takes a look at the database, so fewer of those are offered.
constexpr size_t kMostLookedUp = 40;
constexpr size_t kMostNamesOffered = 150;
constexpr std::string_view kUsualNumbers = "0 0.5 1 2 3 5 10 20 30 50 70 100 1000 1000000";
constexpr std::string_view kUsualCounts = "1 2 3 5 6 10 12 14 20 30 50 60 100 200 252";

// Whether a date is a day, a month or a year, which is also how much of YYYY-MM-DD it takes.
enum class Precision : size_t { kYear = 4, kMonth = 7, kDay = 10 };

// A day that the month lacks becomes its last.
std::string date_text(int year, int month, int day, Precision precision) {
  while (day > 28 && !make_day(year, month, day)) --day;
  return fmt::format("{:04}-{:02}-{:02}", year, month, day)
      .substr(0, static_cast<size_t>(precision));
}

class Suggester {
 public:
  Suggester(const Tree& tree, size_t leaf, std::string_view entry)
      : tree_(tree),
        leaf_(leaf),
        entry_(trim(entry)),
        words_(tree[leaf].is_gap ? "" : tree.text_of(tree[leaf].range), catalog().today()) {}

  std::vector<Suggestion> suggest() && {
    switch (const Sort sort = tree_[leaf_].sort) {
      case Sort::kKeyword: break;
      case Sort::kWords: add_words(); break;
      case Sort::kNumber: add_numbers(kUsualNumbers); break;
      case Sort::kCount: add_numbers(kUsualCounts); break;
      case Sort::kPeriod:
      case Sort::kWindow: add_periods(); break;
      case Sort::kDate:
      case Sort::kYear: add_dates(); break;
      case Sort::kAtom: add_typed(mimsy_string(entry_)); break;
      case Sort::kNewName: add_typed(spelled(sort, entry_, catalog())); break;
      default: add_all_names(sort);
    }
    return std::move(all_);
  }

 private:
  const Catalog& catalog() const { return tree_.vocabulary().catalog(); }

  void add_typed(std::string text) {
    if (!entry_.empty()) all_.push_back({kTyped, std::string(entry_), std::move(text)});
  }

  // Anything else is put in quotes, so that it is refused and does not become more of the query.
  std::string typed_number() const {
    return parse_double(entry_) ? std::string(entry_) : mimsy_string(entry_);
  }

  void add_words() {
    const auto is_this = [&](std::string_view phrase) {
      return words_.comes(phrase) && split(phrase, " ").size() + 1 == words_.size();
    };
    for (const std::vector<std::string_view>& set : word_sets()) {
      if (std::ranges::none_of(set, is_this)) continue;
      for (const std::string_view phrase : set)
        all_.push_back({"Words", std::string(phrase), std::string(phrase)});
    }
  }

  void add_numbers(std::string_view usual) {
    add_typed(typed_number());
    for (const std::string_view number : split(usual, " "))
      all_.push_back({"Number", std::string(number), std::string(number)});
  }

  void add_periods() {
    const bool is_gap = tree_[leaf_].is_gap;
    const bool has_count = words_.size() > 2 && !words_.peek().is("a");
    const std::string count = has_count ? words_.peek().text : "1";
    std::string unit = is_gap ? "day" : lower(words_.peek(words_.size() - 2).text);
    if (unit.ends_with('s')) unit.pop_back();
    const auto period = [&](std::string_view number, std::string_view of) {
      const bool is_plural = tree_[leaf_].sort == Sort::kPeriod && number != "1";
      return fmt::format("{} {}{}", number, of, is_plural ? "s" : "");
    };
    add_typed(period(typed_number(), unit));
    for (const std::string_view other : {"day", "week", "month", "quarter", "year"})
      all_.push_back({"Unit", std::string(other), period(count, other), true});
    for (const std::string_view number : split(kUsualCounts, " "))
      all_.push_back({"Number", std::string(number), period(number, unit)});
  }

  void add_dates() {
    const bool is_plain =
        std::ranges::all_of(entry_, [](char c) { return is_digit(c) || c == '-'; });
    add_typed(is_plain ? std::string(entry_) : mimsy_string(entry_));
    const Day latest = tree_.vocabulary().latest();
    const std::string written =
        words_.size() == 2 ? words_.peek().text : std::string(tree_.text_of(tree_[leaf_].range));
    const DayRange date = parse_date(written, catalog().today()).value_or(DayRange{latest, latest});
    const bool is_year = tree_[leaf_].sort == Sort::kYear;
    const Day length = date.last - date.first + 1;
    const Precision precision = is_year || length >= 365 ? Precision::kYear
                                : length >= 28           ? Precision::kMonth
                                                         : Precision::kDay;
    const int year = year_of(date.first);
    const int month = month_of(date.first);
    const auto day = static_cast<int>(unsigned{to_date(date.first).day()});
    for (const int step : {-20, -10, -5, -4, -3, -2, -1, 0, 1, 2, 3, 5, 10}) {
      if (const int other = year + step; step <= 0 || other <= year_of(latest)) {
        all_.push_back(
            {"Year", std::to_string(other), date_text(other, month, day, precision), !is_year});
      }
    }
    if (is_year) return;
    for (int other = 1; other <= 12; ++other) {
      all_.push_back({"Month", std::string(month_name(other).substr(0, 3)),
                      date_text(year, other, day, std::max(precision, Precision::kMonth)), true});
    }
    for (int other = 1; make_day(year, month, other); ++other) {
      all_.push_back(
          {"Day", std::to_string(other), date_text(year, month, other, Precision::kDay)});
    }
    all_.push_back({"Or", "the whole month", date_text(year, month, 1, Precision::kMonth)});
    all_.push_back({"Or", "the whole year", date_text(year, 1, 1, Precision::kYear)});
    for (const char* words : {"today", "yesterday", "last week", "last month", "last year"})
      all_.push_back({"Or", words, mimsy_string(words)});
  }

  // The first formula beside the leaf, which for a label is its column.
  std::string_view subject() const {
    for (const size_t sibling : tree_[tree_[leaf_].parent].children) {
      if (is_formula(tree_[sibling].sort)) return tree_.text_of(tree_[sibling].inner);
    }
    return {};
  }

  // Those that start with the entry come before those that only contain it.
  void add_names(std::string_view family, Sort sort) {
    std::vector<std::string> names = tree_.vocabulary().names(sort, subject());
    const std::string wanted = lower(entry_);
    std::erase_if(names, [&](const std::string& name) {
      return lower(name).find(wanted) == std::string::npos;
    });
    std::ranges::stable_sort(names, {}, [&](const std::string& name) {
      return same_word(name, wanted) ? 0 : lower(name).starts_with(wanted) ? 1 : 2;
    });
    const bool is_looked_up = sort == Sort::kSymbol || sort == Sort::kGroup;
    names.resize(std::min(names.size(), is_looked_up ? kMostLookedUp : kMostNamesOffered));
    for (const std::string& name : names) {
      if (!position_in(all_, name, &Suggestion::label))
        all_.push_back({family, name, spelled(sort, name, catalog())});
    }
  }

  void add_all_names(Sort sort) {
    const bool is_either = sort == Sort::kName;
    add_names(is_either ? "Properties" : "Names", is_either ? Sort::kProperty : sort);
    if (is_either) add_names("Symbols", Sort::kSymbol);
    // It may be an alias, or a name that the statement itself gives.
    if (all_.empty()) add_typed(spelled(sort, entry_, catalog()));
    if (!entry_.empty()) return;
    if (is_either || sort == Sort::kSymbol) all_.push_back({"Or", "stock", "stock"});
    if (sort == Sort::kKey) all_.push_back({"Or", "a series", gap_for(Sort::kSeries)});
  }

  const Tree& tree_;
  size_t leaf_;
  std::string_view entry_;
  Tokens words_;  // of the leaf as it is
  std::vector<Suggestion> all_;
};

}  // namespace

std::vector<Suggestion> suggestions_for(const Tree& tree, size_t leaf, std::string_view entry) {
  return Suggester(tree, leaf, entry).suggest();
}

}  // namespace mimsy::language
