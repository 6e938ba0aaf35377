// What a shard is asked. A request is a head, which says what to read, then its kind and its body.
#pragma once

#include "mimsy/market/source.h"
#include "mimsy/packing/messages.h"

namespace mimsy::shards {

// A reply is one record, except for a task.
enum class Request : uint8_t {
  kSymbols,    // gives them all
  kSpellings,  // a name; gives the symbols that it may mean
  kRestates,   // a property; gives whether the shard's splits change it for any stock
  kFetch,      // a Fetch and symbols; gives a piece for each
  kTask,  // see engine/shard_task.h; gives blocks of rows, series by key, or one partial result
};

struct Fetch {
  enum class Of : uint8_t {
    kProperty,  // nothing, or a range and then a packed series, or if no values are needed, days
    kRows,      // days
    kActions,   // a packed series for each column
  };

  static Fetch read(packing::ByteReader& in);
  packing::Bytes write() const;

  Of of;
  size_t property = 0;
  Focus focus = {};
};

// A shard's table, in the shard's own names.
struct Head {
  struct Property {
    SourceShape::Property at_home;
    std::string column;
  };

  // Refuses a request from a server that would not understand the reply.
  static Head read(packing::ByteReader& in);
  packing::Bytes write() const;

  // The caller may itself hold the lock that the shard would wait for, as after a TRUNCATE.
  bool must_not_wait = false;
  std::string time_zone;  // it decides which day today is
  std::string schema;
  std::string table;
  std::string symbol;
  std::string date;
  std::vector<Property> properties;
};

// A shard's side: answers requests, with the rights of the role that home connects as.
void serve(packing::ByteView request, const packing::TakeBytes& reply);

}  // namespace mimsy::shards
