// The small phrases of the grammar, which contain no expression.
#pragma once

#include "mimsy/language/lexer.h"
#include "mimsy/language/syntax.h"

namespace mimsy::language {

inline constexpr int kLongestPeriod = 100'000;
inline constexpr int kLongestRepeat = 20'000;  // in days, either side of the event

[[noreturn]] void throw_backward(size_t position);

// Any word or string: ibm, brk.b, 7203.t, ^gspc, "BRK-B".
Name parse_name(Tokens& tokens, std::string_view what);

// The span that "weeks", "month" and so on stand for. "day" and "bar" give an empty span.
std::optional<Span> unit_span(const Token& token);

// The span that "weekly", "monthly", "quarterly" or "yearly" stands for.
std::optional<Span> bar_unit_of(const Token& token);

// After "in": a group, "portfolio" and a name, or symbols in parentheses.
// Whether "in usd" comes `ahead` tokens on.
bool starts_currency(const Tokens& tokens, size_t ahead = 0);
// The code, or an empty string if that does not come next.
std::string accept_currency(Tokens& tokens);

// How many tokens, from `ahead` on, say "in usd", "4 periods ago" or "as first reported".
size_t views_length(const Tokens& tokens, size_t ahead);
// Applies any of those that come next to the node.
NodePtr with_views(Tokens& tokens, NodePtr node);
// After "trailing": "4 quarter sum of".
Periods parse_trailing(Tokens& tokens);

Universe parse_universe(Tokens& tokens);

// How many tokens "30 days" or "30-day" takes, if that comes `ahead` tokens on; otherwise 0.
size_t period_length(const Tokens& tokens, size_t ahead = 0);
Period parse_period(Tokens& tokens);
// Parses a whole number from 0 to kLongestPeriod. `what` names it in errors, as in "a period".
int parse_count(Tokens& tokens, std::string_view what);

// A period that is not zero.
Period parse_window(Tokens& tokens);
// Like parse_window(), but also takes "month" or "a month" to mean "1 month".
Period parse_window_or_unit(Tokens& tokens);

std::optional<Comparison> accept_comparison(Tokens& tokens);

// "over 3 days", or "from the previous 3 days to the next 2 weeks".
std::optional<TestPeriod> accept_test_period(Tokens& tokens);

// "repeated for the next 10 days", or "repeated from previous 2 days to next 3 days".
std::optional<TestPeriod> accept_repeat(Tokens& tokens);

// Parses a finite number, which may have a sign.
double parse_number(Tokens& tokens, std::string_view what);

// Parses a date that is a string, or tokens with no space between them, as in 1990-01-02.
DayRange parse_date(Tokens& tokens);

// Whether the period of a figure, such as "in 2017" or "year to date", starts `ahead` tokens on.
bool starts_extent(const Tokens& tokens, size_t ahead = 0);
std::optional<Extent> accept_extent(Tokens& tokens);

// Null, and no token taken, unless a date condition comes next.
NodePtr accept_date_condition(Tokens& tokens);

}  // namespace mimsy::language
