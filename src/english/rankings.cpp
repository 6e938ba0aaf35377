// The grammar of what rows are ranked by, as in "the highest RSI" or "most volatile".
#include "mimsy/english/grammar.h"

namespace mimsy::english {

void Grammar::take_first_or_last(bool is_last, int count) {
  question_.order = {{std::nullopt, is_last, "date"}};
  question_.limit = count;
}

void Grammar::rank_by(Phrase phrase, bool is_highest, bool is_superlative) {
  phrase.may_be_of_a_day = phrase.may_be_of_a_day && !is_superlative;
  // Each stock is the one most like itself.
  if (phrase.is("correlation") && is_highest)
    question_.conditions.push_back(make_condition("{1} < 1", {phrase}));
  question_.order.push_back({std::move(phrase), is_highest, {}, is_superlative});
  if (wanted_) question_.limit = wanted_;
}

// A plural with no count, as in "the best stocks", asks for all of them.
void Grammar::want(std::optional<int> count, bool is_plural) {
  wanted_ = count;
  if (!count && !is_plural) wanted_ = 1;
}

// "the highest RSI", "most volatile" or "did best".
bool Grammar::accept_ranking() {
  const size_t start = words_.index();
  if (!words_.comes(rankings())) words_.accept("have/be/with/post/show/see/record/make had/been?");
  if (order_word_comes(1)) {
    if (const std::optional<int> count = accept_count()) wanted_ = count;
  }
  accept_place();
  if (accept_named_ranking()) return true;
  if (const Superlative* word = words_.accept(superlatives())) {
    if (accept_most_days(*word) || accept_best_day(*word)) return true;
    if (ranked_quantity_comes()) {
      if (read_ranked_quantity(*word)) return true;
      words_.go_back_to(start);
      return false;
    }
  }
  words_.go_back_to(start);
  return words_.attempt([&] { return read_nearest_or_longest(); });
}

// "most volatile in 2017", whose words name the measure.
bool Grammar::accept_named_ranking() {
  if (words_.comes("than", words_.match(rankings()))) return false;
  const Ranking* row = words_.accept(rankings());
  if (row == nullptr) return false;
  Phrase measure = make_measure(row->measure);
  if (row->measure == "rsi") measure.length = {"14", "day"};
  measure.position = words_.last().begin;
  rank_by(with_suffixes(std::move(measure)), row->is_highest, false);
  return true;
}

// What follows "the most" in "the most up days" or "the most days above 100".
bool Grammar::accept_most_days(const Superlative& word) {
  Phrase about;
  std::optional<Phrase> counted;
  if (event_comes()) {
    counted = events_that(about);
  } else if (words_.accept("trading? days/sessions/rows")) {
    counted = days_that(about);
    if (counted) take_dates_from(*counted, about);
  } else {
    return false;
  }
  Phrase count = make_fold("count", counted.value_or(stock()));
  count.time = about.time;
  count.name = "days";
  rank_by(count, word.is_highest(Sense::kGain), false);
  return true;
}

// What follows "the best" in "the best single day".
bool Grammar::accept_best_day(const Superlative& word) {
  const size_t count = words_.match("single? day/session");
  if (count == 0 || measure_comes(count)) return false;
  words_.skip(count);
  Phrase change = make_measure("pcmove");
  change.length = {"1", "day"};
  const bool is_highest = word.is_highest(Sense::kGain);
  rank_by(with_suffixes(make_fold(is_highest ? "max" : "min", change)), is_highest, false);
  return true;
}

// The "volume" of "the highest volume", or the "number of" of "the largest number of".
bool Grammar::ranked_quantity_comes() {
  return !words_.comes("furthest") &&
         (measure_comes(0) || words_.comes("number of|percent of|ratio of|(") ||
          (words_.peek().is_year() && measure_comes(1)));
}

// What follows "the highest" in "the highest 2017 return".
bool Grammar::read_ranked_quantity(const Superlative& word) {
  Phrase phrase = quantity();
  // In "with a max close above 100" the superlative is part of a condition.
  const bool is_tested = words_.look_ahead(0, [&] {
    accept_time();
    return predicate_comes(words_.match("be/of"));
  });
  if (is_tested) return false;
  const bool is_highest = word.is_highest(phrase.sense);
  rank_by(std::move(phrase), is_highest, true);
  return true;
}

// "closest to its high", "furthest above its average" or "longest winning streak".
bool Grammar::read_nearest_or_longest() {
  words_.accept("be|trade|be trade");
  if (words_.accept("closest/nearest to")) {
    rank_by(distance(stock(), Side::kEither, Amount::Of::kPercent), false, false);
    return true;
  }
  if (words_.accept("furthest/farthest/most extended/stretched?")) {
    if (const std::optional<Side> side = accept_side()) {
      rank_by(distance(stock(), *side, Amount::Of::kPercent), true, false);
      return true;
    }
  }
  if (!words_.comes("longest")) return false;
  rank_by(quantity(), true, false);
  return true;
}

}  // namespace mimsy::english
