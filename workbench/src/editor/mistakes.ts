// Underlines the place that the server's error points to.
import { type Diagnostic, linter } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { failureOf, type Message, request } from "../api";
import { tokenAt } from "./tokens";

export function diagnosticsFor(query: string, error: Message): Diagnostic[] {
  if (!error.position) return [];
  // A place in the reading has no counterpart in the question, so all of that is underlined.
  const place = error.source
    ? { from: query.length - query.trimStart().length, to: query.trimEnd().length }
    : tokenAt(query, error.position);
  if (!place) return [];
  const message = [error.message, error.detail, error.hint].filter(Boolean).join("\n");
  return [{ ...place, severity: "error", message }];
}

/** Has the server read the text, without running it, at each pause in the typing. */
export function checking(): Extension {
  let last: AbortController | undefined;
  return linter(
    async (view) => {
      last?.abort();
      last = new AbortController();
      const query = view.state.doc.toString();
      if (!query.trim()) return [];
      return request("sql", { query }, last.signal).then(
        () => [],
        (error) => diagnosticsFor(query, failureOf(error).reason),
      );
    },
    { delay: 600 },
  );
}
