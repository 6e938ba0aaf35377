// A shard's side: answers requests, with the rights of the role that home connects as.
#pragma once

#include "mimsy/executor/database.h"
#include "mimsy/shards/job.h"
#include "mimsy/shards/request.h"

namespace mimsy::shards {

// The only source of its Database is the table that a request names. It refers to the bytes.
class Service {
 public:
  explicit Service(packing::ByteView request);
  Service(const Service&) = delete;
  ~Service();

  std::shared_ptr<const postgres::Database> database() const { return database_; }
  void answer(const packing::TakeBytes& reply);

 private:
  packing::Bytes fetch();

  packing::ByteView request_;
  packing::ByteReader in_{request_};
  Request kind_;
  std::optional<int> settings_level_;
  std::optional<Job> job_;
  postgres::Source* table_ = nullptr;
  std::shared_ptr<const postgres::Database> database_;
};

void serve(packing::ByteView request, const packing::TakeBytes& reply);

}  // namespace mimsy::shards
