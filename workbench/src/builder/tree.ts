// A query under construction, the edits to it, and its text. Trees are never changed in place.
import { type Form, GRAMMAR, SIGN_LEVEL, type Slot, TIGHTEST } from "./grammar";

export interface Phrase {
  form: Form;
  parts: Part[];
}

/** A phrase, some words, or a gap. */
export type Part = Phrase | string | null;

/** The places, from the root down, of the parts that lead to one. */
export type Path = number[];

// A bare "?" may end a question, and would let a query run with its last part missing.
const GAP = "[?]";

export function isPhrase(part: Part): part is Phrase {
  return part !== null && typeof part !== "string";
}

export function formsOf(sort: string): Form[] {
  const how = GRAMMAR[sort];
  return "forms" in how ? how.forms : [];
}

/** Each of `kept` goes into the first free slot of its sort, if there is one. */
export function phraseOf(form: Form, kept: [sort: string, part: Part][] = []): Phrase {
  const left = [...kept];
  const parts = form.slots.map(({ sort, optional }) => {
    const place = left.findIndex(([other]) => other === sort);
    if (place >= 0) return left.splice(place, 1)[0][1];
    const forms = formsOf(sort);
    return !optional && forms.length === 1 ? phraseOf(forms[0]) : null;
  });
  return { form, parts };
}

/** The new form takes over those parts of the old that fit it. */
export function reformed(part: Part, form: Form): Phrase {
  if (!isPhrase(part)) return phraseOf(form);
  return phraseOf(
    form,
    part.parts.map((inner, i) => [part.form.slots[i].sort, inner]),
  );
}

export function newQuery(): Phrase {
  return phraseOf(formsOf("query")[0], [["verb", "select"]]);
}

export function partAt(root: Phrase, path: Path): Part {
  return path.reduce((part: Part, place) => (part as Phrase).parts[place], root);
}

export function slotAt(root: Phrase, path: Path): Slot {
  return (partAt(root, path.slice(0, -1)) as Phrase).form.slots[path[path.length - 1]];
}

export function withPart(root: Phrase, [place, ...below]: Path, part: Part): Phrase {
  const changed = below.length ? withPart(root.parts[place] as Phrase, below, part) : part;
  return { ...root, parts: root.parts.map((old, i) => (i === place ? changed : old)) };
}

/** The rest of a list stays when an item of it goes. */
export function without(root: Phrase, path: Path): Phrase {
  const { sort, optional } = slotAt(root, path);
  const part = partAt(root, path);
  const forms = formsOf(sort);
  if (!optional) return withPart(root, path, forms.length === 1 ? phraseOf(forms[0]) : null);
  const isList = isPhrase(part) && part.form.slots.at(-1)?.sort === sort;
  return withPart(root, path, isList ? part.parts[part.parts.length - 1] : null);
}

/** The gaps that must be filled, in the order of reading. */
export function gapsIn(part: Part, path: Path = []): Path[] {
  if (!isPhrase(part)) return part === null ? [path] : [];
  return part.parts.flatMap((inner, i) =>
    inner === null && part.form.slots[i].optional ? [] : gapsIn(inner, [...path, i]),
  );
}

function levelOf(part: Part): number {
  if (!isPhrase(part)) return TIGHTEST;
  const [first] = part.parts;
  const isNegative = part.parts.length === 1 && typeof first === "string" && first.startsWith("-");
  return isNegative ? SIGN_LEVEL : part.form.level;
}

export function needsParentheses(part: Part, slot: Slot): boolean {
  return levelOf(part) < slot.level;
}

export function textOf({ form, parts }: Phrase): string {
  let text = form.words[0];
  form.slots.forEach((slot, i) => {
    const part = parts[i];
    if (part === null && slot.optional) {
      text = text.trimEnd();
    } else {
      const inner = isPhrase(part) ? textOf(part) : (part ?? GAP);
      text += needsParentheses(part, slot) ? `(${inner})` : inner;
    }
    text += form.words[i + 1];
  });
  return text.trimStart();
}
