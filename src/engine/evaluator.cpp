// Works out one stock's results in a pass.
#include "mimsy/engine/evaluator.h"

#include "mimsy/engine/shard_task.h"
#include "mimsy/overloaded.h"
#include "mimsy/series/recurrences.h"
#include "mimsy/text.h"

namespace mimsy::engine {
namespace {

std::vector<std::string> symbols_in(const StockSet& stocks, const Frame& query,
                                    const Context& context) {
  switch (stocks.kind) {
    case StockSet::Kind::kStocksAndFunds: return context.host->stocks_and_funds();
    case StockSet::Kind::kEverySymbol: return context.market.symbols();
    case StockSet::Kind::kList: return stocks.symbols;
    case StockSet::Kind::kChosen: return query.keyed(*stocks.chosen).keys;
    case StockSet::Kind::kGroup: break;
  }
  std::vector<std::string> members;
  for (const auto& [symbol, membership] : context.host->group(stocks.group))
    members.push_back(symbol);
  return members;
}

}  // namespace

Program program_for(const Steps& steps, const Pass& pass) {
  std::vector<std::vector<Ref>> stages;
  stages.reserve(pass.prefilters.size() + 2);
  for (const Ref prefilter : pass.prefilters) stages.push_back({prefilter});
  if (const auto* rows = std::get_if<Rows>(&pass.output)) stages.push_back({rows->dates});
  stages.push_back(inputs_of(pass.output));
  return {steps, Step::Scope::kStock, stages, guards_for(steps, pass)};
}

Resolver::Resolver(const Steps& steps, std::span<const Ref> used, const Key& key,
                   const Context& context)
    : steps_(steps), context_(context) {
  const auto look_up = [&](const Key& each) {
    if (each.kind != Key::Kind::kLabel) return;
    labels_[each.column] =
        context.given != nullptr ? &context.given->labels() : &context.host->labels_in(each.column);
  };
  look_up(key);
  for (const Ref ref : used) {
    if (const auto* pick = steps[ref].as<Pick>()) look_up(pick->key);
    const auto* member = steps[ref].as<Membership>();
    if (member == nullptr) continue;
    if (member->column.empty()) {
      groups_[member->group] = &context.host->group(member->group);
    } else {
      look_up({Key::Kind::kLabel, member->column});
    }
  }
}

std::optional<std::string_view> Resolver::key_of(const Key& key, std::string_view current) const {
  if (key.kind == Key::Kind::kNone) return "";
  const std::string_view symbol = key.symbol ? *key.symbol : current;
  if (key.kind == Key::Kind::kSymbol) return symbol;
  const Labels& labels = *labels_.at(key.column);
  const auto found = labels.find(symbol);
  return found == labels.end() ? std::nullopt : std::optional<std::string_view>(found->second);
}

Frame::Result Resolver::resolve(Ref ref, const Frame& frame, const std::shared_ptr<Stock>& stock,
                                Wanted wanted) const {
  const std::string_view current = stock != nullptr ? stock->symbol() : std::string_view();
  return std::visit<Frame::Result>(
      Overloaded{
          [&](const Read& read) {
            if (const Days* days = read.dates == DayRange{} ? wanted.true_days() : nullptr) {
              const ValuePtr part =
                  read_value(stock, read.property, {days->range(), 1, false}, read.view);
              return between(part, days->range());
            }
            return read_value(
                read.symbol ? std::make_shared<Stock>(context_.market, *read.symbol) : stock,
                read.property, {read.dates, read.margin, false}, read.view);
          },
          [&](const Pick& pick) {
            const std::optional<std::string_view> key = key_of(pick.key, current);
            return make_value(key ? frame.keyed(pick.from).find(*key) : Series());
          },
          [&](const Membership& member) {
            if (!member.column.empty()) {
              const auto label = key_of({Key::Kind::kLabel, member.column}, current);
              const bool has_it = label && same_word(*label, member.group);
              return make_value(has_it ? Series{Days::all_in({kFirstDay, kFirstDay}), Values(1, 1)}
                                       : Series());
            }
            const Group& group = *groups_.at(member.group);
            const auto found = group.find(current);
            return make_value(found == group.end() ? Series() : found->second);
          },
          [&](const SingleDay& single) {
            return make_value(Series{Days::all_in({single.day, single.day}), Values(1, 1)});
          },
          [&](PortfolioSeries of) {
            require_main_thread();
            if (of.is_of_stock && !of.symbol) of.symbol = current;
            return make_value(context_.host->series_of(of));
          },
          [&](const SqlExpression& sql) {
            require_main_thread();
            return context_.host->run_sql(sql,
                                          sql.input ? whole(frame.value(*sql.input)) : nullptr);
          },
          [&](const Recurrence& recurrence) {
            std::vector<Series> inputs;
            for (const Ref input : recurrence.arguments)
              inputs.push_back(whole(frame.value(input))->series());
            return make_value(run_recurrence(recurrence.program, inputs));
          },
          [&](const Given& given) { return make_value(context_.given->series(given, current)); },
          [](const auto&) -> ValuePtr { throw std::logic_error("this step reads nothing"); }},
      steps_[ref].form);
}

Task::Task(const Steps& plan_steps, Pass of_pass, const Frame& query, const Context& in_context)
    : steps(plan_steps),
      context(in_context),
      pass(std::move(of_pass)),
      program(program_for(steps, pass)),
      key(pass.key()),
      resolver(steps, program.order(), key, context),
      inputs(steps),
      stocks(symbols_in(*pass.stocks, query, context)) {
  // A partial value would change when some stock needed the rest of it.
  for (const Ref input : program.inputs()) {
    inputs[input] =
        steps[input].type == Step::Type::kSeries ? whole(query.value(input)) : query[input];
  }
}

// A value turns itself into a series or a condition on demand, so each thread has its own copies.
Evaluator::Evaluator(const Task& task) : task_(task), frame_(task.inputs) {
  for (const Ref input : task.program.inputs()) {
    if (auto* value = std::get_if<ValuePtr>(&frame_[input])) *value = make_pooled<Value>(**value);
  }
}

void Evaluator::add_to(Sink& sink, std::string_view symbol, const Prefetched* prefetched,
                       std::span<StepStatistics> statistics) {
  const Pass& pass = task_.pass;
  const auto stock = make_pooled<Stock>(task_.context.market, symbol, prefetched);
  const Program::Resolve resolve = [this, &stock](Ref ref, Wanted wanted) {
    return task_.resolver.resolve(ref, frame_, stock, wanted);
  };
  size_t stage = 0;
  const auto passes = [&](Ref test, DayRange dates) {
    task_.program.run(stage++, frame_, resolve, statistics);
    return is_ever_true(frame_.value(test), dates);
  };
  const auto* rows = std::get_if<Rows>(&pass.output);
  if (std::ranges::all_of(pass.prefilters,
                          [&](Ref test) { return passes(test, pass.prefilter_dates); }) &&
      (rows == nullptr || passes(rows->dates, {}))) {
    task_.program.run(stage, frame_, resolve, statistics);
    sink.add({symbol, task_.resolver.key_of(task_.key, symbol), frame_, stock.get()});
  }
  task_.program.clear(frame_);
}

}  // namespace mimsy::engine
