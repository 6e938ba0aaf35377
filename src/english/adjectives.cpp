// The grammar of the words before a measure, as in "AAPL's weekly 14 day", and what they do to it.
#include "mimsy/english/grammar.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

struct BarWord {
  Pattern words;
  std::string_view unit;
};

constexpr auto kBarWords = std::to_array<BarWord>({{"weekly|calendar week", "week"},
                                                   {"monthly|calendar month", "month"},
                                                   {"quarterly|calendar quarter", "quarter"},
                                                   {"yearly|annual|calendar year", "year"}});

Error cannot_be(const Phrase& phrase, std::string_view what) {
  return Error(sqlstate::kSyntax, "{} cannot be {}", phrase.name.empty() ? "this" : phrase.name,
               what)
      .at(phrase.position);
}

// The "20 day" of "the 20 day return", or the "next 5 day" of "the next 5 day close".
void apply_length(Phrase& phrase, const Length& length, bool looks_ahead) {
  if (phrase.length) throw cannot_be(phrase, "given two windows");
  if (phrase.reach != Reach::kDay || !length.is_one_day()) phrase.length = length;
  phrase.looks_ahead = looks_ahead;
  if (looks_ahead && phrase.reach == Reach::kDay) {
    phrase.length.reset();
    phrase.form = fmt::format("({}) {} {} later", phrase.form, length.count, length.unit);
  }
  phrase.name =
      fmt::format("{}{} {} {}", looks_ahead ? "next " : "", length.count, length.unit, phrase.name);
}

// The "annualized" of "the annualized return". A volatility and its kin are yearly already.
void apply_annualized(Phrase& phrase) {
  if (phrase.is("return")) {
    annualize_return(phrase);
  } else if (phrase.fold == "stdev" && phrase.input().reach == Reach::kChange) {
    phrase.form += " * sqrt(252)";
  } else if (!is_in_list(phrase.name.substr(phrase.name.rfind(' ') + 1),
                         "volatility vol error ratio")) {
    throw cannot_be(phrase, "annualized");
  }
}

}  // namespace

// Whether a measure starts there, or a word that goes before one, such as "average" or "20 day".
bool Grammar::measure_comes(size_t ahead) {
  return words_.comes(measures(), ahead) || words_.comes(folds(), ahead) ||
         words_.comes(superlatives(), ahead) || length_comes(ahead) ||
         words_.comes(std::span<const BarWord>(kBarWords), ahead) ||
         words_.comes("daily|all time|record|annualized|longest|rolling", ahead) ||
         names_.series_at(ahead);
}

// The words before a measure, as in "AAPL's weekly 14 day".
Adjectives Grammar::adjectives() {
  Adjectives found;
  found.is_its = words_.peek().article == Word::Article::kIts;
  while (accept_adjective(found)) {
  }
  return found;
}

bool Grammar::accept_adjective(Adjectives& found) {
  if (names_.series_at() && !names_.is_argument(words_.peek())) return false;
  return words_.attempt([&] { return read_leading_time(found); }) ||
         words_.attempt([&] { return read_leading_length(found); }) ||
         accept_bar_adjective(found) || accept_plain_adjectives(found) ||
         accept_leading_owner(found);
}

// "its 2017 high" or "yesterday's close". A bare year is a time only before a measure.
bool Grammar::read_leading_time(Adjectives& found) {
  if (found.time || words_.comes("in/on/for/during/over/of/at/from/since/between/ever"))
    return false;
  const std::optional<Time> time = accept_time(true);
  const size_t owner = names_.match_owner();
  if (!time) return false;
  const bool is_adjective =
      (measure_comes(owner) || owner != 0) &&
      (compared_ == nullptr || !predicate_comes() || words_.comes(measures()));
  if (!is_adjective) {
    found.ago.reset();
  } else if (time->kind == Time::Kind::kYesterday) {
    found.ago = {"1", "day"};
  } else {
    found.time = time;
  }
  return is_adjective;
}

// "20 day", "next month", or the "20" of "the 20 ema".
bool Grammar::read_leading_length(Adjectives& found) {
  if (found.length) return false;
  const bool is_next = words_.accept("next|forward|following");
  const Measure* next = words_.find(measures(), 1).first;
  const bool is_bare_window = words_.peek().is_number() && next != nullptr &&
                              next->reach == Reach::kWindow && !words_.peek(1).is_plural();
  std::optional<Length> length = accept_length_or_unit(is_next);
  if (!length && is_bare_window) length = {words_.take().text, "day"};
  if (!length || words_.comes("ago/earlier/later")) return false;
  found.length = length;
  found.looks_ahead = is_next || words_.accept("forward");
  return true;
}

// "previous day's" or "weekly".
bool Grammar::accept_bar_adjective(Adjectives& found) {
  if (words_.accept("previous/prior/prev/preceding trading? day/session/bar?")) {
    found.ago = {"1", "day"};
    return true;
  }
  // The word may start a measure's own name.
  if (words_.match(measures()) > 1) return false;
  const BarWord* bars = words_.accept(std::span<const BarWord>(kBarWords));
  if (bars != nullptr) found.unit = bars->unit;
  return bars != nullptr;
}

// "daily", "closing", "all time", "annualized", "latest" and the like.
bool Grammar::accept_plain_adjectives(Adjectives& found) {
  const size_t start = words_.index();
  if (words_.accept("day over/to/on day")) found.is_daily = true;
  if (words_.comes("daily|day") && measure_comes(1)) found.is_daily = words_.accept("daily|day");
  if (words_.comes("closing high/low/peak")) found.is_of_closes = words_.accept("closing");
  if (words_.comes("all time|record|lifetime") && !words_.comes("recorded"))
    found.is_all_time = words_.accept("all time|record|lifetime");
  if (words_.comes("annualized") && !words_.comes(measures()))
    found.is_annualized = words_.accept("annualized");
  if (words_.comes("trailing|rolling") && !words_.comes(measures())) words_.skip(1);
  if (words_.comes("last/past") && words_.peek(1).is_number() && words_.comes(measures(), 2) &&
      words_.peek(1 + words_.match(measures(), 2)).is_plural()) {
    // "the last 5 closes".
    question_.times.push_back({Time::Kind::kLast, {}, {words_.peek(1).text, "day"}});
    words_.skip(2);
  }
  if (const size_t count = words_.match("current|latest|last of?|most recent|final|first of?");
      count != 0 && (measure_comes(count) || names_.owner_comes(count)) &&
      !(is_in_clause_ && found.owner && question_.asks == Question::Asks::kDays)) {
    found.edge = words_.peek().lower == "first" ? "first" : "last";
    words_.skip(count);
  }
  return words_.index() != start;
}

// "AAPL's", or the list in "AAPL and MSFT return".
bool Grammar::accept_leading_owner(Adjectives& found) {
  if (found.owner || names_.series_at()) return false;
  found.owner = accept_owner();
  if (!found.owner) return false;
  const bool may_start_list = !is_in_clause_ && compared_ == nullptr && !found.length &&
                              !found.time && is_outermost() && !words_.is_in_parentheses();
  if (may_start_list && accept_list_of_stocks(*found.owner)) found.owner.reset();
  return true;
}

// Gives a noun what the adjectives before it have said.
void Grammar::apply(Phrase& phrase, const Adjectives& found) {
  if (found.owner) phrase.owner = found.owner;
  if (found.is_its && compared_ != nullptr && !phrase.owner) phrase.owner = compared_->owner;
  if (found.length) apply_length(phrase, *found.length, found.looks_ahead);
  if (found.is_daily && phrase.reach == Reach::kChange && !phrase.length)
    phrase.length = {"1", "day"};
  if (found.is_daily && phrase.reach == Reach::kDay) phrase.is_plural = true;
  if (!found.unit.empty()) apply_unit(phrase, found.unit);
  if (found.is_annualized) apply_annualized(phrase);
  if (found.is_all_time) {
    if (!phrase.takes_period()) throw cannot_be(phrase, "of all time");
    if (phrase.reach != Reach::kSoFar) phrase.time = Time{Time::Kind::kDates};
  }
  if (found.time) {
    phrase.time = found.time;
    phrase.is_time_its_own = is_in_clause_;
  }
  if (found.edge == "last" && !phrase.time) phrase.is_latest = true;
  if (found.edge == "first") {
    phrase = make_fold("first", phrase);
    phrase.owner = phrase.input().owner;
  }
}

// "the monthly close" is of monthly bars, but "the monthly average" is a figure for each month.
void Grammar::apply_unit(Phrase& phrase, std::string_view unit) {
  const bool is_figure = !phrase.fold.empty() || phrase.reach > Reach::kChange;
  const bool is_yearly_anyway = unit == "year" && phrase.is_volatility();
  if (!is_figure) phrase.unit = unit;
  if (is_figure && !is_yearly_anyway) question_.unit = unit;
  phrase.name = fmt::format("{}ly {}", unit, phrase.name);
}

}  // namespace mimsy::english
