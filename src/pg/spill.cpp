// The server's temporary files.
#include "mimsy/pg/spill.h"

#include <set>

#include "mimsy/pg/boundary.h"

namespace mimsy::postgres {
namespace {

// Calls `transfer` on parts small enough for every version's file functions.
template <class Transfer>
void in_parts(const char* verb, char* data, size_t size, off_t offset, Transfer transfer) {
  constexpr size_t kPart = size_t{1} << 24;
  call([&] {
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

class TemporaryFile final : public packing::Spill {
 public:
  TemporaryFile() = default;
  TemporaryFile(const TemporaryFile&) = delete;
  ~TemporaryFile() override { close(); }

  void write(std::span<const uint64_t> words) override {
    if (file_ < 0) open();
    in_parts("write to", const_cast<char*>(reinterpret_cast<const char*>(words.data())),
             words.size_bytes(), size_, [&](char* data, int size, off_t offset) {
               return FileWrite(file_, data, size, offset, WAIT_EVENT_BUFFILE_WRITE);
             });
    size_ += static_cast<off_t>(words.size_bytes());
  }

  void read(size_t first, std::span<uint64_t> words) const override {
    in_parts("read from", reinterpret_cast<char*>(words.data()), words.size_bytes(),
             static_cast<off_t>(first * sizeof(uint64_t)), [&](char* data, int size, off_t offset) {
               return FileRead(file_, data, size, offset, WAIT_EVENT_BUFFILE_READ);
             });
  }

 private:
  void open() {
    open_files_.insert(this);
    call([&] {
      static bool registered = false;
      if (!std::exchange(registered, true)) RegisterXactCallback(close_all, nullptr);
      PrepareTempTablespaces();
      // The transaction owns the file, which may outlive the portal. An abort restores the owner.
      ResourceOwner owner = std::exchange(CurrentResourceOwner, TopTransactionResourceOwner);
      file_ = OpenTemporaryFile(false);
      CurrentResourceOwner = owner;
    });
  }

  void close() {
    if (open_files_.erase(this) == 0 || file_ < 0) return;
    // Hold interrupts: log_temp_files logs the close, and logging would act on a pending cancel.
    // HOLD_INTERRUPTS() is not used, because C++20 warns of its ++ on a volatile.
    InterruptHoldoffCount = InterruptHoldoffCount + 1;
    FileClose(std::exchange(file_, -1));
    InterruptHoldoffCount = InterruptHoldoffCount - 1;
  }

  static void close_all(XactEvent event, void* /*argument*/) {
    if (!is_end(event)) return;
    while (!open_files_.empty()) (*open_files_.begin())->close();
  }

  // Never destroyed, since at exit PostgreSQL closes the files itself.
  static inline std::set<TemporaryFile*>& open_files_ = *new std::set<TemporaryFile*>();

  File file_ = -1;
  off_t size_ = 0;
};

}  // namespace

std::unique_ptr<packing::Spill> make_spill() { return std::make_unique<TemporaryFile>(); }

bool should_spill(size_t bytes_in_memory) {
  return bytes_in_memory / 1024 >= static_cast<size_t>(maintenance_work_mem);
}

}  // namespace mimsy::postgres
