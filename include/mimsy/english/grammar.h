// The grammar of everyday questions. It descends by hand, looks only a few words ahead, and must
// account for every word.
//
//   question  := { modifier } head { modifier }
//   modifier  := time | order | limit | "by" unit | ("where" | "when") condition | "from" owner |
//   ... head      := stocks | days | "how" ... | yes-or-no | quantity { "," quantity } condition :=
//   clause { ("and" | "or" | "but") clause } clause    := [ quantity ] predicate { "3 days in a
//   row" | time | ... } predicate := relation quantity | amount "above" quantity | movement [
//   amount ] | event | ... quantity  := arithmetic on operands operand   := number | [ owner ] {
//   adjective } ( measure | fold operand | count ) { suffix }
#pragma once

#include "mimsy/english/names.h"

namespace mimsy::english {

// A number with what follows it, such as "5%" or "2 million shares".
struct Amount {
  enum class Of { kPlain, kPercent, kPercentagePoints, kMoney, kShares };

  Phrase as_phrase(int sign = 1) const;

  double value;
  Of of = Of::kPlain;
  std::string argument = {};  // of a definition, which stands for the value
};

inline Phrase make_number(double value) { return Amount{value}.as_phrase(); }

class Grammar {
 public:
  Grammar(Words& words, const language::Request& request, const language::Catalog& catalog,
          Doubt& doubt)
      : words_(words),
        request_(request),
        catalog_(catalog),
        doubt_(doubt),
        names_(words, catalog) {}

  // Each reads to the end, or to "replacing".
  Question question();
  Phrase definition(std::span<const std::string> arguments);

 private:
  // Counts the depth of the rules that call themselves.
  class Nesting {
   public:
    explicit Nesting(Grammar& grammar);
    Nesting(const Nesting&) = delete;
    ~Nesting() { --grammar_.depth_; }

   private:
    Grammar& grammar_;
  };

  // What comes before a measure, as in "AAPL's weekly 14 day".
  struct Adjectives {
    std::optional<Owner> owner;
    std::optional<Length> length;
    std::optional<Time> time;
    std::string_view unit;
    std::optional<Length> ago;
    bool looks_ahead = false;
    bool is_daily = false;
    bool is_all_time = false;
    bool is_of_closes = false;
    bool is_its = false;
    bool is_annualized = false;
    std::string_view edge;  // "first" or "last"
  };

  // What the words between a subject and its predicate have said.
  struct Verbs {
    bool is_negated = false;
    bool is_ever = false;
    bool is_always = false;
    std::optional<Time> time = {};
  };

  // grammar.cpp
  [[nodiscard]] Error misunderstood_at(const Word& word, std::string hint) const;
  bool has_owner_ahead();
  bool has_ahead(const Pattern& pattern) const;
  [[nodiscard]] Error misunderstood(std::string_view expected = {});
  void expect(const Pattern& pattern);
  std::optional<Time> accept_time(bool may_be_bare = false);
  bool time_comes(size_t ahead = 0);
  std::optional<Owner> accept_owner();
  void note_owner(const Owner& owner);
  bool accept_list_of_stocks(const Owner& first);
  size_t match_length(size_t ahead = 0) const { return length_at(words_, ahead).second; }
  bool length_comes(size_t ahead = 0) const { return match_length(ahead) != 0; }
  size_t match_unit(size_t ahead = 0) const { return unit_at(words_, ahead).second; }
  bool unit_comes(size_t ahead = 0) const { return match_unit(ahead) != 0; }
  std::optional<Length> accept_length();
  std::optional<Amount> accept_amount();
  bool amount_comes(size_t ahead = 0);
  std::optional<int> accept_count();
  bool accept_place();
  // A copy of a phrase that was said once. There is a limit, so that time stays linear in the text.
  Phrase reused(const Phrase& phrase);
  Phrase stock(std::optional<Owner> owner = {}) const;
  std::string text_between(size_t begin, size_t end) const;

  // exact_pieces.cpp
  size_t match_piece(bool is_condition);
  std::optional<Phrase> accept_exact_piece(bool is_condition);

  // quantities.cpp
  Phrase quantity(std::optional<Phrase> first = {});
  Phrase product(std::optional<Phrase> first);
  Phrase signed_operand();
  Phrase operand();
  Phrase subquery();
  Phrase number_or_multiple(const Amount& amount);
  std::optional<Phrase> accept_formula();
  std::optional<Phrase> accept_short_average();
  Adjectives adjectives();
  bool accept_adjective(Adjectives& found);
  bool measure_comes(size_t ahead);
  std::optional<Phrase> accept_noun(Adjectives& found);
  Phrase own_series(const std::string& name);
  Phrase measure(const Measure& row, Adjectives& found);
  Phrase fold(const Adjectives& found);
  Phrase fold_of(Phrase input, const Fold* row, const Superlative* superlative, const Word& word,
                 bool is_of_price, const Adjectives& found);
  Phrase inherited_input(const Adjectives& found);
  void apply(Phrase& phrase, const Adjectives& found);

  // suffixes.cpp
  Phrase with_suffixes(Phrase phrase);
  bool accept_arguments(Phrase& phrase);
  bool accept_input(Phrase& phrase);
  bool accept_benchmark(Phrase& phrase);
  bool accept_basket(Phrase& phrase, size_t ahead);
  bool read_benchmark(Phrase& phrase);
  bool accept_window(Phrase& phrase);
  bool accept_own_time(Phrase& phrase);
  bool accept_scale(Phrase& phrase);
  bool accept_offset(Phrase& phrase);
  bool accept_across(Phrase& phrase);
  std::string group();

  // clauses.cpp
  Phrase condition(std::optional<Phrase> subject = {});
  Phrase formula(std::optional<Phrase> subject = {});
  Phrase conjunction(std::optional<Phrase> subject);
  Phrase clause(std::optional<Phrase> subject);
  bool volume_comes();
  Phrase volume_clause();
  std::optional<Phrase> accept_test_of_columns();
  std::optional<Phrase> accept_test_for_data();
  void skip_verbs(Phrase& subject, Verbs& verbs);
  Phrase implied_subject();
  Phrase own_subject();
  std::optional<Phrase> accept_second_subject(const Phrase& first);
  std::optional<Phrase> accept_adjective_test();
  Phrase with_endings(Phrase condition, Verbs verbs);
  bool accept_for_subject(Phrase& condition);
  bool accept_run(Phrase& condition);
  bool accept_frequency(Phrase& condition);
  bool clause_comes();

  // predicates.cpp
  bool predicate_comes(size_t ahead = 0);
  std::optional<Phrase> accept_idiom(const Phrase& subject);
  Phrase predicate(Phrase subject);
  Phrase object_for(const Phrase& subject);
  Phrase compared(Phrase subject, std::string_view sign, Phrase object);
  Phrase comparison(Phrase subject, std::string_view sign);
  std::optional<Phrase> accept_distance(const Phrase& subject, std::string_view sign,
                                        const Amount& amount, int direction);
  Phrase distance(const Phrase& subject, int direction, Amount::Of of);
  Phrase movement(const Phrase& subject, const Movement& row, std::optional<Amount> amount = {},
                  bool is_of_a_day = false);
  bool window_comes();
  std::optional<int> accept_side();
  Phrase moved(const Phrase& subject, const Movement& row, Amount::Of of);
  Phrase crossing(const Phrase& subject);
  size_t extreme_comes(size_t ahead = 0);
  Phrase new_extreme(const Phrase& subject, bool is_strict);
  bool event_comes(size_t ahead = 0);
  Phrase event(const Phrase& subject);

  // counts.cpp
  std::optional<Phrase> accept_tally_of_days();
  std::optional<Phrase> days_that(Phrase& about);
  Phrase events_that(Phrase& about);
  static void take_dates_from(Phrase& condition, Phrase& about);
  std::optional<Phrase> accept_streak();

  // questions.cpp
  void head();
  bool accept_how();
  Phrase how_far(bool is_amount, bool is_percent);
  void set_beside_market();
  bool accept_next_attribute();
  bool accept_investment();
  bool accept_holding();
  void value_in_place();
  bool accept_yes_or_no();
  void values();
  void attribute();
  bool accept_column();

  // screens.cpp
  bool accept_stocks();
  bool accept_ranking();
  void rest_of_screen();
  bool accept_events();
  void rank_by(Phrase phrase, bool is_highest, bool is_superlative);
  bool accept_days();
  bool accept_ranked_days();
  void when_it_was();
  void take_first_or_last(bool is_last, int count = 1);

  // modifiers.cpp
  bool accept_modifier();
  bool accept_chosen_days();
  bool accept_late_window();
  bool accept_afterthought();
  bool accept_for_each();
  bool accept_source();
  bool accept_grouping();
  bool accept_order();
  Question::Key order_key(bool descending);
  bool accept_ending();
  std::string accept_repeat();

  Words& words_;
  const language::Request& request_;
  const language::Catalog& catalog_;
  Doubt& doubt_;
  Names names_;
  Question question_;
  size_t depth_ = 0;
  bool has_head_ = false;
  bool is_in_clause_ = false;
  const Phrase* compared_ = nullptr;        // the subject, while its object is read
  std::vector<Owner> listed_;               // the stocks of "AAPL, MSFT and GE"
  std::optional<int> wanted_;               // how many rows a ranking should give
  const Superlative* direction_ = nullptr;  // such as "top", if it came before "by"
  std::optional<Phrase> subject_;           // of the last clause
  std::vector<Question::Key> columns_;      // as SQL numbers them
  std::optional<Phrase> object_;            // of the last comparison
  std::map<std::string, Phrase> aliases_;   // by the names that "as" gives, in lower case
  std::map<size_t, bool> times_;            // whether one starts at a word, by its place
  size_t reused_parts_ = 0;
  bool is_where_it_ended_ = false;  // as "where did it close" asks
  bool is_basket_ = false;
  bool has_symbol_column_ = false;
  bool is_shown_ = false;  // by "show me", which asks for a series
};

// The series as it was so long before.
Phrase ago(Phrase phrase, const Length& length);
// Whether it is a max or a min over earlier days and the day itself, as a 52 week high is.
bool is_extreme(const Phrase& phrase);
Phrase in_percent(Phrase phrase);

}  // namespace mimsy::english
