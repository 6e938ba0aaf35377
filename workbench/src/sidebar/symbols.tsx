// The sidebar's tab of symbols.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type Catalog, quoted, spelled, spelledSymbol, type Stock, textRows } from "../catalog";
import { Messages } from "../messages";
import { counted } from "../numbers";
import { useRemembered } from "../remembered";
import { useTask } from "../task";
import { Entry, EntryButton, SearchedList, type SidebarProps } from "./list";
import { useSearch } from "./search";
import { SymbolDialog } from "./symbol_dialog";

const BARS = ["open", "high", "low", "close", "volume"];

/** The symbol's bars, or if it has none, the first few properties that it has values for. */
async function chartOf(symbol: string, catalog: Catalog, signal: AbortSignal): Promise<string> {
  const known = (await textRows("symbol.properties", { symbol }, signal)).flat();
  const bars = BARS.filter((bar) => known.some((name) => name.toLowerCase() === bar));
  const others = known.slice(0, BARS.length).map(quoted);
  const properties = [bars, others].find((some) => some.length > 0) ?? ["close"];
  return `graph ${properties.map((name) => `${name} of ${spelled(symbol, catalog)}`).join(", ")}`;
}

export function Symbols({ catalog, onInsert, onAsk, onChange }: SidebarProps): JSX.Element {
  const [search, setSearch] = useRemembered("symbol search", "");
  const stocks = useMemo(
    () => [
      ...catalog.stocks,
      ...catalog.unpriced.map((symbol) => ({ symbol, name: "", first: "", last: "", days: 0 })),
    ],
    [catalog],
  );
  const found = useSearch(stocks, search, ({ symbol, name }) => [symbol, name]);
  const [editing, setEditing] = useState<Stock>();
  const charting = useTask<void>();

  function row(stock: Stock): JSX.Element {
    const { symbol, name, first, last } = stock;
    return (
      <Entry
        key={symbol}
        headline={
          <>
            <strong>{symbol}</strong> {name}
          </>
        }
        detail={first ? `${first} to ${last}` : "No prices"}
        title={`Chart ${name || symbol}`}
        onClick={() =>
          charting.start(async (signal) => onAsk(await chartOf(symbol, catalog, signal)))
        }
      >
        <EntryButton
          verb="Insert"
          object={symbol}
          onClick={() => onInsert(spelledSymbol(symbol, catalog))}
        />
        <EntryButton
          verb="Rename or remove"
          object={symbol}
          sign="⋯"
          onClick={() => setEditing(stock)}
        />
      </Entry>
    );
  }

  return (
    <SearchedList
      label="Find a symbol"
      placeholder={`Search ${counted(stocks.length, "symbol")}`}
      search={search}
      onSearch={setSearch}
      found={found}
      row={row}
      empty="The symbols that you load are listed here."
    >
      {!charting.failure?.reason.lost && <Messages failure={charting.failure} />}
      {editing && (
        <SymbolDialog stock={editing} onChange={onChange} onClose={() => setEditing(undefined)} />
      )}
    </SearchedList>
  );
}
