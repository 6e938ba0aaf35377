// The builder, which shows the editor's text as boxes and changes it with the mouse alone. The text
// is its only state: the server gives the boxes, and the text that each click leads to.
import type { JSX, RefObject } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Catalog } from "../catalog";
import type { EditorHandle } from "../editor/editor";
import { Palette } from "./palette";
import { Sentence } from "./sentence";
import { fetchOffers, fetchTree, type Offer, type Part, type Tree, useFetched } from "./tree";

const TYPING_PAUSE = 200;

interface Props {
  catalog: Catalog;
  text: string;
  editor: RefObject<EditorHandle>;
  onClear: () => void;
}

/** It counts only for the text in which it was made. */
interface Selection {
  text: string;
  part: number;
  entry: string;
}

function Status({ tree, part }: { tree: Tree; part?: Part }): JSX.Element {
  const hasGaps = tree.parts.some(({ isGap }) => isGap);
  return (
    <div class="status">
      {tree.mistake && !hasGaps && <p class="refusal">{tree.mistake}</p>}
      {part && <strong>{`${part.isGap ? "Choose" : "Change"} the ${part.sort}`}</strong>}
      {!part && !tree.mistake && <strong>Ready to run. Click any part to change it.</strong>}
    </div>
  );
}

function Actions(props: Props & { removal?: Offer; onPick: (offer: Offer) => void }): JSX.Element {
  const { removal } = props;
  const editor = props.editor.current;
  const [undo, redo] = [editor?.historyStep("undo"), editor?.historyStep("redo")];
  return (
    <div class="actions">
      <button
        class="quiet"
        disabled={!removal?.result}
        title={removal?.refusal || removal?.result}
        onClick={() => props.onPick(removal!)}
      >
        Remove
      </button>
      <button class="quiet" disabled={!undo} onClick={undo}>
        Undo
      </button>
      <button class="quiet" disabled={!redo} onClick={redo}>
        Redo
      </button>
      <button class="quiet" onClick={props.onClear}>
        Start again
      </button>
    </div>
  );
}

export function Builder(props: Props): JSX.Element {
  const { catalog, text, editor } = props;
  const [selection, select] = useState<Selection>({ text, part: 0, entry: "" });
  const isOwn = selection.text === text;
  const shown = useFetched(
    [text, catalog],
    async (signal) => {
      const tree = await fetchTree(text, signal);
      return { text, tree, clauses: await fetchOffers(tree, 0, "", signal) };
    },
    isOwn ? 0 : TYPING_PAUSE,
  );
  const tree = shown.value?.tree;
  // Boxes that are out of date keep their selection, so that the palette does not flicker.
  const focus = useRef<{ part?: Part; entry: string }>({ entry: "" });
  if (!shown.isStale) {
    focus.current =
      isOwn && selection.part
        ? { part: tree?.parts[selection.part], entry: selection.entry }
        : { part: tree?.parts.find(({ isGap }) => isGap), entry: "" };
  }
  const { part, entry } = focus.current;
  const offered = useFetched([tree, part, entry], async (signal) => {
    return tree && part ? fetchOffers(tree, part.id, entry, signal) : [];
  });
  const isStale = shown.isStale || offered.isStale;
  const offers = offered.value ?? [];

  function choose(id: number, typed = ""): void {
    if (!shown.isStale) select({ text, part: id, entry: typed });
  }
  function write({ result, refusal, next }: Offer): void {
    if (shown.isStale || refusal) return;
    select({ text: result, part: next, entry: "" });
    editor.current?.replace(result);
  }
  function pick(offer: Offer): void {
    if (!isStale) write(offer);
  }

  const failure = shown.failure ?? offered.failure;
  const isReading = tree && shown.value?.text.trim() && tree.parts[0].words !== shown.value.text;
  return (
    <div class="builder" role="region" aria-label="Builder" aria-busy={isStale}>
      {isReading && <small class="lead">Read as this. A change puts it in the editor.</small>}
      {tree && (
        <div class="sentence" role="group" aria-label="Sentence" aria-disabled={shown.isStale}>
          <Sentence part={tree.parts[0]} selected={part?.id} onSelect={choose} />
          <span class="extras">
            {shown.value?.clauses.map((offer) => (
              <button class="extra" title={offer.result} onClick={() => write(offer)}>
                + {offer.label}
              </button>
            ))}
          </span>
        </div>
      )}
      <div class="toolbar">
        {failure && <p class="status refusal">{`${failure.message}\n${failure.hint ?? ""}`}</p>}
        {tree && !failure && <Status tree={tree} part={part} />}
        <Actions
          {...props}
          removal={isStale ? undefined : offers.find(({ family }) => family === "Remove")}
          onPick={pick}
        />
      </div>
      {part && (
        <Palette
          sort={part.sort}
          offers={offers.filter(({ family }) => family !== "Remove")}
          isStale={isStale}
          entry={entry}
          onEntry={(typed) => choose(part.id, typed)}
          onPick={pick}
        />
      )}
    </div>
  );
}
