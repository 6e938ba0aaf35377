// Makes rows or a summary from each stock's series.
#include "mimsy/postgres/evaluation.h"

#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/series_datum.h"

namespace mimsy::postgres {
namespace {

ValuePtr whole_of(TypedDatum column) { return whole(value_of(column.value)); }

void fill_block(RowBlock& block, const Days& days, std::span<const TypedDatum> attributes) {
  block.dates = days.list();
  block.values.clear();
  for (const TypedDatum attribute : attributes) {
    block.values.push_back(attribute.type == FLOAT8OID
                               ? Values(days.size(), DatumGetFloat8(attribute.value))
                               : whole_of(attribute)->series().spread_over(days));
  }
}

StockEvents events_in(std::span<const TypedDatum> columns, KeyKind key) {
  enum { kKey, kAllowed, kEvents, kAnchor, kAttributes };
  StockEvents stock{whole_of(columns[kEvents])->condition().holds,
                    whole_of(columns[kAllowed])->condition().holds,
                    whole_of(columns[kAnchor])->days(),
                    attributes_of(columns.subspan(kAttributes), columns[kEvents].type),
                    {},
                    {}};
  if (key == KeyKind::kSeries) stock.key = whole_of(columns[kKey])->series();
  if (key == KeyKind::kLabel && columns[kKey].value != 0) {
    stock.label = text_view(columns[kKey].value);
  }
  return stock;
}

}  // namespace

bool Evaluation::next_stock(Share& share) {
  // Other SQL could have lists of stocks of its own.
  Share* shared = translation_.is_self_contained ? &share : nullptr;
  const TupleTableSlot* row = cursor_.next(shared);
  if (row == nullptr) return false;
  columns_.resize(row->tts_nvalid);
  for (int i = 0; i < row->tts_nvalid; ++i) {
    columns_[i] = {row->tts_isnull[i] ? 0 : row->tts_values[i],
                   TupleDescAttr(row->tts_tupleDescriptor, i)->atttypid};
  }
  return true;
}

bool Evaluation::next(RowBlock& block, Share& share) {
  block.dates.clear();
  if (repeat_ == nullptr && !next_stock(share)) return false;
  const std::span columns = std::span(columns_).subspan(translation_.for_each ? 1 : 0);
  if (repeat_ == nullptr) {
    const Days days = whole_of(columns.front())->condition().holds;
    if (days.empty()) return true;
    if (translation_.repeats) {
      repeat_ = repeat_of(columns);
    } else {
      fill_block(block, days, columns.subspan(1));
    }
  }
  if (repeat_ != nullptr && !repeat_->next(block)) repeat_.reset();
  if (translation_.for_each) block.symbol = text_view(columns_.front().value);
  return true;
}

void Evaluation::add_to(Summary& summary, Share& share) {
  while (next_stock(share)) {
    share.add_up_in(&summary);
    summary.add(events_in(columns_, translation_.key));
  }
  share.end_pass();
}

}  // namespace mimsy::postgres
