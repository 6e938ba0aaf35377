// Runs queries, and holds the last answer until there is a new one, even across a reload.
import { useState } from "preact/hooks";
import { type Failure, failureOf, type Message, request } from "../api";
import { useRemembered } from "../remembered";
import { useTask } from "../task";

export interface Statement {
  kind: "select" | "graph" | "summarize" | "analyze" | "correlate" | "backtest" | "command";
  file: string;
  /** The exact sentence and any lines of remarks, or empty if it would add nothing. */
  reading: string;
  hasSymbols: boolean;
  isSweep?: boolean;
  /** The name under which mimsy serve keeps the answer. A command has none. */
  answer?: string;
}

export interface Answer extends Statement {
  query: string;
  notices: Message[];
  milliseconds: number;
  /** Whether a later query has failed or been cancelled. */
  isEarlier?: boolean;
}

export interface Answering {
  running?: boolean;
  /** How many rows have come of the query that is running. */
  progress: number;
  value?: Answer;
  failure?: Failure;
  ask: (query: string) => void;
  cancel: () => void;
  clear: () => void;
}

export function useAnswer(events: {
  onMistake: (query: string, reason: Message) => void;
  onCommand: () => void;
}): Answering {
  const { running, failure, start, cancel, clear } = useTask<void>();
  const [answer, setAnswer] = useRemembered<Answer | undefined>("answer", undefined);
  const [progress, setProgress] = useState(0);

  function ask(query: string): void {
    setProgress(0);
    start(async (signal) => {
      const reply = await request<{ statement: Statement }>(
        "run",
        { query },
        signal,
        setProgress,
      ).catch((error: unknown) => {
        const { reason } = failureOf(error);
        events.onMistake(query, reason);
        // The cause has a message of its own, for as long as it lasts.
        throw reason.lost ? new Error("The query was cut off from the database.") : error;
      });
      const { statement, notices, milliseconds } = reply;
      if (statement.kind === "command") events.onCommand();
      if (!signal.aborted) setAnswer({ ...statement, query, notices, milliseconds });
    });
  }
  // "Done" would seem to be said of the statement that failed.
  const shown = failure && answer?.kind === "command" ? undefined : answer;
  return {
    running,
    progress: running ? progress : 0,
    failure,
    value: shown && { ...shown, isEarlier: failure !== undefined },
    ask,
    cancel,
    clear() {
      clear();
      setAnswer(undefined);
    },
  };
}
