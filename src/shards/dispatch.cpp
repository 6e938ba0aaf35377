// One pass through the stocks, each of which is worked out where its prices are.
#include "mimsy/shards/dispatch.h"

#include "mimsy/executor/database_of_call.h"
#include "mimsy/language/sql_writer.h"
#include "mimsy/language/transfer.h"
#include "mimsy/pg/datums.h"
#include "mimsy/shards/job.h"
#include "mimsy/shards/packed_actions.h"
#include "mimsy/text.h"

namespace mimsy::shards {
namespace {

using namespace postgres;
using language::Division;

constexpr size_t kMostRequestBytes = size_t{4} << 20;

std::vector<packing::Bytes> packed_series(const TupleTableSlot& row, size_t begin, size_t end) {
  std::vector<packing::Bytes> packed(end - begin);
  for (size_t i = begin; i < end; ++i) {
    packing::append_packed(packed[i - begin],
                           row.tts_isnull[i] ? Series() : whole_value(row.tts_values[i])->series());
  }
  return packed;
}

}  // namespace

Dispatch::Dispatch(const language::Translation& form, const language::Plan& pass,
                   const Database& database, Source& source)
    : database_(database),
      source_(source),
      division_(language::divide(pass,
                                 [&](const std::string& property) {
                                   return database.stock_properties().needs_only(source, property);
                                 })),
      cursor_(language::write_sql(division_.home)) {
  serve_calls_in(cursor_, database);
  // A source of closes may also decide which dataset a stock belongs to.
  std::set<std::string> properties = division_.properties;
  properties.insert("close");
  rivals_ = database.sources().having_any(properties);
  std::erase(rivals_, &source);
  language::write_task(task_, form, division_.away);
  if (std::ranges::any_of(division_.properties, std::bind_front(same_word, "beta"))) {
    packing::append_packed(market_, database.stock_properties().market_returns());
  }
}

// Another source may fill a stock's gaps, or come before the shard's.
size_t Dispatch::place_of(std::string_view symbol) const {
  const bool is_only_away =
      std::ranges::all_of(rivals_, [&](Source* rival) { return rival->days_of(symbol).empty(); });
  const size_t home = places() - 1;
  return is_only_away && !division_.properties.empty() ? shards_.shard_of(symbol).value_or(home)
                                                       : home;
}

void Dispatch::lend(const TupleTableSlot& row, size_t place, std::optional<LoanWriter>& loans) {
  const size_t first_shared = Division::kSeries + division_.series_per_stock;
  if (!loans) {
    loans.emplace(task_, market_, packed_series(row, first_shared, row.tts_nvalid),
                  division_.series_per_stock);
  }
  const std::string_view symbol = text_view(row.tts_values[Division::kSymbol]);
  std::optional<std::string_view> label;
  if (!row.tts_isnull[Division::kLabel]) label = text_view(row.tts_values[Division::kLabel]);
  loans->add(symbol, label,
             place + 1 == places()
                 ? packing::Bytes()
                 : pack_actions(database_.sources().actions_at_home(source_, symbol)),
             packed_series(row, Division::kSeries, first_shared));
}

std::vector<Dispatch::Stock> Dispatch::round(size_t most_stocks, const TakeRecord& take) {
  const ScratchContext scratch;
  std::vector<Stock> stocks;
  std::vector<std::optional<LoanWriter>> loans(places());
  while (!has_ended_ && stocks.size() < most_stocks) {
    const TupleTableSlot* row = cursor_.next();
    has_ended_ = row == nullptr;
    if (has_ended_) break;
    const std::string_view symbol = text_view(row->tts_values[Division::kSymbol]);
    const size_t place = place_of(symbol);
    stocks.push_back({std::string(symbol), place});
    lend(*row, place, loans[place]);
    if (loans[place]->bytes.size() > kMostRequestBytes) break;
  }
  std::vector<packing::Bytes> jobs;
  jobs.reserve(loans.size());
  for (auto& own : loans) jobs.push_back(own ? std::move(own->bytes) : packing::Bytes());
  shards_.link().ask(Request::kJob, jobs, take);
  if (packing::ByteReader own(jobs.back()); !own.rest().empty()) {
    Job(own).run(database_, std::bind_front(std::cref(take), places() - 1));
  }
  return stocks;
}

void Dispatch::finish(const packing::TakeBytes& take) {
  while (!has_ended_) round(SIZE_MAX, [&](size_t, packing::ByteView record) { take(record); });
}

}  // namespace mimsy::shards
