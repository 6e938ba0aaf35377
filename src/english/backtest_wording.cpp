// The everyday ways to say each clause of a backtest.
#include "mimsy/english/backtest_wording.h"

#include <fmt/args.h>
#include <fmt/format.h>

#include "mimsy/english/rewriting.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

// The meaning is some clauses, with ";" between them. In those, {0} is the text of the form's first
// slot, and so on. One that starts with "~" is reworded in turn, one with "@" is the subject, and
// one with "!" is an error's hint.
struct Wording {
  std::string_view form;
  std::string_view meaning;
};

// The first that matches is taken.
constexpr auto kWordings = std::to_array<Wording>({
    {"with <n>", "starting with {0}"},
    {"and/with/using/then <x>", "~{0}"},
    {"<dates>", "{0}"},
    {"out of sample <dates>", "out of sample {0}"},
    {"for <w> from <n> to <n> step/by/in steps? of? <n>", "for {0} from {1} to {2} by {3}"},
    {"for <w> from <n> to <n>", "for {0} from {1} to {2}"},
    {"for <w> in <x> and <w> in <x>", "~for {0} in {1};~for {2} in {3}"},
    {"for <w> in ( <x>", "for {0} in ({1}"},
    {"for <w> in <x>", "for {0} in ({1})"},
    {"<x> <dates>", "~{0};{1}"},
    {"<x> at next open", "~{0};at the next open"},
    {"<x> at next close", "~{0};at the next close"},

    {"buy and hold", "buy and hold"},
    {"buy and hold <symbol>", "@{0};buy and hold"},
    {"<verb> at next? open when/if <x>", "~{0} when {1};at the next open"},
    {"<verb> at next close when/if <x>", "~{0} when {1};at the next close"},
    {"<verb> at close when/if <x>", "~{0} when {1};at the close"},
    {"sell/exit when/if profit/gain be/reach/hit/exceed/>/>= above/over? <n> %",
     "take profit {0}%"},
    {"sell/exit when/if loss be/reach/hit/exceed/>/>= above/over? <n> %", "stop loss {0}%"},
    {"sell/exit at/for <n> % profit/gain", "take profit {0}%"},
    {"sell/exit at <n> % loss", "stop loss {0}%"},
    {"sell/exit when/if it/price/stock? be? up/gain/rise <n> % from/since entry/purchase",
     "take profit {0}%"},
    {"sell/exit when/if it/price/stock? be? down/lose/fall/drop <n> % from/since entry/purchase",
     "stop loss {0}%"},
    {"sell/exit when/if it/price/stock? be? up/gain/rise <n> %",
     R"(!Write "take profit {0}%", or add "in a day".)"},
    {"sell/exit when/if return <relation> <n> %",
     R"(!Write "take profit" or "stop loss", or say "the 1 day return".)"},
    {"sell/exit when/if it/price/stock? be? down/lose/fall/drop <n> %",
     R"(!Write "stop loss {0}%", or add "in a day".)"},
    {"sell/exit otherwise", "sell otherwise"},
    {"otherwise/else sell/exit/cash/flat/hold/stay/go/be in/to? cash/flat?", "sell otherwise"},
    {"hold/stay/be long/invested? when/while/if <x>", "~buy when {0};sell otherwise"},
    {"<verb> when/if it/date/day/month be <w>", "~{0} on {1}"},
    {"<verb> when/if/whenever/once <x>", "{0} when {1}"},
    {"<verb> <recurring>", "{0} when {1}"},
    {"<verb> after <days>", "sell after {1} days"},
    {"<verb> <days> later", "sell after {1} days"},
    {"hold/after/or for/after? at? most? <days>", "sell after {0} days"},
    {"<verb> on/upon <x>", "{0} when {1}"},
    {"<verb> at <x>", "{0} when it is at {1}"},
    {"<verb> it/them/stock <x>", "~{0} {1}"},
    {"<verb> <symbol> when/if/whenever/once <x>", "@{1};~{0} when {2}"},
    {"<verb> <symbol> on/at <x>", "@{1};~{0} at {2}"},

    {"<limit> of/at? -? <n> atr", "{0} {1} * atr"},
    {"<limit> of/at? <n> atr ( <n> )", "{0} {1} * atr({2})"},
    {"<limit> of/at? - <n> %/percent", "{0} {1}%"},
    {"<limit> of/at? <x>", "{0} {1}"},
    {"<x> <limit>", "~{1} {0}"},

    {"rebalance/rebalanced/rebalancing <unit>", "rebalanced {0}"},
    {"<unit> rebalance/rebalanced/rebalancing", "rebalanced {0}"},
    {"equal/equally weight/weighted/weighting", ""},
    {"weighted/weight by inverse <x>", "weighted by 1 / ({0})"},
    {"buy/long/own/holding/buying top <x>", "~hold the top {0}"},
    {"buy/long/own/holding/buying bottom <x>", "~hold the bottom {0}"},
    {"hold <n> stock with highest/best/largest <x>", "~hold the top {0} by {1}"},
    {"hold <n> stock with lowest/worst/smallest <x>", "~hold the bottom {0} by {1}"},
    {"hold <n> least volatile stock?", "hold the bottom {0} by volatility"},
    {"hold <n> best/top performing stock? <x>", "~hold the top {0} by return {1}"},
    {"hold <n> worst performing stock? <x>", "~hold the bottom {0} by return {1}"},
    {"hold <w> <n> stock? of/among/from <symbols> <x>",
     "@for each stock in ({2});~hold the {0} {1} {3}"},
    {"hold <x> <unit>", "~hold {0};rebalanced {1}"},
    {"short <x> <unit>", "~short {0};rebalanced {1}"},
    {"hold top decile <x>", "~hold the top 10% {0}"},
    {"hold bottom decile <x>", "~hold the bottom 10% {0}"},
    {"short top decile", "~short the top 10%"},
    {"short bottom decile", "~short the bottom 10%"},
    {"hold/buy/long/own <mix>", "hold {0}"},
    {"short <mix>", "short {0}"},
    {"<mix>", "hold {0}"},

    {"<x> ranked/sorted/chosen by highest <x>", "~{0};preferring the highest {1}"},
    {"<x> ranked/sorted/chosen by lowest <x>", "~{0};preferring the lowest {1}"},
    {"prefer/rank/ranked/sorted by? <w> <x>", "preferring the {0} {1}"},
    {"max/maximum/up/at/no? of/to/most/more? than? <n> position/stock", "at most {0} positions"},
    {"cost/costs/fee/fees/slippage/commission of? <n> bp/bps per? trade/side?", "costs {0} bp"},
    {"cost/costs/fee/fees/slippage/commission of? <n> %/percent per? trade/side?", "costs {0}%"},
    {"<n> bp/bps cost/costs/fee/fees/slippage/commission", "costs {0} bp"},
    {"<n> %/percent cost/costs/fee/fees/slippage/commission", "costs {0}%"},
    {"commission of? <n> per? trade/order?", "commission {0}"},
    {"start/starting/initial with/capital of? <n> k/thousand", "starting with {0}e3"},
    {"start/starting/initial with/capital of? <n> m/million", "starting with {0}e6"},
    {"start/starting/initial with/capital of? <n>", "starting with {0}"},
    {"against/vs/versus/benchmark/compared to/with? <symbol>", "against {0}"},
});

// A longer clause is kept as it is, which bounds the time that matching takes.
constexpr size_t kLongestClause = 1000;
constexpr int kMostRewordings = 8;

class Reworder {
 public:
  Reworder(const language::Request& request, const language::Catalog& catalog)
      : request_(request),
        catalog_(catalog),
        words_(words_of(request, catalog)),
        names_(words_, catalog) {
    for (size_t ahead = 0; words_.peek(ahead).kind != Word::Kind::kEnd; ++ahead) {
      if (words_.comes("for/and", ahead) && words_.comes("in/from", ahead + 2))
        variables_.push_back(words_.peek(ahead + 1).lower);
    }
  }

  std::string run() {
    words_.skip(1);
    read_subject();
    while (!words_.at_end() && !words_.comes(";")) {
      position_ = words_.position();
      if (!words_.accept(",")) reword(take_clause(), 0);
    }
    // With no subject, the exact language needs the clause that names the stocks to come first.
    if (subject_.empty()) {
      std::stable_partition(clauses_.begin(), clauses_.end(),
                            [](const std::string& clause) { return clause.starts_with("hold"); });
    }
    return fmt::format("backtest {}{}{}", subject_, subject_.empty() ? "" : " ",
                       fmt::join(clauses_, ", "));
  }

 private:
  std::string typed_from(size_t begin) const {
    return std::string(request_.text.substr(begin, words_.last().end - begin));
  }

  void read_subject() {
    // What looks like an article may be the symbol A.
    if (words_.peek().article == Word::Article::kA && !names_.owner_comes() &&
        catalog_.find_symbol("a")) {
      subject_ = "A";
      return;
    }
    if (words_.accept("for/on? each/every/all stock/symbol|stock")) {
      subject_ = words_.last().stem == "symbol" ? "for each symbol" : "for each stock";
      if (!words_.comes("in") || words_.peek(1).is_year()) return;
      const size_t begin = words_.take().begin;
      words_.accept("portfolio");
      for (words_.skip(1);
           !words_.at_end() && (words_.is_in_parentheses() || words_.peek().goes_on);)
        words_.skip(1);
      subject_ += " " + typed_from(begin);
      return;
    }
    // What is all symbols and shares is a mix.
    size_t ahead = 0;
    std::vector<std::string> symbols;
    while (names_.owner_comes(ahead) && !starts_clause(ahead)) {
      const auto [owner, count] = names_.owner_at(ahead);
      symbols.push_back(owner.name);
      ahead += count + words_.match(", and?|and", ahead + count);
    }
    if (symbols.empty() || words_.comes("%", ahead + 1)) return;
    words_.skip(ahead);
    subject_ = symbols.size() == 1
                   ? symbols[0]
                   : fmt::format("for each stock in ({})", fmt::join(symbols, ", "));
  }

  bool starts_clause(size_t ahead) const {
    const size_t amount =
        words_.peek(ahead).is_number() ? 1 + words_.match("%/percent/bp/bps/atr", ahead + 1) : 0;
    return words_.comes(signal_verbs(), ahead) || words_.comes(limit_names(), ahead + amount) ||
           words_.comes("cost/costs/fee/fees/slippage/commission", ahead + amount) ||
           words_.comes(
               "hold/holding/rebalance/rebalanced/rebalancing/otherwise/benchmark|equal "
               "weight|starting "
               "with|at most",
               ahead);
  }

  // A comma inside a list of symbols, shares or numbers ends no clause.
  bool ends_clause() {
    if (words_.is_in_parentheses()) return false;
    if (words_.comes("save as|or after|weighted by|;")) return true;
    if (words_.comes("with") && words_.peek(1).is_money && words_.last().stem != "start")
      return true;
    if (words_.comes("and/with/then"))
      return starts_clause(1) && !(words_.last().stem == "buy" && words_.comes("and hold"));
    if (!words_.comes(",")) return false;
    const size_t next = words_.match(", and?");
    const bool is_listed =
        names_.owner_comes(next) || (words_.peek(next).is_number() &&
                                     (words_.comes("%", next + 1) || words_.last().is_number()));
    return starts_clause(next) || !is_listed ||
           (words_.peek(next).is_year() && words_.last().number > 31);
  }

  std::string take_clause() {
    const size_t begin = words_.peek().begin - (words_.peek().is_money ? 1 : 0);
    do {
      words_.skip(1);
    } while (!words_.at_end() && !ends_clause());
    return typed_from(begin) +
           (words_.peek().article == Word::Article::kA && words_.comes(",") ? " A" : "");
  }

  void reword(const std::string& clause, int depth) {
    if (clause.size() <= kLongestClause && depth < kMostRewordings) {
      ClauseMatcher matcher({clause, request_.parameters}, catalog_, variables_);
      for (const auto& [form, meaning] : kWordings) {
        if (const auto slots = matcher.match(form)) return give(meaning, *slots, depth);
      }
    }
    add(clause);
  }

  void give(std::string_view meaning, std::span<const std::string> slots, int depth) {
    for (const std::string_view part : split(meaning, ";")) {
      fmt::dynamic_format_arg_store<fmt::format_context> values;
      for (const std::string& slot : slots) values.push_back(slot);
      const std::string text = fmt::vformat(part, values);
      switch (part.front()) {
        case '~': reword(text.substr(1), depth + 1); break;
        case '@': set_subject(text.substr(1)); break;
        case '!':
          throw Error(
              sqlstate::kAmbiguous,
              "this can be read in two ways: the move may be since the entry, or that of one day")
              .with_hint(text.substr(1))
              .at(position_);
        default: add(text);
      }
    }
  }

  void set_subject(std::string subject) {
    if (!subject_.empty() && subject_ != subject) {
      throw Error(sqlstate::kUnsupported, "a backtest's signals are all for the same stocks")
          .with_hint(R"-(Begin with "backtest for each stock in (a, b)".)-")
          .at(position_);
    }
    subject_ = std::move(subject);
  }

  void add(std::string clause) {
    for (const std::string_view verb : {"buy when ", "short when ", "sell when ", "cover when "}) {
      if (!clause.starts_with(verb)) continue;
      const std::string condition = with_its_measure(clause.substr(verb.size()));
      clause = std::string(verb) + condition;
      if (verb == "buy when " || verb == "short when ") entry_ = condition;
    }
    if (!position_in(clauses_, clause)) clauses_.push_back(std::move(clause));
  }

  // After "buy when rsi < 30", "it is above 70" is said of the RSI, and not of the price.
  std::string with_its_measure(const std::string& condition) const {
    if (entry_.empty() || condition.size() + entry_.size() > kLongestClause) return condition;
    ClauseMatcher entry({entry_, request_.parameters}, catalog_, variables_);
    ClauseMatcher exit({condition, request_.parameters}, catalog_, variables_);
    const auto bare = exit.match("it? <relation>");
    const auto full = exit.match("it? <relation> <x>");
    const auto before = entry.match("<x> <relation> <x>");
    if ((!bare && !full) || !before) return condition;
    const std::string& level = bare ? (*before)[2] : (*full)[1];
    const bool is_number = exit.match("it? <relation> -? <n> %?").has_value();
    if (!is_number && level != (*before)[2]) return condition;
    if (entry.match("<x> and/or <x>")) {
      throw Error(sqlstate::kAmbiguous, "it is not clear what is compared here")
          .with_hint(R"(Name it, as in "close > 70".)")
          .at(position_);
    }
    return fmt::format("{} {} {}", (*before)[0], bare ? (*bare)[0] : (*full)[0], level);
  }

  const language::Request& request_;
  const language::Catalog& catalog_;
  Words words_;
  Names names_;
  std::vector<std::string> variables_;
  std::string subject_;
  std::vector<std::string> clauses_;
  std::string entry_;
  size_t position_ = 0;  // of the clause that is being reworded
};

}  // namespace

std::string reword_backtest(const language::Request& request, const language::Catalog& catalog) {
  return Reworder(request, catalog).run();
}

}  // namespace mimsy::english
