// Writes a phrase in the exact language.
#include "mimsy/english/writer.h"

#include "mimsy/english/names.h"
#include "mimsy/english/sentence.h"
#include "mimsy/interrupt.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/series/calendar.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using enum Written::Binding;

// Each phrase's text is copied into those around it, so this bounds the time that a question takes.
constexpr size_t kMostWrittenBytes = 20 * language::kLongestQuery;

// How tightly a word or sign of the exact language holds what is beside it.
Written::Binding binding_of(std::string_view word) {
  if (word.empty() || word == "then" || word == "else" || word == "if") return kChoice;
  if (word == "or") return kOr;
  if (word == "and") return kAnd;
  if (word == "+" || word == "-") return kSum;
  if (word == "*" || word == "/") return kProduct;
  if (is_in_list(word, "ago later ^ across among")) return kSuffixed;
  return is_in_list(word, "not < <= = != >= > is crosses") ? kTest : kOperand;
}

Written::Binding binding_of_form(std::string_view form) {
  Written::Binding loosest = kOperand;
  int depth = 0;
  for (const std::string_view word : split(form, " ")) {
    if (depth == 0) loosest = std::min(loosest, binding_of(word));
    depth += static_cast<int>(std::ranges::count(word, '(') - std::ranges::count(word, ')'));
  }
  return loosest;
}

// How tightly an input must bind, to stand between these parts of a form.
Written::Binding binding_between(std::string_view before, std::string_view after) {
  const auto tighter = [](Written::Binding binding) {
    if (binding == kChoice) return kOr;
    if (binding == kSuffixed) return kOperand;
    return std::min(static_cast<Written::Binding>(static_cast<int>(binding) + 1), kOperand);
  };
  const bool is_first = before.empty() || before.ends_with('(') || before.ends_with(", ");
  const bool is_last = after.empty() || after.starts_with(')') || after.starts_with(',');
  before.remove_suffix(before.ends_with(' ') ? 1 : 0);
  const std::string_view left = before.substr(before.rfind(' ') + 1);
  const std::string_view right =
      after.substr(std::min<size_t>(1, after.size()), after.find(' ', 1) - 1);
  const Written::Binding on_right = binding_of(right);
  const bool is_arithmetic = on_right == kSum || on_right == kProduct;
  const Written::Binding for_right = is_arithmetic ? on_right : tighter(on_right);
  return std::max(is_first ? kChoice : tighter(binding_of(left)), is_last ? kChoice : for_right);
}

std::string window_of(const Phrase& phrase, const Length& length, std::string_view bars) {
  return fmt::format("{}{} {} ", phrase.looks_ahead ? "next " : "", length.count,
                     length.unit == "day" && !bars.empty() ? "bar" : length.unit);
}

std::string_view name_or_it(const Phrase& phrase) {
  return phrase.name.empty() ? std::string_view("this") : phrase.name;
}

// A fold's input on just those days that pass the filter.
Phrase filtered_input(std::string_view fold, const Phrase& input, const Phrase& filter) {
  if (fold == "count") return input.is_condition ? join_phrases("and", {input, filter}) : filter;
  if (input.is_condition)
    return make_condition("(if {1} then (if {2} then 1 else 0)) = 1", {filter, input});
  return make_phrase("if {1} then {2}", {filter, input});
}

}  // namespace

Writer::Cover Writer::cover_with_no_period(const Phrase& phrase, const Setting& setting) {
  const bool is_on_one_day = phrase.time || setting.dates;
  if (phrase.reach == Reach::kChange) return {window_of(phrase, {"1", "day"}, {})};
  if ((phrase.reach == Reach::kSoFar || phrase.may_be_running) &&
      (setting.is_daily || is_on_one_day))
    return {};
  if (phrase.reach == Reach::kSoFar ||
      (!is_on_one_day &&
       (phrase.reach == Reach::kAllDays || setting.means_all_days || setting.filter != nullptr))) {
    return {"", Time{Time::Kind::kDates}};
  }
  const std::string why = fmt::format("{} has no window or period", name_or_it(phrase));
  if (setting.is_daily || is_on_one_day) {
    const bool is_long = doubt_.prefers_second(phrase.position, why);
    return {window_of(phrase, is_long ? Length{"1", "year"} : Length{"20", "day"}, {})};
  }
  return {"", doubt_.prefers_second(phrase.position, why)
                  ? Time{Time::Kind::kDates}
                  : Time{Time::Kind::kLast, {}, {"1", "year"}}};
}

// A change over a period starts at the close before it. But one "since 9 March" is often meant from
// the close of that day.
Time Writer::with_its_base(const Phrase& phrase, Time period) {
  constexpr int kFriday = 5;
  const Day first = period.dates.first;
  const bool is_change = phrase.reach == Reach::kChange || phrase.is("cagr");
  if (is_change && period.starts_on_named_day && weekday_of(first) <= kFriday &&
      start_of_period(first, {1, 0}) != first &&
      !doubt_.prefers_second(
          phrase.position,
          fmt::format("the change may start at the close of {}, or at the close before",
                      format_day(first)))) {
    ++period.dates.first;
  }
  return period;
}

Writer::Cover Writer::cover_of(const Phrase& phrase, const Setting& setting) {
  if (phrase.reach == Reach::kDay && phrase.length) {
    throw Error(sqlstate::kSyntax, "{} takes no window", name_or_it(phrase))
        .with_hint(R"(Say what to take over it, as in "the 20 day average volume".)")
        .at(phrase.position);
  }
  if (phrase.reach == Reach::kDay || (phrase.is_running && !phrase.length)) return {};
  if (phrase.length) return {window_of(phrase, *phrase.length, setting.bars)};
  if (phrase.reach == Reach::kWindow) {
    const bool is_long =
        doubt_.prefers_second(phrase.position, fmt::format("{} has no window", name_or_it(phrase)));
    return {window_of(phrase, {is_long ? "200" : "50", "day"}, setting.bars)};
  }
  std::optional<Time> period = phrase.time ? phrase.time : setting.period;
  if (period && !period->is_period()) period.reset();
  // In a condition on days, "up 5% in 2008" is said of a day in 2008.
  const bool is_of_a_day = setting.is_daily && phrase.reach != Reach::kAllDays &&
                           !phrase.is_time_its_own && setting.unit.empty();
  if (phrase.reach == Reach::kChange && !phrase.unit.empty())
    return {"", period.value_or(Time{Time::Kind::kDates}), phrase.unit};
  if (is_of_a_day || (phrase.reach == Reach::kSoFar && !phrase.time && setting.is_daily))
    period.reset();
  if (period && !setting.means_all_days) period = with_its_base(phrase, *period);
  if (!setting.unit.empty() && !phrase.is_time_its_own)
    return {"", period.value_or(Time{Time::Kind::kDates}), setting.unit};
  return period ? Cover{"", period} : cover_with_no_period(phrase, setting);
}

Setting Writer::setting_inside(const Phrase& phrase, Setting setting, const Cover& cover) const {
  if (phrase.is_across) {
    setting.owner.reset();
    setting.has_stock = true;
    setting.filter = nullptr;
  }
  if (phrase.time) setting.period = phrase.time;
  if (phrase.reach == Reach::kDay) return setting;
  // A fold of a unit, as in "the number of months", takes a figure for each.
  setting.unit = phrase.fold.empty() ? "" : phrase.unit;
  setting.period = cover.period;
  setting.dates = cover.period ? cover.period : Time{Time::Kind::kLatest};
  setting.is_daily = true;
  setting.filter = nullptr;
  return setting;
}

std::string Writer::conversion_of(std::string_view property) const {
  if (currency_.empty()) return "";
  const bool converts = is_in_list(property, "stock ret") || language::is_money(property) ||
                        language::find_definition(catalog_, property);
  return converts ? " in " + currency_ : "";
}

std::string Writer::property(std::string_view name, const Phrase& phrase,
                             const Setting& setting) const {
  const std::string bars = setting.bars.empty() ? "" : fmt::format("{}ly ", setting.bars);
  if (name == "market") return bars + market_in(catalog_).name + conversion_of("stock");
  if (!setting.owner && !setting.has_stock) {
    throw Error(sqlstate::kSyntax, "this question does not say which stock it is about")
        .with_hint(R"(Name one, or begin with "for each stock" or "which stocks".)")
        .at(phrase.position);
  }
  if (setting.owner && setting.owner->is_portfolio) {
    return fmt::format("{}portfolio {} of {}{}", bars,
                       name == "stock" || name == "close" ? "value" : name, setting.owner->name,
                       conversion_of("stock"));
  }
  if (name == "stock")
    return bars + (setting.owner ? setting.owner->name : "stock") + conversion_of(name);
  std::string written(name);
  if (name == "adjusted") written = catalog_.find_property("adj_close") ? "adj_close" : "close";
  // The highest price of a source that has only closes is its highest close.
  if (name.ends_with('?')) {
    written.pop_back();
    if (!catalog_.find_property(written)) written = "close";
  }
  return bars + written + (setting.owner ? " of " + setting.owner->name : "") +
         conversion_of(written);
}

Written Writer::write_input(const Phrase& phrase, size_t place, const Setting& setting,
                            const Cover& cover) {
  const Setting inside = setting_inside(phrase, setting, cover);
  if (setting.filter == nullptr || phrase.reach == Reach::kDay || !cover.period)
    return write(phrase.input(place), inside);
  if (phrase.fold.empty()) {
    throw Error(sqlstate::kUnsupported, "{} cannot be taken over just some days",
                name_or_it(phrase))
        .at(phrase.position);
  }
  return write(filtered_input(phrase.fold, phrase.input(place), *setting.filter), inside);
}

// Any gap of a form but an input, such as {w} or {close}.
Written Writer::write_gap(std::string_view gap, const Phrase& phrase, const Setting& setting,
                          const Cover& cover) const {
  if (gap == "w") return {cover.window};
  if (gap == "text") return {phrase.text};
  if (gap == "p") {
    std::string period = cover.period ? " " + cover.period->as_period() : "";
    if (!cover.unit.empty()) period += fmt::format(" by {}", cover.unit);
    return {period};
  }
  if (gap == "of") {
    return {(setting.owner ? " of " + setting.owner->name : "") + conversion_of("stock"), kOperand,
            true};
  }
  return {property(gap == "name" ? phrase.text : gap, phrase, setting), kOperand, true};
}

// Writes a phrase's form with its gaps filled in. An input that comes twice is written once.
Written Writer::fill(const Phrase& phrase, const Setting& setting, const Cover& cover) {
  const std::string_view form = phrase.form;
  Written result{"", binding_of_form(form), !cover.window.empty()};
  std::vector<std::optional<Written>> inputs(phrase.inputs.size());
  for (size_t done = 0; done < form.size();) {
    const size_t open = std::min(form.find('{', done), form.size());
    result.text += form.substr(done, open - done);
    if (open == form.size()) break;
    done = form.find('}', open) + 1;
    const std::string_view gap = form.substr(open + 1, done - open - 2);
    if (is_digit(gap.front())) {
      const size_t place = static_cast<size_t>(*parse_double(gap)) - 1;
      std::optional<Written>& input = inputs.at(place);
      if (!input) input = write_input(phrase, place, setting, cover);
      result.text += input->as(binding_between(form.substr(0, open), form.substr(done)));
      result.is_daily |= input->is_daily;
    } else {
      const Written part = write_gap(gap, phrase, setting, cover);
      result.text += part.text;
      result.is_daily |= part.is_daily;
    }
  }
  if (form == "{1}") result.binding = inputs.front()->binding;
  if (phrase.is_exact) result.binding = phrase.is_condition ? kTest : kOr;
  if (phrase.has_text() && phrase.inputs.empty()) result.is_daily = !phrase.number;
  if (cover.period) result = {result.text, std::min(result.binding, kSuffixed), false};
  if (phrase.reach != Reach::kDay && !cover.period) result.is_daily = true;
  return result;
}

// Nothing if the phrase's time is not one that can be counted from each day.
std::optional<Written> Writer::write_rolling(const Phrase& phrase, const Setting& setting) {
  using enum Time::Kind;
  const Time time = *phrase.time;
  if (time.kind != kYesterday && time.kind != kLast && time.kind != kPrevious) return {};
  Phrase timeless = phrase;
  timeless.time.reset();
  if (time.kind == kYesterday) {
    Phrase before = make_phrase(
        phrase.is_condition ? "(if {1} then 1 else 0) 1 day ago = 1" : "{1} 1 day ago", {timeless});
    return write(before, setting);
  }
  // In "down 5% last month", the time is that of the change which the condition tests.
  if (!phrase.takes_period() && !phrase.inputs.empty() && phrase.input().takes_period()) {
    Phrase input = phrase.input();
    input.time = time;
    timeless.inputs.front() = std::make_shared<Phrase>(std::move(input));
    return write(timeless, setting);
  }
  if (phrase.is_condition) {
    if (time.kind != kLast) return {};
    return write(
        make_condition(fmt::format("the {}count of {{1}} > 0", window_of(phrase, time.length, {})),
                       {timeless}),
        setting);
  }
  if (const std::string_view fold = usual_fold(phrase);
      phrase.reach == Reach::kDay && (!fold.empty() || time.kind == kPrevious))
    timeless = make_fold(fold.empty() ? "last" : fold, timeless);
  if (!timeless.takes_period()) return {};
  if (time.kind == kLast) {
    timeless.length = time.length;
    return write(timeless, setting);
  }
  // A figure comes on its period's last day, and is that of the period before from the next day on.
  const std::string figure = fill(timeless, setting, {"", Time{kDates}, time.length.unit}).text;
  return Written{fmt::format("(the last known ({})) 1 day ago", figure), kSuffixed, true};
}

Written Writer::write(const Phrase& phrase, Setting setting) {
  check_interrupt();
  if (phrase.owner) setting.owner = phrase.owner;
  if (setting.rolls && phrase.time) {
    if (std::optional<Written> rolling = write_rolling(phrase, setting)) return std::move(*rolling);
  }
  if (phrase.time && phrase.is_condition && setting.is_daily && phrase.reach == Reach::kDay &&
      phrase.time != setting.dates && phrase.time->is_period()) {
    Phrase daily = phrase;
    const Phrase dates = make_exact_condition(std::exchange(daily.time, {})->as_condition());
    return write(dates.text.empty() ? daily : join_phrases("and", {daily, dates}), setting);
  }
  const bool makes_bars = phrase.reach != Reach::kChange && phrase.fold.empty();
  if (makes_bars && !phrase.unit.empty()) setting.bars = phrase.unit;
  const std::optional<Time>& time = phrase.time ? phrase.time : setting.period;
  if (phrase.may_be_of_a_day && !phrase.length && setting.unit.empty() &&
      (setting.is_daily || !time || !time->is_period())) {
    Phrase of_day = make_phrase("{drawdown} / 100");
    of_day.time = phrase.time;
    of_day.position = phrase.position;
    return write(of_day, setting);
  }
  const Cover cover = cover_of(phrase, setting);
  const bool is_daily_return = cover.window == "1 day " && phrase.is("return") &&
                               phrase.input().form == "{stock}" && setting.bars.empty();
  Written result = is_daily_return ? fill({"{ret}", {}, {}, {}, phrase.position}, setting, {})
                                   : fill(phrase, setting, cover);
  bytes_ += result.text.size();
  if (bytes_ > kMostWrittenBytes || result.text.size() > language::kLongestQuery) {
    throw Error(sqlstate::kTooComplex, "question is too long once it is written out")
        .at(phrase.position);
  }
  if (phrase.time && result.is_daily && phrase.time != setting.dates)
    return at_time(phrase, result, *phrase.time);
  return result;
}

Written Writer::at_time(const Phrase& phrase, const Written& daily, const Time& time) {
  if (time.is_period()) {
    if (phrase.is_condition)
      return {fmt::format("the count of ({}) {} > 0", daily.text, time.as_period()), kTest};
    throw Error(sqlstate::kSyntax, "{} has a value for each day, and not one for a period",
                name_or_it(phrase))
        .with_hint(R"(Name a day, or put "average", "highest" or "lowest" before it.)")
        .at(phrase.position);
  }
  const std::string value =
      phrase.is_condition ? fmt::format("(if {} then 1 else 0)", daily.text) : daily.as(kOperand);
  const std::string figure = fmt::format(
      "the {} of {} {}", time.kind == Time::Kind::kStartOf ? "first" : "last",
      time.kind == Time::Kind::kYesterday ? "(" + value + " 1 day ago)" : value, time.as_period());
  return phrase.is_condition ? Written{figure + " = 1", kTest} : Written{figure, kSuffixed};
}

}  // namespace mimsy::english
