// A shard's task, as bytes.
#include "mimsy/engine/shard_task.h"

#include "mimsy/engine/execution.h"
#include "mimsy/interrupt.h"

namespace mimsy::engine {
namespace {

using packing::ByteReader;
using packing::Bytes;

void require(bool condition) {
  if (!condition) packing::throw_corrupt("a shard's task is malformed");
}

// The members that travel, of each part of a plan. One list serves for writing and for reading.
auto members(Read& read) {
  return std::tie(read.property, read.view.shares, read.dates, read.margin);
}
auto members(Call& call) { return std::tie(call.operation, call.arguments); }
auto members(OnRows& rows) { return std::tie(rows.series, rows.since_event); }
auto members(Given& given) { return std::tie(given.number, given.is_per_stock); }
auto members(Key& key) { return std::tie(key.kind); }
auto members(Attribute& of) { return std::tie(of.value, of.horizon, of.from, of.to); }
auto members(Rows& rows) { return std::tie(rows.dates, rows.anchor, rows.attributes); }
auto members(EventSummary& of) { return std::tie(of.events, of.allowed, of.by, of.label, of.keys); }
auto members(CrossSection& of) {
  return std::tie(of.method, of.count, of.key, of.series, of.dates);
}
auto members(Pass& pass) { return std::tie(pass.output, pass.prefilters, pass.prefilter_dates); }

// The forms that a shard can run are the first four.
constexpr size_t kShardForms = 4;

template <class Part>
void write(Bytes& out, Part part) {
  if constexpr (requires { members(part); }) {
    std::apply([&](auto&... member) { (write(out, member), ...); }, members(part));
  } else if constexpr (requires { part.valueless_by_exception(); }) {
    packing::append_number<uint8_t>(out, part.index());
    std::visit([&](auto& form) { write(out, form); }, part);
  } else if constexpr (requires { part.has_value(); }) {
    append_flag(out, part.has_value());
    if (part) write(out, *part);
  } else if constexpr (std::is_same_v<Part, std::string>) {
    append_key(out, part);
  } else if constexpr (requires { part.size(); }) {
    packing::append_number<uint16_t>(out, part.size());
    for (auto& item : part) write(out, item);
  } else if constexpr (std::is_pointer_v<Part>) {
    append_key(out, part->name);
  } else if constexpr (std::is_same_v<Part, Ref>) {
    packing::append_number<uint16_t>(out, part.step);
  } else if constexpr (!std::is_trivially_copyable_v<Part>) {
    throw std::logic_error("a shard cannot run this step");
  } else if constexpr (!std::is_empty_v<Part>) {
    packing::append_number(out, part);
  }
}

template <class Part>
void read(ByteReader& in, Part& part);

template <size_t kCount, size_t kIndex = 0, class Variant>
void read_alternative(ByteReader& in, Variant& part, size_t index) {
  if constexpr (kIndex == kCount) {
    require(false);
  } else {
    index == kIndex ? read(in, part.template emplace<kIndex>())
                    : read_alternative<kCount, kIndex + 1>(in, part, index);
  }
}

template <class Part>
void read(ByteReader& in, Part& part) {
  if constexpr (requires { members(part); }) {
    std::apply([&](auto&... member) { (read(in, member), ...); }, members(part));
  } else if constexpr (requires { part.valueless_by_exception(); }) {
    // The last of a pass's outputs is a backtest's, which stays at home.
    constexpr size_t kCount =
        std::is_same_v<Part, Step::Form>
            ? kShardForms
            : std::variant_size_v<Part> - (std::is_same_v<Part, Pass::Output> ? 1 : 0);
    read_alternative<kCount>(in, part, in.number<uint8_t>());
  } else if constexpr (requires { part.has_value(); }) {
    if (read_flag(in)) read(in, part.emplace());
  } else if constexpr (std::is_same_v<Part, std::string>) {
    part = read_key(in);
  } else if constexpr (requires { part.size(); }) {
    for (auto left = in.number<uint16_t>(); left != 0; --left) read(in, part.emplace_back());
  } else if constexpr (std::is_same_v<Part, const Operation*>) {
    require((part = find_operation(read_key(in))) != nullptr);
  } else if constexpr (std::is_same_v<Part, const CrossSectionMethod*>) {
    require((part = find_cross_section_method(read_key(in))) != nullptr);
  } else if constexpr (std::is_same_v<Part, Ref>) {
    part.step = in.number<uint16_t>();
  } else if constexpr (std::is_same_v<Part, bool>) {
    part = read_flag(in);
  } else if constexpr (std::is_same_v<Part, DayRange>) {
    part = read_range(in);
  } else if constexpr (std::is_same_v<Part, Date>) {
    part.day = std::clamp(in.number<Day>(), kFirstDay - 1, kLastDay + 1);
  } else if constexpr (!std::is_empty_v<Part>) {
    part = in.number<Part>();
    if constexpr (std::is_same_v<Part, double>) require(std::isfinite(part));
    if constexpr (std::is_same_v<Part, Arithmetic>)
      require(part == Arithmetic::kSubtract || part == Arithmetic::kPercentChange);
    if constexpr (std::is_same_v<Part, KeyKind>)
      require(part >= KeyKind::kNone && part <= KeyKind::kSeries);
    if constexpr (std::is_same_v<Part, Key::Kind>) require(part <= Key::Kind::kLabel);
  }
}

// Steps::add() has checked the steps. This checks what the pass makes of them.
void check_output(const Plan& plan) {
  Pass pass = plan.answer;
  auto* summary = std::get_if<EventSummary>(&pass.output);
  Rows* rows = summary != nullptr ? &summary->events : std::get_if<Rows>(&pass.output);
  // Only the attributes of a repeat can be worked out on its rows.
  if (rows != nullptr && rows->anchor) rows->attributes.clear();
  for (const Ref root : roots_of(pass)) require(plan.steps[root].scope != Step::Scope::kRow);
  if (summary != nullptr) require(summary->keys.has_value() == (summary->by == KeyKind::kSeries));
}

Plan read_plan(ByteReader& in) {
  Plan plan;
  std::vector<Ref> added;
  const auto renumber = [&](Ref& ref) {
    require(ref.step < added.size());
    ref = added[ref.step];
  };
  for (auto left = in.number<uint16_t>(); left != 0; --left) {
    check_interrupt();
    Step::Form form;
    read(in, form);
    for_each_input(form, renumber);
    const auto* call = std::get_if<Call>(&form);
    added.push_back(call != nullptr ? plan.steps.call(call->operation->name, call->arguments)
                                    : plan.steps.add(form));
  }
  read(in, plan.answer);
  for_each_input(plan.answer.output, renumber);
  std::ranges::for_each(plan.answer.prefilters, renumber);
  check_output(plan);
  return plan;
}

Series series_in(std::span<const packing::ByteView> pieces, size_t number) {
  require(number < pieces.size());
  ByteReader in(pieces[number]);
  return packing::read_packed(in);
}

}  // namespace

Bytes write_plan(const Plan& plan) {
  Bytes out;
  packing::append_number<uint16_t>(out, plan.steps.size());
  for (size_t i = 0; i < plan.steps.size(); ++i) write(out, plan.steps[{i}].form);
  write(out, plan.answer);
  return out;
}

ShardTaskWriter::ShardTaskWriter(Bytes plan, packing::ByteView index_returns,
                                 std::span<const Bytes> for_query, size_t series_per_stock)
    : bytes(std::move(plan)) {
  packing::append_number<uint16_t>(bytes, for_query.size());
  packing::append_number<uint16_t>(bytes, series_per_stock);
  pieces_.write(bytes, index_returns);
  for (const Bytes& series : for_query) pieces_.write(bytes, series);
}

void ShardTaskWriter::add(std::string_view symbol, std::optional<std::string_view> label,
                          packing::ByteView actions, std::span<const Bytes> series) {
  append_key(bytes, symbol);
  Bytes key;
  if (label) append_key(key, *label);
  pieces_.write(bytes, key);
  pieces_.write(bytes, actions);
  for (const Bytes& each : series) pieces_.write(bytes, each);
}

ShardTask::ShardTask(ByteReader& in) : plan_(read_plan(in)), for_query_(in.number<uint16_t>()) {
  const size_t series_per_stock = in.number<uint16_t>();
  packing::PieceReader pieces;
  index_returns_ = pieces.read(in);
  for (packing::ByteView& series : for_query_) series = pieces.read(in);
  StockSet& stocks = plan_.answer.stocks.emplace(StockSet{StockSet::Kind::kList});
  while (!in.rest().empty()) {
    check_interrupt();
    const std::string_view symbol = read_key(in);
    stocks.symbols.emplace_back(symbol);
    if (ByteReader label(pieces.read(in)); !label.rest().empty())
      labels_.emplace(symbol, read_key(label));
    std::vector<packing::ByteView>& own = by_stock_[symbol];
    while (own.size() <= series_per_stock) own.push_back(pieces.read(in));
  }
}

Series ShardTask::series(const Given& given, std::string_view symbol) const {
  return series_in(given.is_per_stock ? std::span(by_stock_.at(symbol)).subspan(1) : for_query_,
                   given.number);
}

Series ShardTask::index_returns() const {
  return index_returns_.empty() ? Series() : series_in({&index_returns_, 1}, 0);
}

class ShardTask::Actions final : public PackedActions,
                                 public std::enable_shared_from_this<Actions> {
 public:
  explicit Actions(const ShardTask& task) : PackedActions(0), task_(task) {}

  std::shared_ptr<SeriesReader> prefetch(std::span<const std::string> /*symbols*/) override {
    return shared_from_this();
  }

 private:
  std::vector<std::string> list_symbols() override {
    std::vector<std::string> symbols;
    for (const auto& [symbol, pieces] : task_.by_stock_) {
      if (!pieces.front().empty()) symbols.emplace_back(symbol);
    }
    return symbols;
  }
  packing::ByteView bytes_of(std::string_view symbol) override {
    return task_.by_stock_.at(symbol).front();
  }

  const ShardTask& task_;
};

std::shared_ptr<Source> ShardTask::actions() const {
  const auto source = std::make_shared<Actions>(*this);
  return source->symbols().empty() ? nullptr : source;
}

void ShardTask::run(Context context, const packing::TakeBytes& reply) const {
  const Pass::Output& output = plan_.answer.output;
  std::unique_ptr<Sink> sink;
  if (const auto* section = std::get_if<CrossSection>(&output)) {
    sink = std::make_unique<CrossSectionSink>(
        *section, section->method->merges
                      ? section->method->start(section->count, {context.make_spill})
                      : nullptr);
  } else if (const auto* summary = std::get_if<EventSummary>(&output)) {
    sink = std::make_unique<SummarySink>(plan_.steps, *summary, SummaryMemory::passing_on(reply));
  } else {
    sink = std::make_unique<RowSink>(plan_.steps, std::get<Rows>(output));
  }
  context.given = this;
  for (Execution execution(plan_, context, *sink); execution.advance(true);)
    sink->send(reply, false);
  sink->send(reply, true);
}

}  // namespace mimsy::engine
