// Runs a pass whose stocks are on shards.
#include "mimsy/engine/shard_run.h"

#include "mimsy/engine/shard_task.h"
#include "mimsy/interrupt.h"
#include "mimsy/text.h"

namespace mimsy::engine {
namespace {

// One shard's rows, which wait for their stocks' turn, in a temporary file if they are many.
class RecordQueue {
 public:
  explicit RecordQueue(const MakeSpill& make_spill)
      : tape_(memory_account.left() / 64, make_spill) {}

  // The tape has each record's size, and then its bytes.
  void push(packing::ByteView record) {
    const std::span<uint64_t> words = tape_.extend(1 + words_for(8 * record.size()));
    words.back() = 0;
    words.front() = record.size();
    std::ranges::copy(record, std::as_writable_bytes(words.subspan(1)).begin());
  }

  // Takes the next record if it is the stock's. The bytes last until the next call.
  std::optional<packing::ByteView> pop(std::string_view symbol) {
    if (!size_ && next_ < tape_.size()) {
      tape_.read(next_, {&size_.emplace(), 1});
      words_.resize(words_for(8 * *size_));
      tape_.read(next_ + 1, words_);
      next_ += 1 + words_.size();
    }
    if (!size_) return {};
    const packing::ByteView record = std::as_bytes(std::span(words_)).first(*size_);
    if (packing::ByteReader in(record); read_key(in) != symbol) return {};
    size_.reset();
    return record;
  }

 private:
  Tape tape_;
  size_t next_ = 0;
  // The record that has been read from the tape, until it is taken.
  std::optional<uint64_t> size_;
  std::vector<uint64_t> words_;
};

std::vector<packing::Bytes> packed(const Frame& frame, std::span<const Ref> refs) {
  std::vector<packing::Bytes> all(refs.size());
  for (size_t i = 0; i < refs.size(); ++i)
    packing::append_packed(all[i], whole(frame.value(refs[i]))->series());
  return all;
}

// The stocks go out in rounds. A total takes each shard's part as it is read. Rows are put back
// into the order of their stocks.
class ShardRun final : public PassRun {
 public:
  ShardRun(const Task& task, Division division, Source& source, Sink& sink,
           PassStatistics& statistics)
      : task_(task),
        market_(task.context.market),
        division_(std::move(division)),
        source_(source),
        shards_(*source.shards()),
        sink_(sink),
        statistics_(statistics),
        plan_(write_plan(division_.away)),
        for_query_(packed(task.inputs, division_.for_query)),
        givens_(task.steps, Step::Scope::kStock, {division_.per_stock}),
        frame_(task.inputs),
        at_home_(task) {
    // A source of closes may also decide which dataset a stock belongs to.
    std::set<std::string> properties = division_.properties;
    properties.insert("close");
    other_sources_ = market_.having_any(properties);
    std::erase(other_sources_, &source);
    if (std::ranges::any_of(division_.properties, std::bind_front(same_word, "beta")))
      packing::append_packed(index_returns_, market_.index_returns());
  }

  bool advance(bool wants_all) override {
    check_interrupt();
    if (next_ == task_.stocks.size()) return false;
    if (next_ == places_.size()) run_round(wants_all);
    const std::string& symbol = task_.stocks[next_];
    if (const std::optional<size_t> shard = places_[next_]) {
      if (const auto record = queues_[*shard].pop(symbol)) {
        sink_.receive(*record);
        return true;
      }
      ++statistics_.stocks_on_shards;
    } else {
      at_home_.add_to(sink_, symbol, nullptr, statistics_.steps);
    }
    ++statistics_.stocks;
    ++next_;
    return true;
  }

 private:
  // Nothing if the stock stays at home, where another source may fill its gaps or come first.
  std::optional<size_t> place_of(std::string_view symbol) const {
    const auto has_it = [&](Source* other) { return !other->days_of(symbol).empty(); };
    return std::ranges::any_of(other_sources_, has_it) ? std::nullopt : shards_.shard_of(symbol);
  }

  void add_to(ShardTaskWriter& writer, std::string_view symbol) {
    const auto stock = make_pooled<Stock>(market_, symbol);
    givens_.run(
        0, frame_,
        [&](Ref ref, Wanted /*wanted*/) { return task_.resolver.resolve(ref, frame_, stock); },
        statistics_.steps);
    const bool has_label = task_.key.kind == Key::Kind::kLabel;
    writer.add(symbol, has_label ? task_.resolver.key_of(task_.key, symbol) : std::nullopt,
               pack_actions(stock->actions_at_home(source_)), packed(frame_, division_.per_stock));
    givens_.clear(frame_);
  }

  // Unless all rows are wanted, the rounds start small, so that a LIMIT stops the work early.
  void run_round(bool wants_all) {
    constexpr size_t kMostTaskBytes = size_t{4} << 20;
    constexpr size_t kMostStocks = 65536;
    const size_t most =
        wants_all ? kMostStocks : std::min(16 * std::max<size_t>(next_, 1), kMostStocks);
    std::vector<std::optional<ShardTaskWriter>> writers(shards_.shard_count());
    while (places_.size() < std::min(next_ + most, task_.stocks.size())) {
      check_interrupt();
      const std::string& symbol = task_.stocks[places_.size()];
      const std::optional<size_t> shard = places_.emplace_back(place_of(symbol));
      if (!shard) continue;
      std::optional<ShardTaskWriter>& writer = writers[*shard];
      if (!writer) writer.emplace(plan_, index_returns_, for_query_, division_.per_stock.size());
      add_to(*writer, symbol);
      if (writer->bytes.size() > kMostTaskBytes) break;
    }
    std::vector<packing::Bytes> tasks;
    queues_.clear();
    for (std::optional<ShardTaskWriter>& writer : writers) {
      tasks.push_back(writer ? std::move(writer->bytes) : packing::Bytes());
      queues_.emplace_back(task_.context.make_spill);
    }
    const bool makes_rows = std::holds_alternative<Rows>(task_.pass.output);
    shards_.run(tasks, [&](size_t shard, packing::ByteView record) {
      makes_rows ? queues_[shard].push(record) : sink_.receive(record);
    });
  }

  const Task& task_;
  const Market& market_;
  Division division_;
  Source& source_;
  Shards& shards_;
  Sink& sink_;
  PassStatistics& statistics_;
  packing::Bytes plan_;
  packing::Bytes index_returns_;
  std::vector<packing::Bytes> for_query_;
  std::vector<Source*> other_sources_;
  Program givens_;
  Frame frame_;
  Evaluator at_home_;
  std::vector<std::optional<size_t>> places_;  // of each stock that has been in a round
  std::deque<RecordQueue> queues_;
  size_t next_ = 0;
};

}  // namespace

Division divide(const Steps& steps, const Pass& pass,
                const std::function<bool(const std::string& property)>& is_away) {
  const auto goes_away = [&](const Step& step) {
    if (step.scope == Step::Scope::kQuery) return false;
    const auto* read = step.as<Read>();
    return read != nullptr ? read->view.is_plain() && is_away(read->property)
                           : step.as<Call>() != nullptr || step.as<OnRows>() != nullptr;
  };
  Division division{{Steps(), pass}, {}, {}, {}};
  Pass& away = division.away.answer;
  away.stocks.reset();
  std::vector<Ref> numbers(steps.size());
  const auto renumber = [&](Ref& ref) { ref = numbers[ref.step]; };
  for (const Ref ref :
       steps_needed(steps, roots_of(away), [&](Ref each) { return goes_away(steps[each]); })) {
    Step::Form form = steps[ref].form;
    if (goes_away(steps[ref])) {
      for_each_input(form, renumber);
      if (const auto* read = steps[ref].as<Read>()) division.properties.insert(read->property);
    } else {
      const bool is_per_stock = steps[ref].scope == Step::Scope::kStock;
      std::vector<Ref>& given = is_per_stock ? division.per_stock : division.for_query;
      form = Given{static_cast<uint16_t>(given.size()), is_per_stock};
      given.push_back(ref);
    }
    numbers[ref.step] = division.away.steps.add(std::move(form));
  }
  for_each_input(away.output, renumber);
  std::ranges::for_each(away.prefilters, renumber);
  return division;
}

std::unique_ptr<PassRun> run_on_shards(const Task& task, Source& source, Sink& sink,
                                       PassStatistics& statistics) {
  if (!sink.goes_to_shards()) return nullptr;
  Division division =
      divide(task.steps, task.pass, std::bind_front(is_enough_for, std::cref(source)));
  if (division.properties.empty()) return nullptr;
  return std::make_unique<ShardRun>(task, std::move(division), source, sink, statistics);
}

}  // namespace mimsy::engine
