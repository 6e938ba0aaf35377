// Asks the server for a text's tree, and for the changes that it offers to a part of that.
import { useEffect, useState } from "preact/hooks";
import { failureOf, type Message } from "../api";
import { textRows } from "../catalog";

export interface Part {
  id: number;
  parent: number;
  sort: string;
  words: string;
  isGap: boolean;
  children: Part[];
}

export interface Tree {
  /** The first is the statement, whose words are the reading if the text was a question. */
  parts: Part[];
  /** Why it cannot be run, or empty. */
  mistake: string;
}

export interface Offer {
  family: string;
  label: string;
  /** The whole statement with the change. */
  result: string;
  refusal: string;
  /** The part of the result to select, or 0. */
  next: number;
  isCurrent: boolean;
}

export async function fetchTree(query: string, signal: AbortSignal): Promise<Tree> {
  const rows = await textRows("tree", { query }, signal);
  const parts = rows.map(([parent, sort, words, isGap], id): Part => {
    return { id, parent: Number(parent), sort, words, isGap: isGap === "t", children: [] };
  });
  for (const part of parts.slice(1)) parts[part.parent].children.push(part);
  return { parts, mistake: rows[0][4] };
}

export async function fetchOffers(
  { parts }: Tree,
  part: number,
  entry: string,
  signal: AbortSignal,
): Promise<Offer[]> {
  const rows = await textRows("offers", { query: parts[0].words, part: `${part}`, entry }, signal);
  return rows.map(([family, label, result, refusal, next, isCurrent]) => {
    return { family, label, result, refusal, next: Number(next), isCurrent: isCurrent === "t" };
  });
}

export interface Fetched<T> {
  value?: T;
  failure?: Message;
  /** Whether it is for earlier inputs, and so must not be acted on. */
  isStale: boolean;
}

/** Runs `work` again whenever an input changes, and keeps the last outcome until there is a new one. */
export function useFetched<T>(
  inputs: unknown[],
  work: (signal: AbortSignal) => Promise<T>,
  delay = 0,
): Fetched<T> {
  const [last, setLast] = useState<{ inputs?: unknown[]; value?: T; failure?: Message }>({});
  useEffect(() => {
    const controller = new AbortController();
    const finish = (outcome: typeof last): void => {
      if (!controller.signal.aborted) setLast({ ...outcome, inputs });
    };
    const timer = setTimeout(() => {
      work(controller.signal).then(
        (value) => finish({ value }),
        (error) => finish({ failure: failureOf(error).reason }),
      );
    }, delay);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, inputs);
  return { ...last, isStale: inputs.some((input, i) => input !== last.inputs?.[i]) };
}
