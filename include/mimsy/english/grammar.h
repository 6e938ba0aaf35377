// The grammar of everyday questions. It descends by hand, looks only a few words ahead, and must
// account for every word.
//
//   question  := { modifier } head { modifier }
//   modifier  := time | order | limit | "by" unit | "when" condition | "from" owner | ...
//   head      := stocks | days | "how" ... | yes-or-no | quantity { "," quantity }
//   condition := clause { ("and" | "or" | "but") clause }
//   clause    := [ quantity ] predicate { "3 days in a row" | time | ... }
//   predicate := relation quantity | amount "above" quantity | movement [ amount ] | event | ...
//   quantity  := arithmetic on operands
//   operand   := number | [ owner ] { adjective } ( measure | fold operand | count ) { suffix }
//
// A rule named accept_x takes x if it comes next, and one named x_comes only looks. match_x gives
// the number of words in x. A rule named read_x may stop part way, so its caller goes back.
#pragma once

#include "mimsy/english/names.h"
#include "mimsy/english/parts.h"
#include "mimsy/english/scoped_value.h"

namespace mimsy::english {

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
  Phrase daily_formula(std::span<const std::string> arguments, bool is_condition);

 private:
  // The outermost operand or clause has passed through two rules that count their depth.
  static constexpr size_t kOutermostDepth = 2;
  bool is_outermost() const { return depth_ <= kOutermostDepth; }

  // Counts the depth of the rules that call themselves.
  class Nesting {
   public:
    explicit Nesting(Grammar& grammar);
    Nesting(const Nesting&) = delete;
    ~Nesting() { --grammar_.depth_; }

   private:
    Grammar& grammar_;
  };

  // grammar.cpp
  [[nodiscard]] Error misunderstood(std::string_view expected = {});
  [[nodiscard]] Error misunderstood_at(const Word& word, std::string hint) const;
  void expect(const Pattern& pattern);
  std::optional<Time> accept_time(bool may_be_bare = false);
  bool time_comes(size_t ahead = 0);
  std::optional<Owner> accept_owner();
  void note_owner(const Owner& owner);
  bool accept_list_of_stocks(const Owner& first);
  std::optional<Length> accept_length();
  std::optional<Length> accept_length_or_unit(bool may_be_bare);
  bool amount_comes(size_t ahead = 0);
  std::optional<Amount> accept_amount();
  std::optional<int> accept_count();
  bool accept_place();
  bool order_word_comes(size_t ahead) const;
  // A copy of a phrase that was said once. There is a limit, so that time stays linear in the text.
  Phrase reused(const Phrase& phrase);
  Phrase stock(std::optional<Owner> owner = {}) const;
  std::string text_between(size_t begin, size_t end) const;
  size_t match_length(size_t ahead = 0) const { return length_at(words_, ahead).second; }
  bool length_comes(size_t ahead = 0) const { return match_length(ahead) != 0; }
  size_t match_unit(size_t ahead = 0) const { return unit_at(words_, ahead).second; }
  bool unit_comes(size_t ahead = 0) const { return match_unit(ahead) != 0; }

  // adjectives.cpp
  bool measure_comes(size_t ahead);
  Adjectives adjectives();
  bool accept_adjective(Adjectives& found);
  bool read_leading_time(Adjectives& found);
  bool read_leading_length(Adjectives& found);
  bool accept_bar_adjective(Adjectives& found);
  bool accept_plain_adjectives(Adjectives& found);
  bool accept_leading_owner(Adjectives& found);
  void apply(Phrase& phrase, const Adjectives& found);
  void apply_unit(Phrase& phrase, std::string_view unit);

  // afterthoughts.cpp
  Phrase* last_shown();
  bool accept_late_window();
  bool accept_afterthought();
  bool accept_kind_of_rows(size_t request);
  bool accept_those_that(const Phrase& shown, size_t request);
  bool accept_best_of(const Phrase& shown, size_t request);

  // attributes.cpp
  bool accept_column();
  bool accept_measure_set();
  void attribute();
  void add_attribute(Question::Attribute attribute);
  bool statement_comes();
  bool to_date_comes();
  void read_alias(Question::Attribute& attribute);
  void values();
  void decide_what_values_ask();
  void set_beside_market();
  bool accept_next_attribute();

  // clause_endings.cpp
  bool accept_run(Phrase& condition);
  bool accept_frequency(Phrase& condition);
  bool read_each_of_times(Phrase& condition);
  bool read_every_unit(Phrase& condition);
  bool read_how_often(Phrase& condition);
  bool accept_for_subject(Phrase& condition);
  Phrase with_endings(Phrase condition, Verbs verbs);
  bool accept_clause_ending(Phrase& condition, Verbs& verbs);
  bool whole_period_comes();
  Phrase with_adverbs(Phrase condition, const Verbs& verbs) const;

  // clauses.cpp
  Phrase implied_subject();
  Phrase clause(std::optional<Phrase> subject);
  std::optional<Phrase> accept_clause_without_subject();
  std::optional<Phrase> accept_unspoken_subject(Verbs& verbs);
  bool signed_measure_comes();
  bool possession_comes(bool has_verb);
  Phrase rest_of_clause(Phrase subject, Verbs verbs, size_t position);
  std::string_view unspoken_sign();
  Phrase own_subject();
  std::optional<Phrase> accept_second_subject(const Phrase& first);
  std::optional<Phrase> accept_adjective_test();

  // column_tests.cpp
  std::optional<Phrase> accept_test_of_columns();
  std::optional<Phrase> accept_test_of_label();
  std::optional<Phrase> accept_test_for_data();

  // comparisons.cpp
  Phrase object_for(const Phrase& subject);
  std::optional<Phrase> accept_subject_again(const Phrase& subject);
  Phrase compared(Phrase subject, std::string_view sign, Phrase object);
  Phrase comparison(Phrase subject, std::string_view sign);

  // conditions.cpp
  Phrase condition(std::optional<Phrase> subject = {});
  Phrase formula(std::optional<Phrase> subject = {});
  bool clause_comes();
  Phrase conjunction(std::optional<Phrase> subject);
  bool volume_comes();
  Phrase volume_clause();

  // counts.cpp
  std::optional<Phrase> days_that(Phrase& about);
  Phrase event_as_clause(const std::optional<Owner>& owner);
  Phrase events_that(Phrase& about);
  std::optional<Phrase> read_days_since();
  std::optional<Phrase> accept_tally_of_days();
  std::optional<Phrase> read_tally_of_days();
  bool accept_counted(std::optional<Phrase>& counted, Phrase& about);
  static void take_dates_from(Phrase& condition, Phrase& about);
  std::optional<Phrase> accept_streak();

  // days.cpp
  void when_it_was();
  bool accept_events();
  bool accept_days();
  bool read_days();
  bool accept_first_or_last_value();
  void read_which_days();
  bool accept_weekdays();
  bool accept_recurring_days();
  bool accept_day_noun(bool is_asked);
  void rest_of_days();

  // distances.cpp
  Phrase distance(const Phrase& subject, Side side, Amount::Of of);
  bool window_comes();
  std::optional<Side> accept_side();
  std::optional<Phrase> accept_distance(const Phrase& subject, std::string_view sign,
                                        const Amount& amount, int direction);

  // events.cpp
  size_t extreme_comes(size_t ahead = 0);
  bool event_comes(size_t ahead = 0);
  bool read_movement_as_noun();
  Phrase event(const Phrase& subject);
  Phrase crossing(const Phrase& subject);
  Phrase new_extreme(const Phrase& subject, bool is_strict);

  // exact_pieces.cpp
  size_t match_piece(bool is_condition);
  std::optional<Phrase> accept_exact_piece(bool is_condition);

  // folds.cpp
  Phrase fold(const Adjectives& found);
  Phrase greater_or_lesser(const Phrase& first, const Superlative& word);
  std::optional<Phrase> accept_input_of_fold(const Adjectives& found);
  bool bare_input_comes();
  Phrase fold_of(Phrase input, const FoldWord& head, bool is_of_price, const Adjectives& found);
  Phrase fold_around(Phrase input, std::string_view aggregate, const FoldWord& head,
                     const Adjectives& found) const;
  Reach reach_of_fold(const Phrase& input, const FoldWord& head, const Adjectives& found) const;

  // groups.cpp
  std::string group();
  bool accept_across(Phrase& phrase);

  // holdings.cpp
  bool accept_investment();
  bool accept_holding();

  // how_questions.cpp
  bool accept_how();
  std::optional<Phrase> read_after_how();
  Phrase measure_of_subject(std::string_view measure);
  Phrase how_high_or_low();
  Phrase how_far(bool is_amount, bool is_percent);
  Phrase subject_of_verb();
  Phrase distance_or_change(const Phrase& subject, Amount::Of of, bool has_direction);

  // inputs.cpp
  bool accept_arguments(Phrase& phrase);
  bool accept_input(Phrase& phrase);
  void read_first_input(Phrase& phrase);
  void read_owners(Phrase& phrase);
  bool accept_basket(Phrase& phrase, size_t ahead);
  void read_benchmark(Phrase& phrase);
  bool accept_benchmark(Phrase& phrase);

  // modifiers.cpp
  bool accept_for_each();
  bool accept_source();
  bool accept_grouping();
  bool accept_ending();
  std::string accept_repeat();
  bool accept_chosen_days();
  bool accept_modifier();
  bool read_time_of_question();
  bool accept_late_scale();
  bool accept_where();

  // movements.cpp
  Phrase moved(const Phrase& subject, const Movement& row, Amount::Of of);
  Phrase movement(const Phrase& subject, const Movement& row, std::optional<Amount> amount = {},
                  bool is_of_a_day = false);
  const Relation* accept_relation_of_movement();
  Phrase moved_beside_other(const Phrase& subject, const Movement& row, std::string_view sign);
  Phrase test_of_change(Phrase change, const Movement& row, std::string_view sign,
                        const std::optional<Amount>& amount, bool is_of_a_day);
  Phrase multiplication(const Phrase& subject);

  // nouns.cpp
  Phrase own_series(const std::string& name);
  Phrase lagged();
  std::optional<Phrase> accept_noun(Adjectives& found);
  std::optional<Phrase> unspoken_noun(const Adjectives& found);
  Phrase high_or_low_over_time(Phrase daily, const Adjectives& found);
  Phrase measure(const Measure& row, const Adjectives& found);
  Phrase inherited_input(const Adjectives& found);

  // ordering.cpp
  Question::Key order_key(bool descending);
  bool accept_order();
  bool accept_limit();

  // predicates.cpp
  bool predicate_comes(size_t ahead = 0);
  bool possessor_comes(size_t ahead);
  bool reaching_comes(size_t ahead);
  std::optional<Phrase> accept_idiom(const Phrase& subject);
  std::optional<Phrase> accept_implied_crossing(const Phrase& subject);
  Phrase count_of_events(const Phrase& subject, std::string_view sign);
  Phrase predicate(Phrase subject);
  Phrase reaching(const Phrase& subject);
  Phrase amount_as_predicate(Phrase subject);

  // quantities.cpp
  Phrase quantity(std::optional<Phrase> first = {});
  Phrase product(std::optional<Phrase> first);
  Phrase signed_operand();
  Phrase number_or_multiple(const Amount& amount);
  Phrase multiple_of_operand(const Amount& amount);
  std::optional<Phrase> accept_formula();
  bool read_formula_inputs(const Formula& formula, std::vector<Phrase>& inputs);
  Phrase subquery();
  Phrase operand();
  Phrase parenthesized();
  std::optional<double> accept_factor();
  Phrase number_as_operand();
  std::optional<Phrase> accept_short_average();

  // questions.cpp
  void head();
  void value_in_place();
  bool has_owner_ahead();
  bool has_ahead(const Pattern& pattern) const;
  bool accept_yes_or_no();

  // ranked_days.cpp
  bool accept_ranked_days();
  RankedDaysHead ranked_days_head();
  bool read_ranked_days(const RankedDaysHead& head);
  Phrase key_of_days(std::string_view usual_measure);
  bool read_day_of_extreme();
  bool accept_peaking();
  bool accept_definite_extreme(bool is_close);
  bool accept_measure_at_extreme();
  bool accept_superlative_level(bool is_close);

  // rankings.cpp
  void take_first_or_last(bool is_last, int count = 1);
  void rank_by(Phrase phrase, bool is_highest, bool is_superlative);
  void want(std::optional<int> count, bool is_plural);
  bool accept_ranking();
  bool accept_named_ranking();
  bool accept_most_days(const Superlative& word);
  bool accept_best_day(const Superlative& word);
  bool ranked_quantity_comes();
  bool read_ranked_quantity(const Superlative& word);
  bool read_nearest_or_longest();

  // scales.cpp
  bool accept_scale(Phrase& phrase);
  bool accept_in_percent(Phrase& phrase);
  bool accept_relative_to(Phrase& phrase);
  bool accept_ratio(Phrase& phrase);
  bool accept_in_dollars(Phrase& phrase);
  bool accept_annualized(Phrase& phrase);
  bool accept_currency();
  bool accept_usual_scale(const Phrase& phrase);

  // screens.cpp
  bool accept_stocks();
  void ask_for_stocks();
  bool read_screen();
  void accept_tally_of_stocks();
  void read_which(ScreenHead& head);
  void read_how_many(ScreenHead& head);
  bool accept_stocks_by_measure(const ScreenHead& head);
  void read_movers(ScreenHead& head);
  void read_stock_noun(ScreenHead& head);
  bool opens_screen(const ScreenHead& head);
  void finish_screen(const ScreenHead& head);
  void rank_movers(const ScreenHead& head);
  void rest_of_screen();
  bool accept_universe();
  bool accept_screen_key();

  // suffixes.cpp
  Phrase with_suffixes(Phrase phrase);
  bool accept_window(Phrase& phrase);
  bool accept_own_time(Phrase& phrase);
  bool give_time_to_subject(Phrase& phrase, const Time& time, bool has_more) const;
  bool give_time_to_object(Phrase& phrase, const Time& time, bool has_more);
  bool accept_offset(Phrase& phrase);
  bool read_ago(Phrase& phrase);

  // verbs.cpp
  void skip_verbs(Phrase& subject, Verbs& verbs);
  bool accept_adverb(Verbs& verbs);
  bool accept_time_of_verb(Verbs& verbs);
  bool accept_first_or_last_time();
  bool accept_verb_of_price(Phrase& subject);
  bool accept_helping_verb();

  Words& words_;
  const language::Request& request_;
  const language::Catalog& catalog_;
  Doubt& doubt_;
  Names names_;
  Question question_;
  size_t depth_ = 0;
  bool is_lone_formula_ = false;  // of a definition or a backtest, and so no whole question
  bool has_head_ = false;
  bool is_in_clause_ = false;
  const Phrase* compared_ = nullptr;        // the subject, while its object is read
  std::vector<Owner> listed_;               // the stocks of "AAPL, MSFT and GE"
  std::optional<int> wanted_;               // how many rows a ranking should give
  const Superlative* direction_ = nullptr;  // such as "top", if it came before "by"
  std::optional<Phrase> subject_;           // of the last clause
  std::vector<Question::Key> columns_;      // as SQL numbers them
  std::optional<Phrase> last_measure_;      // the last operand that named one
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
// "{1} sign {2}", whose subject is worth showing.
Phrase test_of(Phrase subject, std::string_view sign, Phrase object);
// The sign that holds when both sides are negated, such as "<" for ">".
std::string_view mirrored_sign(std::string_view sign);
// Tests a change against an amount, in a Movement's direction.
Phrase moved_by(const Phrase& change, std::string_view sign, const Amount& amount, int direction);
bool is_proportion(const Phrase& phrase);
// What the stock itself does is told by one of its prices, whose form is given.
Phrase price_of(const Phrase& subject, std::string_view form);
// "down 20% from" is below, though "20% from" alone does not say.
Side side_after_movement(Side side, int direction);

// These follow an amount, as in "5% or more" and "5% above".
inline constexpr Pattern kOrMore = "or more/greater/better/worse/higher/above|+|plus|and up/above";
inline constexpr Pattern kAway =
    "above/over|higher/more/greater than|below/under/beneath|lower/less than|off of?|from|"
    "away from";
inline constexpr Pattern kCross =
    "cross|break above/below/through/under/over|break out/down above/below|"
    "go/move back? above/below|fall/drop/dip back? below/under|rise/climb back? above";

}  // namespace mimsy::english
