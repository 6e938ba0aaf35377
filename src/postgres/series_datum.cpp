// mimsy.series as a datum.
#include "mimsy/postgres/series_datum.h"

#include "mimsy/packing/flat_series.h"
#include "mimsy/postgres/datums.h"

namespace mimsy::postgres {
namespace {

struct Expanded : ExpandedObjectHeader {
  explicit Expanded(ValuePtr content) : ExpandedObjectHeader{}, value(std::move(content)) {}

  ValuePtr value;
};

const Series& whole_series(ExpandedObjectHeader* header) {
  // The whole value is kept by the excerpt.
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
  // Only a read-write pointer would need a context of its own.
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
