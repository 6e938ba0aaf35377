// Turns an answer's rows, `[symbol,] [event, step,] date, value...`, into the lines of a chart.
import type { Row, Table } from "../api";

const MOST_LINES = 10;
export const SECONDS_A_DAY = 86400;

export interface Line {
  label: string;
  attribute: number;
  values: (number | null)[];
}

export interface Lines {
  /** What x is: a date in seconds, the step of a repeat, or the place of a symbol. */
  axis: "date" | "step" | "symbol";
  x: number[];
  nameOf: (x: number) => string;
  lines: Line[];
  caption: string;
}

export function symbolsOf({ columns, rows }: Table): string[] {
  return columns[0].name === "symbol" ? [...new Set(rows.map((row) => row[0] ?? ""))] : [];
}

function firstValueIn({ columns }: Table): number {
  return columns.findIndex(({ type }) => type === "float");
}

function attributesOf(table: Table): { names: string[]; caption: string } {
  const all = table.columns.slice(firstValueIn(table)).map(({ name }) => name);
  const caption = all.length > MOST_LINES ? `The first ${MOST_LINES} attributes. ` : "";
  return { names: all.slice(0, MOST_LINES), caption };
}

// A screen has one row for each symbol.
function bySymbol(table: Table): Lines {
  const { rows } = table;
  const first = firstValueIn(table);
  const { names, caption } = attributesOf(table);
  const lines = names.map((label, attribute) => {
    const cells = rows.map((row) => row[first + attribute]);
    return { label, attribute, values: cells.map((cell) => (cell === null ? null : Number(cell))) };
  });
  return { axis: "symbol", x: [...rows.keys()], nameOf: (x) => rows[x]?.[0] ?? "", lines, caption };
}

// A line for each attribute of each owner, or with no owners, of all the rows.
function means(
  table: Table,
  owners: string[],
  xOf: (row: Row) => number,
): Pick<Lines, "x" | "lines"> {
  const rows = owners.length ? table.rows.filter((row) => owners.includes(row[0]!)) : table.rows;
  const xs = rows.map(xOf);
  const x = [...new Set(xs)].sort((a, b) => a - b);
  const places = new Map(x.map((value, place) => [value, place]));

  function valuesOf(column: number, owner?: string): (number | null)[] {
    const sums = new Float64Array(x.length);
    const counts = new Uint32Array(x.length);
    rows.forEach((row, i) => {
      if (row[column] === null || (owner !== undefined && row[0] !== owner)) return;
      const place = places.get(xs[i])!;
      sums[place] += Number(row[column]);
      counts[place]++;
    });
    return Array.from(sums, (sum, place) => (counts[place] ? sum / counts[place] : null));
  }
  const { names } = attributesOf(table);
  const lines = (owners.length ? owners : [undefined]).flatMap((owner) =>
    names.map((name, attribute) => ({
      label: owner === undefined ? name : names.length > 1 ? `${owner} ${name}` : owner,
      attribute,
      values: valuesOf(firstValueIn(table) + attribute, owner),
    })),
  );
  return { x, lines };
}

/** For one symbol, or else for as many as fit. */
export function linesOf(table: Table, symbol?: string): Lines {
  const { names, caption } = attributesOf(table);
  const chosen = symbol === undefined ? [] : [symbol];
  const step = table.columns.findIndex(({ type }) => type === "integer");
  if (step >= 0) {
    return {
      ...means(table, chosen, (row) => Number(row[step])),
      axis: "step",
      nameOf: String,
      caption: `${caption}The mean of the events at each step.`,
    };
  }
  const all = symbol === undefined ? symbolsOf(table) : chosen;
  if (all.length > 1 && all.length === table.rows.length) return bySymbol(table);
  const owners = all.slice(0, Math.floor(MOST_LINES / names.length));
  const date = firstValueIn(table) - 1;
  const share =
    owners.length < all.length ? `Showing ${owners.length} of ${all.length} symbols.` : "";
  return {
    ...means(table, owners, (row) => Date.parse(row[date]!) / 1000),
    axis: "date",
    nameOf: (x) => new Date(x * 1000).toISOString().slice(0, 10),
    caption: caption + share,
  };
}
