// The statements of the language, as the parser gives them.
#pragma once

#include <algorithm>

#include "mimsy/language/syntax.h"

namespace mimsy::language {

struct Attribute {
  NodePtr expression;
  std::string text;
  std::optional<Name> name;
  std::optional<Stretch> repeat;
};

struct Save {
  Name name;
  bool view;
  bool replacing;
  size_t position;  // where the query proper ends
};

struct Query {
  bool repeats() const {
    return std::ranges::any_of(attributes, [](const Attribute& a) { return a.repeat.has_value(); });
  }

  bool for_each = false;
  std::vector<Attribute> attributes;
  std::vector<NodePtr> atoms;  // those among the attributes, which show nothing
  NodePtr condition;           // may be null
  std::optional<Save> save;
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
};

struct Define {
  Name name;
  bool portfolio;
  NodePtr body;
  size_t body_begin;
  size_t body_end;
};

// "store" only confirms that the name exists.
struct StoreOrDrop {
  Name name;
  bool portfolio;
  bool drop;
};

using Statement = std::variant<Query, CreatePortfolio, Define, StoreOrDrop>;

}  // namespace mimsy::language
