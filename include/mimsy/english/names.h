// Tells which words of a question name something in the database.
#pragma once

#include "mimsy/english/question.h"

namespace mimsy::english {

// Whether a word in lower case is one of the exact language's own.
bool is_keyword(std::string_view word);

// It keeps whole any name that the catalog has.
Words words_of(const language::Request& request, const language::Catalog& catalog);

Owner owner_for(const std::string& symbol, const language::Catalog& catalog);
// The symbol that the setting mimsy.market names.
Owner market_in(const language::Catalog& catalog);

class Names {
 public:
  Names(const Words& words, const language::Catalog& catalog) : words_(words), catalog_(catalog) {}

  // A symbol, a company, a portfolio or the market, and how many words name it. 0 if none does.
  std::pair<Owner, size_t> owner_at(size_t ahead = 0);
  size_t match_owner(size_t ahead = 0) { return owner_at(ahead).second; }
  bool owner_comes(size_t ahead = 0) { return match_owner(ahead) != 0; }
  // A stored property or a definition that is not one of the language's own words, as the exact
  // language writes it. What is stored comes before a word of the trade.
  std::optional<std::string> series_at(size_t ahead = 0);
  bool is_aggregate_at(size_t ahead = 0) const;
  Owner market() const { return market_in(catalog_); }

  // In a definition, these stand for whatever is passed.
  void add_argument(std::string name) { arguments_.insert(std::move(name)); }
  bool is_argument(const Word& word) const {
    return word.kind == Word::Kind::kWord && arguments_.contains(word.lower);
  }

 private:
  std::pair<Owner, size_t> find_owner(size_t ahead) const;
  std::pair<Owner, size_t> find_company(size_t ahead) const;
  bool stands_out(size_t ahead) const;

  const Words& words_;
  const language::Catalog& catalog_;
  std::set<std::string> arguments_;
  // By the word's place.
  std::map<size_t, std::pair<Owner, size_t>> owners_;
  std::map<size_t, std::optional<std::string>> series_;
  // Each symbol, with the words of its name in the master.
  mutable std::optional<std::vector<std::pair<std::string, std::vector<std::string>>>> companies_;
};

// A name as one word of the exact language, in quotes if it has to be.
std::string core_word(const std::string& name);

}  // namespace mimsy::english
