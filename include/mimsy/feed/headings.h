// What files call their columns, and the folding of case and accents by which words are matched.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mimsy::feed {

// Which table of headings applies: "Price" is a close in one file and what was paid in another.
enum class Vocabulary { kPrices, kActions, kLists, kTrades };

struct Meaning {
  std::string_view name;  // Mimsy's name; empty for a column that is never loaded
  int rank;               // of several columns with one name, the lowest wins
  bool is_sure;           // false if the word has other uses, so context must decide
};

std::optional<Meaning> meaning_of(std::string_view heading, Vocabulary vocabulary);

// A column's name if it has no known meaning: "Change %" is change_pct.
std::string plain_name(std::string_view heading);

// The heading in lower case, with no punctuation.
std::string key_of(std::string_view heading);

// Whether the heading is for a declaration, record or payment date, as opposed to an ex-date.
bool is_other_action_date(std::string_view heading);

// Whether the heading is for the date on which a company's report became public.
bool is_filing_date(std::string_view heading);

// Whether the heading is for a column that says what each row is, such as a split or a sale.
bool is_row_type(std::string_view heading);

// Whether the name is open, high, low, close or volume, with or without adj_ in front.
bool is_bar_column(std::string_view name);

// Puts the Latin and Cyrillic letters of UTF-8 text in lower case, and strips Latin accents.
std::string fold(std::string_view text);

}  // namespace mimsy::feed
