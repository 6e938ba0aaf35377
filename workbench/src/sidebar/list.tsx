// What the sidebar's tabs share: a search, and a list of entries with their buttons.
import type { ComponentChildren, JSX } from "preact";
import type { Catalog } from "../catalog";
import { LongList, once } from "../widgets";
import type { Queries } from "./queries";

export interface SidebarProps {
  catalog: Catalog;
  queries: Queries;
  onInsert: (word: string) => void;
  /** Puts a text in the editor, and does not run it. */
  onEdit: (text: string) => void;
  onAsk: (query: string) => void;
  /** Something in the database has been changed. */
  onChange: () => void;
}

export function SearchedList<T>(props: {
  label: string;
  placeholder: string;
  search: string;
  onSearch: (search: string) => void;
  found: T[];
  row: (item: T) => JSX.Element;
  rowHeight?: number;
  /** What to say while there is nothing to search. */
  empty: string;
  /** What goes between the search and the list. */
  children?: ComponentChildren;
}): JSX.Element {
  const { search, found } = props;
  return (
    <>
      <input
        type="search"
        aria-label={props.label}
        placeholder={props.placeholder}
        value={search}
        onInput={(event) => props.onSearch(event.currentTarget.value)}
      />
      {props.children}
      {found.length === 0 && (
        <p class="nothing">{search.trim() ? "Nothing fits that search." : props.empty}</p>
      )}
      <LongList items={found} subject={search} rowHeight={props.rowHeight ?? 46} row={props.row} />
    </>
  );
}

export function Entry(props: {
  headline: ComponentChildren;
  detail: string;
  title: string;
  onClick: () => void;
  /** Its small buttons. */
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="entry">
      <button title={props.title} onClick={once(props.onClick)}>
        <span>{props.headline}</span>
        <small>{props.detail}</small>
      </button>
      {props.children}
    </div>
  );
}

/** It shows its verb or a sign for that, and is known to a screen reader by its object too. */
export function EntryButton(props: {
  verb: string;
  object: string;
  sign?: string;
  onClick: () => void;
}): JSX.Element {
  const label = `${props.verb} ${props.object}`;
  return (
    <button class="quiet" aria-label={label} title={label} onClick={once(props.onClick)}>
      {props.sign ?? props.verb}
    </button>
  );
}
