// One table that queries read, as the current user and snapshot see it.
#pragma once

#include <memory>

#include "mimsy/fastarray/column_reader.h"
#include "mimsy/market/restatement.h"

namespace mimsy::shards {
class Shards;
}

namespace mimsy::postgres {

// What a split does to a property, by its name alone.
Scaling usual_scaling(std::string_view property);

struct SourceShape {
  struct Property {
    std::string name;
    std::string word;  // the name as it can be written without quotes: adj_close for "Adj Close"
    AttrNumber column;
    Scaling scaling;
  };

  // Two sources may spell one property differently.
  std::optional<size_t> find(std::string_view name) const;

  Oid table;
  AttrNumber symbol;
  AttrNumber date;
  std::vector<Property> properties;  // those that the user may read
};

// Properties go by their places in the shape, and symbols by their stored spellings.
class Source {
 public:
  explicit Source(SourceShape shape) : shape_(std::move(shape)) {}
  Source(const Source&) = delete;
  virtual ~Source() = default;

  const SourceShape& shape() const { return shape_; }

  // Takes the locks that reading will need, and throws StaleSnapshot if those show the snapshot to
  // be too old. Otherwise the first read does so.
  virtual void lock() {}

  // The symbols that equal `name` but for case. If `name` itself is one, others may be left out.
  virtual std::vector<std::string> spellings(std::string_view name) = 0;
  // In byte order.
  virtual std::vector<std::string> symbols() = 0;
  virtual Days days_of(std::string_view symbol) = 0;
  // Nothing if the symbol has no rows.
  virtual std::optional<fastarray::ColumnExcerpt> read(std::string_view symbol, size_t property,
                                                       fastarray::Focus focus) = 0;

  // Whether any process with this user and snapshot would read the same, and run no SQL to do so.
  // Rows that only this one knows of are written first.
  virtual bool make_public() { return false; }

  // Advice that the property is going to be read.
  virtual void expect(size_t /*property*/) {}

  // Null unless its stocks are on other servers.
  virtual shards::Shards* shards() { return nullptr; }

 private:
  SourceShape shape_;
};

// The spelling that `name` means: itself, or else the only one that differs just in case.
std::optional<std::string> choose_spelling(std::string_view name,
                                           std::vector<std::string> spellings);

// These two are for open_source(), which has made the checks.
std::unique_ptr<Source> make_packed_source(Relation table, SourceShape shape);

// Reads any relation, with SQL.
std::unique_ptr<Source> make_queried_source(Relation table, SourceShape shape);

}  // namespace mimsy::postgres
