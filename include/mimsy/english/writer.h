// Writes a phrase in the exact language.
#pragma once

#include "mimsy/english/question.h"

namespace mimsy::english {

// What a phrase takes from the question around it.
struct Setting {
  std::optional<Owner> owner;
  bool has_stock = false;  // so that with no owner, a property is the current stock's
  // The dates of the rows. A phrase that has this time needs nothing more.
  std::optional<Time> dates = {};
  // What a phrase that takes a period is given.
  std::optional<Time> period = {};
  std::string_view unit = {};  // of such figures
  std::string_view bars = {};
  bool is_daily = false;        // inside a condition on days, or an input of a fold
  bool means_all_days = false;  // by a missing period, as SQL does
  // Whether "yesterday" and "the last 5 days" are counted from each day, and not from the latest.
  bool rolls = false;
  const Phrase* filter = nullptr;  // the days that a fold takes
};

struct Written {
  // From the loosest.
  enum class Binding { kChoice, kOr, kAnd, kTest, kSum, kProduct, kSuffixed, kOperand };

  // In parentheses, unless it binds at least so tightly.
  std::string as(Binding needed) const { return binding < needed ? "(" + text + ")" : text; }

  std::string text;
  Binding binding = Binding::kOperand;
  bool is_daily = false;  // or else it is a figure or a constant
};

class Writer {
 public:
  // With a currency, every amount and return is converted to it.
  Writer(const language::Catalog& catalog, Doubt& doubt, std::string currency = {})
      : catalog_(catalog), doubt_(doubt), currency_(std::move(currency)) {}

  Written write(const Phrase& phrase, Setting setting);
  // A daily phrase on one day, or a daily condition on any day of a period.
  Written at_time(const Phrase& phrase, const Written& daily, const Time& time);

 private:
  // The words that convert a property, or none.
  std::string conversion_of(std::string_view property) const;
  struct Cover {
    std::string window = {};
    std::optional<Time> period = {};
    std::string_view unit = {};
  };

  std::optional<Written> write_rolling(const Phrase& phrase, const Setting& setting);
  Cover cover_of(const Phrase& phrase, const Setting& setting);
  Time with_its_base(const Phrase& phrase, Time period);
  Cover cover_with_no_period(const Phrase& phrase, const Setting& setting);
  Setting setting_inside(const Phrase& phrase, Setting setting, const Cover& cover) const;
  std::string property(std::string_view name, const Phrase& phrase, const Setting& setting) const;
  Written write_input(const Phrase& phrase, size_t place, const Setting& setting,
                      const Cover& cover);
  Written write_gap(std::string_view gap, const Phrase& phrase, const Setting& setting,
                    const Cover& cover) const;
  Written fill(const Phrase& phrase, const Setting& setting, const Cover& cover);

  const language::Catalog& catalog_;
  Doubt& doubt_;
  std::string currency_;
  size_t bytes_ = 0;
};

}  // namespace mimsy::english
