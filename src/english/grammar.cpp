// The smallest rules of the grammar, and its errors.
#include "mimsy/english/grammar.h"

#include <numeric>

#include "mimsy/interrupt.h"
#include "mimsy/language/formula_parser.h"
#include "mimsy/language/phrases.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

struct Scale {
  Pattern words;
  double factor;
};

constexpr auto kScales = std::to_array<Scale>(
    {{"k/thousand", 1e3}, {"m/mm/mn/million", 1e6}, {"b/bn/billion", 1e9}, {"trillion", 1e12}});

bool differs_by_one_letter(std::string_view symbol, std::string_view word) {
  const auto differs = [](char a, char b) { return (a | ' ') != (b | ' ') ? 1 : 0; };
  return symbol.size() == word.size() &&
         std::inner_product(symbol.begin(), symbol.end(), word.begin(), 0, std::plus(), differs) ==
             1;
}

std::string hint_for(const Word& word, const language::Catalog& catalog) {
  // A slip in a ticker changes one letter, and is not in a word of the trade.
  const std::vector<std::string> words = joined(known_words(), all_properties(catalog));
  if (word.text.size() > 4 && looks_misspelt(word.text, words))
    return did_you_mean(word.lower, words);
  for (const std::string& symbol : catalog.symbols()) {
    if (differs_by_one_letter(symbol, word.lower) && !has_lower_case(word.text)) {
      return fmt::format("Did you mean \"{}\"?", symbol);
    }
  }
  return word.text != word.lower && !language::find_label(catalog.labels(), "name")
             ? "To name companies, load a master with the columns symbol and name."
             : "";
}

}  // namespace

Phrase Amount::as_phrase(int sign) const {
  Phrase phrase{"{text}"};
  const bool is_percent = of == Of::kPercent || of == Of::kPercentagePoints;
  phrase.number = sign * value;
  phrase.text = !argument.empty() ? fmt::format("{}{}", sign < 0 ? "-" : "", argument)
                                  : fmt::format("{:.15g}", sign * value + 0);
  if (is_percent) phrase.text += argument.empty() ? "%" : " * 1%";
  if (!argument.empty() && phrase.text != argument) phrase.text = "(" + phrase.text + ")";
  if (is_percent) phrase.sort = Sort::kPercentage;
  if (of == Of::kShares) phrase.sort = Sort::kVolume;
  if (of == Of::kMoney) phrase.sort = Sort::kPrice;
  return phrase;
}

Grammar::Nesting::Nesting(Grammar& grammar) : grammar_(grammar) {
  check_interrupt();
  // A parenthesis passes through two rules that count.
  if (++grammar.depth_ > 2 * language::kDeepestNesting) {
    throw Error(sqlstate::kTooComplex, "query nests more than {} deep", language::kDeepestNesting)
        .at(grammar.words_.position());
  }
}

Error Grammar::misunderstood(std::string_view expected) {
  // In "the close of APPL", the fault is in the symbol.
  if (words_.comes("of/for/on/in/from/to/with") && words_.peek(1).is_word() &&
      !is_known(words_.peek(1)) && !names_.owner_comes(1) && !names_.series_at(1))
    words_.skip(1);
  const Word& word = words_.peek();
  const size_t first = words_.index();
  if (const Refusal* refusal = words_.accept(refusals())) {
    return Error(sqlstate::kUnknownProperty, "\"{}\" has no meaning here", words_.text_since(first))
        .with_hint(std::string(refusal->hint))
        .at(word.begin);
  }
  if (word.is_word() && word.text.size() > 1 && !is_known(word) && !names_.owner_comes() &&
      !names_.series_at()) {
    language::located(word.begin,
                      [&] { catalog_.explain_absence(looks_misspelt(word.text, known_words())); });
    return Error(sqlstate::kUnknownObject, "unknown word or symbol \"{}\"", abbreviate(word.text))
        .with_hint(hint_for(word, catalog_))
        .at(word.begin);
  }
  const std::string found =
      words_.at_end() ? "the end of the question" : fmt::format("\"{}\"", abbreviate(word.text));
  return (expected.empty() ? Error(sqlstate::kSyntax, "{} is not understood here", found)
                           : Error(sqlstate::kSyntax, "expected {}, but found {}", expected, found))
      .at(word.begin);
}

Error Grammar::misunderstood_at(const Word& word, std::string hint) const {
  return Error(sqlstate::kSyntax, "\"{}\" is not understood here", abbreviate(word.text))
      .with_hint(std::move(hint))
      .at(word.begin);
}

void Grammar::expect(const Pattern& pattern) {
  const std::string_view text = pattern.text();
  if (!words_.accept(pattern))
    throw misunderstood(fmt::format("\"{}\"", text.substr(0, text.find_first_of("/|"))));
}

std::optional<Time> Grammar::accept_time(bool may_be_bare) {
  // A symbol in quotes may look like a date, as "SUN" and "MAR" do.
  for (const size_t ahead : {0, 1}) {
    if (words_.peek(ahead).kind == Word::Kind::kString && names_.owner_comes(ahead)) return {};
  }
  std::optional<Time> time = english::accept_time(words_, catalog_.today(), may_be_bare);
  // The days "in 2016 and 2017" are one period, though the returns in them are two figures.
  if (time && question_.asks == Question::Asks::kDays && time->kind == Time::Kind::kDates &&
      time->as_period().starts_with("in ") && words_.comes("and") &&
      words_.peek(1).number == year_of(time->dates.last) + 1) {
    words_.skip(2);
    time->dates.last = add_span(time->dates.last, {12, 0});
  }
  return time;
}

bool Grammar::time_comes(size_t ahead) {
  const auto [known, is_new] = times_.try_emplace(words_.index() + ahead);
  if (is_new) known->second = words_.look_ahead(ahead, [&] { return accept_time().has_value(); });
  return known->second;
}

std::optional<Owner> Grammar::accept_owner() {
  const auto [owner, count] = names_.owner_at();
  if (count == 0) return {};
  words_.skip(count);
  if (!words_.comes("stock/share price", 0) && !words_.comes("share traded|share of"))
    words_.accept("stock");
  note_owner(owner);
  return owner;
}

void Grammar::note_owner(const Owner& owner) {
  // The first few are enough to tell what the question is about.
  constexpr size_t kMostOwners = 32;
  if (question_.owners.size() < kMostOwners && std::ranges::count(question_.owners, owner) == 0)
    question_.owners.push_back(owner);
}

// "AAPL, MSFT and GE", unless each has a measure of its own.
bool Grammar::accept_list_of_stocks(const Owner& first) {
  constexpr Pattern kLink = ", and/or?|and|or|vs|versus";
  const size_t start = words_.index();
  std::vector<Owner> owners{first};
  while (const size_t link = words_.match(kLink)) {
    const auto [owner, count] = names_.owner_at(link);
    if (count == 0 || owner.is_portfolio) break;
    words_.skip(link + count);
    owners.push_back(owner);
  }
  if (owners.size() == 1 || first.is_portfolio || !question_.stocks.empty()) {
    words_.go_back_to(start);
    return false;
  }
  listed_ = std::move(owners);
  std::string list;
  for (const Owner& owner : listed_) (list += list.empty() ? "" : ", ") += owner.name;
  question_.stocks = "stock in (" + list + ")";
  question_.is_for_each = true;
  return true;
}

std::optional<Length> Grammar::accept_length() {
  if (const auto [unit, count] = unit_at(words_, 1);
      count != 0 && names_.is_argument(words_.peek())) {
    const Length length{words_.peek().lower, unit};
    words_.skip(count + 1);
    return length;
  }
  const auto [length, count] = length_at(words_);
  words_.skip(count);
  return count == 0 ? std::nullopt : std::optional(length);
}

// "20 days", or if `may_be_bare`, "month" for one of them.
std::optional<Length> Grammar::accept_length_or_unit(bool may_be_bare) {
  if (std::optional<Length> length = accept_length()) return length;
  const auto [unit, count] = unit_at(words_);
  if (!may_be_bare || count == 0) return {};
  words_.skip(count);
  return Length{"1", unit};
}

bool Grammar::amount_comes(size_t ahead) {
  const size_t sign = words_.match("-/+", ahead);
  const Word& word = words_.peek(ahead + sign);
  if (names_.is_argument(word)) return words_.comes("%/percent", ahead + sign + 1);
  return word.is_number() && !length_comes(ahead + sign) &&
         !words_.comes("straight/consecutive", ahead + sign + 1);
}

std::optional<Amount> Grammar::accept_amount() {
  using enum Amount::Of;
  if (words_.peek().article == Word::Article::kA && words_.comes("million/billion")) {
    return Amount{words_.accept(std::span<const Scale>(kScales))->factor,
                  words_.accept("share") ? kShares : kPlain};
  }
  if (!amount_comes()) return {};
  const bool is_negative = words_.comes("-");
  words_.accept("-/+");
  const Word& word = words_.take();
  Amount amount{is_negative ? -word.number : word.number, word.is_money ? kMoney : kPlain};
  if (word.kind != Word::Kind::kNumber) amount = {1, kPlain, (is_negative ? "-" : "") + word.lower};
  if (const Scale* scale = words_.accept(std::span<const Scale>(kScales)))
    amount.value *= scale->factor;
  if (!std::isfinite(amount.value)) {
    throw Error(sqlstate::kOutOfRange, "number {} is too large", abbreviate(word.text))
        .at(word.begin);
  }
  if (words_.accept("percentage/percent point|pp")) {
    amount.of = kPercentagePoints;
  } else if (words_.accept("bps/bp|basis point")) {
    amount = {amount.value / 100, kPercentagePoints};
  } else if (words_.accept("%/percent/pct|per cent")) {
    amount.of = kPercent;
  } else if (!words_.comes("dollar volume") && words_.accept("dollar/buck/point/pts")) {
    amount.of = kMoney;
  } else if (words_.accept("share")) {
    amount.of = kShares;
  }
  return amount;
}

std::optional<int> Grammar::accept_count() {
  const Word& word = words_.peek();
  if (word.kind != Word::Kind::kNumber || word.is_money || word.number != std::floor(word.number) ||
      word.number < 0 || word.number > language::kLongestPeriod) {
    return {};
  }
  return static_cast<int>(words_.take().number);
}

// "second" or "3rd" before a superlative, which passes over the rows before it.
bool Grammar::accept_place() {
  static constexpr std::array<std::string_view, 4> kPlaces{"second", "third", "fourth", "fifth"};
  const std::optional<size_t> named = position_in(kPlaces, words_.peek().lower);
  const bool is_numbered = words_.comes("nd/rd/th", 1) && words_.peek().number > 1;
  const size_t count = named ? 1 : 2;
  if (!(named || is_numbered) || !order_word_comes(count) ||
      words_.peek().number > language::kLongestPeriod)
    return false;
  question_.offset =
      named ? static_cast<int>(*named) + 1 : static_cast<int>(words_.peek().number) - 1;
  words_.skip(count);
  return true;
}

// "highest" or "most volatile".
bool Grammar::order_word_comes(size_t ahead) const {
  return words_.comes(superlatives(), ahead) || words_.comes(rankings(), ahead);
}

Phrase Grammar::reused(const Phrase& phrase) {
  constexpr size_t kMostReusedParts = 50'000;
  reused_parts_ += phrase.size;
  if (reused_parts_ > kMostReusedParts)
    throw Error(sqlstate::kTooComplex, "question has too many parts").at(words_.position());
  return phrase;
}

Phrase Grammar::stock(std::optional<Owner> owner) const {
  Phrase phrase = make_measure("close");
  phrase.is_stock = true;
  phrase.owner = std::move(owner);
  phrase.position = words_.position();
  return phrase;
}

// Words that are already in the exact language, with their parameters written in.
std::string Grammar::text_between(size_t begin, size_t end) const {
  return language::with_parameters(trim(request_.text.substr(begin, end - begin)),
                                   request_.parameters);
}

Phrase ago(Phrase phrase, const Length& length) {
  const std::optional<Time> time = std::exchange(phrase.time, {});
  if (phrase.reach == Reach::kChange && !phrase.length) phrase.length = {"1", "day"};
  Phrase earlier = make_phrase(
      fmt::format("{{1}} {} {}{} ago", length.count, length.unit, length.count == "1" ? "" : "s"),
      {phrase});
  earlier.sort = phrase.sort;
  earlier.owner = phrase.owner;
  earlier.time = time;
  if (!phrase.name.empty()) earlier.name = "earlier " + phrase.name;
  return earlier;
}

bool is_extreme(const Phrase& phrase) {
  return (phrase.fold == "max" || phrase.fold == "min") && !phrase.looks_ahead &&
         (phrase.length || (phrase.reach == Reach::kSoFar && !phrase.is_time_its_own));
}

Phrase in_percent(Phrase phrase) {
  if (phrase.sort == Sort::kPercentage) return phrase;
  if (phrase.is("move")) {
    phrase.form = measure_named("pcmove").form;
  } else if (phrase.sort == Sort::kPriceChange && !phrase.fold.empty()) {
    phrase.inputs.front() = std::make_shared<Phrase>(in_percent(phrase.input()));
  } else if (phrase.sort == Sort::kPriceChange) {
    phrase.form = "100 * (" + phrase.form + ") / {close}";
  } else if (phrase.sort == Sort::kFraction || phrase.sort == Sort::kOther) {
    Phrase percent = make_phrase("100 * {1}", {phrase});
    percent.name = phrase.name;
    percent.sense = phrase.sense;
    percent.owner = phrase.owner;
    phrase = std::move(percent);
  } else {
    throw Error(sqlstate::kTypeMismatch, "{} is no percentage", phrase.name).at(phrase.position);
  }
  phrase.sort = Sort::kPercentage;
  return phrase;
}

}  // namespace mimsy::english
