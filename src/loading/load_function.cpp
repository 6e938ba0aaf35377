// mimsy.load(), mimsy.load_report() and the client's mimsy.load_part(), which store what the reader
// gives.
#include "mimsy/catalog/tables.h"
#include "mimsy/feed/reader.h"
#include "mimsy/loading/load_target.h"
#include "mimsy/loading/notices.h"
#include "mimsy/loading/storing.h"
#include "mimsy/memory.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"
#include "mimsy/pg/spill.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

enum Argument {
  kData,
  kSymbol,
  kTarget,
  kFeed,
  kFile,
  kGroup,
  kDate,
  kDateOrder,
  kDecimalMark,
  kMap,
  kAdjusted,
  kRaw,
  kSkipBad,
  kPurge,
  kDryRun,
  kDividends,
  kKind,
  kTimeZone,
  kCurrency,
  kBase,
  kLag,
  kExpires
};

// The reader takes UTF-8.
std::string_view utf8_view(Datum datum) {
  const std::string_view text = text_view(datum);
  const char* converted =
      call([&] { return pg_server_to_any(text.data(), static_cast<int>(text.size()), PG_UTF8); });
  return converted == text.data() ? text : converted;
}

std::string text_of(FunctionCallInfo fcinfo, Argument argument) {
  return PG_ARGISNULL(argument) ? "" : std::string(utf8_view(PG_GETARG_DATUM(argument)));
}

bool is_set(FunctionCallInfo fcinfo, Argument argument) {
  return !PG_ARGISNULL(argument) && PG_GETARG_BOOL(argument);
}

std::vector<std::string> mappings_of(FunctionCallInfo fcinfo) {
  if (PG_ARGISNULL(kMap)) return {};
  Datum* items = nullptr;
  int count = 0;
  call([&] {
    deconstruct_array(PG_GETARG_ARRAYTYPE_P(kMap), TEXTOID, -1, false, TYPALIGN_INT, &items,
                      nullptr, &count);
  });
  std::vector<std::string> mappings;
  for (const Datum item : std::span(items, count)) mappings.emplace_back(utf8_view(item));
  return mappings;
}

// Gives the function for Options::zone_offset, which is empty if no zone is named.
std::function<int(int64_t)> offset_in_zone(const std::string& name) {
  if (name.empty()) return {};
  // Names such as UTC+1 are refused, since their sign means the opposite of what people expect.
  const pg_tz* zone =
      name.find_first_of("+0123456789") != std::string::npos && name.find('/') == std::string::npos
          ? nullptr
          : call([&] { return pg_tzset(name.c_str()); });
  if (zone == nullptr) {
    throw Error(sqlstate::kBadArgument, "there is no time zone \"{}\"", abbreviate(name))
        .with_hint("Give one such as Europe/Paris.");
  }
  return [zone](pg_time_t time) {
    const pg_tm* local = pg_localtime(&time, zone);
    return local == nullptr ? 0 : static_cast<int>(local->tm_gmtoff);
  };
}

feed::Options options_of(FunctionCallInfo fcinfo) {
  const auto text = std::bind_front(text_of, fcinfo);
  const auto flag = std::bind_front(is_set, fcinfo);
  feed::Options options(
      {text(kSymbol), text(kGroup), text(kFeed), text(kDate), text(kDateOrder), text(kDecimalMark),
       mappings_of(fcinfo), flag(kAdjusted), flag(kRaw), flag(kSkipBad), flag(kPurge),
       text(kDividends), text(kKind), text(kCurrency), text(kBase), text(kLag), text(kExpires)},
      text(kFile), today());
  options.zone_offset = offset_in_zone(text(kTimeZone));
  return options;
}

// This also refuses bytes that are not UTF-8.
void to_database_encoding(std::string& text) {
  const char* converted =
      call([&] { return pg_any_to_server(text.c_str(), static_cast<int>(text.size()), PG_UTF8); });
  if (converted != text.c_str()) text = converted;
}

void to_database_encoding(feed::Part& part) {
  for (std::string& column : part.columns) to_database_encoding(column);
  for (feed::Stock& stock : part.stocks) {
    to_database_encoding(stock.symbol);
    for (Filed& filed : stock.filed) to_database_encoding(filed.property);
  }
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
      fmt::format("SELECT * FROM mimsy_catalog.load_list($1, $2, $3, $4, $5, {}, '{}', {}, '{}')",
                  sql_caller(), name_of(part.feed), part.purge, part.currency),
      field_arrays(part.records));
  return {counts.at(0), counts.at(1), counts.at(2), 0};
}

// The part's text is UTF-8. `target` is a table's name, as SQL writes it. `report` may be null.
feed::Counts store(feed::Part part, std::string_view target, LoadReport* report) {
  call([] { PreventCommandIfReadOnly("mimsy.load()"); });
  keep_freed_memory_for_load();
  const ScratchContext scratch;
  to_database_encoding(part);
  if (report != nullptr && !part.is_by_product && !part.has_prices()) report->add_other(part);
  if (part.is_by_product && part.feed == feed::Feed::kMaster) respell_descriptions(part, target);
  const bool is_filed = part.feed == feed::Feed::kFundamentals;
  const feed::Counts counts = is_list(part.feed) || (is_filed && part.purge) ? store_list(part)
                              : is_filed                                     ? store_filings(part)
                              : part.purge ? purge_numbers(part, target)
                                           : store_numbers(part, target, report);
  call([] { Async_Notify("mimsy", ""); });
  return part.is_by_product ? feed::Counts{} : counts;
}

class StoringSink final : public feed::Sink {
 public:
  StoringSink(std::string_view target, bool explains, LoadReport* report)
      : target_(target), explains_(explains), report_(report) {}

  void take(feed::Part part) override { counts += store(std::move(part), target_, report_); }
  void note(const std::string& text) override {
    std::string converted = text;
    to_database_encoding(converted);
    notice(converted);
  }
  void explain(const std::string& text) override {
    if (explains_) note(text);
  }
  bool mark() override { return false; }
  void undo() override { throw std::logic_error("nothing was marked"); }
  std::unique_ptr<packing::Spill> make_spill() override { return postgres::make_spill(); }

  feed::Counts counts;

 private:
  std::string_view target_;
  bool explains_;
  LoadReport* report_;
};

// Rolls back what `action` does, whether it throws or not.
void dry_run(const std::function<void()>& action) {
  MemoryContext memory = CurrentMemoryContext;
  ResourceOwner owner = CurrentResourceOwner;
  call([&] {
    BeginInternalSubTransaction(nullptr);
    ErrorData* volatile error = nullptr;
    PG_TRY();
    { entry(std::cref(action)); }
    PG_CATCH();
    {
      MemoryContextSwitchTo(memory);
      error = CopyErrorData();
      FlushErrorState();
    }
    PG_END_TRY();
    RollbackAndReleaseCurrentSubTransaction();
    MemoryContextSwitchTo(memory);
    CurrentResourceOwner = owner;
    if (error != nullptr) ReThrowError(error);
  });
}

// Calls `on_stored` while the rows are there, which in a dry run is not for long. With a report,
// a dry run does not explain itself in notices.
void load_data(FunctionCallInfo fcinfo, LoadReport* report,
               const std::function<void(const feed::Counts&)>& on_stored) {
  const UncountedMemory uncounted;
  if (PG_ARGISNULL(kData) || PG_ARGISNULL(kTarget)) {
    throw Error(sqlstate::kNullValue, "{} is null", PG_ARGISNULL(kData) ? "data" : "target");
  }
  const feed::Options options = options_of(fcinfo);
  const feed::Input input = feed::input_of(utf8_view(PG_GETARG_DATUM(kData)));
  const bool is_dry_run = is_set(fcinfo, kDryRun);
  StoringSink sink(text_view(PG_GETARG_DATUM(kTarget)), is_dry_run && report == nullptr, report);
  const auto load = [&] {
    const size_t rejected = feed::read_file(input, options, sink);
    sink.counts.rejected += static_cast<int64_t>(rejected);
    on_stored(sink.counts);
  };
  is_dry_run ? dry_run(load) : load();
  add_future_columns();
  report_absentees();
}

Datum counts_datum(FunctionCallInfo fcinfo, const feed::Counts& counts) {
  return row_datum(result_row_type(fcinfo),
                   {Int64GetDatum(counts.added), Int64GetDatum(counts.changed),
                    Int64GetDatum(counts.unchanged), Int64GetDatum(counts.rejected)});
}

}  // namespace

std::vector<Datum> field_arrays(std::span<const feed::Record> records) {
  std::vector<Datum> arrays;
  for (size_t column = 0; column < feed::Record().size(); ++column) {
    std::vector<std::string> fields(records.size());
    std::ranges::transform(records, fields.begin(),
                           [&](const feed::Record& record) { return record.at(column); });
    arrays.push_back(text_array_datum(fields));
  }
  return arrays;
}

MIMSY_FUNCTION(load) {
  feed::Counts counts;
  load_data(fcinfo, nullptr, [&](const feed::Counts& all) { counts = all; });
  return counts_datum(fcinfo, counts);
}

MIMSY_FUNCTION(load_report) {
  LoadReport report;
  std::string json;
  load_data(fcinfo, &report, [&](const feed::Counts& counts) { json = report.json(counts); });
  return call([&] { return DirectFunctionCall1(jsonb_in, CStringGetDatum(json.c_str())); });
}

MIMSY_FUNCTION(load_part) {
  const UncountedMemory uncounted;
  feed::Part part = feed::decode(bytes_view(PG_GETARG_DATUM(0)));
  return counts_datum(fcinfo, store(std::move(part), text_view(PG_GETARG_DATUM(1)), nullptr));
}

MIMSY_FUNCTION(finish_load) {
  add_future_columns();
  report_absentees();
  return 0;
}

}  // namespace mimsy::postgres
