// A table that draws only the rows in view. mimsy serve holds them all, and sorts them.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Column, Row } from "../api";
import { Messages, Note } from "../messages";
import { counted, formatterFor, percentFormatterFor } from "../numbers";
import { LongList } from "../widgets";
import { MEANINGS } from "./meanings";
import { useRows } from "./rows";

// A browser cannot scroll through many more.
const MOST_ROWS = 250_000;

export interface Outline {
  /** A column's numbers are multiplied by its factor, unless that is 0, and shown as percentages. */
  columns: (Column & { percentFactor: number })[];
  count: number;
  /** It has the widest cell of each column. */
  sample: Row[];
}

function isNumeric({ type }: Column): boolean {
  return type === "float" || type === "integer";
}

// In the widths of a digit. Capitals are wider, and most small letters narrower.
function widthOf(text: string): number {
  const count = (letters: RegExp): number => text.match(letters)?.length ?? 0;
  return text.length + count(/[A-Zmw]/g) / 2 - count(/[fijlrt_.,]/g) / 3;
}

function layoutOf({
  columns,
  sample,
}: Outline): { show: (cell: string) => string; width: number }[] {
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

function Glossary({ columns }: Outline): JSX.Element {
  return (
    <p class="glossary">
      {columns
        .filter(({ name }) => MEANINGS.has(name))
        .map(({ name }) => (
          <span>
            <strong>{name}</strong>: {MEANINGS.get(name)}.{" "}
          </span>
        ))}
    </p>
  );
}

export function TableView(props: {
  outline: Outline;
  answer?: string;
  report?: string;
  /** The column to sort by, counted from 1, and negative to go down. With 0 it is the query's order. */
  sort: number;
  onSort: (sort: number) => void;
}): JSX.Element {
  const { outline, answer, report, sort } = props;
  const { columns, count } = outline;
  const layout = useMemo(() => layoutOf(outline), [outline]);
  const places = useMemo(() => [...Array(Math.min(count, MOST_ROWS)).keys()], [count, sort]);
  const { rowAt, failure } = useRows({ answer, report, sort: String(sort) });
  const classes = columns.map((column) => (isNumeric(column) ? "numeric" : ""));

  const heading = (
    <div role="row" class="heading">
      {columns.map(({ name }, i) => (
        <div
          role="columnheader"
          class={classes[i]}
          aria-sort={Math.abs(sort) !== i + 1 ? "none" : sort > 0 ? "ascending" : "descending"}
        >
          <button
            title={(report !== "rows" && MEANINGS.get(name)) || name}
            onClick={() => props.onSort(sort === i + 1 ? -sort : sort === -i - 1 ? 0 : i + 1)}
          >
            {name}
          </button>
        </div>
      ))}
    </div>
  );
  function line(place: number): JSX.Element {
    const row = rowAt(place);
    return (
      <div role="row" key={place} aria-rowindex={row && place + 2}>
        {row?.map((cell, i) => (
          <div role="cell" class={classes[i]} title={cell ?? "No value"}>
            {cell === null ? "" : layout[i].show(cell)}
          </div>
        ))}
      </div>
    );
  }
  return (
    <>
      {failure && <Messages failure={failure} />}
      {count > MOST_ROWS && (
        <Note
          kind="notice"
          message={`The table scrolls through the first ${counted(MOST_ROWS, "row")}. Sorting, the chart and CSV use them all.`}
        />
      )}
      <div
        class="table"
        role="table"
        aria-rowcount={count + 1}
        style={{ "--columns": layout.map(({ width }) => `${width}ch`).join(" ") }}
      >
        <LongList items={places} rowHeight={26} heading={heading} row={line} />
      </div>
      {report === "summary" && <Glossary {...outline} />}
    </>
  );
}
