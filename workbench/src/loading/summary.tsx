// The totals of a batch, and the names of the files that were kept or need attention.
import type { JSX } from "preact";
import { counted } from "../numbers";
import { type Entry, isKept, isReady } from "./batch";
import { type Counts, countsText } from "./facts";
import { type Status, statusOf, TONES } from "./status";

function totalOf(entries: Entry[], isKept: boolean): string {
  const text = (isPurge: boolean): string => {
    const some = entries.filter(({ options }) => !!options.purge === isPurge);
    const sum = (name: keyof Counts): number =>
      some.reduce(
        (total, entry) => total + ((isKept ? entry.outcome : entry.preview)?.report?.[name] ?? 0),
        0,
      );
    const counts = {
      added: sum("added"),
      changed: sum("changed"),
      unchanged: sum("unchanged"),
      rejected: sum("rejected"),
    };
    return some.length > 0 ? countsText(counts, { isPurge, isKept }) : "";
  };
  return entries.length > 0 ? `: ${[text(false), text(true)].filter(Boolean).join("; ")}.` : ".";
}

function Names({ status, entries }: { status: Status; entries: Entry[] }): JSX.Element | null {
  const some = entries.filter((entry) => statusOf(entry) === status);
  if (some.length === 0) return null;
  return (
    <li aria-label={status}>
      <span class={`badge ${TONES[status]}`}>
        {status}: {some.length}
      </span>
      <span class="names">
        {some.map(({ id, name }) => (
          <button key={id} onClick={() => document.getElementById(`file-${id}`)?.scrollIntoView()}>
            {name}
          </button>
        ))}
      </span>
    </li>
  );
}

export function Summary({ entries }: { entries: Entry[] }): JSX.Element {
  const all = counted(entries.length, "file");
  const kept = entries.filter(isKept);
  const ready = entries.filter((entry) => isReady(entry) && !entry.progress);
  const hasTried = entries.some(({ outcome, progress }) => outcome ?? progress);
  const unknown = entries.filter((entry) => statusOf(entry) === "Unknown").length;
  const listed = (Object.keys(TONES) as Status[]).filter((status) =>
    ["bad", "warm", "good"].includes(TONES[status]),
  );
  return (
    <div class="batch-totals">
      <p role="status">
        {hasTried && (
          <b>
            Kept {kept.length} of {all}
            {totalOf(kept, true)} {unknown > 0 && `${unknown} more may have been kept. `}
          </b>
        )}
        {(!hasTried || ready.length > 0) &&
          `Ready to load ${ready.length} of ${all}${totalOf(ready, false)}`}
        {!hasTried && " Nothing is kept yet."}
      </p>
      {entries.length > 1 && (
        <ul>
          {listed.map((status) => (
            <Names status={status} entries={entries} />
          ))}
        </ul>
      )}
    </div>
  );
}
