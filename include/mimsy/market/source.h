// One table that queries read, as the current user and snapshot see it.
#pragma once

#include <memory>
#include <unordered_map>

#include "mimsy/main_thread.h"
#include "mimsy/market/restatement.h"
#include "mimsy/packing/messages.h"
#include "mimsy/series/value.h"

namespace mimsy {

// What a split does to a property, going by the property's name alone.
Scaling usual_scaling(std::string_view property);

struct SourceShape {
  struct Property {
    std::string name;
    std::string word;  // the name as it can be written without quotes: adj_close for "Adj Close"
    int16_t column;
    Scaling scaling;
  };

  // The place of a property. Two sources may spell one property differently.
  std::optional<size_t> find(std::string_view name) const;

  uint32_t table;
  int16_t symbol;
  int16_t date;
  std::vector<Property> properties;  // those that the user may read
  bool may_hide_rows = false;        // as a policy or a view can
};

// Properties go by their places in a shape, and symbols by their stored spellings.
class SeriesReader {
 public:
  virtual ~SeriesReader() = default;
  // The dates on which the symbol has a row.
  virtual Days days_of(std::string_view symbol) = 0;
  // Nothing if the symbol has no rows.
  virtual std::optional<PartialSeries> read(std::string_view symbol, size_t property,
                                            Focus focus) = 0;
};

using TakeRecord = std::function<void(size_t shard, packing::ByteView record)>;

// The other servers over which a source's stocks are spread.
class Shards {
 public:
  virtual ~Shards() = default;
  virtual size_t shard_count() const = 0;
  virtual std::optional<size_t> shard_of(std::string_view symbol) = 0;
  // Has each shard run its task, unless that is empty. The records come one shard after another.
  virtual void run(std::span<const packing::Bytes> tasks, const TakeRecord& take) const = 0;
  // Whether the splits on record at some shard change the property for any stock.
  virtual bool restates(std::string_view property) const = 0;
};

// What EXPLAIN shows of a source that is read with SQL.
struct SourceQueries {
  std::string sql;  // the latest statement, or else the one that would read all rows
  size_t runs = 0;
  size_t rows = 0;
  std::chrono::nanoseconds time{};
};

// Only the main thread may use a source, except for shape() and, after index_symbols(),
// spellings().
class Source : public SeriesReader {
 public:
  // After `most_lookups` of single names, listing all the symbols is taken to cost less.
  Source(SourceShape shape, size_t most_lookups)
      : shape_(std::move(shape)), lookups_left_(most_lookups) {}

  const SourceShape& shape() const { return shape_; }

  // In byte order.
  const std::vector<std::string>& symbols();
  // The symbols that equal `name` but for case.
  std::vector<std::string> spellings(std::string_view name);
  const std::unordered_multimap<std::string, std::string_view>& index_symbols();

  // Takes the locks that reading will need, and throws if those show the snapshot to be too old.
  // Otherwise the first read does so.
  virtual void lock() {}
  // Advice that the property is going to be read.
  virtual void expect(size_t /*property*/) {}
  // Copies what earlier stocks have needed of this source, but for these symbols, so that any
  // thread can read it. The copy needs the main thread for anything else. Null if nothing can be
  // copied.
  virtual std::shared_ptr<SeriesReader> prefetch(std::span<const std::string> /*symbols*/) {
    return nullptr;
  }

  // While this stays the same, so do the table's rows. Nothing if the source cannot tell.
  virtual std::optional<uint64_t> version() { return {}; }
  virtual std::optional<SourceQueries> queries() { return {}; }
  // Null unless its stocks are on other servers.
  virtual Shards* shards() { return nullptr; }

 private:
  virtual std::vector<std::string> list_symbols() = 0;
  // As spellings(), or nothing if the list of all symbols is the better way to find them.
  virtual std::optional<std::vector<std::string>> look_up(std::string_view /*name*/) { return {}; }

  SourceShape shape_;
  size_t lookups_left_;
  Once<std::vector<std::string>> symbols_;
  Once<std::unordered_multimap<std::string, std::string_view>> by_lower_case_;
};

// The spelling that `name` means: itself, or else the only one that differs just in case.
std::optional<std::string> choose_spelling(std::string_view name,
                                           std::vector<std::string> spellings);

// What is on record for one symbol, by ActionColumn.
using Actions = std::array<Series, kActionColumns.size()>;

// For another server, since splits may be on record at either end. No bytes if there are none.
packing::Bytes pack_actions(const Actions& actions);

// Serves such bytes as a table of actions.
class PackedActions : public Source {
 public:
  explicit PackedActions(size_t most_lookups);

  Days days_of(std::string_view symbol) override;
  std::optional<PartialSeries> read(std::string_view symbol, size_t property, Focus focus) override;

 private:
  virtual packing::ByteView bytes_of(std::string_view symbol) = 0;
};

}  // namespace mimsy
