// Reads a run's columns, or just the stretches of them that some rows need.
#include "mimsy/fastarray/run_columns.h"

namespace mimsy::fastarray {
namespace {

using packing::ByteRange;

ByteRange extent_of(const Run& run, size_t column) {
  return {run.header.columns[column].offset, run.header.columns[column].size};
}

// Any index entry may be that of the piece, so one where it has been found before comes first.
const Run::Entry* likely_entry(const Run& run, size_t piece) {
  const Run::Entry* likely = nullptr;
  for (const Run::Entry& entry : run.entries) {
    if (entry.piece != piece) continue;
    if (entry.whereabouts.is_known()) return &entry;
    if (likely == nullptr) likely = &entry;
  }
  return likely;
}

bool is_in_buffer(const Run& run, const Run::Entry* entry) {
  return entry != nullptr &&
         entry->whereabouts.is_in_buffer(run.file, ItemPointerGetBlockNumber(&entry->place));
}

bool is_small_part(const Segment& rows, ByteRange extent) {
  return rows.end - rows.begin < rows.run->size() / 2 &&
         extent.size > 3 * packing::Stretches::kStretchBytes;
}

// copy(range, out) copies some of the run's bytes, or gives false. This gives nothing then, or if a
// checksum is wrong.
template <class Copy>
std::optional<RunColumn> read_with(const Segment& rows, const Column& column, Copy copy) {
  const Run& run = *rows.run;
  const ByteRange extent = extent_of(run, column.index);
  // The padding of a Values provides the slack that unpacking needs.
  static_assert(Values::kPadding * sizeof(double) >= packing::kUnpackSlack + sizeof(double));
  Values buffer(extent.size / sizeof(double));
  auto* const bytes = reinterpret_cast<std::byte*>(buffer.data());
  const auto view = [&] {
    return RunColumn{std::move(buffer), {run.size(), column.cell_type(), {bytes, extent.size}}};
  };
  const bool wants_part = is_small_part(rows, extent);
  if (const packing::Stretches* stretches =
          wants_part ? run.stretches.find(column.index) : nullptr) {
    std::memcpy(bytes, stretches->head().data(), stretches->head().size());
    RunColumn found = view();
    const ByteRange part = stretches->covering(found.packed.bytes_of_rows(rows.begin, rows.end));
    if (!copy({extent.offset + part.offset, part.size}, bytes + part.offset) ||
        !stretches->match(bytes, part))
      return {};
    return found;
  }
  if (!copy(extent, bytes) || !run.header.matches(column.index, {bytes, extent.size})) return {};
  RunColumn found = view();
  if (wants_part && KeptBytes::has_room())
    run.stretches.add(column.index, {{bytes, extent.size}, found.packed.head_size()});
  return found;
}

}  // namespace

std::optional<RunColumn> read_unpinned(const Segment& rows, const Column& column,
                                       const StoreFiles* files) {
  return read_with(rows, column, [&](ByteRange bytes, std::byte* out) {
    return all_pieces(bytes, [&](size_t piece, ByteRange part) {
      const Run::Entry* entry = likely_entry(*rows.run, piece);
      return entry != nullptr && entry->whereabouts.copy(rows.run->file, files, entry->place, part,
                                                         std::exchange(out, out + part.size));
    });
  });
}

RunColumn read_column(Store& store, const Segment& rows, const Column& column) {
  std::optional<RunColumn> found = read_unpinned(rows, column);
  if (!found) {
    found = read_with(rows, column, [&](ByteRange bytes, std::byte* out) {
      copy_bytes(store, *rows.run, bytes, out);
      return true;
    });
  }
  if (!found) packing::throw_corrupt("a column fails its checksum");
  return std::move(*found);
}

bool is_in_buffers(const Run& run, size_t column) {
  return all_pieces(extent_of(run, column), [&](size_t piece, ByteRange /*part*/) {
    return is_in_buffer(run, likely_entry(run, piece));
  });
}

void prefetch_column(const Segment& rows, size_t column, Store* store) {
  const Run& run = *rows.run;
  if (column >= run.header.columns.size()) return;
  ByteRange bytes = extent_of(run, column);
  if (const auto* stretches = is_small_part(rows, bytes) ? run.stretches.find(column) : nullptr) {
    stretches->prefetch();
    // This takes each row to have as many bytes as any other.
    constexpr size_t kMargin = packing::Stretches::kStretchBytes;
    const size_t begin = std::max(bytes.size * rows.begin / run.size(), kMargin) - kMargin;
    const size_t end = std::min(bytes.size * rows.end / run.size() + kMargin, bytes.size);
    bytes = {bytes.offset + begin, end - begin};
  }
  all_pieces(bytes, [&](size_t piece, ByteRange part) {
    const Run::Entry* entry = likely_entry(run, piece);
    if (entry == nullptr) return true;
    if (store == nullptr || is_in_buffer(run, entry)) {
      entry->whereabouts.prefetch(part);
    } else if (const char* page = store->prefetch(ItemPointerGetBlockNumber(&entry->place))) {
      // A full piece lies at the end of its page. Reading the line pointer would wait for memory.
      prefetch_items(page + (BLCKSZ - kPieceBytes + part.offset), part.size);
    }
    return true;
  });
}

Rows read_rows(Store& store, const Layout& layout, const Run& run, size_t begin, size_t end) {
  Rows rows(layout.columns.size(), run.days().slice(begin, end).list());
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    const Column& column = layout.columns[i];
    if (column.type == InvalidOid) continue;
    if (column.index < run.header.columns.size()) {
      read_column(store, {&run, begin, end}, column).packed.fill(begin, rows, i);
    } else if (column.missing) {
      for (size_t row = 0; row < end - begin; ++row) rows.set(row, i, *column.missing);
    }
  }
  return rows;
}

}  // namespace mimsy::fastarray
