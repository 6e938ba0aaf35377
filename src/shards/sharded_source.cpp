// Finds which shard has a symbol, and fetches from it what is read at home, such as an index or a
// portfolio.
#include "mimsy/shards/sharded_source.h"

#include <map>

#include "mimsy/pg/datums.h"
#include "mimsy/pg/relation.h"
#include "mimsy/shards/link.h"
#include "mimsy/text.h"

namespace mimsy::shards {
namespace {

using namespace postgres;

constexpr size_t kMostBatchBytes = size_t{4} << 20;
constexpr size_t kBatchGrowth = 16;

packing::Bytes key_of(std::string_view name) {
  packing::Bytes body;
  append_key(body, name);
  return body;
}

bool has_foreign_partition(Oid table) {
  return call([&] {
    if (get_rel_relkind(table) != RELKIND_PARTITIONED_TABLE) return false;
    const List* parts = find_all_inheritors(table, NoLock, nullptr);
    for (int i = 0; i < list_length(parts); ++i) {
      if (get_rel_relkind(list_nth_oid(parts, i)) == RELKIND_FOREIGN_TABLE) return true;
    }
    return false;
  });
}

class ShardedSource final : public Source, public Shards {
 public:
  ShardedSource(Link link, SourceShape shape)
      : Source(std::move(shape), 16), link_(std::move(link)) {}

  Days days_of(std::string_view symbol) override {
    const std::optional<packing::ByteView> piece = fetch({Fetch::Of::kRows}, symbol);
    if (!piece) return {};
    packing::ByteReader in(*piece);
    return packing::read_days(in);
  }

  std::optional<PartialSeries> read(std::string_view symbol, size_t property,
                                    Focus focus) override {
    const auto piece = fetch({Fetch::Of::kProperty, property, focus}, symbol);
    if (!piece || piece->empty()) return {};
    packing::ByteReader in(*piece);
    const DayRange range = read_range(in);
    if (focus.wants_values) return PartialSeries{packing::read_packed(in), range};
    const Days days = packing::read_days(in);
    return PartialSeries{{days, Values(days.size(), 0)}, range};
  }

  Shards* shards() override { return this; }
  size_t shard_count() const override { return link_.size(); }

  std::optional<size_t> shard_of(std::string_view symbol) override {
    if (!has_all_ && !places_.contains(symbol)) spellings(symbol);
    const auto place = places_.find(symbol);
    return place == places_.end() ? std::nullopt : std::optional(place->second);
  }

  void run(std::span<const packing::Bytes> tasks, const TakeRecord& take) const override {
    link_.ask(Request::kTask, tasks, take);
  }

  bool restates(std::string_view property) const override {
    bool any = false;
    link_.ask_all(Request::kRestates, key_of(property), [&](size_t, packing::ByteView record) {
      packing::ByteReader in(record);
      any = read_flag(in) || any;
    });
    return any;
  }

  // Nothing if no shard has the symbol. The bytes last until the next call.
  std::optional<packing::ByteView> fetch(const Fetch& what, std::string_view symbol);

 private:
  using Places = std::map<std::string, size_t, std::less<>>;
  struct Fetched {
    std::vector<packing::Bytes> replies;
    std::map<std::string_view, packing::ByteView> pieces;
    size_t used = 0;
  };

  std::vector<std::string> list_symbols() override {
    return sorted_unique(find(Request::kSymbols, ""));
  }

  std::optional<std::vector<std::string>> look_up(std::string_view name) override {
    if (places_.contains(name)) return std::vector{std::string(name)};
    return has_all_ ? std::nullopt : std::optional(find(Request::kSpellings, name));
  }

  std::vector<std::string> find(Request kind, std::string_view name);
  size_t batch_size(const Fetched& last, Places::const_iterator wanted) const;

  Link link_;
  Places places_;  // of the symbols that have been found
  bool has_all_ = false;
  std::map<packing::Bytes, Fetched> fetched_;  // the latest batch for each Fetch
};

std::vector<std::string> ShardedSource::find(Request kind, std::string_view name) {
  std::vector<std::string> found;
  link_.ask_all(kind, key_of(name), [&](size_t shard, packing::ByteView record) {
    for (packing::ByteReader in(record); !in.rest().empty();) {
      check_for_interrupts();
      const std::string_view symbol = verified(read_key(in));
      found.emplace_back(symbol);
      const auto [place, is_new] = places_.emplace(symbol, shard);
      if (is_new || place->second == shard) continue;
      throw Error(sqlstate::kDuplicateKey, "symbol \"{}\" is in both {} and {}", abbreviate(symbol),
                  link_.name_of(std::min(place->second, shard)),
                  link_.name_of(std::max(place->second, shard)))
          .with_hint("Delete it from the shard whose partition does not cover it.");
    }
  });
  has_all_ = kind == Request::kSymbols;
  return found;
}

// A reader that goes through the symbols in order gets them in growing batches.
size_t ShardedSource::batch_size(const Fetched& last, Places::const_iterator wanted) const {
  if (!has_all_ || last.pieces.empty()) return 1;
  size_t bytes = 1;
  for (const packing::Bytes& reply : last.replies) bytes += reply.size();
  const size_t size =
      std::clamp<size_t>(last.pieces.size() * kMostBatchBytes / bytes, 1, kBatchGrowth * last.used);
  auto next = places_.upper_bound(last.pieces.rbegin()->first);
  for (size_t skipped = 0; skipped < size && next != places_.end(); ++skipped, ++next) {
    if (next == wanted) return size;
  }
  return 1;
}

std::optional<packing::ByteView> ShardedSource::fetch(const Fetch& what, std::string_view symbol) {
  if (!shard_of(symbol)) return {};
  const packing::Bytes start = what.write();
  Fetched& batch = fetched_[start];
  if (!batch.pieces.contains(symbol)) {
    std::vector<packing::Bytes> bodies(link_.size());
    std::vector<std::vector<std::string_view>> asked(link_.size());
    auto next = places_.find(symbol);
    for (size_t left = batch_size(batch, next); left != 0 && next != places_.end();
         --left, ++next) {
      const auto& [name, shard] = *next;
      if (bodies[shard].empty()) bodies[shard] = start;
      append_key(bodies[shard], asked[shard].emplace_back(name));
    }
    Fetched fresh{std::vector<packing::Bytes>(link_.size()), {}};
    link_.ask(Request::kFetch, bodies, [&](size_t shard, packing::ByteView record) {
      packing::append_bytes(fresh.replies[shard], record);
    });
    for (size_t shard = 0; shard < asked.size(); ++shard) {
      packing::ByteReader in(fresh.replies[shard]);
      packing::PieceReader pieces;
      for (const std::string_view name : asked[shard]) fresh.pieces.emplace(name, pieces.read(in));
    }
    batch = std::move(fresh);
  }
  batch.used = std::min(batch.used + 1, batch.pieces.size());
  return batch.pieces.at(symbol);
}

// The splits and dividends that are on record at the shards.
class ActionsOnShards final : public PackedActions {
 public:
  explicit ActionsOnShards(std::shared_ptr<ShardedSource> prices)
      : PackedActions(SIZE_MAX), prices_(std::move(prices)) {}

 private:
  std::vector<std::string> list_symbols() override { return prices_->symbols(); }
  std::optional<std::vector<std::string>> look_up(std::string_view name) override {
    return prices_->spellings(name);
  }
  packing::ByteView bytes_of(std::string_view symbol) override {
    return prices_->fetch({Fetch::Of::kActions}, symbol).value_or(packing::ByteView());
  }

  std::shared_ptr<ShardedSource> prices_;
};

}  // namespace

OpenedSource open_with_shards(SourceShape shape, Access access) {
  OpenedSource opened = open_source(std::move(shape), access);
  if (!opened.source || !has_foreign_partition(opened.source->shape().table)) return opened;
  const SourceShape readable = opened.source->shape();
  lock_table(readable);
  const OpenRelation table(readable.table, NoLock);
  std::optional<Link> link = Link::to(table, readable);
  if (!link) return opened;
  check_privileges(table, readable);
  // A policy can be applied only here, to rows. Those are then read with SQL.
  const bool needs_rows = readable.may_hide_rows || link->has_written();
  const auto prices = std::make_shared<ShardedSource>(std::move(*link), readable);
  opened.actions_on_shards = std::make_shared<ActionsOnShards>(prices);
  if (!needs_rows) opened.source = prices;
  return opened;
}

}  // namespace mimsy::shards
