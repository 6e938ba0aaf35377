// The tabs that each kind of answer has. The first is shown at first.
import type { Statement } from "./answer";

export interface View {
  name: string;
  shows: "table" | "chart" | "sql";
  /** The SQL function whose rows it shows or downloads. */
  report?: string;
  /** If the chart has just its panels, or just its heat maps. */
  only?: "panels" | "maps";
  /** Whether small tables stand beside the chart. */
  hasExhibits?: boolean;
}

const table = (name: string, report: string): View => ({ name, shows: "table", report });
const CHART: View = { name: "Chart", shows: "chart" };
const ROWS = table("Table", "rows");
const SUMMARY = table("Summary", "summary");
const SQL: View = { name: "SQL", shows: "sql" };

function viewsOfBacktest({ hasSymbols, isSweep }: Statement): View[] {
  const overview: View = { ...CHART, name: "Overview", only: "panels", hasExhibits: !hasSymbols };
  return [
    ...(hasSymbols && isSweep ? [] : [overview]),
    ...(isSweep ? [{ ...CHART, name: "Sweep", only: "maps" } as const] : []),
    table("Statistics", "backtest"),
    table("Equity", "rows"),
    table("Trades", "trades"),
    table("Orders", "orders"),
  ];
}

export function viewsOf(statement: Statement): View[] {
  switch (statement.kind) {
    case "graph":
      return [CHART, ROWS, SUMMARY, SQL];
    case "summarize":
      return [SUMMARY, CHART, ROWS, SQL];
    case "analyze":
      return [{ ...CHART, name: "Sheet", hasExhibits: true }, table("Scores", "factor"), ROWS];
    case "correlate":
      return [table("Correlations", "correlations"), CHART, ROWS];
    case "backtest":
      return viewsOfBacktest(statement);
    default:
      return [ROWS, CHART, SUMMARY, SQL];
  }
}
