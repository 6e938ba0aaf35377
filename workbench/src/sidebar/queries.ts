// The history of queries and those that are kept by name, which `mimsy serve` has in files.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Failure, failureOf } from "../api";
import { type Catalog, textRows } from "../catalog";
import { useRemembered } from "../remembered";

export interface KeptQuery {
  name: string;
  text: string;
  file: string;
}

export interface PastQuery {
  text: string;
  /** In seconds since 1970. */
  time: number;
  /** Otherwise it was typed, and then replaced. */
  wasRun: boolean;
}

export interface Queries {
  kept: KeptQuery[];
  /** The latest first. */
  history: PastQuery[];
  /** Why the files cannot be read or written. */
  failure?: Failure;
  refresh: () => void;
  record: (text: string, wasRun: boolean) => void;
  forget: (text: string) => void;
  keep: (name: string, text: string, replacing: boolean) => Promise<void>;
  remove: (name: string) => Promise<void>;
}

/** It tries again with each new catalog, since that shows the server to be within reach. */
export function useQueries(catalog: Catalog): Queries {
  const [kept, setKept] = useState<KeptQuery[]>([]);
  const [stored, setStored] = useState<PastQuery[]>([]);
  const [failure, setFailure] = useState<Failure>();
  // An entry waits here, in the browser, until the server has it.
  const [unsent, rememberUnsent] = useRemembered<PastQuery[]>("unsent history", []);
  const waiting = useRef(unsent);
  const lastWork = useRef(Promise.resolve());

  function setUnsent(text: string, entry?: PastQuery): void {
    const others = waiting.current.filter((other) => other.text !== text);
    rememberUnsent((waiting.current = entry ? [entry, ...others] : others));
  }
  async function askKept(action: string, body = {}): Promise<void> {
    setKept((await textRows(action, body)).map(([name, text, file]) => ({ name, text, file })));
  }
  async function askHistory(action: string, body = {}): Promise<void> {
    const rows = await textRows(action, body);
    setStored(
      rows.map(([text, time, run]) => ({ text, time: Number(time), wasRun: run === "true" })),
    );
  }
  async function sendUnsent(): Promise<void> {
    for (const entry of [...waiting.current].reverse()) {
      await askHistory("history.put", { text: entry.text, run: String(entry.wasRun) });
      if (waiting.current.includes(entry)) setUnsent(entry.text);
    }
  }
  // Requests take turns, so that entries keep their order and no list is replaced by an older one.
  function inTurn(work: () => Promise<void>): void {
    lastWork.current = lastWork.current.then(work).then(
      () => setFailure(undefined),
      (error) => setFailure(failureOf(error).reason.lost ? undefined : failureOf(error)),
    );
  }
  function refresh(): void {
    if (!catalog.database) return;
    inTurn(async () => {
      await Promise.all([askKept("queries"), askHistory("history")]);
      await sendUnsent();
    });
  }
  useEffect(refresh, [catalog]);

  return {
    kept,
    history: useMemo(
      () => [
        ...unsent,
        ...stored.filter(({ text }) => !unsent.some((newer) => newer.text === text)),
      ],
      [unsent, stored],
    ),
    failure,
    refresh,
    record(typed, wasRun) {
      // Half of a surrogate pair cannot be sent as UTF-8.
      const text = typed.trim().replace(/\p{Surrogate}/gu, "\ufffd");
      const hadRun = waiting.current.some((other) => other.text === text && other.wasRun);
      setUnsent(text, { text, time: Date.now() / 1000, wasRun: wasRun || hadRun });
      inTurn(sendUnsent);
    },
    forget(text) {
      setUnsent(text);
      inTurn(() => askHistory("history.delete", { text }));
    },
    keep: (name, text, replacing) =>
      askKept("queries.put", { name, text, replacing: String(replacing) }),
    remove: (name) => askKept("queries.delete", { name }),
  };
}
