// A shard's task, as bytes: a plan of one pass, with its stocks and all that they need but their
// prices.
//
// Any role can send these bytes to a server, so they hold no SQL. The steps can only read prices,
// take what is given, and call operations.
//
//   the steps | the output | the prefilters
//   u16 series for the query | u16 series for each stock
//   a piece for the index's returns, if they are needed, and one for each of the query's series
//   for each stock: its symbol, and pieces for its label, its actions and each of its series
#pragma once

#include "mimsy/engine/context.h"
#include "mimsy/packing/messages.h"

namespace mimsy::engine {

// The plan may have only the forms that a shard can run, and its stocks are left out.
packing::Bytes write_plan(const Plan& plan);

class ShardTaskWriter {
 public:
  // `plan` is from write_plan(). Each series is as append_packed() gives it.
  ShardTaskWriter(packing::Bytes plan, packing::ByteView index_returns,
                  std::span<const packing::Bytes> for_query, size_t series_per_stock);

  void add(std::string_view symbol, std::optional<std::string_view> label,
           packing::ByteView actions, std::span<const packing::Bytes> series);

  packing::Bytes bytes;

 private:
  packing::PieceWriter pieces_;
};

// It refers to the bytes that it was read from, and any thread may use it.
class ShardTask {
 public:
  explicit ShardTask(packing::ByteReader& in);
  ShardTask(const ShardTask&) = delete;

  const Plan& plan() const { return plan_; }
  Series series(const Given& given, std::string_view symbol) const;
  const Labels& labels() const { return labels_; }
  Series index_returns() const;
  // Those on record at the server that asked, as a table. Null if there are none.
  std::shared_ptr<Source> actions() const;

  // Runs the plan, and gives its sink's records to `reply`.
  void run(Context context, const packing::TakeBytes& reply) const;

 private:
  class Actions;

  Plan plan_;
  packing::ByteView index_returns_;
  std::vector<packing::ByteView> for_query_;
  // For each stock, the pieces for its actions and then its series.
  std::map<std::string_view, std::vector<packing::ByteView>> by_stock_;
  Labels labels_;
};

}  // namespace mimsy::engine
