// The sidebar's tab of portfolios.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type Catalog, type Portfolio, spelled } from "../catalog";
import { counted } from "../numbers";
import { useRemembered } from "../remembered";
import { Entry, EntryButton, SearchedList, type SidebarProps } from "./list";
import { NEW_PORTFOLIO, PortfolioDialog } from "./portfolio_dialog";
import { useSearch } from "./search";

export function chartOf(portfolio: string, catalog: Catalog): string {
  const of = `of ${spelled(portfolio, catalog)}`;
  return `graph portfolio value ${of} as value, portfolio position ${of} as profit`;
}

function contentsOf({ holdings, lines, currency }: Portfolio): string {
  return [
    (holdings.length > 0 || lines === 0) && counted(holdings.length, "holding"),
    lines > 0 && `ledger of ${counted(lines, "line")}`,
    currency && `in ${currency}`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function Portfolios({ catalog, onAsk, onChange }: SidebarProps): JSX.Element {
  const [search, setSearch] = useRemembered("portfolio search", "");
  const portfolios = useMemo(() => [...catalog.portfolios.values()], [catalog]);
  const found = useSearch(portfolios, search, ({ name, holdings }) => [
    name,
    holdings.map(({ symbol }) => symbol).join(" "),
  ]);
  const [editing, setEditing] = useState<Portfolio>();
  return (
    <SearchedList
      label="Find a portfolio"
      placeholder={`Search ${counted(portfolios.length, "portfolio")}`}
      search={search}
      onSearch={setSearch}
      found={found}
      empty="Type your holdings into a new one, or drop a broker's file of trades on the page."
      row={(portfolio) => (
        <Entry
          key={portfolio.name}
          headline={<strong>{portfolio.name}</strong>}
          detail={contentsOf(portfolio)}
          title="Chart its value and profit"
          onClick={() => onAsk(chartOf(portfolio.name, catalog))}
        >
          <EntryButton verb="Edit" object={portfolio.name} onClick={() => setEditing(portfolio)} />
        </Entry>
      )}
    >
      <button onClick={() => setEditing(NEW_PORTFOLIO)}>New portfolio…</button>
      {editing && (
        <PortfolioDialog
          key={editing.version}
          portfolio={editing}
          catalog={catalog}
          onChange={onChange}
          onReopen={setEditing}
          onClose={() => setEditing(undefined)}
        />
      )}
    </SearchedList>
  );
}
