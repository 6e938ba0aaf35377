// The columns in which an answer is given, and how its rows fill the executor's slots.
#include "mimsy/executor/layout.h"

#include "mimsy/backtest/reports.h"
#include "mimsy/pg/boundary.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/relation.h"

namespace mimsy::postgres {

using enum AnswerColumn::Kind;

Oid AnswerColumn::type() const {
  switch (kind) {
    case kDate:
    case kEvent:
    case kDay: return DATEOID;
    case kStep: return INT4OID;
    case kCount: return INT8OID;
    case kValue: return FLOAT8OID;
    case kJson: return JSONBOID;
    default: return TEXTOID;
  }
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
                 {query.has_symbols() ? kSymbol : kNoSymbol, "symbol"},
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
  if (query.has_symbols()) layout.columns.push_back({kSymbol, "symbol"});
  if (query.repeats())
    layout.columns.insert(layout.columns.end(), {{kEvent, "event"}, {kStep, "step"}});
  layout.columns.push_back({kDate, "date"});
  for (const engine::Attribute& attribute : name_attributes(query)) {
    layout.columns.push_back({kValue, attribute.column, layout.attributes.size()});
    layout.attributes.push_back(attribute.name);
  }
  return layout;
}

Layout Layout::of_report(const language::Query& query, backtest::Report report) {
  // In the order of backtest::Column::Type.
  constexpr std::array kKinds{kSymbol, kDate, kDay, kValue, kCount, kText, kJson};
  Layout layout{false, {}, {}};
  size_t values = 0;
  for (const auto& [name, type] : columns_of(report)) {
    AnswerColumn::Kind kind = kKinds.at(static_cast<size_t>(type));
    if (kind == kSymbol && report == backtest::Report::kStatistics && !query.has_symbols())
      kind = kNoSymbol;
    layout.columns.push_back({kind, std::string(name), kind >= kValue ? values++ : 0});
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

RowReader::RowReader(Layout layout) : layout_(std::move(layout)), texts_(layout_.columns.size()) {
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

Datum RowReader::datum_of(const AnswerColumn& column, double value) {
  if (column.kind == kDay) return date_datum(static_cast<Day>(value));
  if (column.kind == kCount) return Int64GetDatum(static_cast<int64>(value));
  const std::string& text = block_.texts[static_cast<size_t>(value)];
  packing::Bytes& datum = texts_[&column - layout_.columns.data()];
  if (column.kind == kText) {
    set_text(datum, text);
  } else {
    const ScratchContext scratch;
    const auto* json = reinterpret_cast<const std::byte*>(DatumGetPointer(
        call([&] { return DirectFunctionCall1(jsonb_in, CStringGetDatum(text.c_str())); })));
    datum.assign(json, json + VARSIZE(json));
  }
  return PointerGetDatum(datum.data());
}

void RowReader::fill(TupleTableSlot& slot, size_t row, size_t attribute) {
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
      default: {
        const double value = block_.values[attribute + column.attribute][row];
        *null = !std::isfinite(value);
        *datum = column.kind == kValue || *null ? Float8GetDatum(value) : datum_of(column, value);
      }
    }
    ++datum;
    ++null;
  }
}

}  // namespace mimsy::postgres
