// mimsy.graph().
#include "mimsy/chart/collector.h"
#include "mimsy/chart/svg.h"
#include "mimsy/executor/answer.h"
#include "mimsy/executor/requests.h"
#include "mimsy/pg/datums.h"

using namespace mimsy;
using namespace mimsy::postgres;

MIMSY_FUNCTION(graph) {
  const language::Request request = request_of(fcinfo);
  Answer answer(request, Shape::kDrawn, nullptr);
  chart::Collector collector(answer.translation().attributes);
  const std::vector<std::string>& attributes = answer.translation().attributes;
  for (RowBlock block; answer.next_at_once(block);) {
    for_each_value(block, [&](size_t row, size_t attribute) {
      collector.add({block.dates[row], block.symbol, attributes[attribute],
                     block.values[attribute][row], block.step_of(row)});
    });
  }
  answer.close();
  for (const std::string& name : collector.empty_attributes()) {
    notice(fmt::format("\"{}\" has no values to draw", name));
  }
  return text_datum(chart::to_svg(collector.finish(), language::title_of(request, today())));
}
