// An answer, as a table, a chart, a summary, its SQL, or the reports of a backtest.
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { type Reply, request, type Statement } from "../api";
import type { Stock } from "../catalog";
import { Messages, Note } from "../messages";
import { counted, duration } from "../numbers";
import { type Task, useTask } from "../task";
import { Tabs } from "../widgets";
import { Chart } from "./chart";
import { shownReport, shownRows, shownSummary } from "./display";
import { Reading } from "./reading";
import { TableView } from "./table";

export interface Answer extends Reply {
  query: string;
}

const TABS = ["Table", "Chart", "Summary", "SQL"] as const;
type Tab = (typeof TABS)[number] | "Statistics" | "Trades" | "Orders" | "Sheet" | "Correlations";

/** By the kind of statement, where they are not the usual ones. The first is shown at first. */
const OTHER_TABS: Partial<Record<string, Tab[]>> = {
  backtest: ["Statistics", "Chart", "Table", "Trades", "Orders"],
  analyze: ["Sheet", "Table"],
  correlate: ["Correlations", "Table", "Chart"],
};

/** The tabs whose rows come from a function of their own, each with that function's name. */
const REPORTS: Partial<Record<Tab, string>> = {
  Summary: "summary",
  Statistics: "backtest",
  Trades: "trades",
  Orders: "orders",
  Sheet: "factor",
  Correlations: "correlations",
};

async function download(
  query: string,
  report: string | undefined,
  signal: AbortSignal,
): Promise<void> {
  const { csv } = await request(`${report ?? "rows"}.csv`, { query }, signal);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(csv, { type: "text/csv" }));
  link.download = report ? `mimsy-${report}.csv` : "mimsy.csv";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function Waiting({ task, label }: { task: Task<Reply>; label: string }): JSX.Element {
  if (task.failure) return <Messages failure={task.failure} />;
  return (
    <div class="toolbar">
      <button onClick={task.cancel}>Cancel</button>
      <span class="aside busy">{label}</span>
    </div>
  );
}

function Report({ task, statement }: { task: Task<Reply>; statement?: Statement }): JSX.Element {
  const isSummary = !OTHER_TABS[statement?.kind ?? ""];
  const table = useMemo(
    () => task.value && (isSummary ? shownSummary(task.value, statement) : shownReport(task.value)),
    [task.value],
  );
  if (table) return <TableView table={table} />;
  return <Waiting task={task} label={isSummary ? "Summarizing" : "Working"} />;
}

function Sql({ task }: { task: Task<Reply> }): JSX.Element {
  if (!task.value) return <Waiting task={task} label="Translating" />;
  return <pre class="sql">{task.value.rows[0][0]}</pre>;
}

function Views({
  answer,
  stocks,
  tab,
  onTab,
}: {
  answer: Answer;
  stocks: Stock[];
  tab: Tab;
  onTab: (tab: Tab) => void;
}): JSX.Element {
  const { query, rows, statement } = answer;
  const table = useMemo(() => shownRows(answer, stocks, statement), [answer]);
  const tasks: Partial<Record<Tab, Task<Reply>>> = {
    SQL: useTask(),
    Summary: useTask(),
    Statistics: useTask(),
    Trades: useTask(),
    Orders: useTask(),
    Sheet: useTask(),
    Correlations: useTask(),
  };
  const task = tasks[tab];
  const report = REPORTS[tab];
  const saving = useTask<void>();
  useEffect(() => {
    if (!task || task.value || task.running) return;
    task.start((signal) => request(report ?? "sql", { query }, signal));
  }, [tab]);
  const shown = (report && task?.value) || answer;
  const count = counted(shown.rows.length, "row");
  const empty = <p class="empty">No date meets the condition and has a value.</p>;
  return (
    <>
      <div class="bar">
        <Tabs names={OTHER_TABS[statement?.kind ?? ""] ?? TABS} current={tab} onChoose={onTab} />
        <span class="aside" role="status">
          {shown.truncated ? `The first ${count}` : count} in {duration(shown.milliseconds)}
        </span>
        {saving.running ? (
          <button class="busy" onClick={saving.cancel}>
            Cancel the download
          </button>
        ) : (
          <button onClick={() => saving.start((signal) => download(query, report, signal))}>
            Download CSV
          </button>
        )}
      </div>
      <Messages notices={answer.notices} failure={saving.failure} />
      {shown.truncated && (
        <Note
          kind="notice"
          message={`There are more than these ${count}. Download CSV gives them all.`}
        />
      )}
      {statement?.file && (
        <Note kind="notice" message="The workbench shows the graph, and writes no file." />
      )}
      {tab === "Table" && (rows.length ? <TableView table={table} /> : empty)}
      {tab === "Chart" && (rows.length ? <Chart table={answer} /> : empty)}
      {task &&
        (report ? <Report key={tab} task={task} statement={statement} /> : <Sql task={task} />)}
    </>
  );
}

export function Results(props: {
  answer: Answer;
  stocks: Stock[];
  stale?: boolean;
  onEdit: (text: string) => void;
}): JSX.Element {
  const { answer, stale } = props;
  const kind = answer.statement?.kind;
  // A tab that was chosen lasts until a statement of another kind comes.
  const [choice, setChoice] = useState<{ kind?: string; tab: Tab }>();
  const usual =
    OTHER_TABS[kind ?? ""]?.[0] ??
    (kind === "graph" ? "Chart" : kind === "summarize" ? "Summary" : "Table");
  const key = useMemo(() => ({}), [answer]);
  const text = answer.statement?.reading;
  const reading = text && <Reading text={text} onEdit={props.onEdit} />;
  if (kind === "command") {
    return (
      <div class={stale ? "notes stale" : "notes"}>
        {reading && <div class="card">{reading}</div>}
        <Note kind="success" message={`Done in ${duration(answer.milliseconds)}.`} />
        <Messages notices={answer.notices} />
      </div>
    );
  }
  return (
    <section
      class={stale ? "card results stale" : "card results"}
      aria-label="Results"
      aria-busy={stale}
    >
      {reading}
      <Views
        key={key}
        answer={answer}
        stocks={props.stocks}
        tab={choice && choice.kind === kind ? choice.tab : usual}
        onTab={(tab) => setChoice({ kind, tab })}
      />
    </section>
  );
}
