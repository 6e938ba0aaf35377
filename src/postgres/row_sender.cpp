// Sends a streamed answer to the client, with less work than PostgreSQL needs in general.
#include "mimsy/postgres/row_sender.h"

#include <deque>
#include <vector>

#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/streaming.h"

namespace mimsy::postgres {
namespace {

// Formats the values of one type in one format, and remembers the last.
class Formatter {
 public:
  Formatter(Oid type, bool binary) : type_(type), binary_(binary) {
    call([&] {
      Oid function = InvalidOid;
      bool variable = false;
      (binary ? getTypeBinaryOutputInfo : getTypeOutputInfo)(type, &function, &variable);
      fmgr_info(function, &output_);
    });
  }

  // A row's dates are often the same, whereas its texts repeat those of the row before.
  bool serves(Oid type, bool binary) const {
    return type == DATEOID && type_ == type && binary_ == binary;
  }

  // May ereport.
  void append(StringInfo message, Datum datum) {
    if (type_ == FLOAT8OID) return format(message, datum);
    const std::string_view value =
        type_ == TEXTOID ? text_view(datum)
                         : std::string_view(reinterpret_cast<const char*>(&datum), sizeof datum);
    if (!last_field_.empty() && value == last_value_) {
      return appendBinaryStringInfoNT(message, last_field_.data(),
                                      static_cast<int>(last_field_.size()));
    }
    const int start = message->len;
    format(message, datum);
    last_value_ = value;
    last_field_.assign(message->data + start, message->len - start);
  }

 private:
  void format(StringInfo message, Datum datum) {
    if (binary_) {
      bytea* bytes = SendFunctionCall(&output_, datum);
      pq_sendint32(message, VARSIZE(bytes) - VARHDRSZ);
      appendBinaryStringInfoNT(message, VARDATA(bytes),
                               static_cast<int>(VARSIZE(bytes) - VARHDRSZ));
    } else {
      compat::send_counted_text(message, OutputFunctionCall(&output_, datum));
    }
  }

  Oid type_;  // date, text, integer or double precision
  bool binary_;
  FmgrInfo output_{};
  std::string last_value_;
  std::string last_field_;
};

class RowSender : public DestReceiver {
 public:
  RowSender(DestReceiver* client, const int16* formats)
      : DestReceiver{entry_point<receive>, entry_point<start>, stop, nullptr, client->mydest},
        client_(client),
        formats_(formats) {}

 private:
  static RowSender& of(DestReceiver* self) { return *static_cast<RowSender*>(self); }

  static void start(DestReceiver* self, int operation, TupleDesc columns) {
    RowSender& sender = of(self);
    call([&] {
      sender.client_->rStartup(sender.client_, operation, columns);
      initStringInfo(&sender.message_);
      sender.row_memory_ =
          AllocSetContextCreate(CurrentMemoryContext, "mimsy row", ALLOCSET_DEFAULT_SIZES);
    });
    for (int i = 0; i < columns->natts; ++i) {
      sender.add_column(TupleDescAttr(columns, i)->atttypid,
                        sender.formats_ != nullptr && sender.formats_[i] != 0);
    }
  }

  static bool receive(TupleTableSlot* row, DestReceiver* self) {
    RowSender& sender = of(self);
    const InContext context(sender.row_memory_);
    call([&] { sender.send(row); });
    return true;
  }

  static void stop(DestReceiver* self) {
    RowSender& sender = of(self);
    sender.client_->rShutdown(sender.client_);
    MemoryContextDelete(sender.row_memory_);
    pfree(sender.message_.data);
  }

  void add_column(Oid type, bool binary) {
    const auto shared = std::ranges::find_if(
        formatters_, [&](const Formatter& f) { return f.serves(type, binary); });
    columns_.push_back(shared != formatters_.end() ? &*shared
                                                   : &formatters_.emplace_back(type, binary));
  }

  void send(TupleTableSlot* row) {
    resetStringInfo(&message_);
    pq_sendint16(&message_, columns_.size());
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (row->tts_isnull[i]) {
        pq_sendint32(&message_, -1);
      } else {
        columns_[i]->append(&message_, row->tts_values[i]);
      }
    }
    // The usual call writes every 8 kB, and waking the client that often costs more than the rows.
    pq_putmessage_noblock('D', message_.data, message_.len);
    unsent_ += message_.len;
    if (unsent_ < kBytesPerWrite) return;
    unsent_ = 0;
    pq_flush();
    MemoryContextReset(row_memory_);
  }

  static constexpr size_t kBytesPerWrite = 65'536;

  DestReceiver* client_;
  const int16* formats_;
  StringInfoData message_{};
  MemoryContext row_memory_ = nullptr;
  std::deque<Formatter> formatters_;
  std::vector<Formatter*> columns_;
  size_t unsent_ = 0;
};

bool sends_a_stream(const QueryDesc* query) {
  return (query->dest->mydest == DestRemote || query->dest->mydest == DestRemoteExecute) &&
         ActivePortal != nullptr && ActivePortal->queryDesc == query &&
         query->estate->es_junkFilter == nullptr && is_plain_stream(query->planstate);
}

ExecutorRun_hook_type next_hook = standard_ExecutorRun;

// The parameters after the first differ between versions.
template <class... Rest>
void executor_run(QueryDesc* query, Rest... rest) {
  if (!sends_a_stream(query)) return next_hook(query, rest...);
  entry([&] {
    RowSender sender(query->dest, ActivePortal->formats);
    DestReceiver* client = std::exchange(query->dest, &sender);
    try {
      call([&] { next_hook(query, rest...); });
    } catch (...) {
      query->dest = client;
      throw;
    }
    query->dest = client;
  });
}

}  // namespace

void install_row_sender_hook() { chain_hook(ExecutorRun_hook, next_hook, executor_run); }

}  // namespace mimsy::postgres
