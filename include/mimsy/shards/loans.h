// What home lends a shard for a job: its stocks, and all that they need but their prices.
//
//   u16 shared series | u16 series per stock | a piece for the market's returns, if they are needed
//   a piece for each shared series
//   per stock: its symbol, and pieces for its label, its actions and each series
#pragma once

#include <unordered_map>

#include "mimsy/packing/messages.h"
#include "mimsy/sources/source.h"

namespace mimsy::shards {

class LoanWriter {
 public:
  // Each series is packed. It starts after `task`.
  LoanWriter(packing::Bytes task, packing::ByteView market, std::span<const packing::Bytes> shared,
             size_t series_per_stock);

  void add(std::string_view symbol, std::optional<std::string_view> label,
           packing::ByteView actions, std::span<const packing::Bytes> series);

  packing::Bytes bytes;

 private:
  packing::PieceWriter pieces_;
};

// While it lasts, it is what mimsy.lent() and its kin give. It refers to the bytes.
class Loans {
 public:
  explicit Loans(packing::ByteReader& in);
  Loans(const Loans&) = delete;
  ~Loans() { current_ = previous_; }

  static const Loans& current();

  const std::vector<std::string>& stocks() const { return stocks_; }
  std::optional<Series> market() const;
  Series shared(size_t number) const;
  Series series(size_t number, std::string_view symbol) const;
  std::optional<std::string_view> label(std::string_view symbol) const;
  std::unique_ptr<postgres::Source> actions() const;

 private:
  class Actions;
  enum Piece : size_t { kLabel, kActions, kSeries };

  std::span<const packing::ByteView> pieces_of(std::string_view symbol) const;

  static inline const Loans* current_ = nullptr;
  const Loans* previous_ = current_;
  packing::ByteView market_;
  std::vector<packing::ByteView> shared_;
  std::vector<std::string> stocks_;
  size_t pieces_per_stock_ = 0;
  std::vector<packing::ByteView> pieces_;
  std::unordered_map<std::string_view, size_t> first_piece_;
  bool has_actions_ = false;
};

}  // namespace mimsy::shards
