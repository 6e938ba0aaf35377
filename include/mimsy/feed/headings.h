// What files call their columns, and the folding of case and accents by which words are matched.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mimsy::feed {

// Which table of headings applies: "Price" is a close in one file and what was paid in another.
enum class Vocabulary { kPrices, kActions, kLists };

struct Meaning {
  std::string_view name;  // ours; empty for a column that is never loaded
  int rank;               // of several columns with one name, the lowest wins
  bool is_sure;           // or else the word has other uses, and needs its context
};

std::optional<Meaning> meaning_of(std::string_view heading, Vocabulary vocabulary);

// A column's name if it has no known meaning: "Change %" is change_pct.
std::string plain_name(std::string_view heading);

// When a dividend is declared, recorded or paid.
bool is_other_action_date(std::string_view heading);

// When a report became public.
bool is_filing_date(std::string_view heading);

// A column that says what each row is, such as a split or a sale.
bool is_row_type(std::string_view heading);

// Open, high, low, close or volume, adjusted or not.
bool is_bar_column(std::string_view name);

// Latin and Cyrillic letters in lower case, and Latin ones without accents. The text is UTF-8.
std::string fold(std::string_view text);

}  // namespace mimsy::feed
