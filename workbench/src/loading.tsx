// Loading dropped or chosen files: a dry run shows how each is read, and then a click loads them.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Failure, failureOf, type Message, request } from "./api";
import { Note } from "./messages";
import { counted } from "./numbers";
import { useTask } from "./task";
import { Dialog } from "./widgets";

const MOST_MEGABYTES = 100;

// Each is named for an argument of mimsy.load. One with no choices is typed.
const OPTIONS: { name: string; label: string; choices?: string }[] = [
  { name: "symbol", label: "Symbol" },
  { name: "target", label: "Table" },
  { name: "group_name", label: "Group or portfolio" },
  { name: "date", label: "Date, if it has none" },
  {
    name: "feed",
    label: "Kind of file",
    choices:
      "prices wide splits dividends fundamentals rates master aliases members holdings trades crsp crsp-index",
  },
  { name: "date_order", label: "Order in dates", choices: "mdy dmy ymd" },
  { name: "decimal_mark", label: "Decimal mark", choices: "point comma" },
  { name: "basis", label: "As to splits", choices: "adjusted raw" },
];

type Options = Record<string, string>;

interface Outcome {
  file: File;
  loaded?: boolean;
  counts?: string;
  notices?: Message[];
  failure?: Failure;
}

/** Whether files are being dragged over the page. */
export function useDroppedFiles(onDrop: (files: File[]) => void): boolean {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const watch = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // Otherwise the browser would open the file, or the editor would paste it.
      event.preventDefault();
      event.stopPropagation();
      setDragging(event.type === "dragover");
      if (event.type === "drop") onDrop([...event.dataTransfer.files]);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, watch, { capture: true });
    }
  }, []);
  return dragging;
}

async function textOf(file: File): Promise<string> {
  const isGzipped = /\.gz$/i.test(file.name);
  const bytes = isGzipped
    ? file.stream().pipeThrough(new DecompressionStream("gzip"))
    : file.stream();
  const reader = bytes.pipeThrough(new TextDecoderStream("utf-8", { fatal: true })).getReader();
  const unreadable = (): never => {
    throw new Failure({
      message: `This is not a file of ${isGzipped ? "gzipped " : ""}UTF-8 text.`,
    });
  };
  let text = "";
  for (;;) {
    const { value } = await reader.read().catch(unreadable);
    if (value === undefined) return text;
    text += value;
    if (text.length > MOST_MEGABYTES * 1e6) {
      throw new Failure({
        message: `This file holds more than ${MOST_MEGABYTES} MB.`,
        hint: "The command mimsy load takes files of any size.",
      });
    }
  }
}

async function load(file: File, options: Options, signal: AbortSignal): Promise<Outcome> {
  try {
    const body = { ...options, file: file.name, data: await textOf(file) };
    const { rows, notices } = await request("load", body, signal);
    const [added, ...others] = rows[0].map(Number);
    const [changed, unchanged, rejected] = others.map((count) => count.toLocaleString("en-US"));
    const counts = `${counted(added, "row")} added, ${changed} changed, ${unchanged} unchanged, ${rejected} rejected`;
    return { file, notices, counts, loaded: !options.dry_run };
  } catch (error) {
    return { file, failure: failureOf(error) };
  }
}

function OptionFields(props: { onChange: (name: string, value: string) => void }): JSX.Element {
  return (
    <details>
      <summary>Options</summary>
      <div class="options">
        {OPTIONS.map(({ name, label, choices }) => (
          <label>
            {label}
            {choices ? (
              <select onChange={(event) => props.onChange(name, event.currentTarget.value)}>
                <option value="">automatic</option>
                {choices.split(" ").map((choice) => (
                  <option>{choice}</option>
                ))}
              </select>
            ) : (
              <input onChange={(event) => props.onChange(name, event.currentTarget.value)} />
            )}
          </label>
        ))}
      </div>
    </details>
  );
}

export function LoadDialog(props: {
  files: File[];
  onFiles: (files: File[]) => void;
  onLoaded: () => void;
  onClose: () => void;
}): JSX.Element {
  const [options, setOptions] = useState<Options>({});
  const task = useTask<Outcome[]>();
  const outcomes = task.value ?? [];
  const change = (name: string, value: string): void => setOptions({ ...options, [name]: value });

  function start(dryRun: boolean): void {
    task.start(async (signal) => {
      const given = dryRun ? { ...options, dry_run: "true" } : options;
      const all = [];
      for (const file of props.files) all.push(await load(file, given, signal));
      if (!dryRun) props.onLoaded();
      return all;
    });
  }
  useEffect(() => start(true), [props.files, options]);

  return (
    <Dialog title="Load files" onClose={props.onClose}>
      <label class="drop">
        Drop files here, or click to choose them
        <input
          type="file"
          multiple
          onChange={(e) => props.onFiles([...(e.currentTarget.files ?? [])])}
        />
      </label>
      <OptionFields onChange={change} />
      <div class={task.running ? "outcomes stale" : "outcomes"}>
        {outcomes.map(({ file, counts, loaded, failure, notices = failure?.notices ?? [] }) => (
          <section>
            <h3>{file.name}</h3>
            {counts && (
              <Note
                kind={loaded ? "success" : "notice"}
                message={loaded ? `Loaded: ${counts}` : `Not loaded yet. It would give ${counts}`}
              />
            )}
            {failure && <Note kind="error" {...failure.reason} />}
            {notices.length > 0 && <pre>{notices.map(({ message }) => message).join("\n")}</pre>}
          </section>
        ))}
      </div>
      <footer>
        <label class="check">
          <input
            type="checkbox"
            onChange={(event) => change("skip_bad", event.currentTarget.checked ? "true" : "")}
          />
          Skip bad rows
        </label>
        <span class={task.running ? "aside busy" : "aside"}>{task.running && "Reading"}</span>
        {task.running && <button onClick={task.cancel}>Cancel</button>}
        {outcomes.some(({ loaded }) => loaded) ? (
          <button class="primary" onClick={props.onClose}>
            Done
          </button>
        ) : (
          <button
            class="primary"
            disabled={task.running || !outcomes.some(({ counts }) => counts)}
            onClick={() => start(false)}
          >
            Load
          </button>
        )}
      </footer>
    </Dialog>
  );
}
