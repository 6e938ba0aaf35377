// The builder, which makes a query with the mouse alone and writes its text to the editor.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Catalog } from "../catalog";
import { GRAMMAR } from "./grammar";
import { Palette } from "./palette";
import { Sentence } from "./sentence";
import * as tree from "./tree";

interface History {
  versions: tree.Phrase[];
  current: number;
  selected?: tree.Path;
}

// The gaps of what was just put in come before any others.
function nextGap(query: tree.Phrase, edited: tree.Path): tree.Path | undefined {
  const gaps = tree.gapsIn(query);
  for (let depth = edited.length; depth > 0; depth--) {
    const near = gaps.find((gap) => edited.slice(0, depth).every((place, i) => gap[i] === place));
    if (near) return near;
  }
  return gaps[0];
}

export function Builder(props: {
  shown: boolean;
  catalog: Catalog;
  text: string;
  onWrite: (text: string) => void;
}): JSX.Element | null {
  const [{ versions, current, selected }, setHistory] = useState((): History => {
    const query = tree.newQuery();
    return { versions: [query], current: 0, selected: nextGap(query, []) };
  });
  // The builder cannot read text, so it keeps what it writes over, unless that was its own.
  const [setAside, keep] = useState<string>();
  const written = useRef("");
  if (!props.shown) return null;
  const query = versions[current];

  function show(all: tree.Phrase[], index: number, edited: tree.Path = []): void {
    setHistory({ versions: all, current: index, selected: nextGap(all[index], edited) });
    const { text } = props;
    if (text.trim() && text !== written.current) keep(text);
    written.current = tree.textOf(all[index]);
    props.onWrite(written.current);
  }
  function bringBack(text: string): void {
    props.onWrite(text);
    keep(undefined);
  }
  function change(next: tree.Phrase, edited?: tree.Path): void {
    show([...versions.slice(0, current + 1), next], current + 1, edited);
  }
  function select(path: tree.Path): void {
    if (path.length === 0) return;
    const forms = tree.formsOf(tree.slotAt(query, path).sort);
    if (tree.partAt(query, path) === null && forms.length === 1) {
      return change(tree.withPart(query, path, tree.phraseOf(forms[0])), path);
    }
    setHistory({ versions, current, selected: path });
  }

  const part = selected ? tree.partAt(query, selected) : null;
  const sort = selected && tree.slotAt(query, selected).sort;
  return (
    <div class="builder" role="region" aria-label="Builder">
      {setAside && (
        <div class="toolbar set-aside">
          <span class="aside" title={setAside}>
            Set aside: <code>{setAside}</code>
          </span>
          <button class="quiet" onClick={() => bringBack(setAside)}>
            Bring it back
          </button>
        </div>
      )}
      <div class="sentence" role="group" aria-label="Sentence">
        <Sentence phrase={query} path={[]} selected={selected} onSelect={select} />
      </div>
      <div class="toolbar">
        <strong>
          {sort
            ? `${part === null ? "Choose" : "Change"}: ${GRAMMAR[sort].title}`
            : "Ready to run. Click any part to change it."}
        </strong>
        <span class="aside" />
        <button
          class="quiet"
          disabled={part === null}
          onClick={() => change(tree.without(query, selected!), selected)}
        >
          Remove
        </button>
        <button class="quiet" disabled={current === 0} onClick={() => show(versions, current - 1)}>
          Undo
        </button>
        <button
          class="quiet"
          disabled={current === versions.length - 1}
          onClick={() => show(versions, current + 1)}
        >
          Redo
        </button>
        <button class="quiet" onClick={() => change(tree.newQuery())}>
          Start again
        </button>
      </div>
      {sort && (
        <div
          class="palette"
          role="group"
          aria-label="Palette"
          key={`${current} ${selected.join()}`}
        >
          <Palette
            sort={sort}
            part={part}
            catalog={props.catalog}
            onPick={(picked) => change(tree.withPart(query, selected, picked), selected)}
          />
        </div>
      )}
    </div>
  );
}
