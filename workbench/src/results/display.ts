// What the table shows that is not in the rows: percentages, and the names of stocks.
import type { Column, Statement, Table } from "../api";
import type { Stock } from "../catalog";

export interface ShownColumn extends Column {
  /** What to multiply its numbers by to show them as percentages. */
  percentFactor?: number;
}

export interface ShownTable extends Table {
  columns: ShownColumn[];
}

type Cell = string | null;

const IN_UNIT_OF_VALUES = ["mean", "median", "stdev", "min", "max", "baseline"];

function percentFactorsOf(statement?: Statement): (number | undefined)[] {
  const units = statement?.units.split(",") ?? [];
  return units.map((unit) => (unit === "fraction" ? 100 : unit === "percentage" ? 1 : undefined));
}

function withNames({ columns, rows }: ShownTable, stocks: Stock[]): ShownTable {
  const names = new Map(stocks.flatMap(({ symbol, name }) => (name ? [[symbol, name]] : [])));
  if (!rows.some(([symbol]) => names.has(symbol!))) return { columns, rows };
  return {
    columns: [columns[0], { name: "name", type: "text" }, ...columns.slice(1)],
    rows: rows.map(([symbol, ...cells]) => [symbol, names.get(symbol!) ?? null, ...cells]),
  };
}

export function shownRows(table: Table, stocks: Stock[], statement?: Statement): ShownTable {
  // The attributes are the last columns.
  const factors = percentFactorsOf(statement);
  const first = table.columns.length - factors.length;
  const columns = table.columns.map((column, i) => ({
    ...column,
    percentFactor: factors[i - first],
  }));
  const shown = { columns, rows: table.rows };
  return statement?.hasSymbols ? withNames(shown, stocks) : shown;
}

/** Leaves out each column whose cells are all idle. */
function shownTable(
  { columns, rows }: Table,
  isIdle: (name: string, cell: Cell) => boolean,
  factorOf: (name: string) => number | undefined,
): ShownTable {
  const kept = columns.flatMap(({ name }, i) =>
    rows.length > 0 && rows.every((row) => isIdle(name, row[i])) ? [] : [i],
  );
  return {
    columns: kept.map((i) => ({ ...columns[i], percentFactor: factorOf(columns[i].name) })),
    rows: rows.map((row) => kept.map((i) => row[i])),
  };
}

/** Leaves out the key and the step of a query that has none. */
export function shownSummary(table: Table, statement?: Statement): ShownTable {
  // All the attributes share the columns, so their unit counts only if they all have it.
  const factors = percentFactorsOf(statement);
  const shared = new Set(factors).size === 1 ? factors[0] : undefined;
  const factorOf = (name: string): number | undefined =>
    name === "pct_positive" ? 1 : IN_UNIT_OF_VALUES.includes(name) ? shared : undefined;
  const isIdle = (name: string, cell: Cell): boolean =>
    (name === "key" && cell === null) || (name === "step" && cell === "0");
  return shownTable(table, isIdle, factorOf);
}

const RATES =
  "total_return cagr volatility max_drawdown exposure win_rate benchmark_cagr alpha deflated_sharpe";

/** For a backtest's statistics, trades or orders. It leaves out the columns that are always empty. */
export function shownReport(table: Table): ShownTable {
  return shownTable(
    table,
    (_, cell) => cell === null || cell === "{}",
    (name) => (RATES.split(" ").includes(name) ? 100 : undefined),
  );
}
