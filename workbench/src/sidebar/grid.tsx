// A plain table of an action's rows, for a ledger or a saved result.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { request, type Table } from "../api";
import { formatterFor } from "../numbers";
import { type Task, useTask } from "../task";

const ROWS_AT_ONCE = 200;

/** Asks for the rows of what has that name, and again whenever `occasion` changes. */
export function useRows(action: string, name: string, occasion?: string): Task<Table> {
  const task = useTask<Table>();
  useEffect(
    () => task.start((signal) => request(action, { name }, signal)),
    [action, name, occasion],
  );
  return task;
}

export function money(value: number): string {
  const cents = Math.abs(value) < 0.005 ? 0 : value;
  return cents.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
}

function price(value: number): string {
  const maximumFractionDigits = Math.abs(value) < 1 ? 8 : 4;
  return value.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits });
}

const FORMATS = { money, price, profit: money };

export function signOf(profit: number): string {
  return profit >= 0.005 ? "gain" : profit <= -0.005 ? "loss" : "";
}

/** Columns that have no values are left out. */
export function Grid(props: {
  table: Table;
  label: string;
  /** The columns that hold money. Those of profits are coloured by their sign. */
  kinds?: Record<string, keyof typeof FORMATS>;
}): JSX.Element {
  const { rows } = props.table;
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  const columns = props.table.columns
    .map(({ name, type }, i) => {
      const kind = props.kinds?.[name];
      const sample = rows.slice(0, ROWS_AT_ONCE).map((row) => Number(row[i]));
      const format = type === "text" ? undefined : kind ? FORMATS[kind] : formatterFor(sample);
      return { name, i, kind, format };
    })
    .filter(({ i }) => rows.some((row) => row[i] !== null));
  function cell(text: string | null, { kind, format }: (typeof columns)[number]): JSX.Element {
    if (text === null || !format) return <td>{text}</td>;
    return (
      <td class={`numeric ${kind === "profit" ? signOf(Number(text)) : ""}`}>
        {format(Number(text))}
      </td>
    );
  }
  if (rows.length === 0) return <p class="nothing">There are no rows.</p>;
  return (
    <div class="grid" tabIndex={0}>
      <table aria-label={props.label}>
        <thead>
          <tr>
            {columns.map(({ name, format }) => (
              <th class={format && "numeric"}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row) => (
            <tr>{columns.map((column) => cell(row[column.i], column))}</tr>
          ))}
        </tbody>
      </table>
      {rows.length > shown && (
        <button class="quiet" onClick={() => setShown(shown * 2)}>
          Show more
        </button>
      )}
    </div>
  );
}
