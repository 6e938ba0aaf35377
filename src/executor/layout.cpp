// The columns in which an answer is given, and how its rows fill the executor's slots.
#include "mimsy/executor/layout.h"

#include "mimsy/pg/boundary.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/relation.h"

namespace mimsy::postgres {

using enum AnswerColumn::Kind;

Oid AnswerColumn::type() const {
  if (kind == kDate || kind == kEvent) return DATEOID;
  return kind == kStep ? INT4OID : kind == kValue ? FLOAT8OID : TEXTOID;
}

std::string column_definition(const std::string& name, Oid type) {
  return fmt::format("{} {}", quote_name(name), call([&] { return format_type_be(type); }));
}

std::string Layout::definitions() const {
  std::vector<std::string> each(columns.size());
  for (size_t i = 0; i < each.size(); ++i) {
    each[i] = column_definition(columns[i].name, columns[i].type());
  }
  return fmt::format("{}", fmt::join(each, ", "));
}

Layout Layout::of_values(const language::Query& query) {
  Layout layout{true,
                {{kDate, "date"},
                 {query.for_each ? kSymbol : kNoSymbol, "symbol"},
                 {kAttribute, "attribute"},
                 {kValue, "value"},
                 {kEvent, "event"},
                 {kStep, "step"}},
                {}};
  for (const engine::Attribute& attribute : name_attributes(query))
    layout.attributes.push_back(attribute.name);
  return layout;
}

Layout Layout::wide(const language::Query& query) {
  Layout layout{false, {}, {}};
  if (query.for_each) layout.columns.push_back({kSymbol, "symbol"});
  if (query.repeats())
    layout.columns.insert(layout.columns.end(), {{kEvent, "event"}, {kStep, "step"}});
  layout.columns.push_back({kDate, "date"});
  for (const engine::Attribute& attribute : name_attributes(query)) {
    layout.columns.push_back({kValue, attribute.column, layout.attributes.size()});
    layout.attributes.push_back(attribute.name);
  }
  return layout;
}

namespace {

void set_text(packing::Bytes& datum, std::string_view text) {
  datum.resize(VARHDRSZ);
  packing::append_bytes(datum, std::as_bytes(std::span(text)));
  SET_VARSIZE(datum.data(), datum.size());
}

}  // namespace

RowReader::RowReader(Layout layout) : layout_(std::move(layout)) {
  for (const std::string& name : layout_.attributes) set_text(attributes_.emplace_back(), name);
}

void RowReader::start_block() {
  set_text(symbol_, block_.symbol);
  rows_ = block_.size();
  row_ = 0;
}

bool RowReader::next_in_block(TupleTableSlot& slot) {
  while (row_ < rows_) {
    const size_t row = row_;
    const size_t attribute = attribute_;
    if (!layout_.is_long || ++attribute_ == attributes_.size()) {
      attribute_ = 0;
      ++row_;
    }
    if (layout_.is_long && !std::isfinite(block_.values[attribute][row])) continue;
    if (!block_.symbols.empty()) set_text(symbol_, block_.symbols[row]);
    fill(slot, row, attribute);
    return true;
  }
  return false;
}

void RowReader::fill(TupleTableSlot& slot, size_t row, size_t attribute) const {
  Datum* datum = slot.tts_values;
  bool* null = slot.tts_isnull;
  for (const AnswerColumn& column : layout_.columns) {
    *null = column.kind == kNoSymbol;
    switch (column.kind) {
      case kSymbol:
      case kNoSymbol: *datum = PointerGetDatum(symbol_.data()); break;
      case kAttribute: *datum = PointerGetDatum(attributes_[attribute].data()); break;
      case kDate: *datum = date_datum(block_.dates[row]); break;
      case kEvent: *datum = date_datum(block_.event_of(row)); break;
      case kStep: *datum = Int32GetDatum(block_.step_of(row)); break;
      case kValue: {
        const double value = block_.values[attribute + column.attribute][row];
        *null = !std::isfinite(value);
        *datum = Float8GetDatum(value);
      }
    }
    ++datum;
    ++null;
  }
}

}  // namespace mimsy::postgres
