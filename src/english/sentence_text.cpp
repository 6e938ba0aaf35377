// Chooses and names the columns of a statement, and joins its parts into one text.
#include <fmt/format.h>

#include "mimsy/english/sentence.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using Asks = Question::Asks;
using Binding = Written::Binding;

}  // namespace

// With no attributes, the rows show what they are ordered by, or else what was tested.
Phrase Sentence::default_attribute() {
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

// Writes the columns, and the keys that order the rows.
void Sentence::write_shown() {
  if (!question_.tally.empty()) return write_tally();
  if (question_.attributes.empty()) question_.attributes.push_back({default_attribute()});
  for (const auto& [phrase, alias, repeat] : question_.attributes) {
    const Written written =
        write_phrase(phrase.is_condition ? make_phrase("if {1} then 1 else 0", {phrase}) : phrase);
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

// "how many stocks fell" has one column, which counts the stocks that meet the conditions.
void Sentence::write_tally() {
  const std::string counted =
      conditions_.empty() ? "close > 0"
                          : fmt::format("{}", fmt::join(std::exchange(conditions_, {}), " and "));
  has_daily_part_ |= question_.conditions.empty();
  const size_t group = question_.stocks.find(' ');
  columns_.emplace_back(
      fmt::format("{}the {} of ({}) across stocks{}", question_.tally == "percent" ? "100 * " : "",
                  question_.tally == "count" ? "count" : "share", counted,
                  group == std::string::npos ? "" : question_.stocks.substr(group)),
      question_.tally == "count" ? "stocks" : question_.tally);
  question_.is_for_each = false;
}

// The user's own words, unless the exact language would take them for something else.
std::string Sentence::name_for(const Phrase& phrase) const {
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

std::string Sentence::joined() {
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
std::string Sentence::order_and_limit() const {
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

}  // namespace mimsy::english
