// mimsy.summary().
#include "mimsy/executor/answer.h"
#include "mimsy/executor/requests.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/spill.h"

using namespace mimsy;
using namespace mimsy::postgres;

namespace {

void put_row(const ReturnSetInfo& result, const SummaryRow& row, std::string_view attribute) {
  const ScratchContext scratch;
  const Statistics& s = row.statistics;
  std::array<Datum, 13> values{text_datum(row.key.value_or("")), text_datum(attribute),
                               Int32GetDatum(row.step), Int64GetDatum(s.count),
                               Int64GetDatum(row.dropped)};
  std::array<bool, 13> nulls{!row.key};
  size_t next = 5;
  for (const double figure :
       {s.mean, s.median, s.deviation, s.least, s.most, s.percent_positive, s.t, row.baseline}) {
    nulls[next] = !std::isfinite(figure);
    values[next++] = Float8GetDatum(figure);
  }
  call(
      [&] { tuplestore_putvalues(result.setResult, result.setDesc, values.data(), nulls.data()); });
}

}  // namespace

MIMSY_FUNCTION(summary) {
  const ReturnSetInfo* result = call([&] { return compat::materialize(fcinfo); });
  Answer answer(request_of(fcinfo), Shape::kSummary, nullptr);
  const language::Translation& translation = answer.translation();
  Summary summary(translation.key, translation.horizons, SummaryMemory::spilling(make_spill));
  answer.add_to(summary);
  answer.close();
  summary.finish(
      [&](const SummaryRow& row) { put_row(*result, row, translation.attributes[row.attribute]); });
  return 0;
}
