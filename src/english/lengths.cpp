// Reads how long a window is, as in "20 day" or "52wk".
#include "mimsy/english/times.h"
#include "mimsy/english/vocabulary.h"

namespace mimsy::english {
namespace {

struct UnitWord {
  Pattern words;
  std::string_view unit;
};

constexpr auto kUnitWords = std::to_array<UnitWord>({{"week/wk/wks", "week"},
                                                     {"month/mo/mth", "month"},
                                                     {"quarter", "quarter"},
                                                     {"year/yr/yrs", "year"}});

}  // namespace

std::pair<std::string_view, size_t> unit_at(const Words& words, size_t ahead) {
  if (const size_t count = words.match("trading/business/market? day/session/bar/period", ahead))
    return {"day", count};
  const size_t calendar = words.match("calendar", ahead);
  const UnitWord* row = words.find(std::span<const UnitWord>(kUnitWords), ahead + calendar).first;
  if (row != nullptr) return {row->unit, calendar + 1};
  return {};
}

std::pair<Length, size_t> length_at(const Words& words, size_t ahead) {
  const Word& count = words.peek(ahead);
  if (!words.comes("single", ahead) && (count.kind != Word::Kind::kNumber || count.is_money))
    return {};
  const std::string number = count.is_number() ? count.text : "1";
  if (const auto [unit, size] = unit_at(words, ahead + 1); size != 0)
    return {{number, unit}, size + 1};
  const Word& letter = words.peek(ahead + 1);
  // "3m" is three months only before a measure, and otherwise three million.
  const bool is_months = letter.lower == "m" && words.comes(measures(), ahead + 2) &&
                         !words.comes("volume|share", ahead + 2);
  if (!letter.is_joined) return {};
  if (is_months) return {{number, "month"}, 2};
  if (letter.lower == "d") return {{number, "day"}, 2};
  if (letter.lower == "w") return {{number, "week"}, 2};
  if (letter.lower == "y") return {{number, "year"}, 2};
  return {};
}

}  // namespace mimsy::english
