// Copies a piece's bytes with no pin, no lock and no call to PostgreSQL.
#include "mimsy/fastarray/unpinned.h"
#include "mimsy/prefetch.h"

#include <fcntl.h>
#include <unistd.h>

namespace mimsy::fastarray {

StoreFiles::StoreFiles(const Store& store) {
  std::vector<std::string> paths{store.path()};
  for (const size_t last = store.pages() / RELSEG_SIZE; paths.size() <= last;)
    paths.push_back(fmt::format("{}.{}", paths.front(), paths.size()));
  segments_.reserve(paths.size());
  for (const std::string& path : paths) {
    if (!AcquireExternalFD()) return;
    const int segment = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (segment < 0) {
      ReleaseExternalFD();
      return;
    }
    segments_.push_back(segment);
  }
}

StoreFiles::~StoreFiles() {
  for (const int segment : segments_) {
    close(segment);
    ReleaseExternalFD();
  }
}

bool StoreFiles::read(BlockNumber page, packing::ByteRange bytes, void* out) const {
  const auto at = static_cast<off_t>(size_t{page % RELSEG_SIZE} * BLCKSZ + bytes.offset);
  return page / RELSEG_SIZE < segments_.size() &&
         std::cmp_equal(pread(segments_[page / RELSEG_SIZE], out, bytes.size, at), bytes.size);
}

void Whereabouts::note(const std::byte* bytes) const {
  set(reinterpret_cast<uintptr_t>(bytes) - reinterpret_cast<uintptr_t>(BufferBlocks));
}

bool Whereabouts::holds(size_t offset, Oid file, BlockNumber page) {
  return std::cmp_less(offset / BLCKSZ, NBuffers) &&
         compat::holds_page(static_cast<int>(offset / BLCKSZ), file, page);
}

void Whereabouts::prefetch(packing::ByteRange part) const {
  const size_t start = get();
  if (start < BLCKSZ || std::cmp_greater_equal(start / BLCKSZ, NBuffers)) return;
  __builtin_prefetch(GetBufferDescriptor(start / BLCKSZ));
  if (is_known()) prefetch_items(BufferBlocks + start + part.offset, part.size);
}

bool Whereabouts::copy(Oid file, const StoreFiles* files, ItemPointerData place,
                       packing::ByteRange part, std::byte* out) const {
  const BlockNumber page = ItemPointerGetBlockNumber(&place);
  const size_t found = get();
  const size_t buffer = found - found % BLCKSZ;
  const auto read = [&](packing::ByteRange bytes, void* to) {
    if (bytes.offset + bytes.size > BLCKSZ) return false;
    if (!holds(buffer, file, page)) return files != nullptr && files->read(page, bytes, to);
    std::memcpy(to, BufferBlocks + buffer + bytes.offset, bytes.size);
    // Another table's page could have taken the buffer meanwhile, with bytes made to fit the
    // checksum.
    std::atomic_thread_fence(std::memory_order_acquire);
    return holds(buffer, file, page);
  };
  size_t start = found % BLCKSZ;
  if (start == 0) {
    ItemIdData item;
    if (!read({SizeOfPageHeaderData + (place.ip_posid - 1) * sizeof item, sizeof item}, &item) ||
        !ItemIdIsNormal(&item))
      return false;
    start = (ItemIdGetOffset(&item) + kPieceHeaderBytes) % BLCKSZ;
    set(buffer + start);
  }
  return read({start + part.offset, part.size}, out);
}

}  // namespace mimsy::fastarray
