// The browser of symbols and portfolios.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type Catalog, spelled } from "./catalog";
import { counted } from "./numbers";
import { PortfolioDialog } from "./portfolio";
import { LongList, Tabs } from "./widgets";

interface Props {
  catalog: Catalog;
  onInsert: (text: string) => void;
  onAsk: (query: string) => void;
  onChange: () => void;
}

function Symbols({ catalog, onInsert, onAsk }: Props): JSX.Element {
  const [filter, setFilter] = useState("");
  const stocks = useMemo(() => {
    const wanted = filter.trim().toLowerCase();
    return catalog.stocks.filter((s) => `${s.symbol} ${s.name}`.toLowerCase().includes(wanted));
  }, [catalog, filter]);
  return (
    <>
      <input
        type="search"
        aria-label="Find a symbol"
        placeholder={`Search ${counted(catalog.stocks.length, "symbol")}`}
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      <LongList
        items={stocks}
        rowHeight={46}
        row={({ symbol, name, first, last, days }) => (
          <div class="entry" key={symbol}>
            <button
              title={`Chart its ${counted(days, "day")}`}
              onClick={() => onAsk(`graph close of ${spelled(symbol, catalog)}`)}
            >
              <span>
                <strong>{symbol}</strong> {name}
              </span>
              <small>{first ? `${first} to ${last}` : "No prices"}</small>
            </button>
            <button
              class="quiet"
              aria-label={`Insert ${symbol}`}
              onClick={() => onInsert(spelled(symbol, catalog))}
            >
              Insert
            </button>
          </div>
        )}
      />
    </>
  );
}

function Portfolios({ catalog, onAsk, onChange }: Props): JSX.Element {
  // The empty name is a new portfolio's.
  const [editing, setEditing] = useState<string>();
  const portfolios = useMemo(() => [...catalog.portfolios], [catalog]);
  function chart(name: string): void {
    const of = `of ${spelled(name, catalog)}`;
    onAsk(`graph portfolio value ${of} as value, portfolio position ${of} as position`);
  }
  return (
    <>
      <button onClick={() => setEditing("")}>New portfolio…</button>
      <LongList
        items={portfolios}
        rowHeight={46}
        row={([name, holdings]) => (
          <div class="entry" key={name}>
            <button title="Chart it" onClick={() => chart(name)}>
              <strong>{name}</strong>
              <small>{counted(holdings.length, "holding")}</small>
            </button>
            <button class="quiet" aria-label={`Edit ${name}`} onClick={() => setEditing(name)}>
              Edit
            </button>
          </div>
        )}
      />
      {editing !== undefined && (
        <PortfolioDialog
          name={editing}
          catalog={catalog}
          onChange={onChange}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}

const TABS = ["Symbols", "Portfolios"] as const;

export function Sidebar(props: Props): JSX.Element {
  const [tab, setTab] = useState<(typeof TABS)[number]>("Symbols");
  return (
    <aside>
      <Tabs names={TABS} current={tab} onChoose={setTab} />
      {tab === "Symbols" ? <Symbols {...props} /> : <Portfolios {...props} />}
    </aside>
  );
}
