// The rows that answer a Mimsy query.
#pragma once

#include "mimsy/executor/block_queue.h"
#include "mimsy/executor/database.h"
#include "mimsy/executor/layouts.h"
#include "mimsy/executor/leader.h"
#include "mimsy/shards/gathering.h"

namespace mimsy::postgres {

enum class Shape {
  kLong,     // mimsy(): a row for each value
  kWide,     // mimsy.rows(): the columns of the SQL
  kWatched,  // mimsy.watched(): as kLong
  kDrawn,    // mimsy.graph(): likewise
  kSummary,  // mimsy.summary()
};

// Also locks what the query reads, and gives the translator's notices.
language::Translation translate(language::Query query, const Database& database,
                                language::Purpose purpose = language::Purpose::kRows);

// For a query that is not going to be run.
language::Translation translate(const language::Query& query);
// Any statement that changes something is an error.
language::Query parse_query(const language::Request& request);

// Lives in the current memory context, like its Cursor.
class Answer {
 public:
  // With the long shape the text may also be a command, which is carried out and has no rows.
  Answer(const language::Request& request, Shape shape, TupleDesc columns);

  const language::Translation& translation() const { return translation_; }
  Layout layout() const;

  // Each gives some rows, or false at the end. The first is for a caller that will take them all
  // and run no SQL meanwhile, since workers may be running when it returns. The second has workers
  // only if `wants_all`, and keeps what they give until they have finished.
  bool next_at_once(RowBlock& block);
  bool next(RowBlock& block, bool wants_all);

  void add_to(Summary& summary);
  void close();

 private:
  bool advance(RowBlock& block, bool may_share);

  // The statement's own, unless a table was replaced while this waited for it.
  Snapshot snapshot_ = nullptr;
  std::shared_ptr<const Database> database_;
  // While these are open, the session cannot truncate or rewrite them.
  std::vector<Relation> tables_;
  language::Translation translation_;
  Shape shape_;
  std::optional<shards::Gathering> gathering_;
  std::optional<Evaluation> evaluation_;  // none for a command, or if the shards have the stocks
  std::optional<Leader> leader_;
  BlockQueue kept_;
};

// Which shape a C function gives, if it is mimsy() or mimsy.rows().
std::optional<Shape> shape_of(PGFunction function);

}  // namespace mimsy::postgres
