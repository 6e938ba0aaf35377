// Makes the chart of an answer.
#include "mimsy/chart/backtest_chart.h"
#include "mimsy/chart/collector.h"
#include "mimsy/english/reading.h"
#include "mimsy/executor/answer.h"
#include "mimsy/pg/datums.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

// A picture is headed by the words that were typed.
std::string title_of(const english::Reading& reading, const language::Request& typed) {
  const bool is_saved = std::get<language::Query>(reading.statement()).picture.has_value();
  return reading.is_english() && !is_saved && typed.parameters.empty()
             ? std::string(trim(typed.text))
             : language::title_of(reading.request(), today());
}

chart::Meaning::Scale scale_of(language::Unit unit) {
  using Scale = chart::Meaning::Scale;
  using Kind = language::Unit::Kind;
  switch (unit.kind) {
    case Kind::kPrice: return Scale::kPrice;
    case Kind::kCount: return Scale::kCount;
    case Kind::kDifference: return Scale::kDifference;
    case Kind::kRatio: return unit.hundredfold ? Scale::kOscillator : Scale::kRatio;
    case Kind::kFraction: return Scale::kPercent;
    default: return Scale::kUnknown;
  }
}

chart::Meaning meaning_of(std::string name, const language::Node& formula) {
  chart::Meaning meaning{std::move(name), scale_of(formula.unit),
                         formula.unit == language::kFraction ? 100.0 : 1.0};
  const auto* aggregate = std::get_if<language::Aggregate>(&formula.form);
  if (aggregate != nullptr && !aggregate->user && aggregate->name.text == "rsi")
    meaning.guides = {30, 70};
  const auto* bars = std::get_if<language::Bars>(&formula.form);
  if (const auto* read =
          std::get_if<language::Read>(bars != nullptr ? &bars->operand->form : &formula.form)) {
    meaning.property = lower(read->property);
    meaning.symbol = read->symbol.value_or("");
  }
  return meaning;
}

}  // namespace

void Answer::prepare_to_draw(const english::Reading& reading, const language::Request& typed) {
  title_ = title_of(reading, typed);
  language::Query query = require_query(reading.statement());
  if (query.backtest || query.analysis) return;
  if (query.attributes.size() > chart::kMostAttributes) {
    throw Error(sqlstate::kLimit, "a graph cannot have more than {} attributes",
                chart::kMostAttributes);
  }
  const std::vector<std::string> names = Layout::of_values(query).attributes;
  resolve(query, *database_);
  meanings_.clear();
  for (size_t i = 0; i < names.size(); ++i)
    meanings_.push_back(meaning_of(names[i], *query.attributes.at(i).expression));
}

chart::Chart Answer::draw() {
  chart::Chart chart;
  if (summary_) {
    std::vector<SummaryRow> rows;
    finish_summary([&](const SummaryRow& row) { rows.push_back(row); });
    chart = chart::chart_of_summary(rows, meanings_);
  } else {
    chart = backtest_ ? draw_backtest() : table_ ? draw_table() : draw_rows();
  }
  chart.title = title_;
  return chart;
}

chart::Chart Answer::draw_rows() {
  chart::Collector collector(meanings_);
  for (RowBlock block; next(block);) collector.add(block);
  for (const std::string& name : collector.empty_attributes())
    notice(fmt::format("\"{}\" has no values to draw", name));
  return collector.finish();
}

chart::Chart Answer::draw_table() {
  using Row = std::initializer_list<engine::TableSink::Cell>;
  const auto text_in = [](Row row, size_t column) {
    return std::string(std::get<std::string_view>(row.begin()[column]));
  };
  if (!translation_.analysis) {
    chart::MapMaker map("correlation of " + meanings_.front().name);
    finish_table([&](Row row) {
      map.add(text_in(row, 0), text_in(row, 1), std::get<double>(row.begin()[3]));
    });
    return {.maps = {map.finish()}};
  }
  std::vector<chart::Score> scores;
  finish_table([&](Row row) {
    scores.push_back({text_in(row, 0), std::get<int>(row.begin()[1]), text_in(row, 2),
                      std::get<double>(row.begin()[3])});
  });
  return chart::chart_of_sheet(scores);
}

chart::Chart Answer::draw_backtest() {
  const UsingSnapshot snapshot(snapshot_);
  chart::BacktestChart chart(translation_.backtest->study);
  backtest_->give_reports(std::bind_front(&chart::BacktestChart::add, &chart));
  const std::optional<std::string> symbol = chart.traded_symbol();
  return chart.finish(backtest_->benchmark(),
                      symbol ? backtest_->read(*symbol, "close") : Series());
}

}  // namespace mimsy::postgres
