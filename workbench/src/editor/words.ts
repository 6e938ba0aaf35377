// Colours the words that the server lists in mimsy.names.
import type { Extension } from "@codemirror/state";
import { Decoration, EditorView, MatchDecorator } from "@codemirror/view";
import { type Catalog, namesOf } from "../catalog";
import { TOKEN } from "./tokens";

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

export function highlighting(catalog: Catalog): Extension {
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
