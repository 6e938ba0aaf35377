// The grammar of statements.
#include "mimsy/language/parser.h"

#include "mimsy/language/aggregates.h"
#include "mimsy/language/atoms.h"
#include "mimsy/language/backtest_parser.h"
#include "mimsy/language/formula_parser.h"
#include "mimsy/language/marks.h"
#include "mimsy/language/phrases.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using enum Token::Kind;

// Parses the name of something new. As in SQL, it is folded to lower case unless it is quoted.
Name parse_new_name(Tokens& tokens) {
  if (tokens.peek().is("when") || tokens.peek().text.empty()) throw tokens.expected("a name");
  Name name = parse_name(tokens, Sort::kNewName);
  if (!name.quoted) name.text = lower(name.text);
  return name;
}

Name parse_object_name(Tokens& tokens) {
  Name name = parse_new_name(tokens);
  if (name.text.size() > kLongestName) {
    throw Error(sqlstate::kLimit, "a name cannot be longer than {} bytes", kLongestName)
        .at(name.position);
  }
  return name;
}

// Takes `word` only if a name follows it, since it may itself be the name.
bool accept_qualifier(Tokens& tokens, std::string_view word) {
  const Token& next = tokens.peek(1);
  return next.kind != kEnd && next.kind != kSign && !next.is_any({"as", "replacing"}) &&
         tokens.accept(word);
}

Attribute parse_attribute(Tokens& tokens) {
  const size_t first = tokens.index();
  Attribute attribute;
  attribute.expression = FormulaParser(tokens).expression();
  attribute.text = tokens.text_since(first);
  attribute.repeat = accept_repeat(tokens);
  accept_clause(tokens, "as", [&] { attribute.name = parse_new_name(tokens); });
  if (!attribute.repeat) attribute.repeat = accept_repeat(tokens);
  mark(tokens, Sort::kAttribute, first);
  return attribute;
}

void parse_attributes(Tokens& tokens, Query& query) {
  const size_t position = tokens.peek().begin;
  do {
    if (NodePtr atom = accept_atom(tokens)) {
      query.atoms.push_back(std::move(atom));
    } else {
      query.attributes.push_back(parse_attribute(tokens));
    }
  } while (tokens.accept(","));
  if (query.attributes.empty()) {
    throw Error(sqlstate::kSyntax, "query has nothing to show")
        .with_hint("An atom shows nothing itself. Select the names that it gives.")
        .at(position);
  }
  const size_t most = query.repeats() ? kMostAttributesInRepeat : kMostAttributes;
  if (query.attributes.size() > most) {
    throw Error(sqlstate::kLimit, "query{} has more than {} attributes",
                query.repeats() ? " with a repeat" : "", most)
        .at(query.attributes[most].expression->position);
  }
}

std::optional<Save> accept_save(Tokens& tokens) {
  const size_t position = tokens.peek().begin;
  const size_t first = tokens.index();
  if (!tokens.accept("save")) return {};
  tokens.expect("as");
  const bool view = accept_qualifier(tokens, "view");
  const bool portfolio = !view && accept_qualifier(tokens, "portfolio");
  Name name = parse_object_name(tokens);
  const bool replacing = accept_clause(tokens, "replacing", [] {});
  mark(tokens, Sort::kClause, first);
  return Save{std::move(name), view, replacing, position, portfolio};
}

Key parse_key(Tokens& tokens) {
  Key key{KeyKind::kSeries, FormulaParser(tokens).formula(), {}};
  if (tokens.peek().is(","))
    throw Error(sqlstate::kSyntax, R"("by" takes one key)").at(tokens.peek().begin);
  const auto* bare = std::get_if<BareName>(&key.formula->form);
  const std::string word = bare == nullptr ? "" : lower(bare->name.text);
  if (bare != nullptr && !tokens.peek(-1).is(")"))
    mark(tokens, Sort::kKey, tokens.index_at(bare->name.position));
  if (word == "year") key.kind = KeyKind::kYear;
  if (word == "month") key.kind = KeyKind::kMonth;
  if (word == "weekday") key.kind = KeyKind::kWeekday;
  if (word == "stock" || word == "symbol") key.kind = KeyKind::kLabel;
  return key;
}

Top parse_top(Tokens& tokens, const Query& query) {
  const Token& word = tokens.take();
  const std::string quoted = fmt::format("\"{}\"", lower(word.text));
  const int count = parse_count(tokens, quoted);
  if (!query.for_each || count == 0) {
    throw Error(sqlstate::kSyntax, "{} needs {}", quoted,
                count == 0 ? "at least 1" : "\"for each stock\"")
        .at(word.begin);
  }
  tokens.expect("by");
  Top top{word.is("bottom"), count, FormulaParser(tokens).expression()};
  const auto parse_label = [&] { top.label = parse_name(tokens, Sort::kColumn); };
  if (!accept_clause(tokens, "within each", parse_label))
    accept_clause(tokens, "in each", parse_label);
  return top;
}

void accept_when(Tokens& tokens, Query& query) {
  accept_clause(tokens, "when", [&] { query.condition = FormulaParser(tokens).condition(); });
}

// "over 1, 5 and 21 days", "by quintile" and "at the close", each of which may be left out.
void parse_analysis(Tokens& tokens, Analysis& analysis) {
  constexpr size_t kMostHorizons = 32;
  constexpr int kMostQuantiles = 100;
  const size_t position = tokens.peek().begin;
  if (tokens.accept("over")) {
    analysis.horizons.clear();
    do {
      analysis.horizons.push_back(parse_count(tokens, "a horizon"));
    } while (tokens.accept(", and") || tokens.accept(",") || tokens.accept("and"));
    if (!tokens.accept("day")) tokens.expect("days");
    analysis.horizons = sorted_unique(std::move(analysis.horizons));
  }
  if (tokens.accept("by")) {
    if (tokens.peek().kind == kNumber) {
      analysis.quantiles = parse_count(tokens, "a number of quantiles");
      tokens.expect("quantiles");
    } else if (analysis.quantiles = quantiles_named(tokens.peek().text); analysis.quantiles != 0) {
      tokens.take();
    } else {
      throw tokens.expected(R"("quintile", "decile", or a number and "quantiles")");
    }
  }
  analysis.starts_at_close |= tokens.accept("at the close");
  if (analysis.horizons.front() == 0 || analysis.horizons.size() > kMostHorizons) {
    throw Error(sqlstate::kBadArgument,
                "an analysis takes up to {} horizons, each of at least 1 day", kMostHorizons)
        .at(position);
  }
  if (analysis.quantiles < 2 || analysis.quantiles > kMostQuantiles) {
    throw Error(sqlstate::kBadArgument, "an analysis takes from 2 to {} quantiles", kMostQuantiles)
        .at(position);
  }
}

// What follows "analyze" or "correlate".
void parse_table_query(Tokens& tokens, Query& query, size_t position) {
  if (!query.for_each)
    throw Error(sqlstate::kSyntax, R"("{}" needs "for each stock")", query.verb).at(position);
  parse_attributes(tokens, query);
  if (query.repeats() || (query.verb == "correlate" && query.attributes.size() > 1)) {
    throw Error(sqlstate::kSyntax, R"("{}" takes {}no repeat)", query.verb,
                query.verb == "correlate" ? "one series, and " : "")
        .at(position);
  }
  if (query.verb == "analyze") parse_analysis(tokens, query.analysis.emplace(Analysis{{1, 5, 21}}));
  accept_when(tokens, query);
  if (query.analysis) parse_analysis(tokens, *query.analysis);
}

OrderKey parse_order_key(Tokens& tokens) {
  using enum Ordering::Key::Of;
  OrderKey key{kAttribute, nullptr, false};
  if (tokens.peek().is_any({"date", "symbol"}) && !tokens.peek(1).is("of")) {
    key.of = tokens.take().is("date") ? kDate : kSymbol;
  } else {
    key.by = FormulaParser(tokens).expression();
  }
  if (!accept_clause(tokens, "asc", [] {})) key.descending = accept_clause(tokens, "desc", [] {});
  return key;
}

void parse_order_and_limit(Tokens& tokens, Query& query) {
  constexpr size_t kMostOrderKeys = 32;
  const size_t position = tokens.peek().begin;
  accept_clause(tokens, tokens.peek().is("order") ? "order by" : "sorted by", [&] {
    do {
      query.order.push_back(
          marked(tokens, Sort::kAttribute, [&] { return parse_order_key(tokens); }));
    } while (query.order.size() < kMostOrderKeys && tokens.accept(","));
  });
  accept_clause(tokens, "limit", [&] {
    query.limit = {parse_count(tokens, R"("limit")"),
                   tokens.accept("offset") ? parse_count(tokens, R"("offset")") : 0,
                   tokens.accept("for each stock")};
  });
  if ((query.limit || !query.order.empty()) && (query.repeats() || query.verb == "summarize")) {
    throw Error(sqlstate::kUnsupported, R"({} cannot have "order by" or "limit")",
                query.repeats() ? "a repeat" : "a summary")
        .with_hint("Use those of SQL, on the rows that it gives.")
        .at(position);
  }
}

// Parses a query up to any "save as". `instead` says what was expected if no query starts here.
Query parse_query(Tokens& tokens, std::string_view instead) {
  Query query;
  accept_clause(tokens, "for", [&] {
    tokens.expect("each");
    if (tokens.accept("symbol")) {
      query.universe.kind = Universe::Kind::kEverySymbol;
    } else {
      tokens.expect("stock");
    }
    query.for_each = true;
    if (tokens.accept("in")) query.universe = parse_universe(tokens);
  });
  if (tokens.peek().is_any({"analyze", "analyse", "correlate"})) {
    const Token& verb = tokens.take();
    query.verb = verb.is("correlate") ? "correlate" : "analyze";
    parse_table_query(tokens, query, verb.begin);
    return query;
  }
  if (!tokens.peek().is_any({"select", "show", "graph", "summarize", "summarise"})) {
    throw tokens.expected(query.for_each ? R"("select" or "summarize")" : instead);
  }
  const Token& verb = tokens.take();
  if (verb.is("graph")) query.verb = "graph";
  if (verb.is_any({"summarize", "summarise"})) query.verb = "summarize";
  parse_attributes(tokens, query);
  const auto read_key = [&] { query.key = parse_key(tokens); };
  accept_clause(tokens, "by", read_key);
  accept_when(tokens, query);
  accept_clause(tokens, "at most once", [&] {
    if (!tokens.accept("every") && !tokens.peek().is("a")) tokens.expect("in");
    query.once_in = parse_window_or_unit(tokens);
  });
  if (tokens.peek().is_any({"top", "bottom"}))
    query.top = marked(tokens, Sort::kClause, [&] { return parse_top(tokens, query); });
  if (!query.key.formula) accept_clause(tokens, "by", read_key);
  parse_order_and_limit(tokens, query);
  return query;
}

std::string_view what_may_follow(const Query& query) {
  if (query.top || query.once_in || query.limit || !query.order.empty()) return R"("save as")";
  return query.condition ? R"("and", "or", "save as")" : R"(",", "when", "save as")";
}

Query parse_saved_query(Tokens& tokens) {
  Query query = parse_query(
      tokens,
      R"("select", "graph", "summarize", "for each stock", "backtest", "create", "define", "watch" or "drop")");
  const size_t end = tokens.peek().begin;
  // After "graph", "save as" names a picture file, which the server does not write.
  if (query.verb == "graph" && !tokens.peek(2).is("view") && tokens.accept("save as")) {
    if (tokens.peek().text.empty()) throw tokens.expected("a file name");
    query.picture = {parse_name(tokens, "a file name"), false, tokens.accept("replacing"), end};
  } else {
    query.save = accept_save(tokens);
  }
  tokens.expect_end(query.save ? "" : what_may_follow(query));
  return query;
}

Watch parse_watch(Tokens& tokens) {
  Name name = parse_object_name(tokens);
  tokens.expect("as");
  const size_t begin = tokens.peek().begin;
  Watch watch{std::move(name), parse_query(tokens, R"("select" or "for each stock")"), begin,
              tokens.peek().begin, tokens.accept("replacing")};
  tokens.expect_end();
  return watch;
}

CreatePortfolio::Holding parse_holding(Tokens& tokens) {
  CreatePortfolio::Holding holding{parse_name(tokens, Sort::kSymbol),
                                   parse_number(tokens, "a number of shares"),
                                   parse_number(tokens, "the price paid"),
                                   {}};
  // ON is also a ticker, which two numbers would follow.
  const bool ticker =
      tokens.peek(1).is("-") || (tokens.peek(1).kind == kNumber && tokens.peek(2).kind == kNumber);
  if (!ticker && tokens.accept("on")) holding.bought = parse_date(tokens).first;
  return holding;
}

CreatePortfolio parse_create(Tokens& tokens) {
  if (tokens.peek(2).kind != kNumber && !starts_currency(tokens, 1))
    accept_qualifier(tokens, "portfolio");
  CreatePortfolio create{parse_object_name(tokens), {}, false};
  create.currency = accept_currency(tokens);
  const std::string_view close = tokens.accept("(") ? ")" : tokens.accept("[") ? "]" : "";
  const auto at_end = [&] {
    const Token& next = tokens.peek();
    return next.kind == kEnd || next.is_any({")", "]", ";"}) || starts_currency(tokens) ||
           (next.is("replacing") && tokens.peek(1).kind != kNumber);
  };
  for (bool goes_on = !at_end(); goes_on; goes_on = tokens.accept(",") || !at_end())
    create.holdings.push_back(parse_holding(tokens));
  if (!close.empty()) tokens.expect(close);
  if (create.currency.empty()) create.currency = accept_currency(tokens);
  create.replacing = tokens.accept("replacing");
  tokens.expect_end();
  return create;
}

Define parse_define(Tokens& tokens) {
  const bool portfolio = accept_qualifier(tokens, "portfolio");
  Name name = parse_object_name(tokens);
  if (portfolio && !tokens.peek().is("as")) throw tokens.expected("\"as\"");
  const size_t begin = tokens.peek(tokens.peek().is("as") ? 1 : 0).begin;
  auto [parameters, defaults, body] = parse_new_definition(tokens);
  Define define{std::move(name), portfolio,          std::move(parameters), body,
                begin,           tokens.peek().begin};
  tokens.expect_end();
  return define;
}

StoreOrDrop parse_store_or_drop(Tokens& tokens) {
  const bool drop = tokens.take().is("drop");
  using enum StoreOrDrop::Of;
  const StoreOrDrop::Of of = accept_qualifier(tokens, "portfolio") ? kPortfolio
                             : accept_qualifier(tokens, "watch")   ? kWatch
                                                                   : kAnything;
  StoreOrDrop statement{parse_object_name(tokens), of, drop};
  tokens.expect_end();
  return statement;
}

}  // namespace

Statement parse(const Request& request, Day today) {
  Tokens tokens(request.text, today, request.parameters);
  return parse(tokens, request.parameters);
}

Statement parse(Tokens& tokens, const Parameters& parameters) {
  if (tokens.accept("watch")) return parse_watch(tokens);
  if (tokens.accept("create")) return parse_create(tokens);
  if (tokens.accept("define")) return parse_define(tokens);
  if (tokens.accept("backtest")) {
    Query query = parse_backtest(tokens, parameters);
    query.save = accept_save(tokens);
    tokens.expect_end();
    return query;
  }
  if (starts_ledger_command(tokens)) return parse_ledger_command(tokens);
  if (tokens.peek().is_any({"store", "save", "drop"})) return parse_store_or_drop(tokens);
  return parse_saved_query(tokens);
}

std::vector<std::string_view> keywords() {
  return split(
      "above across after ago all among analyze and as asc at backtest bands bar bars before below "
      "bottom by correlate create cross "
      "crosses current date day days define delisted desc does down drop each else event exactly "
      "first for from graph greater held if in is its known last later latest least less limit "
      "missing month monthly months more most neutral next not of on once or order over percent "
      "periods portfolio "
      "previous quarter quarterly quarters raw repeated replacing reported save select show since "
      "sorted "
      "starting "
      "stock stocks store summarize than the then to today top trailing until up view watch week "
      "weekday "
      "weekly weeks when where winsorized with within year yearly years",
      " ");
}

}  // namespace mimsy::language
