// Underlines the place that the server's error points to.
import { type Diagnostic, linter } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { failureOf, type Message, request } from "../api";

export function diagnosticsFor(query: string, error: Message): Diagnostic[] {
  if (!error.position) return [];
  // The server counts characters, and JavaScript counts UTF-16 units.
  let from = [...query].slice(0, error.position - 1).join("").length;
  if (!query.slice(from).trim()) from = query.search(/\S+\s*$/);
  if (from < 0) return [];
  const token = /^("[^"]*"?|'[^']*'?|[\p{L}\p{N}_.]+|.)/su.exec(query.slice(from))?.[0] ?? "";
  const message = [error.message, error.detail, error.hint].filter(Boolean).join("\n");
  return [{ from, to: from + token.length, severity: "error", message }];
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
