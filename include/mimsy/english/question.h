// A question as the grammar has understood it, before its defaults are filled in.
#pragma once

#include "mimsy/english/times.h"
#include "mimsy/english/vocabulary.h"
#include "mimsy/language/catalog.h"

namespace mimsy::english {

// Whose prices a phrase reads. The name is written as the exact language needs it.
struct Owner {
  bool operator==(const Owner&) const = default;

  std::string name;
  bool is_portfolio = false;
};

// A quantity or a condition. What it leaves unsaid comes from the phrases around it.
struct Phrase {
  // Whether it makes one figure of a period, if it is given one.
  bool takes_period() const { return reach >= Reach::kChange && !length && !is_running; }
  Phrase with_inputs(std::vector<Phrase> others) &&;
  // Whether it is the measure whose row starts with that word.
  bool is(std::string_view measure) const { return form == measure_named(measure).form; }
  const Phrase& input(size_t place = 0) const { return *inputs.at(place); }
  bool is_high_or_low() const { return form == "{high}" || form == "{low}"; }

  // These tell a family of phrases by a part that all their forms have.
  bool has_second_input() const { return form_has("{2}"); }
  bool has_text() const { return form_has("{text}"); }
  bool is_crossing() const { return form_has("crosses"); }
  bool tests_for_above() const { return form_has(">") || form_has("above"); }
  bool tests_rsi() const { return form_has(" rsi "); }
  bool is_volatility() const { return form_has("volatility"); }
  bool is_made_of_emas() const { return form_has(" ema of {1}"); }
  bool is_total_return() const { return form_has("return of"); }
  bool form_has(std::string_view part) const { return form.find(part) != std::string::npos; }

  std::string form;  // as in vocabulary.h; {text} stands for `text`, and {name} for that property
  std::vector<std::shared_ptr<const Phrase>> inputs = {};
  std::string text = {};
  std::string name = {};  // for its column
  size_t position = 0;
  size_t size = 1;  // with all its inputs
  size_t height = 1;

  Sort sort = Sort::kOther;
  Reach reach = Reach::kDay;
  Sense sense = Sense::kGain;
  std::string_view fold = {};  // the aggregate, if it is one such as "average" or "count"
  bool is_condition = false;
  bool is_exact = false;  // so that `text` is all of it, as it was typed
  bool is_stock = false;  // named by its symbol alone
  bool is_plural = false;
  std::optional<double> number = {};
  bool has_input = false;        // other than its usual one
  bool has_traded = false;       // as in "traded above", which is said of the high
  bool is_latest = false;        // as in "the last close"
  bool is_running = false;       // over all days up to each, whatever period there is
  bool may_be_running = false;   // as "the max of close" is in a condition on days
  bool may_be_of_a_day = false;  // as a drawdown is, if it has no period
  bool is_across = false;
  std::string_view fold_across = {};

  // These are for conditions.
  bool tests_input = false;  // so that its first input is worth showing
  bool is_movement = false;
  bool is_timeless = false;          // as a test of the sector is
  bool names_stocks = false;         // as "symbol = 'IBM'" does
  std::optional<Time> dates = {};    // if it is a test of the date
  std::string_view event_unit = {};  // as in "down months"

  std::optional<Owner> owner = {};
  std::optional<Length> length = {};
  std::optional<Length> usual_length = {};
  bool looks_ahead = false;
  // "week" for "weekly", and so on. A figure is then given for each, and a series is of such bars.
  std::string_view unit = {};
  std::optional<Time> time = {};
  bool is_time_its_own = false;  // as in "above its 2017 high", and so not the question's
};

// A phrase with these inputs. It is an error if that makes it too large.
Phrase make_phrase(std::string form, std::vector<Phrase> inputs = {});
Phrase make_condition(std::string form, std::vector<Phrase> inputs = {});
// A condition that is already in the exact language.
Phrase make_exact_condition(std::string text);
Phrase make_measure(const Measure& measure);
inline Phrase make_measure(std::string_view word) { return make_measure(measure_named(word)); }
// A stock as the input of a beta or the like.
Phrase stock_as_input(Owner owner);
// "the average of `input`", and the like.
Phrase make_fold(std::string_view aggregate, Phrase input, Reach reach = Reach::kAllDays);
// Turns a return into the yearly rate that compounds to it.
void annualize_return(Phrase& phrase);
Phrase negated_if(bool is_negated, Phrase condition);
// The conditions, with "and" or "or" between them.
Phrase join_phrases(std::string_view word, std::vector<Phrase> conditions);

// Whether `test` holds for the phrase or any within it.
bool any_phrase(const Phrase& phrase, const std::function<bool(const Phrase&)>& test);

struct Question {
  enum class Asks { kValues, kDays, kStocks };

  struct Attribute {
    Phrase phrase;
    std::string alias = {};
    std::string repeat = {};
  };
  struct Key {
    std::optional<Phrase> phrase;  // none for a column
    bool descending;
    std::string_view column = {};  // "date" or "symbol"
    bool is_superlative = false;   // as in "the highest close", which for a period is its max
  };

  Asks asks = Asks::kValues;
  std::string_view verb = {};  // "select", "graph" or "summarize", if it has one of the language's
  bool is_for_each = false;
  bool wants_one = false;          // as a question that begins "what was" does
  bool names_date = false;         // among its columns
  std::string stocks = {};         // the words after "for each"
  std::string_view tally = {};     // "count" or "share", if it asks how many stocks there are
  std::vector<Owner> owners = {};  // in the order in which it names them
  std::vector<Attribute> attributes = {};
  std::vector<Phrase> conditions = {};
  std::vector<Time> times = {};
  std::string_view unit = {};  // as in "by month"
  bool is_grouped = false;     // by that unit, and not asking which of them
  std::vector<Key> order = {};
  std::optional<int> limit = {};
  int offset = 0;
  bool is_limit_for_each = false;  // stock
  bool is_top = false;             // so that the limit is for each date
  std::optional<Phrase> summary_key = {};
  std::string currency = {};  // of all its amounts and returns
  // These two are already in the exact language.
  std::string once_in = {};
  std::string ending = {};
};

// Where a question can be read in two ways, it is read once each way, so that the error can offer
// both.
class Doubt {
 public:
  explicit Doubt(bool takes_second) : takes_second_(takes_second) {}

  // Whether to take the second way. `why` completes "this can be read in two ways: ".
  bool prefers_second(size_t position, std::string why) {
    if (!first_) first_ = {position, std::move(why)};
    return takes_second_;
  }
  const std::optional<std::pair<size_t, std::string>>& first() const { return first_; }
  // For a doubt that arose in some other text than was typed.
  void move_to(size_t position) { first_.value().first = position; }

 private:
  bool takes_second_;
  std::optional<std::pair<size_t, std::string>> first_;
};

// Whether the text is at fault, and not a limit, a privilege or a change to the database.
bool is_mistake(const Error& error);

// These two give the exact language.
std::string write_question(Question question, const language::Catalog& catalog, Doubt& doubt);
std::string write_definition(const Phrase& body, const language::Catalog& catalog, Doubt& doubt);
// A formula that has a value for each day of each stock.
std::string write_daily(const Phrase& formula, const language::Catalog& catalog, Doubt& doubt);

}  // namespace mimsy::english
