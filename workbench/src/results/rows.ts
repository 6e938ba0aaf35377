// Fetches a table's rows a part at a time, as they come into view.
import { useMemo, useState } from "preact/hooks";
import { type Failure, failureOf, request, type Row } from "../api";

// As many as mimsy serve sends at once.
const ROWS_IN_PART = 200;

/** `rowAt` gives nothing until the row has come, and then its caller is drawn again. */
export function useRows(table: object): {
  rowAt: (place: number) => Row | undefined;
  failure?: Failure;
} {
  const parts = useMemo(() => new Map<number, Row[]>(), Object.values(table));
  const [{ failure }, setOutcome] = useState<{ failure?: Failure }>({});

  function rowAt(place: number): Row | undefined {
    const first = place - (place % ROWS_IN_PART);
    if (!parts.has(first)) {
      parts.set(first, []);
      request("rows", { ...table, first: String(first) }).then(
        ({ rows }) => {
          parts.set(first, rows);
          setOutcome({});
        },
        (error: unknown) => setOutcome({ failure: failureOf(error) }),
      );
    }
    return parts.get(first)?.[place - first];
  }
  return { rowAt, failure };
}
