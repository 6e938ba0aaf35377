// The small phrases of the grammar, which contain no expression.
#pragma once

#include "mimsy/language/lexer.h"
#include "mimsy/language/syntax.h"

namespace mimsy::language {

inline constexpr int kLongestPeriod = 100'000;

// Any word or string: ibm, brk.b, 7203.t, ^gspc, "BRK-B".
Name parse_name(Tokens& tokens, std::string_view what);

// How many tokens "30 days" or "30-day" takes, if that comes `ahead` tokens on; otherwise 0.
size_t period_length(const Tokens& tokens, size_t ahead = 0);
Period parse_period(Tokens& tokens);
// A period that is not zero.
Period parse_window(Tokens& tokens);

std::optional<Comparison> accept_comparison(Tokens& tokens);

// "over 3 days", or "from the previous 3 days to the next 2 weeks".
std::optional<Stretch> accept_stretch(Tokens& tokens);

}  // namespace mimsy::language
