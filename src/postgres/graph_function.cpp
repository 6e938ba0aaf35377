// mimsy.graph().
#include "mimsy/chart/collector.h"
#include "mimsy/chart/svg.h"
#include "mimsy/postgres/answer.h"
#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/requests.h"

using namespace mimsy;
using namespace mimsy::postgres;

MIMSY_FUNCTION(graph) {
  const language::Request request = request_of(fcinfo);
  Answer answer(request, Shape::kDrawn, nullptr);
  chart::Collector collector(answer.translation().attributes);
  std::array<Datum, kLongColumns> values{};
  std::array<bool, kLongColumns> nulls{};
  while (answer.next(values.data(), nulls.data())) {
    collector.add({clamped_day(values[kDateColumn]),
                   nulls[kSymbolColumn] ? "" : text_view(values[kSymbolColumn]),
                   text_view(values[kAttributeColumn]), DatumGetFloat8(values[kValueColumn]),
                   DatumGetInt32(values[kStepColumn])});
  }
  answer.close();
  return text_datum(chart::to_svg(collector.finish(), language::title_of(request, today())));
}
