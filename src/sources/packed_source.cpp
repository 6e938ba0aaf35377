// A source whose runs are read directly.
#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/run_finder.h"
#include "mimsy/fastarray/runs.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/sources/source.h"

namespace mimsy::postgres {
namespace {

using fastarray::Store;

class PackedSource final : public Source {
 public:
  PackedSource(Relation table, SourceShape described)
      : Source(std::move(described)),
        store_(fastarray::lock_store(table, AccessShareLock)),
        is_temporary_(RelationUsesLocalBuffers(table)) {
    const fastarray::Layout layout(RelationGetDescr(table));
    for (const SourceShape::Property& property : shape().properties) {
      columns_.push_back(*std::ranges::lower_bound(layout.columns, property.column, {},
                                                   &fastarray::Column::number));
    }
  }

  std::vector<std::string> spellings(std::string_view name) override {
    Store store = open();
    return fastarray::find_spellings(store, name, GetActiveSnapshot());
  }

  std::vector<std::string> symbols() override {
    Store store = open();
    return runs_.symbols(store, GetActiveSnapshot());
  }

  Days days_of(std::string_view symbol) override {
    Store store = open();
    Days days;
    for (const auto& [run, begin, end] :
         segments_of(runs_.find(store, symbol, GetActiveSnapshot()), {})) {
      days = days | run->days().slice(begin, end);
    }
    return days;
  }

  std::optional<fastarray::ColumnExcerpt> read(std::string_view symbol, size_t property,
                                               fastarray::Focus focus) override {
    Store store = open();
    const std::span runs = runs_.find(store, symbol, GetActiveSnapshot());
    if (runs.empty()) return {};
    fastarray::ColumnExcerpt excerpt = read_series(store, runs, columns_[property], focus);
    runs_.prefetch_next(store, columns_[property].index, focus.range);
    return excerpt;
  }

  bool make_public() override {
    write_pending();
    return !is_temporary_;
  }

 private:
  void write_pending() const { fastarray::write_pending_for(GetActiveSnapshot(), shape().table); }

  Store open() const {
    write_pending();
    return Store(store_);
  }

  fastarray::StoreId store_;
  bool is_temporary_;
  std::vector<fastarray::Column> columns_;
  fastarray::RunFinder runs_;
};

}  // namespace

std::unique_ptr<Source> make_packed_source(Relation table, SourceShape shape) {
  return std::make_unique<PackedSource>(table, std::move(shape));
}

}  // namespace mimsy::postgres
