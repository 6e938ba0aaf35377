// A table that draws only the rows in view, and sorts by the heading that is clicked.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Column, Row, Table } from "../api";
import { formatterFor, percentFormatterFor } from "../numbers";
import { LongList } from "../widgets";
import type { ShownTable } from "./display";

const SAMPLE_SIZE = 400;

interface Order {
  column: number;
  sign: 1 | -1;
}

function isNumeric({ type }: Column): boolean {
  return type === "float" || type === "integer";
}

// Cells with no value come last either way.
function sorted({ columns, rows }: Table, { column, sign }: Order): Row[] {
  const known = rows.filter((row) => row[column] !== null);
  const keys = known.map((row) =>
    isNumeric(columns[column]) ? Number(row[column]) : row[column]!,
  );
  const places = Uint32Array.from(keys.keys());
  places.sort((a, b) => (keys[a] < keys[b] ? -sign : keys[a] > keys[b] ? sign : a - b));
  return Array.from(places, (place) => known[place]).concat(
    rows.filter((row) => row[column] === null),
  );
}

// In the widths of a digit. Capitals are wider, and most small letters narrower.
function widthOf(text: string): number {
  const count = (letters: RegExp): number => text.match(letters)?.length ?? 0;
  return text.length + count(/[A-Zmw]/g) / 2 - count(/[fijlrt_.,]/g) / 3;
}

function layoutOf({
  columns,
  rows,
}: ShownTable): { show: (cell: string) => string; width: number }[] {
  const stride = Math.ceil(rows.length / SAMPLE_SIZE);
  const sample = rows.filter((_, i) => i % stride === 0);
  return columns.map((column, i) => {
    const cells = sample.flatMap((row) => row[i] ?? []);
    const format = column.percentFactor
      ? percentFormatterFor(cells.map(Number), column.percentFactor)
      : isNumeric(column) && formatterFor(cells.map(Number));
    const show = (cell: string): string => (format ? format(Number(cell)) : cell);
    const longest = Math.max(widthOf(column.name) + 1, ...cells.map((cell) => widthOf(show(cell))));
    return { show, width: Math.min(longest, 48) + 3 };
  });
}

export function TableView({ table }: { table: ShownTable }): JSX.Element {
  const [order, setOrder] = useState<Order>();
  const layout = useMemo(() => layoutOf(table), [table]);
  const rows = useMemo(() => (order ? sorted(table, order) : table.rows), [table, order]);
  const classes = table.columns.map((column) => (isNumeric(column) ? "numeric" : ""));

  function sortBy(column: number): void {
    if (order?.column !== column) return setOrder({ column, sign: 1 });
    setOrder(order.sign > 0 ? { column, sign: -1 } : undefined);
  }
  const heading = (
    <div role="row" class="heading">
      {table.columns.map(({ name }, i) => (
        <div
          role="columnheader"
          class={classes[i]}
          aria-sort={order?.column !== i ? "none" : order.sign > 0 ? "ascending" : "descending"}
        >
          <button title={name} onClick={() => sortBy(i)}>
            {name}
          </button>
        </div>
      ))}
    </div>
  );
  return (
    <div
      class="table"
      role="table"
      aria-rowcount={rows.length + 1}
      style={{ "--columns": layout.map(({ width }) => `${width}ch`).join(" ") }}
    >
      <LongList
        items={rows}
        rowHeight={26}
        heading={heading}
        row={(row, index) => (
          <div role="row" key={index} aria-rowindex={index + 2}>
            {row.map((cell, i) => (
              <div role="cell" class={classes[i]} title={cell ?? "No value"}>
                {cell === null ? "" : layout[i].show(cell)}
              </div>
            ))}
          </div>
        )}
      />
    </div>
  );
}
