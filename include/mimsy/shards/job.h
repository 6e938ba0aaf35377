// Some stocks' part in a pass, which a shard works out, or else home.
#pragma once

#include "mimsy/executor/database.h"
#include "mimsy/language/translator.h"
#include "mimsy/shards/loans.h"

namespace mimsy::shards {

struct Job {
  explicit Job(packing::ByteReader& in);

  // `request` is for any workers; with none given, there are no workers.
  void run(const postgres::Database& database, const packing::TakeBytes& reply,
           packing::ByteView request = {}) const;

  language::Translation task;
  Loans loans;
};

}  // namespace mimsy::shards
