// The bytes that go between servers.
#include "mimsy/packing/messages.h"

#include "mimsy/packing/cells.h"

namespace mimsy::packing {
namespace {

constexpr uint32_t kRepeat = uint32_t{1} << 31;
constexpr size_t kPartBytes = size_t{64} << 10;

}  // namespace

void append_days(Bytes& out, const Days& days) {
  append_number<uint32_t>(out, days.first_word());
  append_number<uint32_t>(out, days.word_count());
  append_bytes(out, std::as_bytes(std::span<const uint64_t>(days.words())));
}

void append_packed(Bytes& out, const Series& series) {
  append_days(out, series.days);
  if (series.days.empty()) return;
  Bytes cells;
  pack_cells(CellType::kFloat, {reinterpret_cast<const Cell*>(series.values.data()), series.size()},
             cells);
  append_number<uint32_t>(out, cells.size());
  append_bytes(out, cells);
}

Series read_packed(ByteReader& in) {
  const Days days = read_days(in);
  if (days.empty()) return {};
  const ByteView cells = in.take(in.number<uint32_t>());
  Bytes padded(cells.size() + kUnpackSlack);
  std::ranges::copy(cells, padded.begin());
  Values values(days.size());
  unpack_cells(ByteView(padded).first(cells.size()), days.size(), 0, days.size(),
               reinterpret_cast<Cell*>(values.data()));
  return keep_finite(days, values);
}

// Its size and its bytes, or kRepeat plus its number.
void PieceWriter::write(Bytes& out, ByteView piece) {
  const auto [known, is_new] =
      numbers_.try_emplace(std::string(ByteReader(piece).text(piece.size())), numbers_.size());
  append_number<uint32_t>(out, is_new ? piece.size() : kRepeat + known->second);
  if (is_new) append_bytes(out, piece);
}

ByteView PieceReader::read(ByteReader& in) {
  const auto word = in.number<uint32_t>();
  if (word < kRepeat) return pieces_.emplace_back(in.take(word));
  if (word - kRepeat >= pieces_.size()) throw_corrupt("a message repeats what it has not said");
  return pieces_[word - kRepeat];
}

void RecordCutter::add(ByteView record) {
  const uint64_t size = record.size();
  append(std::as_bytes(std::span(&size, 1)));
  append(record);
}

void RecordCutter::append(ByteView bytes) {
  for (ByteReader in(bytes); !in.rest().empty();) {
    append_bytes(part_, in.take(std::min(in.rest().size(), kPartBytes - part_.size())));
    if (part_.size() == kPartBytes) finish();
  }
}

void RecordCutter::finish() {
  if (!part_.empty()) take_part_(part_);
  part_.clear();
}

void RecordJoiner::add(ByteView part, const TakeBytes& take_record) {
  append_bytes(waiting_, part);
  ByteView left = waiting_;
  while (left.size() >= sizeof(uint64_t)) {
    ByteReader in(left);
    const auto size = in.number<uint64_t>();
    if (size > in.rest().size()) break;
    take_record(in.take(size));
    left = in.rest();
  }
  waiting_.erase(waiting_.begin(), waiting_.end() - std::ssize(left));
}

void RecordJoiner::finish() const {
  if (!waiting_.empty()) throw_corrupt("a reply ends early");
}

}  // namespace mimsy::packing
