// Colours and completes the words that the server lists in mimsy.names.
import { autocompletion, type Completion, type CompletionSource } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { Decoration, EditorView, MatchDecorator } from "@codemirror/view";
import { type Catalog, namesOf, spelled } from "../catalog";

// Of two kinds that share a word, the later colours it.
const KINDS = [
  "group",
  "portfolio",
  "symbol",
  "portfolio property",
  "property",
  "function",
  "aggregate",
  "keyword",
];
const GRAMMAR = ["keyword", "aggregate", "function"];
const TOKEN = /--.*|"[^"]*"?|'[^']*'?|\^?[\p{L}\p{N}_.]+/gu;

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
    decoration: ([token]) => {
      const kind = kindOf(token);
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
    const last = [...line.text.slice(0, context.pos - line.from).matchAll(TOKEN)].at(-1);
    const typed = last && line.from + last.index + last[0].length === context.pos ? last[0] : "";
    // After a whole word, Enter must start a line.
    const isWhole = /^[\d.]*$/.test(typed) || known.has(typed.toLowerCase());
    if (/^(--|["'])/.test(typed) || (isWhole && !context.explicit)) return null;
    return { from: context.pos - typed.length, options };
  };
  return autocompletion({ override: [source], icons: false });
}

export function words(catalog: Catalog): Extension {
  return [highlighting(catalog), completion(catalog)];
}
