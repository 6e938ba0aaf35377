// What the numbers of a series measure, so that "5%" means the same beside ret and pcmove.
#pragma once

#include <string>

namespace mimsy::language {

struct Unit {
  enum class Kind {
    kUnknown,
    kConstant,
    kPercent,  // a constant that was written with "%", and holds the fraction
    kPrice,
    kCount,
    kDifference,  // of prices or of counts
    kRatio,       // such as close / open, which is not shown as a percentage
    kFraction,
  };

  // "price", "count", "fraction" or "percentage". It is empty for any other.
  std::string_view name() const;
  bool operator==(const Unit&) const = default;

  Kind kind = Kind::kUnknown;
  bool hundredfold = false;  // as pcmove is of a fraction, and rsi of a ratio
};

inline constexpr Unit kFraction{Unit::Kind::kFraction};
inline constexpr Unit kPercentage{Unit::Kind::kFraction, true};

// Whose currency an amount is in. Which that is, is looked up only when two amounts meet.
struct Money {
  enum class Of { kNothing, kCode, kSymbol, kPortfolio, kEachStock };

  bool operator==(const Money&) const = default;

  Of of = Of::kNothing;
  std::string name = {};  // the code, the symbol or the portfolio
};

struct Node;

// From its form, and the units of its children. A name that has not been resolved has none.
Unit unit_of(const Node& node);
// The same, once it has its unit.
Money money_of(const Node& node);

Unit unit_of_property(std::string_view property);
// Whether its name shows it to be an amount of money.
bool is_money(std::string_view property);

}  // namespace mimsy::language
