// Turns a portfolio's arrays into entries, and adds to its ledger.
#include "mimsy/catalog/portfolios.h"

#include "mimsy/catalog/tables.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/pg/datums.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

// The fields of one row of an array.
class Fields {
 public:
  explicit Fields(TupleDesc type) : type_(type) {}

  void read(Datum row) {
    HeapTupleData tuple{};
    tuple.t_data = call([&] { return DatumGetHeapTupleHeader(row); });
    tuple.t_len = HeapTupleHeaderGetDatumLength(tuple.t_data);
    heap_deform_tuple(&tuple, type_, values_.data(), nulls_.data());
  }

  bool has(size_t i) const { return !nulls_.at(i); }
  std::string text(size_t i) const { return has(i) ? std::string(text_view(values_.at(i))) : ""; }
  double number(size_t i, double otherwise = 0) const {
    return has(i) ? DatumGetFloat8(values_.at(i)) : otherwise;
  }
  std::optional<Day> day(size_t i) const {
    return has(i) ? std::optional(checked_day(values_.at(i))) : std::nullopt;
  }

 private:
  TupleDesc type_;
  std::array<Datum, MaxTupleAttributeNumber> values_{};
  std::array<bool, MaxTupleAttributeNumber> nulls_{};
};

Entry read_holding(const Fields& row) {
  enum { kSymbol, kShares, kPrice, kDate };
  if (!row.has(kSymbol) || !row.has(kShares))
    throw Error(sqlstate::kNullValue, "a holding needs a symbol and a number of shares");
  return {Entry::Action::kHolding, row.day(kDate), row.text(kSymbol), row.number(kShares),
          row.number(kPrice, NAN)};
}

Entry read_trade(const Fields& row) {
  enum { kDate, kAction, kSymbol, kShares, kPrice, kFee, kAmount, kCurrency, kId };
  const std::optional<size_t> action = position_in(kActions, row.text(kAction));
  if (!action || !row.has(kDate) || !std::isfinite(row.number(kPrice))) {
    throw Error(sqlstate::kNullValue,
                "a line of a ledger needs a date, a known action and a finite price");
  }
  return {static_cast<Entry::Action>(*action),
          row.day(kDate),
          row.text(kSymbol),
          row.number(kShares),
          row.number(kPrice),
          row.number(kFee),
          row.number(kAmount),
          row.text(kCurrency)};
}

void add_entries(Datum datum, Entry (*read)(const Fields&), std::vector<Entry>& entries) {
  const ScratchContext scratch;
  ArrayType* array = call([&] { return DatumGetArrayTypeP(datum); });
  Datum* rows = nullptr;
  int count = 0;
  call([&] {
    deconstruct_array(array, ARR_ELEMTYPE(array), -1, false, TYPALIGN_DOUBLE, &rows, nullptr,
                      &count);
  });
  Fields fields(call([&] { return lookup_rowtype_tupdesc_copy(ARR_ELEMTYPE(array), -1); }));
  entries.reserve(entries.size() + count);
  for (const Datum row : std::span(rows, count)) {
    check_for_interrupts();
    fields.read(row);
    entries.push_back(read(fields));
  }
}

}  // namespace

std::vector<Entry> holdings_in(Datum holdings) {
  std::vector<Entry> entries;
  add_entries(holdings, read_holding, entries);
  return entries;
}

std::vector<Entry> entries_of(const Object& portfolio) {
  const ScratchContext scratch;
  const auto [holdings, trades] = arrays_of(portfolio);
  std::vector<Entry> entries = holdings_in(holdings);
  if (trades != 0) add_entries(trades, read_trade, entries);
  return entries;
}

void append_to_ledger(const std::string& portfolio, std::span<const Entry> entries) {
  std::vector<std::string> lines(entries.size());
  std::ranges::transform(entries, lines.begin(), format_entry);
  change_catalog(fmt::format("SELECT FROM mimsy_catalog.append_trades({}, {}, $1::mimsy.trade[])",
                             sql_caller(), language::sql_string(portfolio)),
                 {text_array_datum(lines)});
  // A line that is typed changes a watch's answer just as one that is loaded does.
  call([] { Async_Notify("mimsy", ""); });
}

}  // namespace mimsy::postgres
