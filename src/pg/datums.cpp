// Conversions between PostgreSQL's datums and lists, and C++ values.
#include "mimsy/pg/datums.h"

#include "mimsy/packing/flat_series.h"

namespace mimsy::postgres {

Day checked_day(Datum date) {
  const Day day = clamped_day(date);
  if (day >= kFirstDay && day <= kLastDay) return day;
  throw Error(sqlstate::kDateOutOfRange, "date {} is outside the years 1 to 9999",
              call([&] { return DatumGetCString(DirectFunctionCall1(date_out, date)); }));
}

std::string_view text_view(Datum datum) {
  auto* value = reinterpret_cast<varlena*>(DatumGetPointer(datum));
  if (VARATT_IS_COMPRESSED(value) || VARATT_IS_EXTERNAL(value)) {
    value = call([&] { return pg_detoast_datum_packed(value); });
  }
  return {VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)};
}

Datum text_array_datum(std::span<const std::string> texts) {
  ArrayBuildState* array =
      call([] { return initArrayResult(TEXTOID, CurrentMemoryContext, false); });
  for (const std::string& text : texts) {
    const Datum value = text_datum(text);
    call([&] { accumArrayResult(array, value, text.empty(), TEXTOID, CurrentMemoryContext); });
  }
  return call([&] { return makeArrayResult(array, CurrentMemoryContext); });
}

bool is_number_type(Oid type) {
  const auto is_base = [](Oid base) {
    return base == FLOAT8OID || base == FLOAT4OID || base == INT8OID || base == INT4OID ||
           base == INT2OID || base == NUMERICOID;
  };
  return is_base(type) || is_base(call([&] { return getBaseType(type); }));
}

Period period_of(Datum datum, Oid type) {
  if (type == INT4OID) return DatumGetInt32(datum);
  if (type != INTERVALOID) {
    throw Error(sqlstate::kTypeMismatch, "a period must be an integer or an interval");
  }
  const Interval& interval = *DatumGetIntervalP(datum);
  if (interval.time != 0) {
    throw Error(sqlstate::kBadArgument, "an interval on a series must be whole days");
  }
  return Span{interval.month, interval.day};
}

MemoryContext aggregate_context(FunctionCallInfo fcinfo) {
  MemoryContext context = nullptr;
  if (AggCheckCallContext(fcinfo, &context) != 0) return context;
  throw Error(sqlstate::kUnsupported, "this function can be called only by an aggregate");
}

Datum text_datum(std::string_view text) {
  if (text.size() > MaxAllocSize - VARHDRSZ) throw Error(sqlstate::kLimit, "value is over 1 GB");
  return call([&] {
    return PointerGetDatum(cstring_to_text_with_len(text.data(), static_cast<int>(text.size())));
  });
}

namespace {

struct Expanded : ExpandedObjectHeader {
  explicit Expanded(ValuePtr content) : ExpandedObjectHeader{}, value(std::move(content)) {}

  ValuePtr value;
};

const Series& whole_series(ExpandedObjectHeader* header) {
  // The reference stays valid, because a partial series keeps its whole value alive.
  return whole(static_cast<Expanded*>(header)->value)->series();
}

Size flat_size(ExpandedObjectHeader* header) {
  return VARHDRSZ + packing::flat_size(whole_series(header));
}

void flatten(ExpandedObjectHeader* header, void* out, Size size) {
  SET_VARSIZE(out, size);
  packing::flatten(whole_series(header), static_cast<std::byte*>(out) + VARHDRSZ);
}

constexpr ExpandedObjectMethods kMethods{entry_point<flat_size>, entry_point<flatten>};

}  // namespace

Oid series_type() {
  return call([] {
    return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum("series"),
                           ObjectIdGetDatum(get_namespace_oid("mimsy", false)));
  });
}

Datum series_datum(ValuePtr value) {
  // Only a read-write expanded pointer would need a memory context of its own.
  auto* expanded = make_in<Expanded>(CurrentMemoryContext, std::move(value));
  EOH_init_header(expanded, &kMethods, CurrentMemoryContext);
  return EOHPGetRODatum(expanded);
}

ValuePtr take_value(Datum datum) {
  return std::move(static_cast<Expanded*>(DatumGetEOHP(datum))->value);
}

ValuePtr value_of(Datum datum) {
  if (VARATT_IS_EXTERNAL_EXPANDED(DatumGetPointer(datum))) {
    return static_cast<Expanded*>(DatumGetEOHP(datum))->value;
  }
  return make_value(packing::unflatten(bytes_view(datum)));
}

}  // namespace mimsy::postgres
