// Sinks: what a pass makes of its stocks' results.
//
// A sink is given the stocks in order. Another thread or server can take some of that work, in a
// *part* that is merged when its stocks' turn comes. A part does only what needs no rounding across
// stocks, so an answer has the same bits however many threads have had a hand in it.
#pragma once

#include <deque>

#include "mimsy/engine/program.h"

namespace mimsy::engine {

struct StockResults {
  std::string_view symbol;
  std::optional<std::string_view> key;  // nothing if the stock has no such label
  const Frame& frame;
  Stock* stock = nullptr;  // null for a query on named symbols
};

class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  virtual ~Sink() = default;

  virtual void add(const StockResults& stock) = 0;

  virtual std::unique_ptr<Sink> make_part() const = 0;
  // `part` is one of this sink's own making, and has been given a stock.
  virtual void merge(Sink& part) = 0;

  // A shard gives up what it holds as records, which the server that asked then receives. Until
  // `is_last`, it keeps whatever gets smaller for being kept. A sink that needs more of a stock
  // than its steps, such as its dividends, does neither, and its prices are fetched.
  virtual bool goes_to_shards() const { return true; }
  virtual void send(const packing::TakeBytes& take, bool is_last);
  virtual void receive(packing::ByteView record);

  // The rows, events or values that it has been given, for EXPLAIN ANALYZE.
  size_t rows = 0;
};

// The attributes of a repeat or a summary, ready to be applied to each stock.
class RepeatedAttributes {
 public:
  RepeatedAttributes(const Steps& steps, std::span<const Attribute> attributes);

  // The result refers to this object.
  std::vector<RepeatedAttribute> of(const Frame& stock) const;

 private:
  Values combine(size_t attribute, std::span<const Values> inputs) const;

  const Steps& steps_;
  std::span<const Attribute> attributes_;
  // For each attribute, the arithmetic on its rows, and the OnRows steps from which that starts.
  std::vector<Program> programs_;
  std::vector<std::vector<Ref>> inputs_;
};

// A sink that makes blocks of rows, and keeps them until they are taken.
class BlockSink : public Sink {
 public:
  // Takes the next rows, of which there is at least one. False if it holds none.
  bool pop(RowBlock& block);
  // From now on, a part gives its first blocks to `format` as it makes them, on its own thread.
  // pop() then gives a block with no rows, but with their messages.
  void format_with(std::function<void(RowBlock&)> format) { format_ = std::move(format); }

  void add(const StockResults& stock) final;
  std::unique_ptr<Sink> make_part() const final;
  void merge(Sink& part) override;

 protected:
  // One stock's repeat can have more rows than memory holds, so the later ones are made on demand.
  struct Pending {
    RowBlock block;
    std::unique_ptr<RepeatBlocks> rest = nullptr;
  };

  virtual void make_blocks(const StockResults& stock) = 0;
  virtual std::unique_ptr<BlockSink> make_empty() const = 0;

  std::deque<Pending> pending_;

 private:
  void format_blocks();

  const BlockSink* whole_ = nullptr;  // if this is a part
  size_t values_ = 0;                 // that such a part has made
  RowBlock formatted_;                // has only the messages for its first rows
  std::function<void(RowBlock&)> format_;
};

class RowSink final : public BlockSink {
 public:
  RowSink(const Steps& steps, const Rows& output)
      : RowSink(output, output.anchor
                            ? std::make_shared<RepeatedAttributes>(steps, output.attributes)
                            : nullptr) {}
  RowSink(const Rows& output, std::shared_ptr<const RepeatedAttributes> repeated)
      : output_(output), repeated_(std::move(repeated)) {}

  void send(const packing::TakeBytes& take, bool is_last) override;
  void receive(packing::ByteView record) override;

 private:
  void make_blocks(const StockResults& stock) override;
  std::unique_ptr<BlockSink> make_empty() const override {
    return std::make_unique<RowSink>(output_, repeated_);
  }

  const Rows& output_;
  std::shared_ptr<const RepeatedAttributes> repeated_;
};

class SummarySink final : public Sink {
 public:
  SummarySink(const Steps& steps, const EventSummary& output, SummaryMemory memory)
      : SummarySink(output, std::make_shared<RepeatedAttributes>(steps, output.events.attributes),
                    std::move(memory)) {}
  SummarySink(const EventSummary& output, std::shared_ptr<const RepeatedAttributes> repeated,
              SummaryMemory memory);

  Summary& summary() { return summary_; }

  void add(const StockResults& stock) override;
  std::unique_ptr<Sink> make_part() const override;
  void merge(Sink& part) override;
  void send(const packing::TakeBytes& take, bool is_last) override;
  void receive(packing::ByteView record) override { summary_.merge(record); }

 private:
  const EventSummary& output_;
  std::shared_ptr<const RepeatedAttributes> repeated_;
  Summary summary_;
};

class CrossSectionSink final : public Sink {
 public:
  // With no state it only holds each series. A part does so, and a shard whose method cannot merge.
  CrossSectionSink(const CrossSection& output, std::unique_ptr<CrossSectionState> state)
      : output_(output), state_(std::move(state)) {}

  SeriesByKey finish(const RunJobs& run_jobs) { return state_->finish(run_jobs); }

  void add(const StockResults& stock) override;
  std::unique_ptr<Sink> make_part() const override {
    return std::make_unique<CrossSectionSink>(output_, nullptr);
  }
  void merge(Sink& part) override;
  void send(const packing::TakeBytes& take, bool is_last) override;
  void receive(packing::ByteView record) override;

 private:
  void add(std::string_view key, Series series);

  const CrossSection& output_;
  std::unique_ptr<CrossSectionState> state_;
  std::vector<std::pair<std::string, Series>> held_;
};

}  // namespace mimsy::engine
