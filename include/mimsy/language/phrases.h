// The small phrases of the grammar, which contain no expression.
#pragma once

#include "mimsy/language/lexer.h"
#include "mimsy/language/syntax.h"

namespace mimsy::language {

inline constexpr int kLongestPeriod = 100'000;
inline constexpr int kLongestRepeat = 20'000;  // in days, either side of the event

// Any word or string: ibm, brk.b, 7203.t, ^gspc, "BRK-B".
Name parse_name(Tokens& tokens, std::string_view what);

// Of "day", "weeks" and so on. A series' own days are a span of nothing.
std::optional<Span> unit_span(const Token& token);

// Of "weekly" and so on.
std::optional<Span> bar_unit_of(const Token& token);

// After "in": a group, "portfolio" and a name, or symbols in parentheses.
Universe parse_universe(Tokens& tokens);

// How many tokens "30 days" or "30-day" takes, if that comes `ahead` tokens on; otherwise 0.
size_t period_length(const Tokens& tokens, size_t ahead = 0);
Period parse_period(Tokens& tokens);
// From 0 to kLongestPeriod. `what` is "a period", say.
int parse_count(Tokens& tokens, std::string_view what);

// A period that is not zero.
Period parse_window(Tokens& tokens);
// Or "month", or "a month", for one of them.
Period parse_window_or_unit(Tokens& tokens);

std::optional<Comparison> accept_comparison(Tokens& tokens);

// "over 3 days", or "from the previous 3 days to the next 2 weeks".
std::optional<Stretch> accept_stretch(Tokens& tokens);

// "repeated for the next 10 days", or "repeated from previous 2 days to next 3 days".
std::optional<Stretch> accept_repeat(Tokens& tokens);

// May have a sign.
double parse_number(Tokens& tokens, std::string_view what);

}  // namespace mimsy::language
