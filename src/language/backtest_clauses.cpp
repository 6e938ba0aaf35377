// The grammar of a backtest's clauses.
#include "mimsy/language/backtest_clauses.h"

#include "mimsy/language/formula_parser.h"
#include "mimsy/language/marks.h"
#include "mimsy/language/phrases.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using backtest::Side;
using backtest::Timing;
using Pieces = std::span<const Piece>;

class ClauseReader {
 public:
  explicit ClauseReader(Tokens& tokens) : tokens_(tokens) { clauses_.query.backtest.emplace(); }

  BacktestClauses read() {
    read_subject();
    tokens_.accept(",");
    do {
      tokens_.accept("and");
      position_ = tokens_.peek().begin;
      const size_t first = tokens_.index();
      if (!(accept_signal() || accept_targets() || accept_exit() || accept_positions() ||
            accept_timing() || accept_money() || accept_dates() || accept_sweep())) {
        throw tokens_.expected(
            R"(a clause, such as "buy when", "hold", "stop loss", "costs" or "from")");
      }
      mark(tokens_, Sort::kClause, first);
      tokens_.accept(",");
    } while (!is_at_end());
    return std::move(clauses_);
  }

 private:
  backtest::Study& study() { return clauses_.query.backtest->study; }

  bool is_at_end() const {
    return tokens_.peek().kind == Token::Kind::kEnd || tokens_.peek().is(";") ||
           tokens_.comes("save as");
  }

  bool accept_clause(std::string_view name) {
    if (!tokens_.accept(name)) return false;
    note_clause(name);
    return true;
  }

  void note_clause(std::string_view name) {
    if (!clauses_.positions.emplace(name, position_).second)
      throw Error(sqlstate::kSyntax, R"(this backtest has "{}" twice)", name).at(position_);
  }

  size_t add(Piece piece) {
    clauses_.pieces.push_back(std::move(piece));
    return clauses_.pieces.size() - 1;
  }

  // Reads a formula, whose place in a strategy is place(strategy).
  template <class Place>
  void read_formula(Piece::Kind kind, Place place) {
    clauses_.setters.emplace_back([place, piece = add(take_formula(tokens_, kind))](
                                      Strategy& strategy, Pieces all, const Binding& binding) {
      place(strategy) = parse_piece(all[piece], binding);
    });
  }

  // Reads a number, and later calls set(strategy, piece, binding).
  template <class Set>
  void read_number(Set set) {
    clauses_.setters.emplace_back([set, piece = add(take_number(tokens_))](
                                      Strategy& strategy, Pieces all, const Binding& binding) {
      set(strategy, all[piece], binding);
    });
  }

  template <class Set>
  void set(Set set) {
    clauses_.setters.emplace_back(
        [set](Strategy& strategy, Pieces, const Binding&) { set(strategy); });
  }

  void read_subject() {
    Query& query = clauses_.query;
    const size_t first = tokens_.index();
    if (tokens_.accept("for each stock")) {
      if (tokens_.accept("in")) query.universe = parse_universe(tokens_);
      mark(tokens_, Sort::kClause, first);
    } else if (tokens_.accept("for each symbol")) {
      query.universe.kind = Universe::Kind::kEverySymbol;
    } else {
      // HOLD and BUY could be tickers, but then a clause follows them.
      const bool is_clause = tokens_.peek().is_any({"buy", "sell", "short", "hold"}) &&
                             !tokens_.peek(1).is_any({",", "buy", "short", "hold"});
      if (is_clause) return;
      clauses_.subject = parse_name(tokens_, Sort::kSymbol);
    }
    clauses_.has_subject = true;
  }

  bool accept_signal() {
    const auto read = [&](Side side, NodePtr Strategy::Book::*part) {
      read_formula(Piece::Kind::kCondition,
                   [=](Strategy& strategy) -> NodePtr& { return strategy.books[side].*part; });
      if (part == &Strategy::Book::entry)
        set([=](Strategy& strategy) { strategy.books[side].is_used = true; });
      return true;
    };
    if (accept_clause("buy when")) return read(backtest::kLong, &Strategy::Book::entry);
    if (accept_clause("sell when")) return read(backtest::kLong, &Strategy::Book::exit);
    if (accept_clause("sell otherwise")) {
      note_clause("sell when");
      return true;
    }
    if (accept_clause("short when")) return read(backtest::kShort, &Strategy::Book::entry);
    return accept_clause("cover when") && read(backtest::kShort, &Strategy::Book::exit);
  }

  bool accept_targets() {
    if (accept_clause("weighted by")) {
      read_formula(Piece::Kind::kExpression,
                   [](Strategy& strategy) -> NodePtr& { return strategy.weight; });
    } else if (accept_clause("rebalanced")) {
      const std::optional<Span> unit = bar_unit_of(tokens_.peek());
      if (!unit && !tokens_.peek().is("daily"))
        throw tokens_.expected(R"("daily", "weekly", "monthly", "quarterly" or "yearly")");
      tokens_.take();
      study().rebalancing = unit.value_or(Span{});
    } else if (accept_clause("buy and hold")) {
      note_clause("hold");
      set([](Strategy& strategy) { strategy.books[backtest::kLong].is_used = true; });
    } else if (accept_clause("hold")) {
      read_holdings(backtest::kLong);
    } else if (accept_clause("short")) {
      read_holdings(backtest::kShort);
    } else {
      return false;
    }
    return true;
  }

  void read_holdings(Side side) {
    set([=](Strategy& strategy) { strategy.books[side].is_used = true; });
    const size_t article = tokens_.peek().is("the") ? 1 : 0;
    if (tokens_.peek(article).is_any({"top", "bottom"})) {
      read_top(side);
    } else if (tokens_.accept("all")) {
      tokens_.accept("stocks");
    } else {
      return read_mix(side);
    }
    clauses_.positions.emplace("stocks to hold", position_);
    if (tokens_.accept("when")) {
      read_formula(Piece::Kind::kCondition,
                   [=](Strategy& strategy) -> NodePtr& { return strategy.books[side].entry; });
    }
  }

  void read_top(Side side) {
    clauses_.positions.emplace("top", position_);
    tokens_.accept("the");
    const bool lowest = tokens_.take().is("bottom");
    const bool is_share = starts_share(0);
    read_number([=](Strategy& strategy, const Piece& piece, const Binding& binding) {
      Strategy::Book& book = strategy.books[side];
      book.lowest = lowest;
      if (!is_share) return void(book.count = count_of(piece, binding, "the number of stocks"));
      book.percent = number_of(piece, binding, "a share of the stocks", 0.001);
    });
    if (is_share) tokens_.take();
    tokens_.accept("stocks");
    // One side may go by what the other does.
    if (!tokens_.peek().is("by")) return;
    tokens_.take();
    clauses_.positions.emplace("by", position_);
    read_formula(Piece::Kind::kExpression,
                 [=](Strategy& strategy) -> NodePtr& { return strategy.books[side].by; });
  }

  bool starts_share(size_t ahead) const { return tokens_.peek(ahead + 1).is_any({"%", "percent"}); }

  // "60% spy and 40% agg", or with no shares, equal ones. A holding with none has the weight NaN.
  void read_mix(Side side) {
    clauses_.positions.emplace("mix", position_);
    do {
      std::optional<size_t> share;
      if (starts_share(0)) {
        share = add(take_number(tokens_));
        tokens_.take();
      }
      clauses_.setters.emplace_back([=, symbol = parse_name(tokens_, Sort::kSymbol)](
                                        Strategy& strategy, Pieces all, const Binding& binding) {
        const double weight =
            share ? number_of(all[*share], binding, "a share of the equity") / 100 : NAN;
        strategy.mix.push_back({symbol, std::copysign(weight, backtest::sign_of(side))});
      });
    } while (accept_next_holding());
  }

  bool accept_next_holding() {
    const size_t link = tokens_.comes(", and") ? 2 : tokens_.peek().is_any({",", "and"}) ? 1 : 0;
    const bool goes_on =
        link != 0 && (starts_share(link) || (tokens_.peek(link - 1).is("and") &&
                                             !tokens_.peek(link).is_any({"short", "rebalanced"})));
    if (goes_on) tokens_.take_part(link);
    return goes_on;
  }

  bool accept_exit() {
    const auto read_limit = [&](backtest::Detail limit) {
      read_formula(Piece::Kind::kExpression,
                   [=](Strategy& strategy) -> NodePtr& { return strategy.limits[limit]; });
      return true;
    };
    if (accept_clause("stop loss")) return read_limit(backtest::kStopLoss);
    if (accept_clause("trailing stop")) return read_limit(backtest::kTrailingStop);
    if (accept_clause("take profit")) return read_limit(backtest::kTakeProfit);
    if (!accept_clause("sell after")) return false;
    read_number([](Strategy& strategy, const Piece& piece, const Binding& binding) {
      strategy.trial.rules.longest_hold = count_of(piece, binding, "the number of days");
    });
    tokens_.accept("trading");
    if (unit_span(tokens_.peek()) != Span{}) throw tokens_.expected(R"("days")");
    tokens_.take();
    return true;
  }

  bool accept_positions() {
    if (accept_clause("each separately")) return study().is_separate = true;
    if (accept_clause("whole shares")) return study().has_whole_shares = true;
    if (accept_clause("at most")) {
      read_number([](Strategy& strategy, const Piece& piece, const Binding& binding) {
        strategy.trial.rules.positions = count_of(piece, binding, "the number of positions");
      });
      if (!tokens_.accept("position")) tokens_.expect("positions");
      return true;
    }
    if (!accept_clause("preferring")) return false;
    tokens_.accept("the");
    if (!tokens_.peek().is_any({"highest", "lowest"}))
      throw tokens_.expected(R"("highest" or "lowest")");
    set([sign = tokens_.take().is("highest") ? 1 : -1](Strategy& strategy) {
      strategy.trial.rules.preference = sign;
    });
    read_formula(Piece::Kind::kExpression,
                 [](Strategy& strategy) -> NodePtr& { return strategy.preference; });
    return true;
  }

  bool accept_timing() {
    if (!accept_clause("at the")) return false;
    if (tokens_.accept("next close")) {
      study().timing = Timing::kNextClose;
    } else if (tokens_.accept("close")) {
      study().timing = Timing::kClose;
    } else if (!tokens_.accept("next open")) {
      throw tokens_.expected(R"("next open", "next close" or "close")");
    }
    return true;
  }

  // "10 bp" or "0.1%". Only 0 needs no unit.
  void read_rate(double backtest::Rules::*rate, std::string_view what, double most) {
    const size_t piece = add(take_number(tokens_));
    double divisor = 0;
    if (tokens_.accept("bp") || tokens_.accept("bps")) divisor = 10'000;
    if (divisor == 0 && (tokens_.accept("%") || tokens_.accept("percent"))) divisor = 100;
    clauses_.setters.emplace_back([=](Strategy& strategy, Pieces all, const Binding& binding) {
      const double number = number_of(all[piece], binding, what);
      if (number != 0 && divisor == 0) {
        throw Error(sqlstate::kSyntax, R"({} needs a unit, as in "10 bp" or "0.1%")", what)
            .at(all[piece].begin);
      }
      strategy.trial.rules.*rate = number == 0 ? 0 : number / divisor;
      if (strategy.trial.rules.*rate > most) {
        throw Error(sqlstate::kBadArgument, "{} cannot be more than {:g}%", what, 100 * most)
            .at(all[piece].begin);
      }
    });
  }

  void read_amount(double backtest::Rules::*amount, std::string_view what, double least) {
    constexpr double kMostMoney = 1e15;
    read_number([=](Strategy& strategy, const Piece& piece, const Binding& binding) {
      strategy.trial.rules.*amount = number_of(piece, binding, what, least);
      if (strategy.trial.rules.*amount > kMostMoney) {
        throw Error(sqlstate::kOutOfRange, "{} cannot be more than {:g}", what, kMostMoney)
            .at(piece.begin);
      }
    });
  }

  bool accept_money() {
    if (accept_clause("costs")) {
      read_rate(&backtest::Rules::costs, "the rate of costs", 0.25);
    } else if (accept_clause("borrow")) {
      read_rate(&backtest::Rules::borrow, "the fee for borrowing", 10);
    } else if (accept_clause("commission")) {
      read_amount(&backtest::Rules::commission, "a commission", 0);
    } else if (accept_clause("starting with")) {
      read_amount(&backtest::Rules::start, "the starting amount", 0.01);
    } else if (accept_clause("cash earns")) {
      read_formula(Piece::Kind::kExpression,
                   [](Strategy& strategy) -> NodePtr& { return strategy.interest; });
    } else if (starts_currency(tokens_)) {
      note_clause("a currency");
      study().currency = accept_currency(tokens_);
    } else if (accept_clause("against")) {
      clauses_.query.backtest->against = parse_name(tokens_, Sort::kSymbol);
    } else {
      return false;
    }
    return true;
  }

  Span parse_months() {
    const size_t position = tokens_.peek().begin;
    const Period period = parse_window_or_unit(tokens_);
    if (const auto* span = std::get_if<Span>(&period); span != nullptr && span->days == 0)
      return *span;
    throw Error(sqlstate::kBadArgument, "a walk forward is counted in months, quarters or years")
        .at(position);
  }

  bool accept_dates() {
    DayRange& dates = study().dates;
    if (accept_clause("from")) {
      dates.first = parse_date(tokens_).first;
    } else if (accept_clause("to")) {
      dates.last = parse_date(tokens_).last;
    } else if (tokens_.accept("in")) {
      note_clause("from");
      note_clause("to");
      dates = parse_date(tokens_);
    } else if (accept_clause("out of sample from")) {
      study().out_of_sample = parse_date(tokens_).first;
    } else if (accept_clause("walk forward")) {
      const Span choosing = parse_months();
      tokens_.expect("then");
      study().walk = {choosing, parse_months()};
    } else {
      return false;
    }
    if (dates.empty()) throw_backward(position_);
    return true;
  }

  bool accept_sweep() {
    if (!tokens_.accept("for")) return false;
    clauses_.sweeps.push_back(parse_sweep(tokens_));
    note_clause("for " + clauses_.sweeps.back().name.text);
    return true;
  }

  Tokens& tokens_;
  BacktestClauses clauses_;
  size_t position_ = 0;  // of the clause that is being read
};

}  // namespace

BacktestClauses read_backtest_clauses(Tokens& tokens) { return ClauseReader(tokens).read(); }

}  // namespace mimsy::language
