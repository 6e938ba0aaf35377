// The actions that run a statement, and give its answer as tables.
#include "mimsy/session/formats.h"
#include "mimsy/workbench/answers.h"

namespace mimsy::workbench {
namespace {

constexpr size_t kRowsInPart = 200;
constexpr size_t kCsvBytesInLine = 100'000;

// The statement's own report is run at once, so that its errors are the statement's.
void run_statement(const Call& call) {
  std::vector<client::Parameter> request = parameters(call, {"query", "params"});
  const auto answer = std::make_shared<KeptAnswer>(
      client::Question(call.session, request[0].value_or(""), request[1]));
  const client::Question& question = answer->question();
  Json statement{{"kind", question.kind},
                 {"file", question.file},
                 {"reading", question.reading},
                 {"hasSymbols", question.has_symbols}};
  if (question.kind == "command") {
    question.run_command(call.session);
    return call.reply.send({{"statement", statement}});
  }
  if (question.kind == "graph") {
    answer->chart(call);
  } else {
    const std::shared_ptr<KeptTable> table = answer->table(question.own_report(), call);
    statement["isSweep"] = question.kind == "backtest" && table->shows("parameters");
  }
  statement["answer"] = keep_answer(answer);
  call.reply.send({{"statement", statement}});
}

std::shared_ptr<KeptTable> table_for(const Call& call) {
  return answer_for(call)->table(call.arguments.value("report", ""), call);
}

// The argument `sort` counts columns from 1, and is negative for a descending order.
Order order_for(const Call& call) {
  const double sort = number_argument(call, "sort", 0, -10'000, 10'000);
  if (std::abs(sort) < 1) return {};
  return {static_cast<size_t>(std::abs(sort)) - 1, sort < 0};
}

void send_outline(const Call& call) { call.reply.send({{"outline", table_for(call)->outline()}}); }

void send_some_rows(const Call& call) {
  const auto first = static_cast<size_t>(number_argument(call, "first", 0, 0, kMostKeptRows));
  call.reply.send({{"rows", table_for(call)->rows(order_for(call), first, kRowsInPart)}});
}

void send_csv(const Call& call) {
  std::string lines;
  const auto flush = [&] {
    call.reply.send({{"file", std::exchange(lines, {})}});
    if (call.reply.is_abandoned()) throw std::runtime_error("cancelled");
  };
  const auto sink = client::make_csv_sink([&](std::string_view line) {
    lines += line;
    if (lines.size() >= kCsvBytesInLine) flush();
  });
  table_for(call)->write(order_for(call), *sink);
  flush();
}

// Those of a tear sheet, or of a backtest with one account.
void send_exhibits(const Call& call) {
  const std::shared_ptr<KeptAnswer> answer = answer_for(call);
  const client::Question& question = answer->question();
  std::vector<client::Exhibit> exhibits;
  if (question.kind == "analyze") {
    exhibits = client::exhibits_of_sheet(answer->table("factor", call)->fetched());
  } else if (question.kind == "backtest" && !question.has_symbols) {
    exhibits.push_back(
        exhibit_of_account(answer->table("backtest", call)->fetched(), question, call.session));
  }
  Json::array_t list;
  for (const auto& [caption, columns, rows] : exhibits) {
    Json::array_t headings;
    for (const client::Column& column : columns) headings.emplace_back(column.name);
    list.push_back({{"caption", caption}, {"headings", headings}, {"rows", rows}});
  }
  call.reply.send({{"exhibits", list}});
}

}  // namespace

Actions answer_actions() {
  Actions actions{{"run", run_statement},
                  {"outline", send_outline},
                  {"rows", send_some_rows},
                  {"csv", send_csv},
                  {"exhibits", send_exhibits}};
  actions.merge(chart_actions());
  return actions;
}

}  // namespace mimsy::workbench
