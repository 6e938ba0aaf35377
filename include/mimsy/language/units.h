// What the numbers of a series measure, so that "5%" means the same beside ret and pcmove.
#pragma once

#include <string_view>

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

struct Node;

// From its form, and the units of its children. A name that has not been resolved has none.
Unit unit_of(const Node& node);

}  // namespace mimsy::language
