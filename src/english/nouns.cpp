// The grammar of the word that names a quantity: a measure, a stored series or a definition.
#include "mimsy/english/grammar.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::english {

// A stored property or a definition, with its arguments as in "spread(aapl, 20)".
Phrase Grammar::own_series(const std::string& name) {
  words_.skip(1);
  Phrase series{"{name}"};
  std::vector<Phrase> arguments;
  if (words_.peek().is_joined && words_.accept("(")) {
    std::string form = "{text}(";
    do {
      const Word& word = words_.peek();
      Phrase passed{"{text}"};
      if (const auto [owner, count] = names_.owner_at(); count != 0 && words_.comes(",/)", count)) {
        passed.text = owner.name;
        words_.skip(count);
      } else if (word.kind == Word::Kind::kString && words_.comes(",/)", 1)) {
        passed.text = language::mimsy_string(words_.take().text);
      } else {
        passed = formula();
      }
      arguments.push_back(std::move(passed));
      form += fmt::format("{}{{{}}}", arguments.size() == 1 ? "" : ", ", arguments.size());
    } while (words_.accept(","));
    expect(")");
    series = make_phrase(form + "){of}", std::move(arguments));
  }
  series.text = name;
  series.sort = is_in_list(lower(name), "ret betaret") ? Sort::kFraction : Sort::kOther;
  series.name = name;
  return series;
}

// What follows "lag(" in SQL's "lag(close, 5) over (order by date)".
Phrase Grammar::lagged() {
  Phrase series = quantity();
  const std::optional<int> count = words_.accept(",") ? accept_count() : 1;
  expect(")");
  words_.accept("over ( order by date )");
  return ago(std::move(series), {std::to_string(count.value_or(1)), "day"});
}

// What the adjectives are said of: a series, a measure, a fold, or one that they imply.
std::optional<Phrase> Grammar::accept_noun(Adjectives& found) {
  if (const std::optional<std::string> name =
          found.length && words_.comes(measures()) ? std::nullopt : names_.series_at())
    return own_series(*name);
  if (const auto named = aliases_.find(words_.peek().lower); named != aliases_.end()) {
    words_.skip(1);
    return reused(named->second);
  }
  if (std::optional<Phrase> streak = accept_streak()) return streak;
  if (words_.accept("lag (")) return lagged();
  const auto [row, count] = words_.find(measures());
  const size_t of_fold = std::max(words_.match(folds()), words_.match(superlatives()));
  // After a symbol, "fell 5%" and "gapped up" are what it did, and not measures.
  const bool is_verb = found.owner && !found.length && predicate_comes() &&
                       words_.match(movements()) >= count &&
                       (is_in_clause_ || words_.peek().lower != words_.peek().stem);
  if (row != nullptr && count >= of_fold && !is_verb && words_.match(refusals()) <= count) {
    const size_t first = words_.index();
    words_.skip(count);
    Phrase phrase = measure(*row, found);
    phrase.is_plural = words_.last().is_plural() && !is_in_clause_;
    const bool is_property = is_in_list(phrase.name, "open high low close volume");
    if (phrase.fold.empty() && !is_property) phrase.name = words_.text_since(first);
    return phrase;
  }
  if ((of_fold != 0 && !(found.owner && predicate_comes())) ||
      (found.length && names_.is_aggregate_at()))
    return fold(found);
  return unspoken_noun(found);
}

// "the 200 day", "AAPL 2017" and "yesterday's" each leave their noun out.
std::optional<Phrase> Grammar::unspoken_noun(const Adjectives& found) {
  if (found.length && !found.ago && !found.looks_ahead && !words_.last().is_plural()) {
    // "the 200 day" is a moving average.
    Phrase average = make_measure("sma");
    words_.accept("line");
    return average;
  }
  // "GE's return minus the market's".
  if (found.owner && words_.last().is_possessive && last_measure_ && !predicate_comes()) {
    Phrase same = reused(*last_measure_);
    same.owner.reset();
    if (any_phrase(same, [](const Phrase& part) { return part.owner.has_value(); }))
      throw misunderstood("a measure");
    return same;
  }
  if (found.time && found.owner && !found.length) return make_measure("return");
  if (found.owner || (!listed_.empty() && !has_head_)) return stock();
  if (found.ago && compared_ != nullptr) return *compared_;
  return {};
}

// "52 week high", "all time low" or "2017 high", which is a max or a min of the day's own.
Phrase Grammar::high_or_low_over_time(Phrase daily, const Adjectives& found) {
  const bool is_high = daily.name == "high";
  const bool is_of_subject =
      compared_ != nullptr && found.is_its && compared_->sort != Sort::kPrice;
  daily.form = is_high ? "{high?}" : "{low?}";
  if (found.is_of_closes || words_.accept("close")) daily.form = "{close}";
  Phrase extreme =
      make_fold(is_high ? "max" : "min", is_of_subject ? *compared_ : daily, Reach::kSoFar);
  extreme.name = (found.is_all_time ? "all time " : "") + daily.name;
  return extreme;
}

// The phrase for a row of the table of measures, whose words have just been taken.
Phrase Grammar::measure(const Measure& row, const Adjectives& found) {
  Phrase phrase = make_measure(row);
  const bool is_over_time = found.length || found.is_all_time || found.is_of_closes ||
                            (found.time && found.time->is_period());
  if (phrase.is_high_or_low() && is_over_time)
    return high_or_low_over_time(std::move(phrase), found);
  if (phrase.is("close") && found.is_all_time) return make_fold("max", phrase, Reach::kSoFar);
  const bool is_moving_average = row.reach == Reach::kWindow && !row.input.empty() &&
                                 row.sort == Sort::kPrice && row.days == 0;
  if (is_moving_average) {
    // "the 50 day moving average volume", and "volume is above its 50 day moving average".
    const bool has_input = words_.comes("volume|dollar volume|close price?|price") &&
                           !words_.comes("closed/closes") && !is_in_clause_;
    const Phrase input =
        has_input ? make_measure(*words_.accept(measures())) : inherited_input(found);
    phrase.inputs.front() = std::make_shared<Phrase>(input);
    phrase.sort = input.sort;
  }
  if (row.days != 0) phrase.usual_length = {std::to_string(row.days), "day"};
  if (&row == &measure_named("drawdown")) {
    const bool is_max =
        words_.last().lower != "drawdown" || words_.last(2).lower.starts_with("max");
    phrase.may_be_of_a_day = !is_max;
  }
  if (found.is_daily && &row == &measure_named("volatility") &&
      words_.last(2).stem != "annualized") {
    phrase.form = "the {w}stdev of {ret}{p}";
  }
  if (listed_.size() == 2 && !has_head_ && phrase.has_second_input()) {
    phrase =
        std::move(phrase).with_inputs({stock_as_input(listed_[0]), stock_as_input(listed_[1])});
    question_.stocks.clear();
    question_.is_for_each = false;
    listed_.clear();
  }
  return phrase;
}

// "its 20 day average" is of whatever it is compared with, unless that is a price.
Phrase Grammar::inherited_input(const Adjectives& found) {
  if (compared_ == nullptr || compared_->sort == Sort::kPrice || compared_->number || found.owner)
    return make_measure("close");
  Phrase input = *compared_;
  input.time.reset();
  // The 10 day average of volume is compared with the 50 day average of volume.
  const bool is_average = input.length && (input.fold == "average" || input.is("sma"));
  return is_average || (input.takes_period() && !input.fold.empty()) ? input.input() : input;
}

}  // namespace mimsy::english
