// Matches a clause of a backtest against a form that has slots.
#include "mimsy/english/rewriting.h"

#include <fmt/format.h>

#include "mimsy/interrupt.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

constexpr Pattern kNextInList = ", and?|and";

std::optional<std::string> accept_synonym(Words& words, std::span<const Synonym> synonyms) {
  const Synonym* found = words.accept(synonyms);
  return found != nullptr ? std::optional(std::string(found->exact)) : std::nullopt;
}

}  // namespace

std::span<const Synonym> signal_verbs() {
  static constexpr auto kVerbs = std::to_array<Synonym>(
      {{"buy/buying/enter/long|go/going/enter long|get in", "buy"},
       {"sell/selling/exit/exiting|go flat|go/move to cash|get out|close position|exit long",
        "sell"},
       {"short/shorting|go/going/sell/enter short", "short"},
       {"cover/covering|buy to cover|exit short", "cover"}});
  return kVerbs;
}

std::span<const Synonym> limit_names() {
  static constexpr auto kLimits =
      std::to_array<Synonym>({{"stop loss?|stoploss|hard/fixed stop", "stop loss"},
                              {"trailing stop loss?", "trailing stop"},
                              {"take profit/profits|profit? target", "take profit"}});
  return kLimits;
}

ClauseMatcher::ClauseMatcher(language::Request clause, const language::Catalog& catalog,
                             std::span<const std::string> variables)
    : clause_(std::move(clause)),
      catalog_(catalog),
      variables_(variables),
      words_(words_of(clause_, catalog)),
      names_(words_, catalog) {}

std::optional<std::vector<std::string>> ClauseMatcher::match(std::string_view form) {
  words_.go_back_to(0);
  slots_.clear();
  return match_from(form) ? std::optional(slots_) : std::nullopt;
}

bool ClauseMatcher::match_from(std::string_view form) {
  if (form.empty()) return words_.at_end();
  const std::string_view part = form.substr(0, form.find(' '));
  const std::string_view rest = form.substr(std::min(part.size() + 1, form.size()));
  if (part == "<x>") return match_any_words(rest);
  const size_t start = words_.index();
  if (part.size() > 2 && part.starts_with('<') && part.ends_with('>')) {
    std::optional<std::string> text = accept_slot(part);
    if (!text) return false;
    slots_.push_back(std::move(*text));
    return match_from(rest);
  }
  const size_t count = words_.longest_match(part, 0);
  words_.go_back_to(start + count);
  return (count != 0 || part.ends_with('?')) && match_from(rest);
}

// A form has at most two of these slots, and a clause that is matched is short.
bool ClauseMatcher::match_any_words(std::string_view rest) {
  check_interrupt();
  const size_t start = words_.index();
  const size_t slot = slots_.size();
  for (size_t end = start + 1; !words_.at_end(); words_.go_back_to(end++)) {
    words_.go_back_to(end);
    if (words_.is_in_parentheses() || (rest.empty() && !words_.at_end())) continue;
    slots_.resize(slot + 1);
    if (!match_from(rest)) continue;
    words_.go_back_to(end);
    slots_[slot] = typed_since(start);
    return true;
  }
  return false;
}

std::string ClauseMatcher::typed_since(size_t first) const {
  const Word& word = words_.last(words_.index() - first);
  const size_t begin = word.lead - (word.is_money && word.lead == word.begin ? 1 : 0);
  return std::string(clause_.text.substr(begin, words_.last().end - begin));
}

std::optional<std::string> ClauseMatcher::accept_slot(std::string_view slot) {
  constexpr Pattern kRelation =
      "be/go/get/move/rise/fall/drop/cross? back? above/below/over/under|>/</>=/<=|be? "
      "more/less/greater than";
  const size_t start = words_.index();
  if (slot == "<w>") return words_.at_end() ? std::nullopt : std::optional(words_.take().text);
  if (slot == "<n>") return accept_number();
  if (slot == "<verb>") return accept_synonym(words_, signal_verbs());
  if (slot == "<limit>") return accept_synonym(words_, limit_names());
  if (slot == "<relation>")
    return words_.accept(kRelation) ? std::optional(typed_since(start)) : std::nullopt;
  if (slot == "<symbol>") return accept_symbol();
  if (slot == "<symbols>") return accept_symbols();
  if (slot == "<mix>") return accept_mix();
  if (slot == "<days>") return accept_days();
  if (slot == "<unit>") return accept_unit();
  return slot == "<dates>" ? accept_dates() : accept_recurring(words_);
}

std::optional<std::string> ClauseMatcher::accept_number() {
  if (!words_.peek().is_number() && !position_in(variables_, words_.peek().lower)) return {};
  return words_.take().text;
}

std::optional<std::string> ClauseMatcher::accept_symbol() {
  const auto [owner, count] = names_.owner_at();
  if (count == 0 || owner.is_portfolio) return {};
  words_.skip(count);
  return owner.name;
}

std::optional<std::string> ClauseMatcher::accept_symbols() {
  const bool has_parentheses = words_.accept("(");
  std::optional<std::string> list = accept_symbol();
  while (list && words_.comes(kNextInList) && names_.owner_comes(words_.match(kNextInList))) {
    words_.accept(kNextInList);
    *list += ", " + accept_symbol().value_or("");
  }
  return list && list->find(',') != std::string::npos && (!has_parentheses || words_.accept(")"))
             ? list
             : std::nullopt;
}

std::optional<std::string> ClauseMatcher::accept_share() {
  if (!words_.comes("%/percent", 1)) return {};
  std::optional<std::string> share = accept_number();
  words_.accept("%/percent in/of?");
  return share;
}

// "60% a and 40% b", "a 60%, b 40%", "60/40 a and b", or "a, b and c". Cash is what is left over.
std::optional<std::string> ClauseMatcher::accept_mix() {
  std::vector<std::string> shares;
  while (words_.peek().is_number() && (words_.peek(1).text == "/" || words_.last().text == "/")) {
    shares.push_back(words_.take().text);
    if (words_.peek().text == "/") words_.skip(1);
  }
  words_.accept("mix/portfolio of");
  std::vector<std::string> holdings;
  do {
    std::optional<std::string> share =
        holdings.size() < shares.size() ? shares[holdings.size()] : accept_share();
    if (share && words_.accept("cash")) continue;
    const std::optional<std::string> symbol = accept_symbol();
    if (!symbol) return {};
    if (!share) share = accept_share();
    holdings.push_back(share ? fmt::format("{}% {}", *share, *symbol) : *symbol);
  } while (words_.accept(kNextInList));
  if (holdings.empty() || holdings.size() + 1 < shares.size()) return {};
  return fmt::format("{}", fmt::join(holdings, " and "));
}

std::optional<std::string> ClauseMatcher::accept_days() {
  std::optional<std::string> count = accept_number();
  if (!count) return {};
  if (words_.accept("trading? day/bar/session")) return count;
  const double days = words_.accept("week")    ? 5
                      : words_.accept("month") ? 21
                      : words_.accept("year")  ? 252
                                               : 0;
  const std::optional<double> number = parse_double(*count);
  return days != 0 && number ? std::optional(fmt::format("{}", *number * days)) : std::nullopt;
}

std::optional<std::string> ClauseMatcher::accept_unit() {
  static constexpr auto kUnits = std::to_array<Synonym>(
      {{"daily|every/each trading? day", "daily"},
       {"weekly|every/each/once week", "weekly"},
       {"monthly|every/each/once month|at month end|at end of each/every? month", "monthly"},
       {"quarterly|every/each/once quarter|every 3 month", "quarterly"},
       {"yearly/annually/annual|every/each/once year|every 12 month", "yearly"}});
  return accept_synonym(words_, kUnits);
}

std::optional<std::string> ClauseMatcher::accept_dates() {
  // In "date is after 2010", the dates belong to a condition.
  if (is_in_list(words_.last().lower, "is not date")) return {};
  if (words_.comes("between") && words_.peek(1).is_year() && words_.comes("and", 2) &&
      words_.peek(3).is_year()) {
    words_.skip(4);
    return fmt::format("from {} to {}", words_.last(3).text, words_.last().text);
  }
  const bool is_first = words_.index() == 0;
  const std::optional<Time> time = accept_time(words_, catalog_.today(), is_first);
  if (!time || time->kind != Time::Kind::kDates || time->dates == DayRange{}) return {};
  std::vector<std::string> clauses;
  if (time->dates.first != kFirstDay) clauses.push_back("from " + format_day(time->dates.first));
  if (time->dates.last != kLastDay) clauses.push_back("to " + format_day(time->dates.last));
  return fmt::format("{}", fmt::join(clauses, " "));
}

}  // namespace mimsy::english
