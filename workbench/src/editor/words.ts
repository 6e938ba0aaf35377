// Colours and completes the words that the server lists in mimsy.names.
import { autocompletion, type Completion, type CompletionSource } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { Decoration, EditorView, MatchDecorator } from "@codemirror/view";
import { type Catalog, namesOf, spelled } from "../catalog";
import { lastToken, TOKEN } from "./tokens";

// Of two kinds that share a word, the later colours it.
const KINDS = [
  "group",
  "portfolio",
  "symbol",
  "portfolio property",
  "property",
  "function",
  "statistic",
  "aggregate",
  "keyword",
];
const GRAMMAR = ["keyword", "aggregate", "statistic", "function"];

function highlighting(catalog: Catalog): Extension {
  const kinds = new Map<string, string>();
  for (const kind of KINDS) {
    for (const name of namesOf(catalog, kind))
      kinds.set(name.toLowerCase(), kind.split(" ").at(-1)!);
  }
  function kindOf(token: string): string | undefined {
    if (token.startsWith("--")) return "comment";
    if (/^["']/.test(token)) return "string";
    return Number.isFinite(Number(token)) ? "number" : kinds.get(token.toLowerCase());
  }
  const matcher = new MatchDecorator({
    regexp: TOKEN,
    decoration: ({ 0: token, groups }) => {
      const kind = !groups?.ending && kindOf(token);
      return kind ? Decoration.mark({ class: `word-${kind}` }) : null;
    },
  });
  return EditorView.decorations.of((view) => matcher.createDeco(view));
}

function completion(catalog: Catalog): Extension {
  const options = KINDS.flatMap((kind, rank) =>
    namesOf(catalog, kind).map((name): Completion => ({
      label: name,
      detail: kind,
      boost: rank,
      apply: GRAMMAR.includes(kind) ? name : spelled(name, catalog),
    })),
  );
  const known = new Set(options.map(({ label }) => label.toLowerCase()));
  const source: CompletionSource = (context) => {
    const line = context.state.doc.lineAt(context.pos);
    const last = lastToken(line.text.slice(0, context.pos - line.from));
    const token = last && line.from + last.index + last[0].length === context.pos ? last[0] : "";
    if (/^(--|["'’])/.test(token)) return null;
    const typed = /^[\^\p{L}\p{N}_.]/u.test(token) ? token : "";
    const isWhole = /^[\d.]*$/.test(typed) || known.has(typed.toLowerCase());
    if (isWhole && !context.explicit) return null;
    return { from: context.pos - typed.length, options };
  };
  // Most English words are not among the options, so Enter must not take one unless it was chosen.
  return autocompletion({ override: [source], icons: false, selectOnOpen: false });
}

export function words(catalog: Catalog): Extension {
  return [highlighting(catalog), completion(catalog)];
}
