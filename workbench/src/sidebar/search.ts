// Finds the entries of a list that fit what has been typed, the best first.
import { useMemo } from "preact/hooks";

// The letters that Unicode does not take apart into a plain letter and an accent.
const PLAIN: Record<string, string> = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };

/** The words of a text, without case, accents or punctuation. */
function wordsOf(text: string): string[] {
  const plain = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[øłđıßæœ]/g, (letter) => PLAIN[letter]);
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

interface Key {
  name: string;
  bareName: string;
  words: string[];
  /** All the words together, so that "cocacola" and "mcdonalds" are found. */
  letters: string;
}

function keyOf(name: string, description: string): Key {
  const words = wordsOf(`${name} ${description}`);
  return {
    name: name.toLowerCase(),
    bareName: wordsOf(name).join(""),
    words,
    letters: words.join(""),
  };
}

/** From 0 for the best fit, or -1 for none. */
function rankOf(key: Key, wanted: Key): number {
  if (wanted.words.length === 0) return key.name.includes(wanted.name) ? 0 : -1;
  if (!wanted.words.every((word) => key.letters.includes(word))) return -1;
  return [
    key.name === wanted.name,
    key.bareName === wanted.bareName,
    key.bareName.startsWith(wanted.bareName),
    wanted.words.every((word) => key.words.some((other) => other.startsWith(word))),
    true,
  ].indexOf(true);
}

/** Entries that fit equally well stay in their order. */
export function useSearch<T>(
  items: T[],
  search: string,
  texts: (item: T) => [name: string, description: string],
): T[] {
  const typed = search.trim();
  const keys = useMemo(
    () => (typed ? items.map((item) => keyOf(...texts(item))) : []),
    [items, !typed],
  );
  return useMemo(() => {
    if (!typed) return items;
    const wanted = keyOf(typed, "");
    return items
      .map((item, i) => ({ item, rank: rankOf(keys[i], wanted) }))
      .filter(({ rank }) => rank >= 0)
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  }, [keys, typed]);
}
