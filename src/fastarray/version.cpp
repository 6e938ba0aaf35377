// A table's version.
#include "mimsy/fastarray/version.h"

#include "mimsy/pg/snapshots.h"

namespace mimsy::fastarray {
namespace {

// No symbol has this id, and no run starts with a piece of this number.
constexpr PieceKey kVersionKey{UINT32_MAX, 1};

struct Version {
  uint64_t writer;
  ItemPointerData place;
  bool is_ours;
};

std::optional<Version> find_version(Store& store, Snapshot snapshot) {
  // While an old snapshot keeps many versions, the latest is most likely on the last page.
  for (PieceScan scan(store, kVersionKey.owner, 0, PG_INT32_MAX, snapshot);
       scan.next(BackwardScanDirection);) {
    const std::optional<Piece> piece = scan.fetch();
    if (!piece) continue;
    if (piece->key != kVersionKey || packing::checksum(piece->bytes) != piece->stamp)
      packing::throw_corrupt("the table's version fails its checksum");
    const auto writer = packing::ByteReader(piece->bytes).number<uint64_t>();
    return Version{writer, piece->place, writer == GetTopFullTransactionIdIfAny().value};
  }
  return {};
}

}  // namespace

// Our own transaction may write again, and would keep its version.
std::optional<uint64_t> version_of(Store& store, Snapshot snapshot) {
  const auto found =
      postgres::may_read_from_memory(snapshot) ? find_version(store, snapshot) : std::nullopt;
  return found && !found->is_ours ? std::optional(found->writer) : std::nullopt;
}

void renew_version(Store& store, CommandId command) {
  const std::optional<Version> old = find_version(store, SnapshotSelf);
  if (old && old->is_ours) return;
  packing::Bytes bytes;
  packing::append_number(bytes, postgres::call([] { return GetTopFullTransactionId().value; }));
  store.replace(old ? std::optional(old->place) : std::nullopt, kVersionKey,
                packing::checksum(bytes), bytes, command);
}

}  // namespace mimsy::fastarray
