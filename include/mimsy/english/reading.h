// Reads a statement: as it stands if it is in the exact language, and otherwise as English.
#pragma once

#include "mimsy/language/catalog.h"
#include "mimsy/language/statement.h"

namespace mimsy::english {

class Reading {
 public:
  // The request must outlive it.
  Reading(const language::Request& request, const language::Catalog& catalog);
  Reading(const Reading&) = delete;

  // In the exact language. It is the request itself unless that was English.
  const language::Request& request() const { return exact_ ? *exact_ : typed_; }
  const language::Statement& statement() const { return *statement_; }
  bool is_english() const { return exact_.has_value(); }

  // Runs `action`, and gives any error with a position the text that it points into.
  template <class Action>
  auto about(Action action) const {
    try {
      return action();
    } catch (Error& error) {
      if (error.position) error.query = request().text;
      if (is_english() && error.detail.empty()) error.detail = "The question was read as: " + text_;
      throw;
    }
  }

 private:
  // Gives the parser's error, if it was tried and failed.
  std::optional<Error> read_as_exact(const language::Catalog& catalog);
  bool is_likely_exact(const Error& in_english, const std::optional<Error>& as_exact) const;

  const language::Request& typed_;
  std::optional<size_t> unknown_name_;
  std::string text_;
  std::optional<language::Request> exact_;
  std::optional<language::Statement> statement_;
};

// Whether a text that cannot be read has the words of a statement that changes something.
bool looks_like_command(const language::Request& request);

// What mimsy.reading() gives: the exact text on one line, and then a comment for each remark.
std::string text_of(const Reading& reading, std::span<const std::string> remarks);

}  // namespace mimsy::english
