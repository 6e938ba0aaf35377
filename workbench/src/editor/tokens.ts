// Cuts the text of a query into the pieces that the server's lexer sees.

/**
 * A comment, the ending of a word such as "CAT's", a string, a word, a gap that the builder has
 * left, or a sign. An apostrophe straight after a word starts no string.
 */
export const TOKEN =
  /--.*|(?<ending>(?<=[\p{L}\p{N}_.])['’]\p{L}*)|"[^"]*"?|'[^']*'?|\^?[\p{L}\p{N}_.]+|\[[a-z ]+\]|\S/gu;

export function lastToken(text: string): RegExpExecArray | undefined {
  return [...text.matchAll(TOKEN)].at(-1);
}

/** The token at an error's position, or the last one if that is the end of the text. */
export function tokenAt(text: string, position: number): { from: number; to: number } | undefined {
  // The server counts characters, from 1, and JavaScript counts UTF-16 units.
  const place = [...text].slice(0, position - 1).join("").length;
  const tokens = [...text.matchAll(TOKEN)].filter(([token]) => !token.startsWith("--"));
  const token = tokens.find(({ 0: { length }, index }) => index + length > place) ?? tokens.at(-1);
  if (!token) return undefined;
  const to = token.index + token[0].length;
  return { from: place < to ? Math.max(place, token.index) : token.index, to };
}
