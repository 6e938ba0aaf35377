// The grammar of the units that a measure is wanted in, such as "in percent" or "annualized".
#include "mimsy/currency.h"
#include "mimsy/english/grammar.h"

namespace mimsy::english {
namespace {

// "in dollars" turns a percent change into a move, and shares into their value. It is false if the
// phrase cannot be in dollars.
bool put_in_dollars(Phrase& daily) {
  if (daily.is("pcmove")) {
    daily.form = measure_named("move").form;
    daily.sort = Sort::kPriceChange;
  }
  if (daily.form == "{volume}") daily.form = measure_named("dollar").form;
  return daily.sort == Sort::kPriceChange || daily.sort == Sort::kPrice || daily.is("dollar");
}

}  // namespace

// "in percent", "in dollars" or "relative to its price".
bool Grammar::accept_scale(Phrase& phrase) {
  // After "the average close" or "above its high", the words are said of the whole.
  const bool is_part =
      (!is_outermost() && !is_in_clause_) || (compared_ != nullptr && phrase.sort == Sort::kPrice);
  if (accept_currency()) return true;
  if (is_part) return false;
  return accept_in_percent(phrase) || accept_relative_to(phrase) || accept_ratio(phrase) ||
         accept_in_dollars(phrase) || accept_annualized(phrase) || accept_usual_scale(phrase);
}

// "in percent", "as a percentage" or "relative to its price".
bool Grammar::accept_in_percent(Phrase& phrase) {
  const bool is_found =
      words_.accept(
          ",? in percent/percentage/%/pct term?|,? percentage/percent wise|, percent/pct/%|"
          ", percentage term|,? as percent/percentage/% of price/close|relative to price/close") ||
      (!words_.comes(",? as percent/percentage/% of") &&
       words_.accept(",? as percent/percentage/%"));
  if (is_found) phrase = in_percent(std::move(phrase));
  return is_found;
}

// "relative volume vs its 50 day average", or "the return relative to the market".
bool Grammar::accept_relative_to(Phrase& phrase) {
  const size_t link = words_.match("relative to|vs/versus");
  if (link != 0 && phrase.is("relative") && length_comes(link)) {
    words_.skip(link);
    phrase.length = accept_length();
    expect("average volume?");
    return true;
  }
  if (!words_.comes("relative to") || !phrase.is("return")) return false;
  // The words are left for accept_benchmark.
  phrase.form = measure_named("excess").form;
  std::vector<Phrase> inputs{phrase.input(), {"{market}"}};
  phrase = std::move(phrase).with_inputs(std::move(inputs));
  return true;
}

// "as a multiple of its average" or "as a percentage of volume".
bool Grammar::accept_ratio(Phrase& phrase) {
  if ((phrase.sort == Sort::kVolume && words_.accept("relative to|compared to/with")) ||
      words_.accept("as multiple/ratio of")) {
    const std::optional<Time> time = std::exchange(phrase.time, {});
    Phrase ratio = make_phrase("{1} / {2}", {phrase, object_for(phrase)});
    ratio.owner = phrase.owner;
    ratio.time = time;
    ratio.name = "ratio";
    phrase = std::move(ratio);
    return true;
  }
  if (!words_.accept(",? as percent/percentage/% of")) return false;
  Phrase share = make_phrase("100 * {1} / {2}", {phrase, signed_operand()});
  share.sort = Sort::kPercentage;
  share.owner = phrase.owner;
  phrase = std::move(share);
  return true;
}

// "in dollars" or "in points".
bool Grammar::accept_in_dollars(Phrase& phrase) {
  const size_t count = words_.match(",? in dollar/point term?");
  if (count == 0) return false;
  Phrase daily = phrase.fold.empty() ? phrase : phrase.input();
  if (!put_in_dollars(daily)) return false;
  phrase = phrase.fold.empty() ? daily : std::move(phrase).with_inputs({daily});
  words_.skip(count);
  return true;
}

// "in USD" or "in euros", wherever it stands, is said of the whole question.
bool Grammar::accept_currency() {
  const size_t link = words_.match(",? in/into");
  if (link == 0 || is_lone_formula_ || !words_.peek(link).is_word()) return false;
  const std::string& word = words_.peek(link).lower;
  const std::optional<std::string> code = word == "euros" ? "EUR"
                                          : word == "yen" ? "JPY"
                                          : word == "pounds"
                                              ? "GBP"
                                              : well_known_currency(words_.peek(link).text);
  if (!code) return false;
  if (!question_.currency.empty() && question_.currency != *code) {
    throw Error(sqlstate::kAmbiguous, "this question has two currencies")
        .with_hint("Ask one for each, or write it in the exact language.")
        .at(words_.position());
  }
  question_.currency = *code;
  words_.skip(link + 1);
  return true;
}

// "annualized", after a return or a deviation. A volatility is yearly already.
bool Grammar::accept_annualized(Phrase& phrase) {
  if (!words_.comes(",? annualized")) return false;
  if (phrase.fold == "stdev" && phrase.input().reach == Reach::kChange) {
    phrase.form += " * sqrt(252)";
  } else if (phrase.is("return")) {
    annualize_return(phrase);
  } else if (phrase.sort != Sort::kFraction || phrase.sense != Sense::kRisk) {
    return false;
  }
  return words_.accept(",? annualized");
}

// Words that say only what the phrase means anyway, such as "with dividends" or "in shares".
bool Grammar::accept_usual_scale(const Phrase& phrase) {
  if (phrase.form == "{1} / {2}" && words_.accept(",? as ratio/multiple")) return true;
  if (phrase.fold == "stdev" && words_.accept(",? not annualized")) return true;
  if (phrase.is_total_return() &&
      words_.accept(",? with/including dividend reinvested?|,? dividend included/reinvested"))
    return true;
  return phrase.sort == Sort::kVolume && !phrase.is("dollar") &&
         (words_.accept(",? in share") || (phrase.fold == "average" && words_.accept("per day")));
}

}  // namespace mimsy::english
