// What the database holds: its words, symbols and portfolios.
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

export interface Catalog {
  database: string;
  /** By their kind in mimsy.names. */
  names: Map<string, string[]>;
  stocks: Stock[];
  portfolios: Map<string, Holding[]>;
}

export const NO_CATALOG: Catalog = {
  database: "",
  names: new Map(),
  stocks: [],
  portfolios: new Map(),
};

async function textRows(action: string): Promise<string[][]> {
  return (await request(action)).rows.map((row) => row.map((cell) => cell ?? ""));
}

function grouped<T>(rows: string[][], item: (cells: string[]) => T): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const [key, ...cells] of rows) {
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item(cells));
  }
  return groups;
}

export async function fetchCatalog(): Promise<Catalog> {
  const [[database]] = await textRows("database");
  const [names, symbols, holdings] = await Promise.all(
    ["names", "symbols", "holdings"].map(textRows),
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
    portfolios: grouped(holdings, ([symbol, shares, price, date]) => ({
      symbol,
      shares,
      price,
      date,
    })),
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
