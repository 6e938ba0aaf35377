// Shows an answer's plan in EXPLAIN.
//
// The text of a query may be a parameter, so its passes are not known until the executor starts.
// Their nodes are therefore made here, when they are to be shown, with what the engine has
// measured.
#include "mimsy/executor/explain.h"

#include <set>

#include "mimsy/engine/explain.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/relation.h"

namespace mimsy::postgres {
namespace {

struct ShownNode {
  CustomScanState base;
  std::function<void(ExplainState*)>* write_properties;
};

const CustomExecMethods kShownMethods = [] {
  CustomExecMethods methods{};
  methods.CustomName = "Mimsy";
  methods.ExplainCustomScan = [](CustomScanState* node, List*, ExplainState* out) {
    entry([&] { (*reinterpret_cast<ShownNode*>(node)->write_properties)(out); });
  };
  return methods;
}();
const CustomScanMethods kPassMethods{"Mimsy Pass", nullptr};
const CustomScanMethods kSqlMethods{"Mimsy SQL", nullptr};

struct Actual {
  size_t loops;
  size_t rows;
  engine::Clock::duration time;
};

CustomScanState* make_node(const CustomScanMethods& kind, const PlanState& parent, Actual actual,
                           std::function<void(ExplainState*)> write_properties) {
  auto* write =
      make_in<decltype(write_properties)>(CurrentMemoryContext, std::move(write_properties));
  return call([&] {
    CustomScan* plan = makeNode(CustomScan);
    plan->methods = &kind;
    auto* node = reinterpret_cast<ShownNode*>(newNode(sizeof(ShownNode), T_CustomScanState));
    node->base.methods = &kShownMethods;
    node->write_properties = write;
    PlanState& state = node->base.ss.ps;
    state.plan = &plan->scan.plan;
    state.state = parent.state;
    if (parent.instrument != nullptr) {
      state.instrument = InstrAlloc(1, 0, false);
      state.instrument->nloops = static_cast<double>(actual.loops);
      state.instrument->ntuples = static_cast<double>(actual.rows);
      state.instrument->startup = state.instrument->total =
          std::chrono::duration<double>(actual.time).count();
    }
    return &node->base;
  });
}

void write_text(const char* label, const std::string& text, ExplainState* out) {
  call([&] { ExplainPropertyText(label, text.c_str(), out); });
}

void write_count(const char* label, size_t count, ExplainState* out) {
  call([&] { ExplainPropertyUInteger(label, nullptr, count, out); });
}

void write_steps(std::span<const engine::StepReport> steps, ExplainState* out) {
  call([&] { ExplainOpenGroup("Steps", "Steps", false, out); });
  for (const auto& [step, text, is_prefilter, sql, measured] : steps) {
    const std::string number = fmt::format("${}", step.step + 1);
    const bool is_measured = out->analyze && measured != nullptr;
    const double time =
        is_measured ? std::chrono::duration<double, std::milli>(measured->time).count() : 0;
    if (out->format == EXPLAIN_FORMAT_TEXT) {
      const std::string figures =
          !is_measured ? ""
                       : fmt::format(" (runs={} days={}{})", measured->runs, measured->days,
                                     out->timing ? fmt::format(" time={:.3f}", time) : "");
      write_text(number.c_str(),
                 fmt::format("{}{}{}", text, is_prefilter ? ", as a prefilter" : "", figures), out);
      continue;
    }
    call([&] { ExplainOpenGroup("Step", nullptr, true, out); });
    write_text("Name", number, out);
    write_text("Expression", text, out);
    call([&, &prefilter = is_prefilter] { ExplainPropertyBool("Prefilter", prefilter, out); });
    if (is_measured) {
      write_count("Runs", measured->runs, out);
      write_count("Days", measured->days, out);
      if (out->timing) call([&] { ExplainPropertyFloat("Time", "ms", time, 3, out); });
    }
    call([&] { ExplainCloseGroup("Step", nullptr, true, out); });
  }
  call([&] { ExplainCloseGroup("Steps", "Steps", false, out); });
}

// A view that asks Mimsy may be among its own sources, so a plan is not shown again within itself.
class BeingShown {
 public:
  explicit BeingShown(const std::string& sql) : place_(statements_.insert(sql).first) {}
  BeingShown(const BeingShown&) = delete;
  ~BeingShown() { statements_.erase(place_); }

  static bool is(const std::string& sql) { return statements_.contains(sql); }

 private:
  static inline std::set<std::string> statements_;
  std::set<std::string>::iterator place_;
};

// auto_explain may ask once the statement's snapshot has gone, and SQL cannot then be planned.
void write_subplan(const std::string& sql, Oid parameter, ExplainState* out) {
  const bool has_plan = ActiveSnapshotSet() && !BeingShown::is(sql);
  if (out->verbose || !has_plan) write_text("SQL", sql, out);
  if (!has_plan) return;
  const BeingShown showing(sql);
  Cursor cursor(PlannedSql(sql, parameter), 0, EXEC_FLAG_EXPLAIN_ONLY);
  const ExplainState outer = *out;
  out->analyze = false;
  call([&] { ExplainPrintPlan(out, cursor.query()); });
  List* groups = out->grouping_stack;
  *out = outer;
  out->grouping_stack = groups;
  cursor.close();
}

List* add_sql_nodes(List* nodes, std::span<const engine::StepReport> steps,
                    const PlanState& parent) {
  for (const engine::StepReport& step : steps) {
    if (step.sql == nullptr) continue;
    const engine::StepStatistics measured =
        step.statistics != nullptr ? *step.statistics : engine::StepStatistics{};
    CustomScanState* node = make_node(
        kSqlMethods, parent, {measured.runs, measured.days, measured.time},
        [step](ExplainState* out) {
          write_text("Gives", fmt::format("${}", step.step.step + 1), out);
          write_subplan(select_for(*step.sql), step.sql->input ? series_type() : InvalidOid, out);
        });
    nodes = call([&] { return lappend(nodes, node); });
  }
  return nodes;
}

CustomScanState* node_for(const engine::PassReport& pass, const PlanState& parent) {
  const engine::PassStatistics* measured = pass.statistics;
  const Actual actual = measured != nullptr ? Actual{1, measured->rows, measured->time} : Actual{};
  CustomScanState* node =
      make_node(kPassMethods, parent, actual, [pass, measured](ExplainState* out) {
        write_text("Gives", pass.output, out);
        if (!pass.stocks.empty()) write_text("For Each Of", pass.stocks, out);
        if (!pass.stocks.empty() && out->analyze && measured != nullptr) {
          write_count("Stocks", measured->stocks, out);
          if (measured->stocks_on_shards != 0)
            write_count("Stocks on Shards", measured->stocks_on_shards, out);
          if (measured->helpers != 0) {
            write_count("Helper Threads", measured->helpers, out);
            write_count("Stocks on Helpers", measured->stocks_on_helpers, out);
          }
        }
        write_steps(pass.steps, out);
      });
  node->custom_ps = add_sql_nodes(NIL, pass.steps, parent);
  return node;
}

}  // namespace

List* explain_answer(Answer& answer, const PlanState& node, ExplainState* out) {
  if (answer.plan() == nullptr) return NIL;
  const engine::PlanReport report = report_on(*answer.plan(), answer.statistics());
  write_steps(report.steps, out);
  List* children = add_sql_nodes(NIL, report.steps, node);
  const auto add = [&](CustomScanState* child) {
    children = call([&] { return lappend(children, child); });
  };
  for (Source* source : answer.database()->market().all_tables()) {
    const std::optional<SourceQueries> queries = source->queries();
    if (!queries) continue;
    add(make_node(kSqlMethods, node, {queries->runs, queries->rows, queries->time},
                  [sql = queries->sql, table = source->shape().table](ExplainState* state) {
                    write_text("Source", qualified_name(table), state);
                    write_subplan(sql, InvalidOid, state);
                  }));
  }
  for (const engine::PassReport& pass : report.passes) add(node_for(pass, node));
  return children;
}

}  // namespace mimsy::postgres
