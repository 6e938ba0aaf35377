// Stores the parts that the file reader gives.
#include "mimsy/loading/storing.h"

#include <functional>

#include "mimsy/catalog/tables.h"
#include "mimsy/heap.h"
#include "mimsy/pg/cursor.h"
#include "mimsy/pg/datums.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

// This also refuses bytes that are not UTF-8.
void to_database_encoding(std::string& text) {
  const char* converted =
      call([&] { return pg_any_to_server(text.c_str(), static_cast<int>(text.size()), PG_UTF8); });
  if (converted != text.c_str()) text = converted;
}

void to_database_encoding(feed::Part& part) {
  for (std::string& column : part.columns) to_database_encoding(column);
  for (feed::Stock& stock : part.stocks) to_database_encoding(stock.symbol);
  for (feed::Record& record : part.records) {
    for (std::string& field : record) to_database_encoding(field);
  }
  // A file's name is only for messages, and may be any bytes.
  if (pg_encoding_verifymbstr(PG_UTF8, part.file.c_str(), static_cast<int>(part.file.size())) !=
      std::ssize(part.file)) {
    std::ranges::replace_if(part.file, std::not_fn(is_ascii), '?');
  }
}

feed::Counts store_list(const feed::Part& part) {
  const std::vector<int64> counts = change_catalog(
      fmt::format("SELECT * FROM mimsy_catalog.load_list($1, $2, $3, $4, $5, {}, '{}', {})",
                  sql_caller(), name_of(part.feed), part.purge),
      field_arrays(part.records));
  return {counts.at(0), counts.at(1), counts.at(2), 0};
}

}  // namespace

std::vector<Datum> field_arrays(std::span<const feed::Record> records) {
  std::vector<Datum> arrays;
  for (size_t column = 0; column < feed::Record().size(); ++column) {
    ArrayBuildState* array =
        call([] { return initArrayResult(TEXTOID, CurrentMemoryContext, false); });
    for (const feed::Record& record : records) {
      const Datum value = text_datum(record.at(column));
      call([&] {
        accumArrayResult(array, value, record.at(column).empty(), TEXTOID, CurrentMemoryContext);
      });
    }
    arrays.push_back(call([&] { return makeArrayResult(array, CurrentMemoryContext); }));
  }
  return arrays;
}

feed::Counts store(feed::Part part, std::string_view target) {
  call([] { PreventCommandIfReadOnly("mimsy.load()"); });
  keep_freed_memory_for_load();
  const ScratchContext scratch;
  to_database_encoding(part);
  const feed::Counts counts = is_list(part.feed) ? store_list(part)
                              : part.purge       ? purge_numbers(part, target)
                                                 : store_numbers(part, target);
  call([] { Async_Notify("mimsy", ""); });
  return part.is_by_product ? feed::Counts{} : counts;
}

}  // namespace mimsy::postgres
