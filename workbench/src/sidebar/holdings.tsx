// The rows of the portfolio editor, and what may be typed in them.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type Catalog, type Holding, namesOf } from "../catalog";
import { once } from "../widgets";

export const BLANK_HOLDING: Holding = { symbol: "", shares: "", price: "", date: "" };

const NUMBER = {
  pattern: /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/i,
  advice: "Write a number with a point and no commas, such as 1250 or 12.50.",
};

// The fields are plain text, since a browser's own would drop a comma or take 15 for a year.
const FIELDS = [
  { field: "symbol", label: "Symbol", pattern: /./, advice: "Name a stock.", list: "symbols" },
  { field: "shares", label: "Shares", ...NUMBER },
  { field: "price", label: "Price paid", ...NUMBER },
  {
    field: "date",
    label: "Bought on (optional)",
    pattern: /^([1-9]\d{3}-\d\d?-\d\d?)?$/,
    advice: "Write the year in full, then the month and the day, such as 2015-06-01.",
    placeholder: "YYYY-MM-DD",
  },
] as const;

export interface Mistake {
  message: string;
  hint: string;
}

export function firstMistake(holdings: Holding[]): Mistake | undefined {
  for (const [i, holding] of holdings.entries()) {
    for (const { field, pattern, advice } of FIELDS) {
      const typed = holding[field].trim();
      if (pattern.test(typed)) continue;
      const problem = typed ? `has "${typed}" for its` : "has no";
      return { message: `Holding ${i + 1} ${problem} ${field}.`, hint: advice };
    }
  }
}

export function Holdings(props: {
  holdings: Holding[];
  catalog: Catalog;
  /** Whether to outline the fields that are wrong. */
  checked: boolean;
  onChange: (holdings: Holding[]) => void;
}): JSX.Element {
  const { holdings, onChange } = props;
  const symbols = useMemo(
    () => namesOf(props.catalog, "symbol").map((symbol) => <option value={symbol} />),
    [props.catalog],
  );
  function edit(index: number, change: Partial<Holding>): void {
    onChange(holdings.map((old, i) => (i === index ? { ...old, ...change } : old)));
  }
  return (
    <div class="holdings">
      <datalist id="symbols">{symbols}</datalist>
      {FIELDS.map(({ label }) => (
        <small>{label}</small>
      ))}
      <span />
      {holdings.map((holding, i) => (
        <>
          {FIELDS.map((column) => (
            <input
              aria-label={`${column.label} ${i + 1}`}
              aria-invalid={props.checked && !column.pattern.test(holding[column.field].trim())}
              list={"list" in column ? column.list : undefined}
              placeholder={"placeholder" in column ? column.placeholder : undefined}
              value={holding[column.field]}
              onInput={(event) => edit(i, { [column.field]: event.currentTarget.value })}
            />
          ))}
          <button
            type="button"
            class="quiet"
            aria-label={`Remove holding ${i + 1}`}
            onClick={once(() => onChange(holdings.filter((_, other) => other !== i)))}
          >
            ✕
          </button>
        </>
      ))}
    </div>
  );
}
