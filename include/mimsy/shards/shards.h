// A table whose stocks are on shards, as one statement sees it.
#pragma once

#include <map>

#include "mimsy/shards/link.h"

namespace mimsy::shards {

class Shards {
 public:
  Shards(Link link, postgres::SourceShape shape)
      : link_(std::move(link)), shape_(std::move(shape)) {}

  const Link& link() const { return link_; }
  const postgres::SourceShape& shape() const { return shape_; }

  // As those of a Source.
  std::vector<std::string> spellings(std::string_view name);
  std::vector<std::string> symbols();

  std::optional<size_t> shard_of(std::string_view symbol);
  // Nothing if no shard has the symbol. The bytes last until the next call.
  std::optional<packing::ByteView> fetch(const Fetch& what, std::string_view symbol);
  bool restates(std::string_view property) const;

 private:
  using Places = std::map<std::string, size_t, std::less<>>;
  struct Fetched {
    std::vector<packing::Bytes> replies;
    std::map<std::string_view, packing::ByteView> pieces;
    size_t used = 0;
  };

  void find(Request kind, std::string_view name);
  size_t batch_size(const Fetched& last, Places::const_iterator wanted) const;

  Link link_;
  postgres::SourceShape shape_;
  // The symbols found so far.
  Places places_;
  std::multimap<std::string, std::string_view> by_lower_case_;
  std::vector<std::string> looked_up_;
  bool has_all_ = false;
  std::map<packing::Bytes, Fetched> fetched_;  // the latest batch for each Fetch
};

// These serve what is read at home, such as one symbol, a portfolio or an index.
std::unique_ptr<postgres::Source> make_price_source(std::shared_ptr<Shards> shards);
// The splits and dividends that are on record at the shards.
std::unique_ptr<postgres::Source> make_action_source(std::shared_ptr<Shards> shards);

}  // namespace mimsy::shards
