// What home lends a shard for a job, and the functions by which the job's SQL takes it.
#include "mimsy/shards/loans.h"

#include "mimsy/executor/share.h"
#include "mimsy/packing/parts.h"
#include "mimsy/pg/datums.h"
#include "mimsy/shards/packed_actions.h"

namespace mimsy::shards {
namespace {

[[noreturn]] void throw_not_lent() {
  throw Error(sqlstate::kWrongState, "no such thing has been lent to this server");
}

Series series_in(std::span<const packing::ByteView> pieces, size_t number) {
  if (number >= pieces.size()) throw_not_lent();
  packing::ByteReader in(pieces[number]);
  return packing::read_packed(in);
}

}  // namespace

LoanWriter::LoanWriter(packing::Bytes task, packing::ByteView market,
                       std::span<const packing::Bytes> shared, size_t series_per_stock)
    : bytes(std::move(task)) {
  packing::append_number<uint16_t>(bytes, shared.size());
  packing::append_number<uint16_t>(bytes, series_per_stock);
  pieces_.write(bytes, market);
  for (const packing::Bytes& series : shared) pieces_.write(bytes, series);
}

void LoanWriter::add(std::string_view symbol, std::optional<std::string_view> label,
                     packing::ByteView actions, std::span<const packing::Bytes> series) {
  append_key(bytes, symbol);
  packing::Bytes key;
  if (label) append_key(key, *label);
  pieces_.write(bytes, key);
  pieces_.write(bytes, actions);
  for (const packing::Bytes& each : series) pieces_.write(bytes, each);
}

Loans::Loans(packing::ByteReader& in) : shared_(in.number<uint16_t>()) {
  pieces_per_stock_ = kSeries + in.number<uint16_t>();
  packing::PieceReader pieces;
  market_ = pieces.read(in);
  for (packing::ByteView& series : shared_) series = pieces.read(in);
  while (!in.rest().empty()) {
    postgres::check_for_interrupts();
    const std::string_view symbol = postgres::verified(read_key(in));
    const size_t first = pieces_.size();
    stocks_.emplace_back(symbol);
    first_piece_.emplace(symbol, first);
    while (pieces_.size() < first + pieces_per_stock_) pieces_.push_back(pieces.read(in));
    has_actions_ = has_actions_ || !pieces_[first + kActions].empty();
  }
  current_ = this;
}

const Loans& Loans::current() {
  if (current_ == nullptr) throw_not_lent();
  return *current_;
}

std::span<const packing::ByteView> Loans::pieces_of(std::string_view symbol) const {
  const auto first = first_piece_.find(symbol);
  if (first == first_piece_.end()) throw_not_lent();
  return std::span(pieces_).subspan(first->second, pieces_per_stock_);
}

std::optional<Series> Loans::market() const {
  return market_.empty() ? std::nullopt : std::optional(series_in({&market_, 1}, 0));
}

Series Loans::shared(size_t number) const { return series_in(shared_, number); }

Series Loans::series(size_t number, std::string_view symbol) const {
  return series_in(pieces_of(symbol).subspan(kSeries), number);
}

std::optional<std::string_view> Loans::label(std::string_view symbol) const {
  packing::ByteReader in(pieces_of(symbol)[kLabel]);
  return in.rest().empty() ? std::nullopt : std::optional(postgres::verified(read_key(in)));
}

class Loans::Actions final : public PackedActions {
 public:
  explicit Actions(const Loans& loans) : loans_(loans) {}

  std::vector<std::string> spellings(std::string_view name) override {
    return std::vector(loans_.first_piece_.count(name), std::string(name));
  }
  std::vector<std::string> symbols() override { return loans_.stocks(); }
  bool make_public() override { return true; }

 private:
  packing::ByteView bytes_of(std::string_view symbol) override {
    return loans_.pieces_of(symbol)[kActions];
  }

  const Loans& loans_;
};

std::unique_ptr<postgres::Source> Loans::actions() const {
  return has_actions_ ? std::make_unique<Actions>(*this) : nullptr;
}

}  // namespace mimsy::shards

using namespace mimsy;
using namespace mimsy::postgres;
using shards::Loans;

MIMSY_FUNCTION(lent) {
  const size_t number = PG_GETARG_UINT32(0);
  return series_datum(
      make_value(PG_NARGS() == 1 ? Loans::current().shared(number)
                                 : Loans::current().series(number, text_view(PG_GETARG_DATUM(1)))));
}

MIMSY_FUNCTION(lent_label) {
  const auto label = Loans::current().label(text_view(PG_GETARG_DATUM(0)));
  if (!label) PG_RETURN_NULL();
  return text_datum(*label);
}

MIMSY_FUNCTION(lent_stocks) {
  return return_each(
      fcinfo, +[](FunctionCallInfo) { return stocks_in_turn(Loans::current().stocks()); });
}
