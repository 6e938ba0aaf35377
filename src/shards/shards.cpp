// Finds which shard has a symbol, and fetches from it.
#include "mimsy/shards/shards.h"

#include "mimsy/packing/parts.h"
#include "mimsy/pg/datums.h"
#include "mimsy/text.h"

namespace mimsy::shards {
namespace {

constexpr size_t kLookupsBeforeListing = 16;
constexpr size_t kMostBatchBytes = size_t{4} << 20;
constexpr size_t kGrowth = 16;

packing::Bytes key_of(std::string_view name) {
  packing::Bytes body;
  append_key(body, name);
  return body;
}

}  // namespace

void Shards::find(Request kind, std::string_view name) {
  link_.ask_all(kind, key_of(name), [&](size_t shard, packing::ByteView record) {
    for (packing::ByteReader in(record); !in.rest().empty();) {
      postgres::check_for_interrupts();
      const std::string_view symbol = postgres::verified(read_key(in));
      const auto [place, is_new] = places_.emplace(symbol, shard);
      if (is_new || place->second == shard) continue;
      throw Error(sqlstate::kDuplicateKey, "symbol \"{}\" is in both {} and {}", abbreviate(symbol),
                  link_.name_of(std::min(place->second, shard)),
                  link_.name_of(std::max(place->second, shard)))
          .with_hint("Delete it from the shard whose partition does not cover it.");
    }
  });
  has_all_ = kind == Request::kSymbols;
}

std::vector<std::string> Shards::symbols() {
  if (!has_all_) find(Request::kSymbols, "");
  std::vector<std::string> symbols;
  symbols.reserve(places_.size());
  for (const auto& [symbol, shard] : places_) symbols.push_back(symbol);
  return symbols;
}

std::vector<std::string> Shards::spellings(std::string_view name) {
  if (!has_all_ && !places_.contains(name) && std::ranges::count(looked_up_, name) == 0) {
    find(looked_up_.size() < kLookupsBeforeListing ? Request::kSpellings : Request::kSymbols, name);
    looked_up_.emplace_back(name);
  }
  if (places_.contains(name)) return {std::string(name)};
  if (by_lower_case_.size() != places_.size()) {
    by_lower_case_.clear();
    for (const auto& [symbol, shard] : places_) by_lower_case_.emplace(lower(symbol), symbol);
  }
  std::vector<std::string> found;
  for (auto [entry, end] = by_lower_case_.equal_range(lower(name)); entry != end; ++entry) {
    found.emplace_back(entry->second);
  }
  return found;
}

std::optional<size_t> Shards::shard_of(std::string_view symbol) {
  if (!has_all_) spellings(symbol);
  const auto place = places_.find(symbol);
  return place == places_.end() ? std::nullopt : std::optional(place->second);
}

// A reader that goes through the symbols in order gets them in growing batches.
size_t Shards::batch_size(const Fetched& last, Places::const_iterator wanted) const {
  if (!has_all_ || last.pieces.empty()) return 1;
  size_t bytes = 1;
  for (const packing::Bytes& reply : last.replies) bytes += reply.size();
  const size_t size =
      std::clamp<size_t>(last.pieces.size() * kMostBatchBytes / bytes, 1, kGrowth * last.used);
  auto next = places_.upper_bound(last.pieces.rbegin()->first);
  for (size_t skipped = 0; skipped < size && next != places_.end(); ++skipped, ++next) {
    if (next == wanted) return size;
  }
  return 1;
}

std::optional<packing::ByteView> Shards::fetch(const Fetch& what, std::string_view symbol) {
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

bool Shards::restates(std::string_view property) const {
  bool any = false;
  link_.ask_all(Request::kRestates, key_of(property), [&](size_t, packing::ByteView record) {
    packing::ByteReader in(record);
    any = read_flag(in) || any;
  });
  return any;
}

}  // namespace mimsy::shards
