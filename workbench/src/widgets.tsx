// The small parts that several panels use: tabs, a dialog, and a list that draws only what shows.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export function Tabs<Name extends string>(props: {
  names: readonly Name[];
  current: Name;
  onChoose: (name: Name) => void;
}): JSX.Element {
  return (
    <div class="tabs" role="tablist">
      {props.names.map((name) => (
        <button
          role="tab"
          aria-selected={name === props.current}
          onClick={() => props.onChoose(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

export function Dialog(props: {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={props.title} onClose={props.onClose}>
      <header>
        <h2>{props.title}</h2>
        <button class="quiet" aria-label="Close" onClick={props.onClose}>
          ✕
        </button>
      </header>
      {props.children}
    </dialog>
  );
}

const SPARE_ROWS = 8;

export function LongList<T>(props: {
  items: T[];
  rowHeight: number;
  row: (item: T, index: number) => JSX.Element;
  heading?: JSX.Element;
}): JSX.Element {
  const { items, rowHeight } = props;
  const frame = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  useLayoutEffect(() => frame.current?.scrollTo({ top: 0 }), [items]);
  const first = Math.max(0, Math.floor(top / rowHeight) - SPARE_ROWS);
  const count = Math.ceil(Math.max(screen.height, innerHeight) / rowHeight) + 2 * SPARE_ROWS;
  return (
    <div
      class="long-list"
      ref={frame}
      tabIndex={0}
      onScroll={(event) => setTop(event.currentTarget.scrollTop)}
    >
      {props.heading}
      <div
        style={{
          height: items.length * rowHeight,
          paddingTop: Math.min(first, items.length) * rowHeight,
          "--row-height": `${rowHeight}px`,
        }}
      >
        {items.slice(first, first + count).map((item, i) => props.row(item, first + i))}
      </div>
    </div>
  );
}
