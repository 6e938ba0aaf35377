// What a pass makes of its stocks' results.
#include "mimsy/engine/sinks.h"

#include "mimsy/packing/messages.h"

namespace mimsy::engine {
namespace {

double constant_in(const Term& term) {
  const auto* number = std::get_if<double>(&term);
  return number != nullptr ? *number : NAN;
}

Days true_days(const Frame& frame, Ref condition) {
  return whole(frame.value(condition))->condition().holds;
}

std::vector<Horizon> horizons_of(const Rows& events) {
  std::vector<Horizon> horizons(events.attributes.size());
  std::ranges::transform(events.attributes, horizons.begin(), &Attribute::horizon);
  return horizons;
}

}  // namespace

RepeatedAttributes::RepeatedAttributes(const Steps& steps, std::span<const Attribute> attributes)
    : steps_(steps), attributes_(attributes) {
  for (const Attribute& attribute : attributes) {
    check_period("a repeat", Kind::kOffset, attribute.from);
    check_period("a repeat", Kind::kOffset, attribute.to);
    const Program& program =
        programs_.emplace_back(steps, Step::Scope::kRow, std::vector{{inputs_of(attribute.value)}});
    std::ranges::copy_if(program.order(), std::back_inserter(inputs_.emplace_back()),
                         [&](Ref ref) { return steps[ref].as<OnRows>() != nullptr; });
  }
}

std::vector<RepeatedAttribute> RepeatedAttributes::of(const Frame& stock) const {
  std::vector<RepeatedAttribute> bound;
  for (size_t i = 0; i < attributes_.size(); ++i) {
    const Attribute& attribute = attributes_[i];
    RepeatedAttribute& own = bound.emplace_back(
        RepeatedAttribute{{}, attribute.from, attribute.to, nullptr, constant_in(attribute.value)});
    for (const Ref input : inputs_[i]) {
      const auto& [series, since_event] = *steps_[input].as<OnRows>();
      own.inputs.push_back({whole(stock.value(series))->series(), since_event});
    }
    const auto* value = std::get_if<Ref>(&attribute.value);
    if (value == nullptr) continue;
    if (own.inputs.empty()) {
      own.inputs.push_back({whole(stock.value(*value))->series(), {}});
    } else if (steps_[*value].as<Call>() != nullptr) {
      own.combine = std::bind_front(&RepeatedAttributes::combine, this, i);
    }
  }
  return bound;
}

// The rows stand in for days, so that the operations on series apply to them as they are.
Values RepeatedAttributes::combine(size_t attribute, std::span<const Values> inputs) const {
  const Days rows = Days::all_in({0, static_cast<Day>(inputs.front().size()) - 1});
  Frame frame(steps_);
  size_t next = 0;
  programs_[attribute].run(
      0, frame, [&](Ref, Wanted) { return make_value(keep_finite(rows, inputs[next++])); });
  return frame.value(std::get<Ref>(attributes_[attribute].value))->series().spread_over(rows);
}

void Sink::send(const packing::TakeBytes& /*take*/, bool /*is_last*/) {
  throw std::logic_error("this sink is not for a shard");
}

void Sink::receive(packing::ByteView /*record*/) {
  throw std::logic_error("this sink has no shards");
}

std::unique_ptr<Sink> BlockSink::make_part() const {
  std::unique_ptr<BlockSink> part = make_empty();
  part->whole_ = this;
  return part;
}

void BlockSink::add(const StockResults& stock) {
  make_blocks(stock);
  if (whole_ != nullptr && whole_->format_) format_blocks();
}

// The messages of a part's first blocks are gathered into one. So the main thread, whose core may
// be far from this one, has little memory to fetch and to free.
void BlockSink::format_blocks() {
  // Past this, the text would be out of the cache, and in fresh pages, by the time that it was
  // sent.
  constexpr size_t kMostFormattedValues = 2048;
  while (!pending_.empty() && pending_.front().rest == nullptr) {
    RowBlock& block = pending_.front().block;
    values_ += block.size() * block.values.size();
    if (values_ > kMostFormattedValues) return;
    while (block.formatted_rows < block.size()) {
      whole_->format_(block);
      formatted_.messages.insert(formatted_.messages.end(), block.messages.begin(),
                                 block.messages.end());
    }
    pending_.pop_front();
  }
}

void RowSink::make_blocks(const StockResults& stock) {
  const Days days = true_days(stock.frame, output_.dates);
  if (days.empty()) return;
  const auto next_block = [&]() -> RowBlock& {
    pending_.emplace_back().block.symbol = stock.symbol;
    return pending_.back().block;
  };
  if (repeated_ != nullptr) {
    constexpr int kBlocksAtOnce = 8;
    auto blocks = std::make_unique<RepeatBlocks>(
        days, whole(stock.frame.value(*output_.anchor))->days(), repeated_->of(stock.frame));
    for (int i = 0; i < kBlocksAtOnce; ++i) {
      if (!blocks->next(next_block())) return;
    }
    pending_.back().rest = std::move(blocks);
    return;
  }
  RowBlock& block = next_block();
  block.dates = days.list();
  for (const Attribute& attribute : output_.attributes) {
    const auto* value = std::get_if<Ref>(&attribute.value);
    block.values.push_back(value != nullptr
                               ? whole(stock.frame.value(*value))->series().spread_over(days)
                               : Values(days.size(), constant_in(attribute.value)));
  }
}

bool BlockSink::pop(RowBlock& block) {
  while (!pending_.empty()) {
    auto& [made, rest] = pending_.front();
    block = std::exchange(made, {});
    if (rest != nullptr && rest->next(made)) {
      made.symbol = block.symbol;
    } else {
      pending_.pop_front();
    }
    rows += block.size();
    if (block.size() != 0 || !block.messages.empty()) return true;
  }
  return false;
}

void BlockSink::merge(Sink& part) {
  auto& other = static_cast<BlockSink&>(part);
  if (!other.formatted_.messages.empty()) pending_.push_back({std::move(other.formatted_)});
  std::ranges::move(other.pending_, std::back_inserter(pending_));
}

void RowSink::send(const packing::TakeBytes& take, bool /*is_last*/) {
  for (RowBlock block; pop(block);) {
    packing::Bytes record;
    block.write(record);
    take(record);
  }
}

void RowSink::receive(packing::ByteView record) {
  packing::ByteReader in(record);
  RowBlock block;
  block.read(in);
  if (block.values.size() != output_.attributes.size())
    packing::throw_corrupt("some rows lack an attribute");
  pending_.push_back({std::move(block)});
}

SummarySink::SummarySink(const EventSummary& output,
                         std::shared_ptr<const RepeatedAttributes> repeated, SummaryMemory memory)
    : output_(output),
      repeated_(std::move(repeated)),
      summary_(output.by, horizons_of(output.events), std::move(memory)) {}

void SummarySink::add(const StockResults& stock) {
  const Frame& frame = stock.frame;
  const Rows& events = output_.events;
  const StockEvents added{
      true_days(frame, events.dates),
      true_days(frame, output_.allowed),
      whole(frame.value(events.anchor.value_or(events.dates)))->days(),
      repeated_->of(frame),
      output_.by == KeyKind::kLabel ? std::optional<std::string>(stock.key) : std::nullopt,
      output_.keys ? whole(frame.value(*output_.keys))->series() : Series()};
  summary_.add(added);
  rows += added.events.size();
}

// Only the whole summary can spill, so a part that grows too large leaves its stocks to that.
std::unique_ptr<Sink> SummarySink::make_part() const {
  return std::make_unique<SummarySink>(
      output_, repeated_,
      SummaryMemory::passing_on([](packing::ByteView) { throw NeedsMainThread(); }));
}

void SummarySink::merge(Sink& part) {
  summary_.merge(static_cast<SummarySink&>(part).summary_);
  rows += part.rows;
}

void SummarySink::send(const packing::TakeBytes& take, bool is_last) {
  if (is_last) take(summary_.partial());
}

void CrossSectionSink::add(const StockResults& stock) {
  if (!stock.key) return;
  const Series series = between(stock.frame.value(output_.series), output_.dates)->series();
  add(output_.is_in_groups() ? fmt::format("{}{}{}", *stock.key, kBeforeSymbol, stock.symbol)
                             : std::string(*stock.key),
      series);
}

void CrossSectionSink::add(std::string_view key, Series series) {
  rows += series.size();
  state_ != nullptr ? state_->add(key, series) : void(held_.emplace_back(key, std::move(series)));
}

void CrossSectionSink::merge(Sink& part) {
  for (auto& [key, series] : static_cast<CrossSectionSink&>(part).held_)
    add(key, std::move(series));
}

void CrossSectionSink::send(const packing::TakeBytes& take, bool is_last) {
  if (state_ != nullptr && is_last) take(state_->partial());
  for (const auto& [key, series] : std::exchange(held_, {})) {
    packing::Bytes record;
    append_key(record, key);
    packing::append_packed(record, series);
    take(record);
  }
}

void CrossSectionSink::receive(packing::ByteView record) {
  if (output_.method->merges) return state_->merge(record);
  packing::ByteReader in(record);
  const std::string_view key = read_key(in);
  add(key, packing::read_packed(in));
}

}  // namespace mimsy::engine
