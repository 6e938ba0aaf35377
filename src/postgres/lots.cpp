// The SQL type mimsy.holding.
#include "mimsy/postgres/lots.h"

#include "mimsy/postgres/datums.h"

namespace mimsy::postgres {
namespace {

std::optional<Datum> field(Datum row, AttrNumber number) {
  bool null = true;
  const Datum value =
      call([&] { return GetAttributeByNum(DatumGetHeapTupleHeader(row), number, &null); });
  return null ? std::nullopt : std::optional(value);
}

Lot read_lot(Datum row) {
  enum Field : AttrNumber { kSymbol = 1, kShares, kPrice, kDate };
  const std::optional<Datum> symbol = field(row, kSymbol);
  const std::optional<Datum> shares = field(row, kShares);
  if (!symbol || !shares) {
    throw Error(sqlstate::kNullValue, "a holding needs a symbol and a number of shares");
  }
  const std::optional<Datum> price = field(row, kPrice);
  const std::optional<Datum> date = field(row, kDate);
  return {std::string(text_view(*symbol)), DatumGetFloat8(*shares),
          price ? DatumGetFloat8(*price) : NAN,
          date ? std::optional(checked_day(*date)) : std::nullopt};
}

}  // namespace

std::vector<Lot> lots_in(Datum holdings) {
  const ScratchContext scratch;
  Datum* rows = nullptr;
  int count = 0;
  call([&] {
    ArrayType* array = DatumGetArrayTypeP(holdings);
    deconstruct_array(array, ARR_ELEMTYPE(array), -1, false, TYPALIGN_DOUBLE, &rows, nullptr,
                      &count);
  });
  std::vector<Lot> lots;
  lots.reserve(count);
  for (const Datum row : std::span(rows, count)) {
    check_for_interrupts();
    lots.push_back(read_lot(row));
  }
  return lots;
}

std::vector<Lot> lots_of_portfolio(Datum portfolio) {
  constexpr AttrNumber kHoldings = 2;
  const std::optional<Datum> holdings = field(portfolio, kHoldings);
  return holdings ? lots_in(*holdings) : std::vector<Lot>();
}

}  // namespace mimsy::postgres
