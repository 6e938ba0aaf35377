// Runs a study on some stocks, and gives the rows of its report.
#pragma once

#include "mimsy/backtest/samples.h"
#include "mimsy/sinks/repeat.h"

namespace mimsy::backtest {

// A column of a report. All but the symbol and the block's date are among the values of a RowBlock,
// in order. There a text is an index into the block's texts, and a date is a Day.
struct Column {
  enum class Type { kSymbol, kBlockDate, kDate, kNumber, kCount, kText, kJson };

  std::string_view name;
  Type type = Type::kNumber;
};

std::span<const Column> columns_of(Report report);

using TakeBlock = std::function<void(RowBlock&&)>;

// `samples` must have enough days, and have been scored.
void write_report(Report report, const Study& study, const Stocks& stocks, const Calendar& calendar,
                  const Samples& samples, const TakeBlock& take);

// All that the account did, in today's shares.
std::vector<Entry> write_journal(const Study& study, const Stocks& stocks, const Calendar& calendar,
                                 const Samples& samples);

// The parameters of some trials, as a JSON object. With several trials, each has an array.
std::string parameters_of(const Study& study, std::span<const size_t> trials, bool as_arrays);

}  // namespace mimsy::backtest
