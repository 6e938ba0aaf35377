// Decides what a question's dates are for: to choose rows, or to be the period of figures.
#include "mimsy/english/sentence.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using Asks = Question::Asks;
using Binding = Written::Binding;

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

}  // namespace

bool takes_period(const Phrase& phrase) { return any_phrase(phrase, &Phrase::takes_period); }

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

Sentence::Sentence(Question question, const language::Catalog& catalog, Doubt& doubt)
    : question_(std::move(question)),
      catalog_(catalog),
      doubt_(doubt),
      writer_(catalog, doubt, question_.currency) {
  for (const Phrase& condition : std::exchange(question_.conditions, {}))
    add_conjuncts(condition, question_.conditions);
}

std::string Sentence::write() {
  if (question_.offset != 0 && !question_.limit) {
    throw Error(sqlstate::kSyntax,
                "a place such as \"second\" needs one stock or day to be asked for");
  }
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

// Nothing that was named may be left out.
void Sentence::require_every_owner(const std::string& text) const {
  constexpr std::string_view kGaps = " \"'(),+-*/^<>=!";
  const std::string written = lower(text);
  const std::vector<std::string_view> words = split(written, kGaps);
  for (const Owner& owner : question_.owners) {
    const std::string name = lower(owner.name);
    const auto is_written = [&](std::string_view part) {
      return std::ranges::count(words, part) != 0;
    };
    if (!std::ranges::all_of(split(name, kGaps), is_written))
      throw Error(sqlstate::kSyntax, "it is not clear what this question asks of {}", owner.name);
  }
}

// The question's time is that which stands by itself, or else the only one that its phrases have.
void Sentence::find_times() {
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

// In "the return in 2016 and the return in 2017" the times differ, so the question has none.
void Sentence::take_time_of_phrases() {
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
void Sentence::go_across_stocks() {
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
      if (time_->kind == Time::Kind::kLatest) each.time = Time{Time::Kind::kLast, {}, {"1", "day"}};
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
bool Sentence::is_tried_on_each_stock() const {
  const auto is_of_a_stock = [](const Phrase& phrase) {
    return !any_phrase(phrase, [](const Phrase& part) { return part.is_across || part.is_exact; });
  };
  if (!any_shown(is_of_a_stock))
    return question_.attributes.empty() && any_condition(is_of_a_stock);
  return !question_.conditions.empty() || !question_.order.empty() || question_.is_limit_for_each;
}

// "what was the close of IBM in 2017" asks for one value of a daily series.
bool Sentence::wants_one_of_many_days() const {
  return question_.wants_one && has_period() && question_.conditions.empty() &&
         question_.order.empty() && question_.unit.empty() && !any_shown([](const Phrase& phrase) {
           return takes_period(phrase) || phrase.is_plural || !phrase.unit.empty() ||
                  !usual_fold(phrase).empty();
         });
}

bool Sentence::has_return_with_no_time() const {
  return !time_ && !has_several_times_ && question_.verb.empty() && question_.asks != Asks::kDays &&
         question_.unit.empty() &&
         (question_.asks == Asks::kStocks || question_.conditions.empty()) &&
         any_shown([](const Phrase& phrase) {
           return phrase.is("return") && phrase.takes_period() && phrase.unit.empty() &&
                  !phrase.is_plural;
         });
}

// "the best day of each year" is the day that equals its year's max.
void Sentence::choose_day_in_each_unit() {
  if (question_.order.size() != 1 || !question_.order.front().phrase || question_.limit != 1 ||
      !question_.conditions.empty()) {
    throw Error(sqlstate::kUnsupported, R"(only the highest or lowest day can be found "by {}")",
                question_.unit);
  }
  const Question::Key key = std::exchange(question_.order, {}).front();
  question_.limit.reset();
  Phrase daily = *key.phrase;
  daily.time.reset();
  Phrase test =
      make_condition(fmt::format("{{1}} = the {} of {{1}} {} by {}", key.descending ? "max" : "min",
                                 time_.value_or(Time{Time::Kind::kDates}).as_period(),
                                 std::exchange(question_.unit, {})),
                     {daily});
  test.tests_input = true;
  question_.conditions.push_back(std::move(test));
}

// "the RSI of IBM" and "which stocks are up" want one day, and not every day.
bool Sentence::wants_one_day() const {
  if (question_.asks == Asks::kStocks) return !question_.names_date && question_.verb != "graph";
  return question_.asks == Asks::kValues && question_.verb.empty() &&
         question_.conditions.empty() && (question_.order.empty() || question_.is_for_each) &&
         !any_shown([](const Phrase& phrase) { return phrase.is_plural; });
}

// Writes a question whose dates choose rows, as in "the close of IBM in 2017".
void Sentence::write_days() {
  if (!time_ && wants_one_day()) time_ = Time{Time::Kind::kLatest};
  setting_.dates = setting_.period = time_;
  setting_.is_daily = true;
  // A day that only the prices can tell is written into each phrase.
  if (time_ && depends_on_prices(*time_)) phrase_time_ = time_;
  for (const Phrase& condition : question_.conditions) add_condition(write_phrase(condition));
  write_shown();
  if (time_ && has_daily_part_) add_dates(*time_);
}

Written Sentence::write_phrase(const Phrase& phrase) {
  const Written written = writer_.write(phrase, setting_);
  return phrase_time_ && written.is_daily ? writer_.at_time(phrase, written, *phrase_time_)
                                          : written;
}

void Sentence::add_condition(const Written& condition) {
  conditions_.push_back(condition.as(Binding::kAnd));
  has_daily_part_ |= condition.is_daily;
}

void Sentence::add_dates(const Time& time) {
  if (!question_.tally.empty() && time.kind == Time::Kind::kLatest) {
    // The days of a count across stocks run on for as long as any one stock's.
    columns_.front().first = fmt::format("the last of ({}) today", columns_.front().first);
  } else if (std::string condition = time.as_condition(); !condition.empty()) {
    conditions_.push_back(std::move(condition));
  }
}

std::string write_question(Question question, const language::Catalog& catalog, Doubt& doubt) {
  return Sentence(std::move(question), catalog, doubt).write();
}

std::string write_daily(const Phrase& formula, const language::Catalog& catalog, Doubt& doubt) {
  Setting setting{{}, true};
  setting.is_daily = true;
  // To such a formula, any day is today.
  setting.rolls = true;
  setting.dates = Time{Time::Kind::kLatest};
  return Writer(catalog, doubt).write(formula, setting).text;
}

std::string write_definition(const Phrase& body, const language::Catalog& catalog, Doubt& doubt) {
  Setting setting{{}, true};
  setting.is_daily = body.is_condition && !body.time;
  return Writer(catalog, doubt).write(body, setting).text;
}

}  // namespace mimsy::english
