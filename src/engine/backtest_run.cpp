// Runs a backtest's passes and its trials.
#include "mimsy/engine/backtest_run.h"

#include "mimsy/backtest/reports.h"
#include "mimsy/engine/helpers.h"
#include "mimsy/interrupt.h"
#include "mimsy/series/calendar.h"

namespace mimsy::engine {
namespace {

// For each stock that is ever among the best on one of the judged days, those days.
std::vector<std::pair<size_t, Days>> choose(const backtest::Store& store,
                                            const backtest::Choice& choice, const Days& judged,
                                            const CrossSectionMemory& memory) {
  const std::unique_ptr<CrossSectionState> top =
      (choice.lowest ? make_bottom : make_top)(choice.count, memory);
  for (const backtest::Signal& signal : store.signals(choice.signal, {})) {
    top->add(store.symbol(signal.stock),
             store.series_of(signal, backtest::kPreference).only_on(judged));
  }
  const SeriesByKey places = top->finish(run_in_turn);
  std::vector<std::pair<size_t, Days>> chosen;
  for (const std::string& symbol : places.keys())
    chosen.emplace_back(store.number_of(symbol), places.find(symbol).days);
  return chosen;
}

[[noreturn]] void throw_too_few_days(const backtest::Study& study, const Days& days) {
  if (days.empty()) {
    throw Error(sqlstate::kBadArgument,
                "none of these stocks has a close on the days of the backtest");
  }
  throw Error(sqlstate::kBadArgument, "{}",
              study.walk ? "the backtest is too short to walk forward"
                         : "the backtest needs days both in and out of sample")
      .with_detail(fmt::format("Its days are from {} to {}.", format_day(days.first()),
                               format_day(days.last())));
}

}  // namespace

BacktestRun::BacktestRun(const Plan& plan, const BacktestPlan& backtest, const Context& context)
    : backtest_(backtest),
      study_(backtest.study),
      context_(context),
      benchmark_(study_.benchmark ? backtest::growth_of(read(*study_.benchmark, "close").days,
                                                        read(*study_.benchmark, "ret"))
                                  : Series()) {
  const auto& inputs = std::get<BacktestInputs>(plan.answer.output);
  if (study_.is_separate) {
    execution_.emplace(plan, context, separate_.emplace(study_, inputs, benchmark_));
    return;
  }
  shared_.emplace(inputs.signals.size() + study_.choices.size(), memory_account.left() / 2,
                  context.make_spill);
  execution_.emplace(plan, context, signals_.emplace(study_, inputs, &*shared_));
}

Series BacktestRun::read(const std::string& symbol, const std::string& property) const {
  const bool converts = !study_.currency.empty() && !context_.market.currency_of(symbol).empty();
  return Stock(context_.market, symbol)
      .whole(property, {.currency = converts ? study_.currency : ""});
}

void BacktestRun::format_with(std::function<void(RowBlock&)> format) {
  if (separate_) separate_->format_with(std::move(format));
}

bool BacktestRun::next(RowBlock& block, bool wants_all) {
  while (separate_ && !has_finished_) {
    if (separate_->pop(block)) return true;
    has_finished_ = !execution_->advance(wants_all);
    context_.host->report_progress(execution_->progress());
    if (has_finished_) give_notices(separate_->census);
  }
  if (!std::exchange(has_finished_, true)) {
    run_shared([&](const backtest::Calendar& calendar, const backtest::Samples& samples) {
      write_report(study_.report, study_, shared_->store, calendar, samples,
                   [&](RowBlock&& made) { blocks_.push_back(std::move(made)); });
    });
  }
  if (blocks_.empty()) return false;
  block = std::move(blocks_.front());
  blocks_.pop_front();
  return true;
}

void BacktestRun::give_reports(const std::function<void(backtest::Report, const RowBlock&)>& take) {
  using enum backtest::Report;
  if (separate_) {
    for (RowBlock block; next(block, true);) take(kStatistics, block);
    return;
  }
  run_shared([&](const backtest::Calendar& calendar, const backtest::Samples& samples) {
    for (const backtest::Report report : {kStatistics, kEquity, kTrades}) {
      write_report(report, study_, shared_->store, calendar, samples,
                   [&](RowBlock&& block) { take(report, block); });
    }
  });
}

std::vector<Entry> BacktestRun::make_journal() {
  std::vector<Entry> journal;
  run_shared([&](const backtest::Calendar& calendar, const backtest::Samples& samples) {
    journal = write_journal(study_, shared_->store, calendar, samples);
  });
  std::map<std::string, Splits> splits;
  for (Entry& entry : journal) {
    if (!entry.has_shares()) continue;
    if (!splits.contains(entry.symbol))
      splits[entry.symbol] = Stock(context_.market, entry.symbol).splits();
    const double growth = split_factor_since(splits[entry.symbol], *entry.day);
    entry.shares /= growth;
    entry.price *= growth;
  }
  return journal;
}

void BacktestRun::finish_pass(Execution& execution, double from, double to) const {
  while (execution.advance(true))
    context_.host->report_progress(from + (to - from) * execution.progress());
}

RunJobs BacktestRun::jobs_between(double from, double to) const {
  return [this, from, to](size_t count, const Job& job) {
    const RunJobs run_jobs =
        shared_->store.has_spilled() ? run_in_turn : jobs_with_helpers(context_.threads);
    run_jobs(count, [&](size_t number) {
      job(number);
      if (!is_helper_thread) {
        context_.host->report_progress(from + (to - from) * static_cast<double>(number + 1) /
                                                  static_cast<double>(count));
      }
    });
  };
}

// Only the main thread can add to the store, so the choices are made a few at a time.
void BacktestRun::make_choices(const Days& judged) {
  constexpr size_t kChoicesAtOnce = 8;
  backtest::Store& store = shared_->store;
  const std::vector<backtest::Choice>& choices = study_.choices;
  const size_t first_number = store.signal_count() - choices.size();
  const auto progress = [&](size_t done) {
    return 0.3 + 0.2 * static_cast<double>(done) / static_cast<double>(choices.size());
  };
  for (size_t first = 0; first < choices.size(); first += kChoicesAtOnce) {
    const size_t count = std::min(kChoicesAtOnce, choices.size() - first);
    std::vector<std::vector<std::pair<size_t, Days>>> chosen(count);
    const CrossSectionMemory memory{context_.make_spill};
    const auto make = [&](size_t i) {
      chosen[i] = choose(store, choices[first + i], judged, memory);
    };
    try {
      jobs_between(progress(first), progress(first + count))(count, make);
    } catch (const NeedsMainThread&) {
      run_in_turn(count, make);
    }
    for (size_t i = 0; i < count; ++i) {
      for (const auto& [stock, days] : chosen[i]) {
        store.add_signal(first_number + first + i, stock, {days});
        shared_->stakes[stock].entries = shared_->stakes[stock].entries | days;
      }
    }
  }
}

void BacktestRun::gather_prices() {
  Plan plan = backtest_.prices;
  const Days ends =
      study_.rebalancing ? backtest::period_ends(shared_->days, *study_.rebalancing) : Days();
  StockSet& stocks = plan.answer.stocks.emplace(StockSet{StockSet::Kind::kList});
  for (size_t i = 0; i < shared_->stakes.size(); ++i) {
    backtest::Stake& stake = shared_->stakes[i];
    if (stake.entries.empty()) continue;
    shared_->census.has_entry = true;
    if (study_.rebalancing) stake.exits = ends - stake.entries;
    stocks.symbols.emplace_back(shared_->store.symbol(i));
  }
  PriceSink sink(study_, std::get<BacktestInputs>(plan.answer.output), *shared_);
  Execution execution(plan, context_, sink);
  finish_pass(execution, 0.5, 0.6);
  shared_->store.finish();
}

void BacktestRun::run_shared(const Write& write) {
  finish_pass(*execution_, 0, 0.3);
  const Days& days = shared_->days;
  if (days.empty()) throw_too_few_days(study_, days);
  const backtest::Calendar calendar = backtest::make_calendar(days, benchmark_, shared_->rates);
  backtest::Samples samples(study_, calendar);
  if (!samples.has_enough_days()) throw_too_few_days(study_, days);
  if (!study_.choices.empty())
    make_choices(backtest::period_ends(days, *study_.rebalancing) | samples.first_days());
  gather_prices();
  samples.score(shared_->store, jobs_between(0.6, 1));
  write(calendar, samples);
  note_gaps_in_mix();
  give_notices(shared_->census);
  if (study_.trials.size() == 1) return;
  context_.host->notice(fmt::format(
      study_.walk || study_.out_of_sample
          ? fmt::runtime("the best Sharpe ratio in sample is with {}")
          : fmt::runtime(
                R"(the best Sharpe ratio is with {}, in hindsight; to try it on later days, add "out of sample from" and a date)"),
      parameters_of(study_, samples.chosen(), study_.walk.has_value())));
}

void BacktestRun::note_gaps_in_mix() const {
  for (size_t i = 0; i < study_.trials.front().rules.mix.size(); ++i) {
    const DayRange life = shared_->lives.at(i);
    if (life.first - shared_->days.first() < kFinalDays &&
        shared_->days.last() - life.last < kFinalDays)
      continue;
    const std::string days = life.empty()
                                 ? "no prices in this backtest"
                                 : fmt::format("prices only from {} to {}", format_day(life.first),
                                               format_day(life.last));
    context_.host->notice(fmt::format("{} has {}; on other days its share is in cash",
                                      shared_->store.symbol(i), days));
  }
}

void BacktestRun::give_notices(const Census& census) const {
  if (!census.has_entry) context_.host->notice("this backtest has no signal to enter on any day");
  if (!study_.may_lack_delistings || census.stocks < 2 ||
      census.last_days.last - census.last_days.first >= kFinalDays)
    return;
  context_.host->notice(
      fmt::format("all {} stocks survive to the end of the backtest; if those that were delisted "
                  "are missing, its results are too good",
                  census.stocks));
}

}  // namespace mimsy::engine
