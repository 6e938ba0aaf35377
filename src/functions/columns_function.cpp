// mimsy.columns(), for the calls that the custom scan does not take over.
#include "mimsy/executor/answer.h"
#include "mimsy/executor/chunk_reader.h"

namespace mimsy::postgres {

MIMSY_FUNCTION(columns) {
  const ReturnSetInfo* result = call([&] { return compat::materialize(fcinfo); });
  Answer answer(request_of(fcinfo), Shape::kWide);
  TupleTableSlot* row =
      call([&] { return MakeSingleTupleTableSlot(result->setDesc, &TTSOpsVirtual); });
  for (ChunkReader reader(answer.layout());
       reader.next(*row, [&](RowBlock& block) { return answer.next(block); });) {
    call([&] {
      tuplestore_putvalues(result->setResult, result->setDesc, row->tts_values, row->tts_isnull);
    });
  }
  call([&] { ExecDropSingleTupleTableSlot(row); });
  answer.close();
  return 0;
}

}  // namespace mimsy::postgres
