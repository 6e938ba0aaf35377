// The small parts that several panels use: tabs, dialogs, and a list that draws only what shows.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** Ignores the second click of a double click, which may land on what the first has put there. */
export function once(onClick: () => void): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail < 2) onClick();
  };
}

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
  /** Whether closing it would lose what has been typed, and so needs a second thought. */
  changed?: boolean;
  narrow?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [doubting, setDoubting] = useState(false);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  useEffect(() => {
    if (!props.changed) return;
    const askFirst = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", askFirst);
    return () => removeEventListener("beforeunload", askFirst);
  }, [props.changed]);
  // A browser does not always let a page refuse Escape, so the dialog is opened again instead.
  function close(): void {
    if (!props.changed) return props.onClose();
    if (!dialog.current?.open) dialog.current?.showModal();
    setDoubting(true);
  }
  return (
    <dialog
      ref={dialog}
      class={props.narrow ? "narrow" : undefined}
      aria-label={props.title}
      onClose={close}
    >
      <header>
        <h2>{props.title}</h2>
        <button class="quiet" aria-label="Close" onClick={close}>
          ✕
        </button>
      </header>
      {props.children}
      {doubting && (
        <Confirmation
          title="Discard your changes?"
          yes="Discard"
          no="Keep editing"
          onYes={props.onClose}
          onNo={() => setDoubting(false)}
        >
          <p>They have not been saved.</p>
        </Confirmation>
      )}
    </dialog>
  );
}

/** Neither the second click of a double click nor a second Enter can say yes. */
export function Confirmation(props: {
  title: string;
  yes: string;
  no?: string;
  busy?: boolean;
  onYes: () => void;
  onNo: () => void;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <Dialog title={props.title} narrow onClose={props.onNo}>
      {props.children}
      <footer>
        <button autofocus onClick={once(props.onNo)}>
          {props.no ?? "Cancel"}
        </button>
        <button class="primary danger" disabled={props.busy} onClick={once(props.onYes)}>
          {props.yes}
        </button>
      </footer>
    </Dialog>
  );
}

const SPARE_ROWS = 8;

export function LongList<T>(props: {
  items: T[];
  rowHeight: number;
  row: (item: T, index: number) => JSX.Element;
  heading?: JSX.Element;
  /** The list goes back to its top when this changes, or without it, when the items do. */
  subject?: string;
}): JSX.Element {
  const { items, rowHeight } = props;
  const frame = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  useLayoutEffect(() => frame.current?.scrollTo({ top: 0 }), [props.subject ?? items]);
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
