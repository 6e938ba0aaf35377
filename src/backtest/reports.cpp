// The rows of a backtest's four reports.
#include "mimsy/backtest/reports.h"

#include <fmt/format.h>

#include <numeric>

#include "mimsy/interrupt.h"

namespace mimsy::backtest {
namespace {

using enum Column::Type;

constexpr auto kEquityColumns = std::to_array<Column>(
    {{"symbol", kSymbol}, {"date", kBlockDate}, {"equity"}, {"cash"}, {"exposure"}, {"drawdown"}});
constexpr auto kStatisticsColumns = std::to_array<Column>({{"parameters", kJson},
                                                           {"sample", kText},
                                                           {"symbol", kSymbol},
                                                           {"first_date", kBlockDate},
                                                           {"last_date", kDate},
                                                           {"final_equity"},
                                                           {"total_return"},
                                                           {"cagr"},
                                                           {"volatility"},
                                                           {"sharpe"},
                                                           {"sortino"},
                                                           {"max_drawdown"},
                                                           {"exposure"},
                                                           {"turnover"},
                                                           {"costs"},
                                                           {"trades", kCount},
                                                           {"win_rate"},
                                                           {"profit_factor"},
                                                           {"benchmark_cagr"},
                                                           {"alpha"},
                                                           {"beta"},
                                                           {"deflated_sharpe"}});
constexpr auto kTradeColumns = std::to_array<Column>({{"symbol", kSymbol},
                                                      {"side", kText},
                                                      {"entry_date", kBlockDate},
                                                      {"entry_price"},
                                                      {"shares"},
                                                      {"exit_date", kDate},
                                                      {"exit_price"},
                                                      {"costs"},
                                                      {"dividends"},
                                                      {"profit"},
                                                      {"reason", kText}});
constexpr auto kOrderColumns = std::to_array<Column>({{"date", kBlockDate},
                                                      {"symbol", kSymbol},
                                                      {"action", kText},
                                                      {"shares"},
                                                      {"type", kText},
                                                      {"price"},
                                                      {"reason", kText}});

constexpr size_t kMostRowsInBlock = 1024;

// Gathers rows into blocks.
class BlockWriter {
 public:
  BlockWriter(size_t rows, const TakeBlock& take) : left_(rows), take_(take) {}

  // It lasts until the next row has been added.
  double text(std::string_view text) {
    // Texts that come again, such as a side, are mostly among the first.
    const auto end = block_.texts.begin() + std::min<ptrdiff_t>(std::ssize(block_.texts), 12);
    if (const auto known = std::find(block_.texts.begin(), end, text); known != end)
      return static_cast<double>(known - block_.texts.begin());
    block_.texts.emplace_back(text);
    return static_cast<double>(block_.texts.size() - 1);
  }

  // The symbol must outlast the block.
  void add(std::string_view symbol, Day date, std::initializer_list<double> values) {
    const size_t row = block_.size();
    if (row == 0) start_block(values.size());
    block_.symbols.push_back(symbol);
    block_.dates.push_back(date);
    for (size_t i = 0; i < values.size(); ++i) block_.values[i][row] = values.begin()[i];
    if (row + 1 == block_.values.front().size()) take_(std::exchange(block_, {}));
  }

 private:
  void start_block(size_t columns) {
    check_interrupt();
    const size_t rows = std::min(left_, kMostRowsInBlock);
    left_ -= rows;
    const Values all(rows * columns);
    block_.values.reserve(columns);
    for (size_t i = 0; i < columns; ++i)
      block_.values.push_back(all.slice(i * rows, (i + 1) * rows));
  }

  RowBlock block_;
  size_t left_;
  const TakeBlock& take_;
};

void add_statistics(BlockWriter& out, const Run& run, std::string_view parameters,
                    const Sample& sample, const Statistics& s) {
  constexpr std::array kNames{"all", "in", "out"};
  const Days& days = run.calendar.days;
  out.add(run.study.is_separate ? run.stocks.symbol(0) : "", days.at(sample.first),
          {out.text(parameters),
           out.text(kNames[static_cast<size_t>(sample.kind)]),
           static_cast<double>(days.at(sample.end - 1)),
           s.final_equity,
           s.total_return,
           s.cagr,
           s.volatility,
           s.sharpe,
           s.sortino,
           s.max_drawdown,
           s.exposure,
           s.turnover,
           s.costs,
           s.trades,
           s.win_rate,
           s.profit_factor,
           s.benchmark_cagr,
           s.alpha,
           s.beta,
           s.deflated_sharpe});
}

void write_statistics(const Run& run, const Samples& samples, const TakeBlock& take) {
  const Study& study = run.study;
  const std::vector<size_t> chosen = samples.chosen();
  BlockWriter out(samples.scored().size() * study.trials.size() + (study.walk ? 1 : 0), take);
  std::vector<size_t> order(study.trials.size());
  for (const Sample& sample : samples.scored()) {
    std::iota(order.begin(), order.end(), 0);
    // Out of sample, only the chosen parameters have had a fair trial, so they come first.
    if (sample.kind == Sample::Kind::kOut)
      std::ranges::stable_sort(order, {}, [&](size_t trial) { return trial != chosen.front(); });
    for (const size_t trial : order)
      add_statistics(out, run, study.trials[trial].label, sample, sample.scores[trial]);
  }
  if (!study.walk) return;
  add_statistics(out, run, parameters_of(study, chosen, true),
                 {Sample::Kind::kOut, run.first(), run.end},
                 statistics_of(run, simulate(run, Report::kStatistics)));
}

void write_equity(const Run& run, const Curve& curve, const TakeBlock& take) {
  const size_t days = curve.cash.size();
  Values equity(days);
  Values exposure(days);
  Values drawdown(days);
  double peak = run.stages.front().rules->start;
  for (size_t i = 0; i < days; ++i) {
    equity[i] = curve.equity_at(i);
    exposure[i] = equity[i] > 0 ? (curve.longs[i] + curve.shorts_at(i)) / equity[i] : NAN;
    peak = std::max(peak, equity[i]);
    drawdown[i] = 1 - equity[i] / peak;
  }
  RowBlock block;
  if (run.study.is_separate) block.symbol = run.stocks.symbol(0);
  block.dates = run.calendar.days.slice(run.first(), run.end).list();
  block.values = {equity, curve.cash, exposure, drawdown};
  take(std::move(block));
}

void write_trades(const Run& run, std::vector<Trade> trades, const TakeBlock& take) {
  std::ranges::stable_sort(
      trades, {}, [](const Trade& trade) { return std::pair(trade.entry_day, trade.stock); });
  const std::vector<Day> dates = run.calendar.days.list();
  BlockWriter out(trades.size(), take);
  for (const Trade& trade : trades) {
    const std::optional<Reason> reason = trade.reason;
    out.add(run.stocks.symbol(trade.stock), dates[trade.entry_day],
            {out.text(trade.side == kLong ? "long" : "short"), trade.entry_price, trade.shares,
             reason ? static_cast<double>(dates[trade.exit_day]) : NAN,
             reason ? trade.exit_price : NAN, trade.costs, trade.dividends, trade.profit(),
             reason ? out.text(kReasonNames[static_cast<size_t>(*reason)]) : NAN});
  }
}

void write_orders(const Run& run, std::span<const Order> orders, const TakeBlock& take) {
  constexpr std::array kActions{"buy", "sell", "short", "cover"};
  BlockWriter out(orders.size(), take);
  for (const auto& [stock, action, shares, price, reason] : orders) {
    const char* type = reason < Reason::kTakeProfit    ? "stop"
                       : reason == Reason::kTakeProfit ? "limit"
                                                       : "market";
    out.add(run.stocks.symbol(stock), run.calendar.days.last(),
            {out.text(kActions[static_cast<size_t>(action)]), shares, out.text(type), price,
             out.text(kReasonNames[static_cast<size_t>(reason)])});
  }
}

// As PostgreSQL prints a number in jsonb, which is never with an exponent.
std::string json_number(double value) {
  std::string text = fmt::format("{}", value + 0);
  if (text.find('e') == std::string::npos) return text;
  text = fmt::format("{:.20f}", value);
  text.erase(text.find_last_not_of('0') + 1);
  return text.ends_with('.') ? text.substr(0, text.size() - 1) : text;
}

}  // namespace

std::span<const Column> columns_of(Report report) {
  switch (report) {
    case Report::kEquity: return kEquityColumns;
    case Report::kStatistics: return kStatisticsColumns;
    case Report::kTrades: return kTradeColumns;
    case Report::kOrders: return kOrderColumns;
    case Report::kJournal: break;
  }
  return {};
}

std::string parameters_of(const Study& study, std::span<const size_t> trials, bool as_arrays) {
  // jsonb keeps its keys in order of length, and then of bytes.
  std::vector<size_t> order(study.parameters.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) {
    return std::pair(study.parameters[i].size(), study.parameters[i]);
  });
  std::vector<std::string> members;
  for (const size_t i : order) {
    std::vector<std::string> values;
    for (const size_t trial : trials) values.push_back(json_number(study.trials[trial].values[i]));
    const std::string list = fmt::format("{}", fmt::join(values, ", "));
    members.push_back(
        fmt::format(R"("{}": {})", study.parameters[i], as_arrays ? "[" + list + "]" : list));
  }
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

std::vector<Entry> write_journal(const Study& study, const Stocks& stocks, const Calendar& calendar,
                                 const Samples& samples) {
  const std::vector<Stage> stages = samples.final_stages();
  return simulate({study, stocks, calendar, stages, calendar.days.size()}, Report::kJournal)
      .journal;
}

void write_report(Report report, const Study& study, const Stocks& stocks, const Calendar& calendar,
                  const Samples& samples, const TakeBlock& take) {
  const std::vector<Stage> stages = samples.final_stages();
  const Run run{study, stocks, calendar, stages, calendar.days.size()};
  if (report == Report::kStatistics) return write_statistics(run, samples, take);
  Outcome outcome = simulate(run, report);
  if (report == Report::kEquity) write_equity(run, outcome.curve, take);
  write_trades(run, std::move(outcome.trades), take);
  write_orders(run, outcome.orders, take);
}

}  // namespace mimsy::backtest
