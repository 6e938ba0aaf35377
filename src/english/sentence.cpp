// Puts a question together as one statement of the exact language, and decides what its dates are
// for: to choose rows, or to be the period of figures.
#include <fmt/format.h>

#include "mimsy/english/writer.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using Asks = Question::Asks;
using Binding = Written::Binding;

bool takes_period(const Phrase& phrase) { return any_phrase(phrase, &Phrase::takes_period); }

// Whether it makes no sense of a single day, as a return does.
bool needs_period(const Phrase& phrase) {
  return any_phrase(phrase, [](const Phrase& part) {
    return part.takes_period() && part.reach != Reach::kSoFar && !part.may_be_of_a_day &&
           (part.reach != Reach::kChange || !part.unit.empty());
  });
}

// Whether some figure in the phrase is left to have that time, and has no other.
bool takes_time(const Phrase& phrase, const Time& time) {
  if (phrase.time) return phrase.time == time;
  return phrase.takes_period() || std::ranges::any_of(phrase.inputs, [&](const auto& input) {
           return takes_time(*input, time);
         });
}

// The aggregate that a daily phrase stands for, when it is asked of a whole period.
std::string_view usual_fold(const Phrase& phrase) {
  if (phrase.reach != Reach::kDay || phrase.is_across) return phrase.fold_across;
  if (phrase.is_high_or_low()) return phrase.form == "{high}" ? "max" : "min";
  return phrase.sort == Sort::kVolume ? "sum" : "";
}

Phrase folded(std::string_view aggregate, Phrase phrase) {
  const std::optional<Time> time = std::exchange(phrase.time, {});
  Phrase fold = make_fold(aggregate, std::move(phrase));
  fold.time = time;
  return fold;
}

// A fold's input, on just those days that pass the filter.
Phrase input_where(const Phrase& fold, const Phrase& filter) {
  if (fold.fold != "count") return make_phrase("if {1} then {2}", {filter, fold.input()});
  return fold.input().is_condition ? join_phrases("and", {filter, fold.input()}) : filter;
}

// Whether only the prices can tell which day it is, as for "yesterday" or "the end of 2017".
bool depends_on_prices(const Time& time) {
  using enum Time::Kind;
  return time.kind == kYesterday || time.kind == kEndOf || time.kind == kStartOf;
}

void add_conjuncts(const Phrase& condition, std::vector<Phrase>& all) {
  if (condition.text != "and" || condition.inputs.empty() || condition.time || condition.owner)
    return all.push_back(condition);
  for (const auto& input : condition.inputs) add_conjuncts(*input, all);
}

class Sentence {
 public:
  Sentence(Question question, const language::Catalog& catalog, Doubt& doubt)
      : question_(std::move(question)), catalog_(catalog), doubt_(doubt), writer_(catalog, doubt) {
    for (const Phrase& condition : std::exchange(question_.conditions, {}))
      add_conjuncts(condition, question_.conditions);
  }

  std::string write() {
    if (question_.offset != 0 && !question_.limit)
      throw Error(sqlstate::kSyntax,
                  "a place such as \"second\" needs one stock or day to be asked for");
    find_times();
    if (question_.asks != Asks::kStocks && !question_.is_for_each && question_.owners.empty())
      go_across_stocks();
    setting_.has_stock = question_.is_for_each;
    if (!question_.is_for_each && !question_.owners.empty())
      setting_.owner = question_.owners.front();
    setting_.means_all_days = question_.verb == "select";
    if (wants_one_of_many_days() &&
        !doubt_.prefers_second(0, "it may be that of the period's last day, or of each day")) {
      for (Question::Attribute& attribute : question_.attributes)
        attribute.phrase = folded("last", attribute.phrase);
    }
    if (has_return_with_no_time() &&
        doubt_.prefers_second(0, "the return may be that of a day, or of a period"))
      time_ = {Time::Kind::kToDate, {}, {"1", "year"}};
    if (question_.asks == Asks::kDays && question_.is_grouped) choose_day_in_each_unit();
    if (is_about_figures()) {
      write_figures();
    } else {
      write_days();
    }
    std::string text = joined();
    require_every_owner(text);
    return text;
  }

 private:
  // Nothing that was named may be left out.
  void require_every_owner(const std::string& text) const {
    for (const Owner& owner : question_.owners) {
      std::string symbol = lower(owner.name);
      std::erase(symbol, '"');
      if (lower(text).find(symbol) == std::string::npos)
        throw Error(sqlstate::kSyntax, "it is not clear what this question asks of {}", owner.name);
    }
  }
  template <class Test>
  bool any_shown(Test test) const {
    return std::ranges::any_of(question_.attributes,
                               [&](const auto& attribute) { return test(attribute.phrase); }) ||
           std::ranges::any_of(question_.order,
                               [&](const auto& key) { return key.phrase && test(*key.phrase); });
  }
  template <class Test>
  bool any_condition(Test test) const {
    return std::ranges::any_of(question_.conditions, test);
  }
  bool has_period() const { return time_ && time_->is_period(); }

  // The question's time is that which stands by itself, or else the only one that its phrases have.
  void find_times() {
    for (const Time& time : question_.times) {
      const auto is_fixed = [](const Time& each) {
        return each.kind == Time::Kind::kDates || each.kind == Time::Kind::kOneDay;
      };
      if (time_ && time != time_ && !(is_fixed(time) && is_fixed(*time_))) {
        throw Error(sqlstate::kSyntax, R"(this question is about both "{}" and "{}")",
                    time_->as_period(), time.as_period());
      }
      const DayRange both = overlap(time.dates, time_.value_or(time).dates);
      if (both.empty()) throw Error(sqlstate::kBadArgument, "no date meets all these conditions");
      time_ = time;
      time_->dates = both;
    }
    if (!time_) take_time_of_phrases();
  }

  void take_time_of_phrases() {
    bool are_same = true;
    const auto note = [&](const Phrase& phrase) {
      return any_phrase(phrase, [&](const Phrase& part) {
        if (!part.time || part.is_time_its_own) return false;
        are_same &= time_.value_or(*part.time) == part.time;
        time_ = part.time;
        return false;
      });
    };
    any_shown(note);
    any_condition(note);
    if (!are_same) time_.reset();
    has_several_times_ = !are_same;
  }

  // With no stock named, "max(close)" is of them all, and a condition is tried on each.
  void go_across_stocks() {
    const auto is_fold = [](const Question::Attribute& each) { return !each.phrase.fold.empty(); };
    if (question_.asks == Asks::kDays || !std::ranges::all_of(question_.attributes, is_fold)) {
      question_.is_for_each = is_tried_on_each_stock();
      return;
    }
    for (Question::Attribute& attribute : question_.attributes) {
      Phrase each = attribute.phrase;
      const std::string_view fold = each.fold == "count" ? "sum" : each.fold;
      if (time_ && !has_period() && !each.length) {
        each.time = Time{Time::Kind::kDates, time_->dates};
        if (time_->kind == Time::Kind::kLatest)
          each.time = Time{Time::Kind::kLast, {}, {"1", "day"}};
        if (time_->kind != Time::Kind::kLatest && time_->kind != Time::Kind::kOneDay) return;
      } else if (!is_in_list(fold, "sum min max") || question_.verb.empty() || each.length) {
        return;
      }
      if (!question_.conditions.empty()) {
        const Phrase filter = join_phrases("and", question_.conditions);
        each.inputs.front() = std::make_shared<Phrase>(input_where(each, filter));
      }
      attribute.phrase = make_phrase(fmt::format("the {} of {{1}} across stocks", fold), {each});
      attribute.phrase.name = each.name;
      attribute.phrase.is_across = true;
    }
    question_.conditions.clear();
  }

  // "select close where volume > 1M" names no stock, and so is about each.
  bool is_tried_on_each_stock() const {
    const auto is_of_a_stock = [](const Phrase& phrase) {
      return !any_phrase(phrase,
                         [](const Phrase& part) { return part.is_across || part.is_exact; });
    };
    if (!any_shown(is_of_a_stock))
      return question_.attributes.empty() && any_condition(is_of_a_stock);
    return !question_.conditions.empty() || !question_.order.empty() || question_.is_limit_for_each;
  }

  // "what was the close of IBM in 2017" asks for one value of a daily series.
  bool wants_one_of_many_days() const {
    return question_.wants_one && has_period() && question_.conditions.empty() &&
           question_.order.empty() && question_.unit.empty() &&
           !any_shown([](const Phrase& phrase) {
             return takes_period(phrase) || phrase.is_plural || !phrase.unit.empty() ||
                    !usual_fold(phrase).empty();
           });
  }

  bool has_return_with_no_time() const {
    return !time_ && !has_several_times_ && question_.verb.empty() &&
           question_.asks != Asks::kDays && question_.unit.empty() &&
           (question_.asks == Asks::kStocks || question_.conditions.empty()) &&
           any_shown([](const Phrase& phrase) {
             return phrase.is("return") && phrase.takes_period() && phrase.unit.empty() &&
                    !phrase.is_plural;
           });
  }

  // "the best day of each year" is the day that equals its year's max.
  void choose_day_in_each_unit() {
    if (question_.order.size() != 1 || !question_.order.front().phrase || question_.limit != 1 ||
        !question_.conditions.empty())
      throw Error(sqlstate::kUnsupported, R"(only the highest or lowest day can be found "by {}")",
                  question_.unit);
    const Question::Key key = std::exchange(question_.order, {}).front();
    question_.limit.reset();
    Phrase daily = *key.phrase;
    daily.time.reset();
    Phrase test = make_condition(
        fmt::format("{{1}} = the {} of {{1}} {} by {}", key.descending ? "max" : "min",
                    time_.value_or(Time{Time::Kind::kDates}).as_period(),
                    std::exchange(question_.unit, {})),
        {daily});
    test.tests_input = true;
    question_.conditions.push_back(std::move(test));
  }

  // Whether each stock gets one row for a period, or for each unit of it.
  bool is_about_figures() {
    if (question_.verb == "summarize") return false;
    if (!question_.unit.empty()) return true;
    if (question_.asks == Asks::kDays) return false;
    if (any_shown(needs_period) || has_several_times_) return true;
    if (question_.asks == Asks::kStocks) return has_period() || any_condition(needs_period);
    const auto has_own_period = [](const Phrase& phrase) {
      return any_phrase(phrase, [](const Phrase& part) {
        return part.takes_period() && part.time && part.time->is_period() && !part.is_time_its_own;
      });
    };
    if (question_.conditions.empty()) {
      if (has_period()) return any_shown(takes_period) || asks_for_usual_fold();
      return any_shown([](const Phrase& phrase) {
        return phrase.takes_period() && phrase.reach == Reach::kSoFar;
      });
    }
    if (!question_.is_for_each) return false;
    if (any_shown(has_own_period) || any_condition(has_own_period)) return true;
    if (!has_period() || !any_condition(takes_period) || !question_.times.empty()) return false;
    if (any_shown(takes_period) || time_->kind == Time::Kind::kLast ||
        time_->kind == Time::Kind::kToDate) {
      return true;
    }
    return doubt_.prefers_second(question_.conditions.front().position,
                                 "the change may be that of one day, or of the whole period");
  }

  // "the high of ibm in 2017" is one figure, though "select high of ibm in 2017" is not.
  bool asks_for_usual_fold() const {
    return question_.verb.empty() && question_.order.empty() &&
           std::ranges::all_of(question_.attributes, [](const Question::Attribute& each) {
             return !usual_fold(each.phrase).empty() && !each.phrase.is_plural &&
                    each.phrase.unit.empty();
           });
  }

  // A daily phrase that has to stand for a period.
  Phrase for_period(const Phrase& phrase, const Question::Key* key) {
    const std::optional<Time>& time = phrase.time ? phrase.time : time_;
    if (takes_period(phrase) || (question_.unit.empty() && !(time && time->is_period())))
      return phrase;
    std::string_view fold = usual_fold(phrase);
    if (key != nullptr && key->is_superlative) {
      const bool may_be_total =
          fold == "sum" && !phrase.is_plural && question_.asks == Asks::kStocks;
      if (fold != "sum" || phrase.is_plural ||
          (may_be_total &&
           doubt_.prefers_second(phrase.position,
                                 "it may be that of the whole period, or of one day"))) {
        fold = key->descending ? "max" : "min";
      }
    }
    if (fold.empty() && !question_.unit.empty()) fold = phrase.form == "{open}" ? "first" : "last";
    if (!fold.empty()) return folded(fold, phrase);
    if (key == nullptr || (time->runs_to_latest() && !phrase.time)) return phrase;
    return folded(
        doubt_.prefers_second(phrase.position,
                              fmt::format("{} has a value for each day of the period", phrase.name))
            ? "average"
            : "last",
        phrase);
  }

  void write_figures() {
    setting_.period = time_;
    setting_.unit = question_.unit;
    const std::optional<Phrase> filter = take_filter();
    setting_.filter = filter ? &*filter : nullptr;
    if (time_ && !has_period()) setting_.dates = time_;
    const bool folds_all = !question_.unit.empty() || asks_for_usual_fold();
    for (Question::Attribute& attribute : question_.attributes) {
      if (folds_all) attribute.phrase = for_period(attribute.phrase, nullptr);
    }
    for (Question::Key& key : question_.order) {
      if (key.phrase) key.phrase = for_period(*key.phrase, &key);
    }
    write_conditions_on_figures();
    // What is still daily is shown for each day of one stock's period, or else on the latest.
    const bool shows_days =
        !question_.is_for_each || !(any_condition(takes_period) || !question_.order.empty());
    if (has_period() && shows_days && question_.asks == Asks::kValues) setting_.dates = time_;
    write_shown();
    if (!has_daily_part_) return require_use_of_time();
    const bool is_series =
        !time_ && question_.asks == Asks::kValues && !question_.verb.empty() && !has_several_times_;
    if (!is_series) add_dates(setting_.dates.value_or(Time{Time::Kind::kLatest}));
  }

  // In "the average since 2015 where year = 2016", the figure has a period already.
  void require_use_of_time() const {
    const auto uses_time = [&](const Phrase& phrase) { return takes_time(phrase, *time_); };
    if (question_.times.empty() || !question_.conditions.empty() || any_shown(uses_time)) return;
    throw Error(sqlstate::kSyntax, R"(it is not clear what "{}" is said of)", time_->as_period());
  }

  // The daily conditions, if they choose the days that an average or the like is taken over.
  std::optional<Phrase> take_filter() {
    const auto has_fold = [](const Phrase& phrase) {
      return any_phrase(phrase,
                        [](const Phrase& part) { return !part.fold.empty() && !part.length; });
    };
    const bool is_single = !question_.is_for_each && question_.unit.empty();
    if (!is_single &&
        (!any_shown(has_fold) || (question_.asks == Asks::kStocks && question_.verb.empty())))
      return {};
    std::vector<Phrase> daily;
    std::erase_if(question_.conditions, [&](const Phrase& condition) {
      const bool is_daily =
          is_single || !(needs_period(condition) || (condition.time && condition.time != time_) ||
                         condition.is_timeless);
      if (is_daily) daily.push_back(condition);
      return is_daily;
    });
    return daily.empty() ? std::nullopt : std::optional(join_phrases("and", std::move(daily)));
  }

  void write_conditions_on_figures() {
    const bool has_figures = any_shown(takes_period) || any_condition(takes_period);
    std::vector<Phrase> on_any_day;
    for (const Phrase& condition : question_.conditions) {
      const bool has_its_time = condition.time && (condition.time != time_ || has_figures);
      if (has_period() && !has_its_time && !takes_period(condition) && !condition.is_timeless &&
          (!has_figures || !time_->runs_to_latest())) {
        if (has_figures &&
            !doubt_.prefers_second(condition.position,
                                   "this may be meant of today, or of any day in the period")) {
          add_condition(writer_.write(condition, setting_));
        } else {
          on_any_day.push_back(condition);
          on_any_day.back().time.reset();
        }
      } else {
        add_condition(writer_.write(with_time_inside(condition), setting_));
      }
    }
    if (on_any_day.empty()) return;
    const bool is_never = on_any_day.size() == 1 && on_any_day.front().form == "not {1}";
    Phrase days =
        make_fold("count", is_never ? on_any_day.front().input() : join_phrases("and", on_any_day));
    days.name = "days";
    add_condition(
        writer_.write(make_condition(is_never ? "{1} = 0" : "{1} > 0", {days}), setting_));
    shown_by_default_ = days;
  }

  // "did not fall 5% in a day in 2016" denies that there was such a day.
  static Phrase with_time_inside(const Phrase& condition) {
    if (condition.form != "not {1}" || !condition.time) return condition;
    Phrase inner = condition.input();
    inner.time = condition.time;
    Phrase denial = make_condition("not {1}", {inner});
    denial.owner = condition.owner;
    return denial;
  }

  // "the RSI of IBM" and "which stocks are up" want one day, and not every day.
  bool wants_one_day() const {
    if (question_.asks == Asks::kStocks) return !question_.names_date && question_.verb != "graph";
    return question_.asks == Asks::kValues && question_.verb.empty() &&
           question_.conditions.empty() && (question_.order.empty() || question_.is_for_each) &&
           !any_shown([](const Phrase& phrase) { return phrase.is_plural; });
  }

  void write_days() {
    if (!time_ && wants_one_day()) time_ = Time{Time::Kind::kLatest};
    setting_.dates = setting_.period = time_;
    setting_.is_daily = true;
    // A day that only the prices can tell is written into each phrase.
    if (time_ && depends_on_prices(*time_)) phrase_time_ = time_;
    for (const Phrase& condition : question_.conditions) add_condition(write_phrase(condition));
    write_shown();
    if (time_ && has_daily_part_) add_dates(*time_);
  }

  Written write_phrase(const Phrase& phrase) {
    const Written written = writer_.write(phrase, setting_);
    return phrase_time_ && written.is_daily ? writer_.at_time(phrase, written, *phrase_time_)
                                            : written;
  }

  void add_condition(const Written& condition) {
    conditions_.push_back(condition.as(Binding::kAnd));
    has_daily_part_ |= condition.is_daily;
  }

  void add_dates(const Time& time) {
    if (!question_.tally.empty() && time.kind == Time::Kind::kLatest) {
      // The days of a count across stocks run on for as long as any one stock's.
      columns_.front().first = fmt::format("the last of ({}) today", columns_.front().first);
    } else if (std::string condition = time.as_condition(); !condition.empty()) {
      conditions_.push_back(std::move(condition));
    }
  }

  // With no attributes, the rows show what they are ordered by, or else what was tested.
  Phrase default_attribute() {
    for (const Question::Key& key : question_.order) {
      if (key.phrase && !(takes_period(*key.phrase) && has_daily_part_)) return *key.phrase;
    }
    if (shown_by_default_ && !has_daily_part_) return *shown_by_default_;
    for (const Phrase& condition : question_.conditions) {
      if (!condition.tests_input || (has_daily_part_ && !setting_.is_daily) ||
          (condition.time && condition.time != time_))
        continue;
      Phrase tested = condition.input();
      if (!tested.owner) tested.owner = condition.owner;
      const bool is_same_stock = !tested.owner || tested.owner == setting_.owner;
      if (is_same_stock && !tested.number &&
          writer_.write(tested, setting_).is_daily == has_daily_part_)
        return tested;
    }
    Phrase close = make_measure("close");
    if (has_daily_part_ || setting_.is_daily) return close;
    close = make_fold("last", close);
    close.name = "last close";
    return close;
  }

  void write_shown() {
    if (!question_.tally.empty()) return write_tally();
    if (question_.attributes.empty()) question_.attributes.push_back({default_attribute()});
    for (const auto& [phrase, alias, repeat] : question_.attributes) {
      const Written written = write_phrase(
          phrase.is_condition ? make_phrase("if {1} then 1 else 0", {phrase}) : phrase);
      has_daily_part_ |= written.is_daily;
      columns_.emplace_back(written.as(Binding::kOr), alias.empty() ? name_for(phrase) : alias);
    }
    for (const auto& [phrase, descending, column, is_superlative] : question_.order) {
      std::string key(column);
      if (phrase) {
        const Written written = write_phrase(*phrase);
        has_daily_part_ |= written.is_daily;
        key = written.as(Binding::kOr);
        for (const auto& [text, name] : columns_) {
          if (text == key && !name.empty()) key = name;
        }
      }
      keys_.push_back(std::move(key));
    }
  }

  void write_tally() {
    const std::string counted =
        conditions_.empty() ? "close > 0"
                            : fmt::format("{}", fmt::join(std::exchange(conditions_, {}), " and "));
    has_daily_part_ |= question_.conditions.empty();
    const size_t group = question_.stocks.find(' ');
    columns_.emplace_back(
        fmt::format("{}the {} of ({}) across stocks{}",
                    question_.tally == "percent" ? "100 * " : "",
                    question_.tally == "count" ? "count" : "share", counted,
                    group == std::string::npos ? "" : question_.stocks.substr(group)),
        question_.tally == "count" ? "stocks" : question_.tally);
    question_.is_for_each = false;
  }

  // The user's own words, unless the exact language would take them for something else.
  std::string name_for(const Phrase& phrase) const {
    std::string name = snake_case(phrase.name);
    if (phrase.is_condition) name = "is_true";
    if (name.empty() || phrase.form == "{name}" || phrase.is_stock) return "";
    if (question_.owners.size() > 1 && phrase.owner)
      name = snake_case(phrase.owner->name + " " + name);
    if (has_several_times_ && phrase.time) name = snake_case(name + " " + phrase.time->as_period());
    const auto is_its_name = [&](const Owner& owner) { return snake_case(owner.name) == name; };
    const bool is_taken =
        is_in_list(name, "date symbol event step stock when macd macd_signal") ||
        catalog_.find_property(name) || parse_double(name) || name.size() > kLongestName ||
        std::ranges::any_of(question_.owners, is_its_name) ||
        std::ranges::count(columns_, name, &std::pair<std::string, std::string>::second) != 0 ||
        std::ranges::count(question_.attributes, name, &Question::Attribute::alias) != 0;
    return is_taken ? "" : name;
  }

  std::string joined() {
    std::string text;
    if (question_.is_for_each)
      text = fmt::format("for each {} ", question_.stocks.empty() ? "stock" : question_.stocks);
    text += question_.verb == "graph" || question_.verb == "summarize" ? question_.verb : "select";
    for (size_t i = 0; i < columns_.size(); ++i) {
      const auto& [column, name] = columns_[i];
      (text += i == 0 ? " " : ", ") += column;
      if (!name.empty()) text += " as " + name;
      if (i < question_.attributes.size()) text += question_.attributes[i].repeat;
    }
    if (question_.summary_key) text += " by " + write_phrase(*question_.summary_key).text;
    if (!conditions_.empty()) text += fmt::format(" when {}", fmt::join(conditions_, " and "));
    return text + question_.once_in + order_and_limit() + question_.ending;
  }

  // "top 5 by close", or "order by close desc limit 5".
  std::string order_and_limit() const {
    const bool is_for_each_date =
        question_.is_top && has_daily_part_ && !(setting_.dates && !setting_.dates->is_period());
    if (is_for_each_date && setting_.is_daily) {
      return fmt::format(" {} {} by {}", question_.order.front().descending ? "top" : "bottom",
                         *question_.limit, keys_.front());
    }
    std::string text;
    for (size_t i = 0; i < keys_.size(); ++i) {
      text += fmt::format("{}{} {}", i == 0 ? " order by " : ", ", keys_[i],
                          question_.order[i].descending ? "desc" : "asc");
    }
    if (question_.limit) {
      const bool is_for_each_stock =
          question_.is_limit_for_each ||
          (question_.is_for_each && question_.asks == Asks::kDays && !question_.stocks.empty());
      text += fmt::format(" limit {}{}{}", *question_.limit,
                          question_.offset == 0 ? "" : fmt::format(" offset {}", question_.offset),
                          is_for_each_stock ? " for each stock" : "");
    }
    return text;
  }

  Question question_;
  const language::Catalog& catalog_;
  Doubt& doubt_;
  Writer writer_;
  Setting setting_;
  std::optional<Time> time_;
  std::optional<Time> phrase_time_;
  bool has_several_times_ = false;
  bool has_daily_part_ = false;
  std::optional<Phrase> shown_by_default_;
  std::vector<std::pair<std::string, std::string>> columns_;  // with their names
  std::vector<std::string> conditions_;
  std::vector<std::string> keys_;
};

}  // namespace

std::string write_question(Question question, const language::Catalog& catalog, Doubt& doubt) {
  return Sentence(std::move(question), catalog, doubt).write();
}

std::string write_definition(const Phrase& body, const language::Catalog& catalog, Doubt& doubt) {
  Setting setting{{}, true};
  setting.is_daily = body.is_condition && !body.time;
  return Writer(catalog, doubt).write(body, setting).text;
}

}  // namespace mimsy::english
