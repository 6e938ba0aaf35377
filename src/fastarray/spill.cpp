// A temporary file of words, for changes too large for memory.
#include "mimsy/fastarray/spill.h"

#include <set>

#include "mimsy/postgres/boundary.h"

namespace mimsy::fastarray {
namespace {

// Never destroyed, since at exit the files are no longer ours to close.
std::set<Spill*>& open_spills = *new std::set<Spill*>();

// Calls `transfer` on parts small enough for every version's file functions.
template <class Transfer>
void in_parts(const char* verb, char* data, size_t size, off_t offset, Transfer transfer) {
  constexpr size_t kPart = size_t{1} << 24;
  postgres::call([&] {
    for (size_t done = 0; done < size;) {
      CHECK_FOR_INTERRUPTS();
      const auto part = static_cast<int>(std::min(kPart, size - done));
      const auto moved = transfer(data + done, part, offset + static_cast<off_t>(done));
      if (moved <= 0) {
        ereport(ERROR, errcode_for_file_access(), errmsg("could not %s temporary file: %m", verb));
      }
      done += moved;
    }
  });
}

}  // namespace

Spill::~Spill() { close(); }

void Spill::close() {
  if (open_spills.erase(this) != 0 && file_ >= 0) FileClose(std::exchange(file_, -1));
}

void Spill::close_all(XactEvent event, void* /*argument*/) {
  if (!postgres::is_end(event)) return;
  while (!open_spills.empty()) (*open_spills.begin())->close();
}

Spill::Extent Spill::write(std::span<const uint64_t> words) {
  if (file_ < 0) {
    open_spills.insert(this);
    postgres::call([&] {
      static bool registered = false;
      if (!std::exchange(registered, true)) RegisterXactCallback(close_all, nullptr);
      PrepareTempTablespaces();
      // The file may outlive the portal that is running. An abort puts the owner right.
      ResourceOwner owner = std::exchange(CurrentResourceOwner, TopTransactionResourceOwner);
      file_ = OpenTemporaryFile(false);
      CurrentResourceOwner = owner;
    });
  }
  const Extent extent{size_, words.size()};
  in_parts("write to", const_cast<char*>(reinterpret_cast<const char*>(words.data())),
           words.size_bytes(), size_, [&](char* data, int size, off_t offset) {
             return FileWrite(file_, data, size, offset, WAIT_EVENT_BUFFILE_WRITE);
           });
  size_ += static_cast<off_t>(words.size_bytes());
  return extent;
}

std::vector<uint64_t> Spill::read(Extent extent) const {
  std::vector<uint64_t> words(extent.words);
  in_parts("read from", reinterpret_cast<char*>(words.data()), std::span(words).size_bytes(),
           extent.offset, [&](char* data, int size, off_t offset) {
             return FileRead(file_, data, size, offset, WAIT_EVENT_BUFFILE_READ);
           });
  return words;
}

}  // namespace mimsy::fastarray
