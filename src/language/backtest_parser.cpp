// Checks that a backtest's clauses go together, and makes a strategy for each set of parameters.
#include "mimsy/language/backtest_parser.h"

#include "mimsy/backtest/reports.h"
#include "mimsy/interrupt.h"
#include "mimsy/language/backtest_clauses.h"
#include "mimsy/language/formula_parser.h"
#include "mimsy/language/phrases.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

constexpr size_t kMostSweptTokens = 2'000'000;  // in all the trials together
constexpr size_t kUsualPositions = 10;

[[noreturn]] void throw_too_many_trials(size_t position) {
  throw Error(sqlstate::kLimit, "a sweep cannot have more than {} sets of parameters", kMostTrials)
      .at(position);
}

// After "from". The values are rounded, so that three steps of 0.1 make 0.3.
std::vector<double> parse_steps(Tokens& tokens) {
  const size_t position = tokens.peek().begin;
  const double first = parse_number(tokens, "a number");
  tokens.expect("to");
  const double last = parse_number(tokens, "a number");
  const double step = tokens.accept("by") ? parse_number(tokens, "a number") : 1;
  const double steps = std::floor((last - first) / step + 1e-9);
  if (step == 0 || steps < 0) {
    throw Error(sqlstate::kBadArgument, "steps of {} never lead from {} to {}", step, first, last)
        .at(position);
  }
  if (!(steps < kMostTrials)) throw_too_many_trials(position);
  std::vector<double> values(static_cast<size_t>(steps) + 1);
  for (size_t i = 0; i < values.size(); ++i) {
    const double value = first + static_cast<double>(i) * step;
    values[i] =
        std::abs(value) < 1e-9 * std::abs(step) ? 0 : *parse_double(fmt::format("{:.12g}", value));
  }
  return values;
}

void check_clauses(const BacktestClauses& clauses, size_t position) {
  const auto has = [&](std::string_view clause) { return clauses.position_of(clause).has_value(); };
  const auto refuse = [&](std::string_view clause, bool is_wrong, std::string_view why) {
    if (has(clause) && is_wrong)
      throw Error(sqlstate::kSyntax, "{}", why).at(*clauses.position_of(clause));
  };
  const bool has_signals = has("buy when") || has("short when");
  const bool has_targets = has("hold") || has("short");
  const bool is_for_each = clauses.has_subject && !clauses.subject;
  if (!has_signals && !has_targets) {
    throw Error(sqlstate::kSyntax, R"(a backtest needs "buy when", "short when" or "hold")")
        .at(position);
  }
  if ((has_signals || has("buy and hold")) && !clauses.has_subject) {
    throw Error(sqlstate::kSyntax, "this backtest does not say what it trades")
        .with_hint(R"(After "backtest", write a symbol or "for each stock".)")
        .at(position);
  }
  for (const char* clause : {"hold", "short"}) {
    refuse(clause, has_signals,
           R"(a backtest has either signals, such as "buy when", or targets, such as "hold")");
  }
  refuse("sell when", !has("buy when") && !has("hold"),
         R"("sell when" needs "buy when"; to close a short, write "cover when")");
  refuse("sell otherwise", !has("buy when"), R"("sell otherwise" needs "buy when")");
  refuse("cover when", !has("short when") && !has("short"), R"("cover when" needs "short when")");
  refuse("rebalanced", !has_targets,
         R"("rebalanced" needs targets, such as "hold all when" and a condition)");
  refuse("top", !has("by"), R"(a top or a bottom needs "by" and what to rank)");
  refuse("weighted by", !has("stocks to hold"),
         R"("weighted by" needs "hold the top" or "hold all")");
  for (const char* clause : {"at most", "preferring"}) {
    refuse(clause, has_targets,
           R"(positions are limited only for signals; write "hold the top" and a number)");
  }
  refuse("mix", clauses.has_subject,
         R"(a mix names its own stocks, so write it straight after "backtest")");
  refuse("mix", has("stocks to hold"), R"(a mix cannot go with "top", "bottom" or "all")");
  refuse("each separately", has("mix") || has("top"),
         R"("each separately" cannot go with a mix, a top or a bottom)");
  refuse(
      "buy and hold", !clauses.subject && !(is_for_each && has("each separately")),
      R"("buy and hold" is for one symbol, or for "each separately"; for equal weights, write "hold all")");
  refuse("walk forward", has("out of sample from"),
         R"(a backtest has either "out of sample from" or "walk forward")");
}

// Holdings with no shares have equal ones. Neither side may be more than the whole equity.
void finish_mix(std::vector<Strategy::Holding>& mix) {
  const auto is_open = [](const Strategy::Holding& holding) { return std::isnan(holding.weight); };
  for (const bool is_short : {false, true}) {
    const auto is_on_side = [&](const Strategy::Holding& holding) {
      return std::signbit(holding.weight) == is_short;
    };
    const auto count = static_cast<double>(std::ranges::count_if(mix, is_on_side));
    const bool are_equal = std::ranges::all_of(
        mix, [&](const auto& holding) { return !is_on_side(holding) || is_open(holding); });
    double total = 0;
    for (Strategy::Holding& holding : mix) {
      if (!is_on_side(holding)) continue;
      if (are_equal) holding.weight = (is_short ? -1 : 1) / count;
      if (is_open(holding)) {
        throw Error(sqlstate::kSyntax, "give a percentage for every holding, or for none")
            .at(holding.symbol.position);
      }
      total += std::abs(holding.weight);
      if (exceeds(total, 1)) {
        throw Error(sqlstate::kBadArgument, "these holdings come to more than 100%")
            .at(holding.symbol.position);
      }
    }
  }
}

// "the top 10% by X when C" is all the stocks whose X has a percentile above 90, of those that meet
// C.
void choose_by_percentile(Strategy::Book& book) {
  NodePtr ranked = std::exchange(book.by, nullptr);
  const auto make = [position = ranked->position](Node::Form form) {
    return make_node(position, std::move(form));
  };
  if (book.lowest) ranked = make(Calculation{Arithmetic::kMultiply, make(Number{-1}), ranked});
  book.entry =
      make(Compare{Comparison::kGreater,
                   make(CrossSection{{"percentile", ranked->position}, ranked, book.entry}),
                   make(Number{100 - book.percent}),
                   {}});
}

Strategy make_strategy(const BacktestClauses& clauses, const Binding& binding) {
  check_interrupt();
  Strategy strategy;
  const bool has_one_stock = clauses.subject || clauses.query.backtest->study.is_separate;
  strategy.trial.rules.positions = has_one_stock ? 1 : kUsualPositions;
  for (const auto& [name, value] : binding) strategy.trial.values.push_back(value);
  for (const BacktestClauses::Setter& set : clauses.setters) set(strategy, clauses.pieces, binding);
  finish_mix(strategy.mix);
  if (auto& longs = strategy.books[backtest::kLong]; clauses.position_of("sell otherwise"))
    longs.exit = negate_if(true, longs.entry);
  // "the top 5 by X when C and short the bottom 5" takes both sides from the stocks that meet C.
  for (const backtest::Side side : backtest::kSides) {
    Strategy::Book& book = strategy.books[side];
    const Strategy::Book& other = strategy.books[1 - side];
    if (!book.is_ranked() || book.by) continue;
    book.by = other.by;
    if (!book.entry) book.entry = other.entry;
  }
  for (Strategy::Book& book : strategy.books) {
    if (book.percent != 0) choose_by_percentile(book);
  }
  return strategy;
}

void require_use(const BacktestClauses::Sweep& sweep, std::span<const Piece> pieces) {
  for (const Piece& piece : pieces) {
    for (size_t i = 0; i < piece.tokens.size(); ++i) {
      if (piece.tokens.peek(i).kind == Token::Kind::kWord &&
          piece.tokens.peek(i).is(sweep.name.text))
        return;
    }
  }
  throw Error(sqlstate::kSyntax, R"(no clause uses the parameter "{}")", sweep.name.text)
      .at(sweep.name.position);
}

void take_given_values(BacktestClauses::Sweep& sweep, const Parameters& parameters) {
  const auto given = parameters.find(sweep.name.text);
  if (given == parameters.end()) return;
  sweep.values.clear();
  for (const Constant& constant : given->second.constants) {
    if (const auto number = constant.is_number ? parse_double(constant.text) : std::nullopt;
        number && std::isfinite(*number))
      sweep.values.push_back(*number);
  }
  if (sweep.values.empty() || sweep.values.size() != given->second.constants.size()) {
    throw Error(sqlstate::kTypeMismatch, R"(parameter "{}" must be a number, or a list of them)",
                sweep.name.text)
        .at(sweep.name.position);
  }
}

// The last parameter changes fastest.
std::vector<Binding> bindings_of(std::span<const BacktestClauses::Sweep> sweeps) {
  std::vector<Binding> bindings(1);
  for (const auto& [name, values] : sweeps) {
    if (bindings.size() * values.size() > kMostTrials) throw_too_many_trials(name.position);
    std::vector<Binding> longer;
    for (const Binding& binding : bindings) {
      for (const double value : values) longer.emplace_back(binding).emplace_back(name.text, value);
    }
    bindings = std::move(longer);
  }
  return bindings;
}

void name_stocks(Query& query, const BacktestClauses& clauses) {
  Backtest& backtest = *query.backtest;
  std::vector<Name> symbols;
  if (clauses.subject) symbols.push_back(*clauses.subject);
  for (const Strategy::Holding& holding : backtest.strategies.front().mix)
    symbols.push_back(holding.symbol);
  backtest.names_its_stocks = !symbols.empty();
  backtest.study.may_lack_delistings = symbols.empty();
  if (!symbols.empty()) query.universe = {Universe::Kind::kList, std::move(symbols), {}, {}};
}

}  // namespace

BacktestClauses::Sweep parse_sweep(Tokens& tokens) {
  constexpr size_t kLongestParameter = 30;
  const Token& word = tokens.peek();
  const bool is_plain =
      word.text.size() <= kLongestParameter && std::ranges::all_of(word.text, [](char c) {
        return is_letter(c) || is_digit(c) || c == '_';
      });
  if (word.kind != Token::Kind::kWord || !is_plain || is_connective(word) || unit_span(word) ||
      word.is_any({"the", "date", "stock", "each", "open", "high", "low", "close", "volume"}))
    throw tokens.expected("a name for a parameter");
  BacktestClauses::Sweep sweep{{lower(tokens.take().text), word.begin}, {}};
  if (tokens.accept("from")) {
    sweep.values = parse_steps(tokens);
    return sweep;
  }
  if (!tokens.accept("in (")) throw tokens.expected(R"("from", or "in" and a list in parentheses)");
  do {
    sweep.values.push_back(parse_number(tokens, "a number"));
  } while (tokens.accept(","));
  tokens.expect(")");
  return sweep;
}

BacktestOutline outline_backtest(Tokens& tokens) {
  BacktestClauses clauses = read_backtest_clauses(tokens);
  BacktestOutline outline{std::move(clauses.pieces), {}};
  for (const auto& [name, values] : clauses.sweeps)
    outline.first_binding.emplace_back(name.text, values.front());
  return outline;
}

Query parse_backtest(Tokens& tokens, const Parameters& parameters) {
  constexpr size_t kMostSweeps = 16;
  const size_t position = tokens.peek().begin;
  BacktestClauses clauses = read_backtest_clauses(tokens);
  check_clauses(clauses, position);
  if (clauses.sweeps.size() > kMostSweeps) {
    throw Error(sqlstate::kLimit, "a sweep cannot have more than {} parameters", kMostSweeps)
        .at(position);
  }
  Query query = clauses.query;
  query.verb = "backtest";
  query.for_each = true;
  backtest::Study& study = query.backtest->study;
  if (clauses.position_of("hold") || clauses.position_of("short"))
    study.rebalancing = study.rebalancing.value_or(Span{1, 0});
  for (BacktestClauses::Sweep& sweep : clauses.sweeps) {
    require_use(sweep, clauses.pieces);
    take_given_values(sweep, parameters);
    study.parameters.push_back(sweep.name.text);
  }
  const std::vector<Binding> bindings = bindings_of(clauses.sweeps);
  if (bindings.size() * tokens.size() > kMostSweptTokens) {
    throw Error(sqlstate::kTooComplex, "this backtest is too long for {} sets of parameters",
                bindings.size())
        .at(position);
  }
  for (const Binding& binding : bindings)
    query.backtest->strategies.push_back(make_strategy(clauses, binding));
  name_stocks(query, clauses);
  for (const backtest::Column& column : columns_of(backtest::Report::kEquity)) {
    if (column.type == backtest::Column::Type::kNumber)
      query.attributes.push_back({nullptr, std::string(column.name), {}, {}});
  }
  return query;
}

}  // namespace mimsy::language
