// The dialog's files. Each is checked by a dry run, and then loaded, one at a time.
import type { Failure } from "../api";
import {
  cancelLoad,
  copyOf,
  type Doubt,
  fromBase64,
  load,
  type Options,
  type Outcome,
  type Preview,
  preview,
  type Source,
} from "./requests";

const TYPING_MILLISECONDS = 300;
const RETRY_MILLISECONDS = 1500;

export interface Entry extends Source {
  id: number;
  /** Whether `preview` is yet to be made for the present options and database. */
  stale: boolean;
  preview?: Preview;
  /** This stays while a typed symbol answers it. */
  doubt?: Doubt;
  progress?: "Waiting" | "Loading";
  /** Of the last attempt to load it. */
  outcome?: Outcome;
}

export const isKept = (entry: Entry): boolean => entry.outcome?.fate === "kept";

export const needsSymbol = (entry: Entry): boolean =>
  entry.doubt !== undefined && !entry.options.symbol?.trim();

export const isReady = (entry: Entry): boolean =>
  !isKept(entry) && !entry.stale && entry.preview?.report !== undefined && !needsSymbol(entry);

function notKept(message: string): Outcome {
  return { fate: "not kept", fault: { message }, notices: [] };
}

export class Batch {
  entries: Entry[] = [];
  /** The load that is under way. */
  run?: { ticket: string; isCancelled: boolean };
  private check?: { entry: Entry; controller: AbortController };
  private timer?: ReturnType<typeof setTimeout>;
  private ids = 0;

  constructor(private readonly onChange: () => void) {}

  /** A file that is chosen again starts afresh, since another download may have the same name. */
  add(files: File[]): void {
    this.insert(files.map((file) => this.entryFor(file.name, copyOf(file))));
  }

  remove(entry: Entry): void {
    this.entries = this.entries.filter((other) => other !== entry);
    this.abortCheckOf(entry);
    this.checkSoon();
  }

  change(entry: Entry, options: Options): void {
    Object.assign(entry, { options: { ...entry.options, ...options }, stale: true });
    this.abortCheckOf(entry);
    this.checkSoon(TYPING_MILLISECONDS);
  }

  async load(): Promise<void> {
    if (this.run) return;
    const run = (this.run = { ticket: crypto.randomUUID(), isCancelled: false });
    const queue = this.entries.filter(isReady);
    for (const entry of queue) entry.progress = "Waiting";
    let isCutOff = false;
    for (const entry of queue) {
      entry.progress = "Loading";
      this.onChange();
      const outcome: Outcome = run.isCancelled
        ? notKept("The load was cancelled before this file.")
        : isCutOff
          ? notKept("The connection was lost before this file.")
          : await this.loadOne(entry, run);
      isCutOff ||= outcome.fate === "unknown" || outcome.fault?.lost !== undefined;
      entry.progress = undefined;
      // An attempt that fails does not undo an earlier one that may have been kept.
      if (outcome.fate === "kept" || entry.outcome?.fate !== "unknown") entry.outcome = outcome;
    }
    // What the other files would do depends on what is now stored.
    for (const entry of this.entries) entry.stale = !isKept(entry);
    this.run = undefined;
    this.checkSoon();
  }

  cancel(): void {
    if (!this.run || this.run.isCancelled) return;
    this.run.isCancelled = true;
    cancelLoad(this.run.ticket);
    this.onChange();
  }

  close(): void {
    this.cancel();
    this.entries = [];
    this.check?.controller.abort();
  }

  private async loadOne(entry: Entry, run: NonNullable<Batch["run"]>): Promise<Outcome> {
    const outcome = await load(entry, run.ticket);
    const isUndone = run.isCancelled && outcome.fate === "not kept" && !outcome.fault?.lost;
    return isUndone ? notKept("The load was cancelled, and undone.") : outcome;
  }

  private entryFor(name: string, bytes: Promise<Blob | Failure>): Entry {
    return { id: ++this.ids, name, bytes, options: {}, stale: true };
  }

  // The new entries go in the place of the `archive` that held them, or else at the end.
  private insert(added: Entry[], archive?: Entry): void {
    const names = new Set(added.map(({ name }) => name));
    const isReplaced = (old: Entry): boolean =>
      names.has(old.name) && !old.progress && !isKept(old);
    this.entries.filter(isReplaced).forEach((old) => this.abortCheckOf(old));
    const rest = this.entries.filter((old) => !isReplaced(old));
    this.entries = archive
      ? rest.flatMap((old) => (old === archive ? added : [old]))
      : [...rest, ...added];
    this.checkSoon();
  }

  private abortCheckOf(entry: Entry): void {
    if (this.check?.entry === entry) this.check.controller.abort();
  }

  private checkSoon(milliseconds = 0): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.checkNext(), milliseconds);
    this.onChange();
  }

  private async checkNext(): Promise<void> {
    const entry = this.entries.find(({ stale }) => stale);
    if (!entry || this.check || this.run) return;
    const controller = new AbortController();
    this.check = { entry, controller };
    const found = await preview(entry, controller.signal);
    this.check = undefined;
    if (controller.signal.aborted) return this.checkSoon(TYPING_MILLISECONDS);
    if (found.members) {
      const members = found.members.map(({ name, data }) =>
        this.entryFor(name, Promise.resolve(fromBase64(data))),
      );
      return this.insert(members, entry);
    }
    // A file that an outage kept from being checked is tried until that ends.
    const isCutOff = found.fault?.lost !== undefined;
    entry.stale = isCutOff;
    entry.preview = isCutOff ? { notices: [], ...entry.preview, fault: found.fault } : found;
    if (!isCutOff && !entry.options.symbol?.trim()) entry.doubt = found.outline?.doubt;
    this.checkSoon(isCutOff ? RETRY_MILLISECONDS : 0);
  }
}
