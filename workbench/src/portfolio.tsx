// The portfolio editor. What is typed reaches the server as parameters, and never as Mimsy text.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { request } from "./api";
import { type Catalog, type Holding, namesOf } from "./catalog";
import { Messages } from "./messages";
import { useTask } from "./task";
import { Dialog } from "./widgets";

const BLANK: Holding = { symbol: "", shares: "", price: "", date: "" };
const FIELDS = [
  { field: "symbol", label: "Symbol", input: { required: true, list: "symbols" } },
  { field: "shares", label: "Shares", input: { required: true, type: "number", step: "any" } },
  { field: "price", label: "Price paid", input: { required: true, type: "number", step: "any" } },
  { field: "date", label: "Bought on (optional)", input: { type: "date" } },
] as const;

function creation(name: string, holdings: Holding[], replacing: boolean): object {
  const params: Record<string, string | number> = { name };
  const lots = holdings.map(({ symbol, shares, price, date }, i) => {
    params[`symbol${i}`] = symbol.trim();
    params[`shares${i}`] = Number(shares);
    params[`price${i}`] = Number(price);
    if (date) params[`date${i}`] = date;
    return `:symbol${i} :shares${i} :price${i}${date && ` on :date${i}`}`;
  });
  const query = `create portfolio :name (${lots.join(", ")})${replacing ? " replacing" : ""}`;
  return { query, params: JSON.stringify(params) };
}

export function PortfolioDialog(props: {
  name: string;
  catalog: Catalog;
  onChange: () => void;
  onClose: () => void;
}): JSX.Element {
  const [name, setName] = useState(props.name);
  const [holdings, setHoldings] = useState(props.catalog.portfolios.get(props.name) ?? [BLANK]);
  const [doubting, setDoubting] = useState(false);
  const saving = useTask<void>();
  const symbols = useMemo(
    () => namesOf(props.catalog, "symbol").map((symbol) => <option value={symbol} />),
    [props.catalog],
  );

  function send(command: object): void {
    saving.start(async (signal) => {
      await request("run", command, signal);
      props.onChange();
      props.onClose();
    });
  }
  function save(event: Event): void {
    event.preventDefault();
    send(creation(name, holdings, name === props.name));
  }
  function drop(): void {
    if (!doubting) return setDoubting(true);
    send({ query: "drop portfolio :name", params: JSON.stringify({ name: props.name }) });
  }
  function edit(index: number, change: Partial<Holding>): void {
    setHoldings((all) => all.map((old, i) => (i === index ? { ...old, ...change } : old)));
  }

  return (
    <Dialog title={props.name ? "Edit a portfolio" : "New portfolio"} onClose={props.onClose}>
      <form onSubmit={save}>
        <label>
          Name
          <input required autofocus value={name} onInput={(e) => setName(e.currentTarget.value)} />
        </label>
        <datalist id="symbols">{symbols}</datalist>
        <div class="holdings">
          {FIELDS.map(({ label }) => (
            <small>{label}</small>
          ))}
          <span />
          {holdings.map((holding, i) => (
            <>
              {FIELDS.map(({ field, label, input }) => (
                <input
                  {...input}
                  aria-label={`${label} ${i + 1}`}
                  value={holding[field]}
                  onInput={(event) => edit(i, { [field]: event.currentTarget.value })}
                />
              ))}
              <button
                type="button"
                class="quiet"
                aria-label={`Remove holding ${i + 1}`}
                disabled={holdings.length === 1}
                onClick={() => setHoldings(holdings.filter((_, other) => other !== i))}
              >
                ✕
              </button>
            </>
          ))}
        </div>
        <Messages failure={saving.failure} />
        <footer>
          <button type="button" onClick={() => setHoldings([...holdings, BLANK])}>
            Add a holding
          </button>
          <span class="aside">Negative shares are short.</span>
          {props.name && (
            <button type="button" class="danger" onClick={drop}>
              {doubting ? "Really delete" : "Delete"}
            </button>
          )}
          <button class="primary" disabled={saving.running}>
            {props.name && name !== props.name ? "Save a copy" : "Save"}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
