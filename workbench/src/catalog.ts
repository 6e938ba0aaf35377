// What the database holds: its words, its symbols, and all that has been saved in it.
import { request } from "./api";

export interface Stock {
  symbol: string;
  first: string;
  last: string;
  days: number;
  name: string;
}

export interface Holding {
  symbol: string;
  shares: string;
  price: string;
  date: string;
}

export interface Portfolio {
  name: string;
  currency: string;
  /** The length of its ledger. */
  lines: number;
  /** It differs after any change to the portfolio. */
  version: string;
  holdings: Holding[];
}

export interface Group {
  name: string;
  /** The column of the master in which it is a value, or empty for a list of members. */
  column: string;
  size: number;
}

export interface NamedObject {
  kind: "definition" | "portfolio property" | "aggregate" | "saved" | "watch";
  name: string;
  /** Its text, or for a saved result, "table", "view", "series" or "property". */
  body: string;
}

export interface Catalog {
  database: string;
  /** By their kind in mimsy.names. */
  names: Map<string, string[]>;
  stocks: Stock[];
  /** The symbols that have only splits, dividends, fundamentals or macro data. */
  unpriced: string[];
  portfolios: Map<string, Portfolio>;
  groups: Group[];
  objects: NamedObject[];
}

export const NO_CATALOG: Catalog = {
  database: "",
  names: new Map(),
  stocks: [],
  unpriced: [],
  portfolios: new Map(),
  groups: [],
  objects: [],
};

/** An action's rows, with an empty string for NULL. */
export async function textRows(
  action: string,
  body = {},
  signal?: AbortSignal,
): Promise<string[][]> {
  return (await request(action, body, signal)).rows.map((row) => row.map((cell) => cell ?? ""));
}

function grouped<T>(rows: string[][], item: (cells: string[]) => T): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const [key, ...cells] of rows) {
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item(cells));
  }
  return groups;
}

// There is a row for each holding, and one with no symbol for a portfolio that has none.
function portfolioOf(name: string, rows: string[][]): Portfolio {
  const [[currency, lines, version]] = rows;
  const holdings = rows
    .map(([, , , symbol, shares, price, date]) => ({ symbol, shares, price, date }))
    .filter(({ symbol }) => symbol);
  return { name, currency, lines: Number(lines), version, holdings };
}

export async function fetchCatalog(): Promise<Catalog> {
  const [[database]] = await textRows("database");
  const [names, symbols, unpriced, portfolios, groups, objects] = await Promise.all(
    ["names", "symbols", "symbols.unpriced", "portfolios", "groups", "objects"].map((action) =>
      textRows(action),
    ),
  );
  return {
    database,
    names: grouped(names, ([name]) => name),
    stocks: symbols.map(([symbol, first, last, days, name]) => ({
      symbol,
      first,
      last,
      days: Number(days),
      name,
    })),
    unpriced: unpriced.flat(),
    portfolios: new Map(
      [...grouped(portfolios, (row) => row)].map(([name, rows]) => [name, portfolioOf(name, rows)]),
    ),
    groups: groups.map(([name, column, size]) => ({ name, column, size: Number(size) })),
    objects: objects.map(([kind, name, body]) => ({ kind, name, body }) as NamedObject),
  };
}

export function namesOf(catalog: Catalog, kind: string): string[] {
  return catalog.names.get(kind) ?? [];
}

export function quoted(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

/** A name as it is written in a query. */
export function spelled(name: string, catalog: Catalog): string {
  const isWord = /^\^?[a-z_][\w.]*$/i.test(name);
  return isWord && !namesOf(catalog, "keyword").includes(name.toLowerCase()) ? name : quoted(name);
}

/** A symbol where it may stand alone, and so could be read as a property or another word. */
export function spelledSymbol(symbol: string, catalog: Catalog): string {
  const word = symbol.toLowerCase();
  const isTaken = [...catalog.names].some(
    ([kind, names]) =>
      kind !== "symbol" && kind !== "group" && names.some((name) => name.toLowerCase() === word),
  );
  return isTaken ? quoted(symbol) : spelled(symbol, catalog);
}
