// Writes a question that gives each stock one figure for a period, or for each unit of it.
#include "mimsy/english/sentence.h"

namespace mimsy::english {
namespace {

using Asks = Question::Asks;
using Binding = Written::Binding;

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

}  // namespace

// Whether each stock gets one row for a period, or for each unit of it.
bool Sentence::is_about_figures() {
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
bool Sentence::asks_for_usual_fold() const {
  return question_.verb.empty() && question_.order.empty() &&
         std::ranges::all_of(question_.attributes, [](const Question::Attribute& each) {
           return !usual_fold(each.phrase).empty() && !each.phrase.is_plural &&
                  each.phrase.unit.empty();
         });
}

// A daily phrase that has to stand for a period.
Phrase Sentence::for_period(const Phrase& phrase, const Question::Key* key) {
  const std::optional<Time>& time = phrase.time ? phrase.time : time_;
  if (takes_period(phrase) || (question_.unit.empty() && !(time && time->is_period())))
    return phrase;
  std::string_view fold = usual_fold(phrase);
  if (key != nullptr && key->is_superlative) {
    const bool may_be_total = fold == "sum" && !phrase.is_plural && question_.asks == Asks::kStocks;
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

// Writes a question whose dates are a period, as in "the return of IBM in 2017".
void Sentence::write_figures() {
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
void Sentence::require_use_of_time() const {
  const auto uses_time = [&](const Phrase& phrase) { return takes_time(phrase, *time_); };
  if (question_.times.empty() || !question_.conditions.empty() || any_shown(uses_time)) return;
  throw Error(sqlstate::kSyntax, R"(it is not clear what "{}" is said of)", time_->as_period());
}

// The daily conditions, if they choose the days that an average or the like is taken over.
std::optional<Phrase> Sentence::take_filter() {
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

// A daily condition in a period, as in "stocks that fell 5% in a day in 2016", is of any day in it.
void Sentence::write_conditions_on_figures() {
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
  add_condition(writer_.write(make_condition(is_never ? "{1} = 0" : "{1} > 0", {days}), setting_));
  shown_by_default_ = days;
}

// "did not fall 5% in a day in 2016" denies that there was such a day.
Phrase Sentence::with_time_inside(const Phrase& condition) {
  if (condition.form != "not {1}" || !condition.time) return condition;
  Phrase inner = condition.input();
  inner.time = condition.time;
  Phrase denial = make_condition("not {1}", {inner});
  denial.owner = condition.owner;
  return denial;
}

}  // namespace mimsy::english
