// Completes a word with what the server's parser expects in its place.
import {
  autocompletion,
  insertCompletionText,
  type Completion,
  type CompletionSource,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { request, type Row } from "../api";
import { type Catalog, namesOf, spelled, spelledSymbol } from "../catalog";
import { lastToken } from "./tokens";

const SHORTEST_MISSPELT = 3;

// Each row is a keyword, or a kind of name of which the catalog has the list.
function optionsFor(expected: Row[], catalog: Catalog): Completion[] {
  return expected.flatMap(([kind, keyword]): Completion[] => {
    const detail = kind ?? "";
    if (keyword) return [{ label: keyword, detail }];
    const kinds = detail === "aggregate" ? [detail, "statistic"] : [detail];
    const apply: Completion["apply"] = (view, { label }, from, to) => {
      const isOfLanguage = detail === "aggregate" || detail === "function";
      const spell = detail === "symbol" ? spelledSymbol : spelled;
      const text = isOfLanguage ? label : spell(label, catalog);
      view.dispatch(insertCompletionText(view.state, text, from, to));
    };
    return kinds.flatMap((one) => namesOf(catalog, one)).map((label) => ({ label, detail, apply }));
  });
}

/** Whether one wrong, missing, extra or swapped letter is all that tells them apart. */
function isOneSlip(typed: string, name: string): boolean {
  let same = 0;
  while (same < typed.length && typed[same] === name[same]) same++;
  const [a, b] = [typed.slice(same), name.slice(same)];
  const swapped = a[1] + a[0] + a.slice(2);
  return a.slice(1) === b.slice(1) || a.slice(1) === b || a === b.slice(1) || swapped === b;
}

/** The best come first: the word itself, those that it starts, those that have it, and near misses. */
function matching(options: Completion[], typed: string): Completion[] {
  const tests: ((name: string) => boolean)[] = [
    (name) => name === typed,
    (name) => name.startsWith(typed),
    (name) => typed.length > 1 && name.includes(typed),
    (name) => typed.length >= SHORTEST_MISSPELT && isOneSlip(typed, name),
  ];
  const ranks = tests.map((): Completion[] => []);
  for (const option of options) {
    const name = option.label.toLowerCase();
    ranks[tests.findIndex((test) => test(name))]?.push(option);
  }
  return ranks.flat();
}

export function completion(catalog: Catalog): Extension {
  // The server is asked once for each word, and not for each of its letters.
  let last: { before: string; options: Completion[] } | undefined;
  const source: CompletionSource = async ({ state, pos, explicit }) => {
    const line = state.doc.lineAt(pos);
    const found = lastToken(line.text.slice(0, pos - line.from));
    const token = found && line.from + found.index + found[0].length === pos ? found[0] : "";
    if (/^(--|["'’])/.test(token)) return null;
    const typed = /^[\^\p{L}\p{N}_.]/u.test(token) ? token.toLowerCase() : "";
    if (/^[\d.]*$/.test(typed) && !explicit) return null;
    const from = pos - (typed ? token.length : 0);
    const before = state.sliceDoc(0, from);
    if (last?.before !== before) {
      // The page has a message of its own for a server that is out of reach.
      const reply = await request("expected", { query: before }).catch(() => undefined);
      if (!reply) return null;
      last = { before, options: optionsFor(reply.rows, catalog) };
    }
    const options = matching(last.options, typed);
    const isWhole = options[0]?.label.toLowerCase() === typed;
    return isWhole && !explicit ? null : { from, options, filter: false };
  };
  // Most English words are not among the options, so Enter must not take one unless it was chosen.
  return autocompletion({ override: [source], icons: false, selectOnOpen: false });
}
