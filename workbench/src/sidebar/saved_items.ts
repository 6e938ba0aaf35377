// What the tab "Saved" lists, and what a click on each kind of thing does.
import { request } from "../api";
import { type Catalog, type Group, type NamedObject, quoted, spelled } from "../catalog";
import { counted } from "../numbers";
import type { SidebarProps } from "./list";
import type { KeptQuery } from "./queries";

export const SECTIONS = [
  "Queries",
  "Definitions",
  "Results and views",
  "Watches",
  "Groups and bands",
] as const;

export interface SavedItem {
  section: (typeof SECTIONS)[number];
  /** What it is, in a word or two. */
  noun: string;
  name: string;
  detail: string;
  title: string;
  onClick: () => void;
  button?: { verb: string; onClick: () => void };
  remove?: () => Promise<void>;
}

interface Context extends SidebarProps {
  onShowRows: (name: string) => void;
}

// A click does not run a kept query, since that may be a command.
function keptItem({ name, text, file }: KeptQuery, context: Context): SavedItem {
  return {
    section: "Queries",
    noun: "query",
    name,
    detail: text,
    title: `Put it in the editor. Its file is ${file}`,
    onClick: () => context.onEdit(text),
    button: { verb: "Run", onClick: () => context.onAsk(text) },
    remove: () => context.queries.remove(name),
  };
}

function groupItem({ name, column, size }: Group, context: Context): SavedItem {
  const word = spelled(name, context.catalog);
  return {
    section: "Groups and bands",
    noun: column || "group",
    name,
    detail: counted(size, "symbol"),
    title: "List its members",
    onClick: () => context.onAsk(`for each symbol in ${word} select close when date is latest`),
    button: { verb: "Insert", onClick: () => context.onInsert(word) },
  };
}

// The body of a definition that has parameters starts with them, and has its own "as".
function definitionOf({ kind, name, body }: NamedObject, catalog: Catalog): string {
  const head = `define ${kind === "portfolio property" ? "portfolio " : ""}${spelled(name, catalog)}`;
  return /^\(.*?\)\s*as\b/is.test(body) ? head + body : `${head} as ${body}`;
}

type Behaviour = Pick<SavedItem, "section" | "noun" | "detail" | "title" | "onClick">;

function ofResult({ name, body }: NamedObject, context: Context): Behaviour {
  const result = { section: "Results and views", noun: body } as const;
  if (body === "series") {
    const onClick = (): void => context.onAsk(`graph close of ${quoted(name)}`);
    return { ...result, detail: "Use it as a symbol", title: "Chart it", onClick };
  }
  if (body === "property") {
    const onClick = (): void => context.onAsk(`for each stock select ${quoted(name)} of stock`);
    return { ...result, detail: "A series for each stock", title: "List its values", onClick };
  }
  const detail = body === "view" ? "Always up to date" : "As it was saved";
  return { ...result, detail, title: "Show its rows", onClick: () => context.onShowRows(name) };
}

function behaviourOf(object: NamedObject, context: Context): Behaviour {
  const { kind, name, body } = object;
  const asking = (query: string) => (): void => context.onAsk(query);
  const latest = (series: string): string => `for each stock select ${series} when date is latest`;
  const word = spelled(name, context.catalog);
  const plain = { section: "Definitions", noun: kind, detail: body } as const;
  if (kind === "saved") return ofResult(object, context);
  if (kind === "watch")
    return { ...plain, section: "Watches", title: "Run its query", onClick: asking(body) };
  if (kind === "aggregate")
    return { ...plain, title: "Try it", onClick: asking(latest(`the 20 day ${word} of close`)) };
  const onEdit = (): void => context.onEdit(definitionOf(object, context.catalog));
  if (!/\bin\s+bands\s*\(/i.test(body))
    return { ...plain, title: "Put its definition in the editor", onClick: onEdit };
  return {
    section: "Groups and bands",
    noun: "bands",
    detail: body,
    title: "Show each stock's band",
    onClick: asking(latest(`close, ${word}`)),
  };
}

function objectItem(object: NamedObject, context: Context): SavedItem {
  const { kind, name, body } = object;
  const isWord = kind !== "watch" && !(kind === "saved" && ["table", "view"].includes(body));
  const insert = (): void => context.onInsert(spelled(name, context.catalog));
  return {
    name,
    ...behaviourOf(object, context),
    button: isWord ? { verb: "Insert", onClick: insert } : undefined,
    remove: async () =>
      void (await request("object.drop", { kind, name }).finally(context.onChange)),
  };
}

export function savedItems(context: Context): SavedItem[] {
  return [
    ...context.queries.kept.map((query) => keptItem(query, context)),
    ...context.catalog.objects.map((object) => objectItem(object, context)),
    ...context.catalog.groups.map((group) => groupItem(group, context)),
  ];
}
