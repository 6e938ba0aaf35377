// What the system catalog says of a relation.
#include "mimsy/postgres/relation.h"

namespace mimsy::postgres {
namespace {

template <class Row>
std::optional<Row> take_row(HeapTuple cached, size_t fixed_size) {
  if (cached == nullptr) return {};
  Row row{};
  std::memcpy(&row, GETSTRUCT(cached), fixed_size);
  ReleaseSysCache(cached);
  return row;
}

}  // namespace

std::optional<FormData_pg_class> class_of(Oid relation) {
  return take_row<FormData_pg_class>(
      call([&] { return SearchSysCache1(RELOID, ObjectIdGetDatum(relation)); }), CLASS_TUPLE_SIZE);
}

std::vector<FormData_pg_attribute> columns_of(Oid relation) {
  std::vector<FormData_pg_attribute> columns;
  const int count = class_of(relation).value_or(FormData_pg_class{}).relnatts;
  for (int number = 1; number <= count; ++number) {
    const auto column = take_row<FormData_pg_attribute>(
        call([&] { return SearchSysCacheAttNum(relation, static_cast<int16>(number)); }),
        ATTRIBUTE_FIXED_PART_SIZE);
    if (column) columns.push_back(*column);
  }
  return columns;
}

}  // namespace mimsy::postgres
