// The dialog that loads files: a dry run shows what each would do, and then a click loads them.
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import { counted } from "../numbers";
import { Dialog } from "../widgets";
import { Batch, isKept, isReady } from "./batch";
import { FileCard } from "./file";
import { Summary } from "./summary";

function useBatch(files: File[]): Batch {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const [batch] = useState(() => new Batch(redraw));
  useLayoutEffect(() => batch.add(files), [files]);
  useEffect(() => {
    // A page that is left in mid-load could not say what was kept.
    const warn = (event: Event): void => batch.run && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => {
      removeEventListener("beforeunload", warn);
      batch.close();
    };
  }, []);
  return batch;
}

// The browser would close the dialog, and at the second press would not let that be refused.
function useEscape(onEscape: () => void): void {
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      onEscape();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  });
}

function Chooser(props: { isFirst: boolean; onFiles: (files: File[]) => void }): JSX.Element {
  function choose(input: HTMLInputElement): void {
    props.onFiles([...(input.files ?? [])]);
    // Otherwise choosing the same file again would be no change.
    input.value = "";
  }
  return (
    <label class={props.isFirst ? "drop first" : "drop"}>
      Drop {props.isFirst ? "" : "more "}files here, or click to choose them
      {props.isFirst && <small>CSV and other text, gzipped or not; .xlsx; .zip</small>}
      <input type="file" multiple onChange={(event) => choose(event.currentTarget)} />
    </label>
  );
}

function Buttons(props: { batch: Batch; onLoad: () => void; onClose: () => void }): JSX.Element {
  const { entries, run } = props.batch;
  const unchecked = entries.filter(({ stale }) => stale).length;
  const ready = entries.filter(isReady).length;
  if (run) {
    const current = entries.find(({ progress }) => progress === "Loading");
    return (
      <footer>
        <span class="aside busy">
          {run.isCancelled ? "Cancelling" : "Loading"} {current?.name}
        </span>
        <button disabled={run.isCancelled} onClick={() => props.batch.cancel()}>
          Cancel
        </button>
        <button class="primary" disabled>
          Load
        </button>
      </footer>
    );
  }
  const isDone = entries.length > 0 && entries.every(isKept);
  return (
    <footer>
      <span class={unchecked > 0 ? "aside busy" : "aside"}>
        {unchecked > 0 && `Checking ${counted(unchecked, "file")}`}
      </span>
      <button
        class="primary"
        disabled={!isDone && (unchecked > 0 || ready === 0)}
        onClick={isDone ? props.onClose : props.onLoad}
      >
        {isDone ? "Done" : "Load"}
      </button>
    </footer>
  );
}

export function LoadDialog(props: {
  files: File[];
  onFiles: (files: File[]) => void;
  onLoaded: () => void;
  onClose: () => void;
}): JSX.Element {
  const batch = useBatch(props.files);
  const body = useRef<HTMLDivElement>(null);
  const [isAsking, setAsking] = useState(false);
  const left = batch.entries.filter((entry) => !isKept(entry)).length;

  // In mid-load the dialog stays, to say what was kept.
  function close(): void {
    if (!batch.run && left === 0) return props.onClose();
    // A phone's back button closes a dialog without asking.
    const dialog = body.current?.closest("dialog");
    if (dialog?.open === false) dialog.showModal();
    if (batch.run) batch.cancel();
    else setAsking(!isAsking);
  }
  useEscape(close);

  return (
    <Dialog title="Load files" onClose={close}>
      <div class="loading" ref={body}>
        <Chooser isFirst={batch.entries.length === 0} onFiles={props.onFiles} />
        {batch.entries.map((entry) => (
          <FileCard key={entry.id} entry={entry} batch={batch} />
        ))}
      </div>
      {batch.entries.length > 0 && <Summary entries={batch.entries} />}
      {isAsking && left > 0 ? (
        <footer>
          <span class="ask" role="alert">
            Close without loading {counted(left, "file")}?
          </span>
          <button onClick={() => setAsking(false)}>Stay</button>
          <button class="danger" onClick={props.onClose}>
            Close anyway
          </button>
        </footer>
      ) : (
        <Buttons
          batch={batch}
          onLoad={() => void batch.load().then(props.onLoaded)}
          onClose={props.onClose}
        />
      )}
    </Dialog>
  );
}
