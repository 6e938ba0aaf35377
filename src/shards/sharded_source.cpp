// Shards as a source, for what is read at home.
#include "mimsy/packing/parts.h"
#include "mimsy/shards/packed_actions.h"
#include "mimsy/shards/shards.h"

namespace mimsy::shards {
namespace {

using namespace postgres;

class PriceSource final : public Source {
 public:
  explicit PriceSource(std::shared_ptr<Shards> shards)
      : Source(shards->shape()), shards_(std::move(shards)) {}

  std::vector<std::string> spellings(std::string_view name) override {
    return shards_->spellings(name);
  }
  std::vector<std::string> symbols() override { return shards_->symbols(); }

  Days days_of(std::string_view symbol) override {
    const std::optional<packing::ByteView> piece = shards_->fetch({Fetch::Of::kRows}, symbol);
    if (!piece) return {};
    packing::ByteReader in(*piece);
    return packing::read_days(in);
  }

  std::optional<fastarray::ColumnExcerpt> read(std::string_view symbol, size_t property,
                                               fastarray::Focus focus) override {
    const auto piece = shards_->fetch({Fetch::Of::kProperty, property, focus}, symbol);
    if (!piece || piece->empty()) return {};
    packing::ByteReader in(*piece);
    const DayRange range = read_range(in);
    if (focus.wants_values) return fastarray::ColumnExcerpt{packing::read_packed(in), range};
    const Days days = packing::read_days(in);
    return fastarray::ColumnExcerpt{{days, Values(days.size(), 0)}, range};
  }

  Shards* shards() override { return shards_.get(); }

 private:
  std::shared_ptr<Shards> shards_;
};

class ActionsOnShards final : public PackedActions {
 public:
  explicit ActionsOnShards(std::shared_ptr<Shards> shards) : shards_(std::move(shards)) {}

  std::vector<std::string> spellings(std::string_view name) override {
    return shards_->spellings(name);
  }
  std::vector<std::string> symbols() override { return shards_->symbols(); }

 private:
  packing::ByteView bytes_of(std::string_view symbol) override {
    return shards_->fetch({Fetch::Of::kActions}, symbol).value_or(packing::ByteView());
  }

  std::shared_ptr<Shards> shards_;
};

}  // namespace

std::unique_ptr<Source> make_price_source(std::shared_ptr<Shards> shards) {
  return std::make_unique<PriceSource>(std::move(shards));
}

std::unique_ptr<Source> make_action_source(std::shared_ptr<Shards> shards) {
  return std::make_unique<ActionsOnShards>(std::move(shards));
}

}  // namespace mimsy::shards
