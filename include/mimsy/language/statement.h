// The statements of the language, as the parser gives them.
#pragma once

#include <algorithm>

#include "mimsy/language/lexer.h"
#include "mimsy/language/strategy.h"
#include "mimsy/language/syntax.h"
#include "mimsy/market/portfolio.h"
#include "mimsy/sinks/factor_sheet.h"
#include "mimsy/sinks/ordered_rows.h"
#include "mimsy/sinks/summary.h"

namespace mimsy::language {

// A statement as it was sent.
struct Request {
  std::string_view text;
  Parameters parameters = {};
  std::optional<std::string> datasets = {};  // in place of the session's setting
};

struct Attribute {
  NodePtr expression;
  std::string text;
  std::optional<Name> name;
  std::optional<TestPeriod> repeat;
};

struct Save {
  Name name;
  bool view;
  bool replacing;
  size_t position;  // where the query proper ends
  bool portfolio = false;
};

// What a summary groups its events by.
struct Key {
  KeyKind kind = KeyKind::kNone;
  NodePtr formula;                   // once resolved, null unless it is a series
  std::optional<std::string> label;  // a column of the master, or none for the symbol
};

struct Top {
  bool lowest;
  int count;
  NodePtr by;
  std::optional<Name> label = {};  // the column of the master in "within each sector"
  NodePtr bands = nullptr;         // resolved, in place of a label
};

struct OrderKey {
  Ordering::Key::Of of;
  NodePtr by;  // null for the date or the symbol
  bool descending;
};

struct Limit {
  int rows;
  int offset;
  bool for_each_stock;
};

struct Query {
  const Attribute* first_repeated() const {
    const auto found =
        std::ranges::find_if(attributes, [](const Attribute& a) { return a.repeat.has_value(); });
    return found == attributes.end() ? nullptr : &*found;
  }
  bool repeats() const { return first_repeated() != nullptr; }
  // Whether each row is of a stock.
  bool has_symbols() const { return backtest ? backtest->study.is_separate : for_each; }

  std::string_view verb =
      "select";  // or "graph", "summarize", "analyze", "correlate" or "backtest"
  bool for_each = false;
  Universe universe;
  std::vector<Attribute> attributes;
  std::vector<NodePtr> atoms;  // those among the attributes, which show nothing
  NodePtr condition;           // may be null
  std::optional<Period> once_in;
  std::optional<Top> top;
  std::vector<OrderKey> order;
  std::optional<Limit> limit;
  Key key;
  std::optional<Analysis> analysis;
  std::optional<Backtest> backtest;  // whose attributes have only their names
  std::optional<Save> save;
  std::optional<Save> picture;  // the file that a client writes a graph to
};

struct Watch {
  Name name;
  Query query;
  size_t query_begin;
  size_t query_end;
  bool replacing;
};

struct CreatePortfolio {
  struct Holding {
    Name symbol;
    double shares;
    double price;
    std::optional<Day> bought;
  };

  Name name;
  std::vector<Holding> holdings;
  bool replacing;
  std::string currency = {};
};

// "buy 100 ibm at 150 in p", and the other commands that add a line to a ledger.
struct AddToLedger {
  Name name;
  Entry entry;
  std::optional<Name> symbol;
};

struct Define {
  Name name;
  bool portfolio;
  std::vector<std::string> parameters;
  NodePtr body;
  size_t body_begin;  // or that of the parameters
  size_t body_end;
};

// "store" only confirms that the name exists.
struct StoreOrDrop {
  Name name;
  enum class Of { kAnything, kPortfolio, kWatch } of;
  bool drop;
};

using Statement = std::variant<Query, Watch, CreatePortfolio, AddToLedger, Define, StoreOrDrop>;

}  // namespace mimsy::language
