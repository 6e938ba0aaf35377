// Turns an answer's rows, `[symbol,] [event, step,] date, value...`, into the lines of a chart.
import type { Table } from "../api";

export const MOST_LINES = 10;

export interface Line {
  label: string;
  attribute: number;
  values: (number | null)[];
}

export interface Lines {
  /** Whether x is the step of a repeat. Otherwise it is the date, in seconds. */
  byStep: boolean;
  x: number[];
  lines: Line[];
  caption: string;
}

export function symbolsOf({ columns, rows }: Table): string[] {
  return columns[0].name === "symbol" ? [...new Set(rows.map((row) => row[0] ?? ""))] : [];
}

/** With a repeat, a line is the mean over the events. With no symbol, it has as many as fit. */
export function linesOf(table: Table, symbol?: string): Lines {
  const { columns } = table;
  const firstValue = columns.findIndex(({ type }) => type === "float");
  const step = columns.findIndex(({ type }) => type === "integer");
  const byStep = step >= 0;
  const names = columns.slice(firstValue).map(({ name }) => name);
  const attributes = names.slice(0, MOST_LINES);
  const all = symbolsOf(table);
  const fitting = byStep ? [] : all.slice(0, Math.floor(MOST_LINES / attributes.length));
  const symbols = symbol === undefined ? fitting : [symbol];

  const rows = symbols.length ? table.rows.filter((row) => symbols.includes(row[0]!)) : table.rows;
  const xs = rows.map((row) =>
    byStep ? Number(row[step]) : Date.parse(row[firstValue - 1]!) / 1000,
  );
  const x = [...new Set(xs)].sort((a, b) => a - b);
  const places = new Map(x.map((value, place) => [value, place]));

  function means(column: number, owner?: string): (number | null)[] {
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
  const lines = (symbols.length ? symbols : [undefined]).flatMap((owner) =>
    attributes.map((name, attribute) => ({
      label: owner === undefined ? name : names.length > 1 ? `${owner} ${name}` : owner,
      attribute,
      values: means(firstValue + attribute, owner),
    })),
  );
  const caption = [
    byStep && "The mean of the events at each step.",
    names.length > MOST_LINES && `The first ${MOST_LINES} attributes.`,
    !byStep &&
      !symbol &&
      symbols.length < all.length &&
      `The first ${symbols.length} of ${all.length} symbols.`,
  ];
  return { byStep, x, lines, caption: caption.filter(Boolean).join(" ") };
}
