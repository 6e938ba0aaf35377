// The builder's phrases and parentheses, held to the server's reading of them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";
import { newDatabase } from "./support.js";

const { outputFiles } = await build({
  stdin: {
    contents: 'export * from "./grammar"; export * from "./tree";',
    resolveDir: "src/builder",
  },
  bundle: true,
  format: "esm",
  write: false,
});
const { GRAMMAR, formsOf, isPhrase, textOf } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

const LEAVES = {
  property: ["close", "volume", '"stdev"'],
  symbol: ["IBM", '"BRK-B"', "stock"],
  aggregate: ["average", "max", "stdev"],
  function: ["abs"],
  group: ["dow"],
  portfolio: ["pair"],
  "portfolio property": ["value"],
  number: ["2", "-1.5"],
  count: ["1990"],
  period: ["3 days"],
  window: ["5 day"],
  date: ['"4 Mar 1990"', '"last year"'],
  word: ["news"],
};

// A query with an unknown name would be read as English, so these forms name definitions.
const DEFINED = { "Definition with arguments": "scaled", "Defined condition": "rising" };
const DEFINITIONS = ["scaled(x) as 2 * x", "rising as close is up", "news as close"];

// So would one with a range that ends before it starts.
function orderRange({ slots }, parts) {
  if (slots.length !== 2 || slots[0].sort !== slots[1].sort) return;
  if (slots[0].sort === "date") parts.splice(0, 2, ...LEAVES.date);
  const place = (end) => formsOf("end").indexOf(end.form);
  if (slots[0].sort === "end") parts.sort((a, b) => place(a) - place(b));
}

let seed = 1993;
function pick(items) {
  seed = (seed * 48271) % 2147483647;
  return items[seed % items.length];
}

function randomPart(sort, depth, used) {
  const forms = formsOf(sort);
  if (sort === "name") return `x${seed}`;
  if (forms.length === 0) return pick(GRAMMAR[sort].words ?? LEAVES[sort]);
  const form = depth > 3 ? forms[0] : pick(forms);
  used.add(form);
  const below = sort === "value" || sort === "condition" ? depth + 1 : depth;
  // Without "as", a column is named after its text, parentheses and all.
  const isLeftOut = ({ optional, sort }) =>
    optional && !["each", "as"].includes(sort) && pick([1, 1, 0]);
  const parts = form.slots.map((slot) =>
    isLeftOut(slot) ? null : randomPart(slot.sort, below, used),
  );
  if (form.label in DEFINED) parts[0] = DEFINED[form.label];
  orderRange(form, parts);
  return { form, parts };
}

// With parentheses around every value and condition, so that precedence plays no part.
function bracketed(part) {
  if (!isPhrase(part)) return part;
  const slots = part.form.slots.map((slot) =>
    slot.sort === "value" || slot.sort === "condition" ? { ...slot, level: Infinity } : slot,
  );
  return { form: { ...part.form, slots }, parts: part.parts.map(bracketed) };
}

test("every phrase is Mimsy, and means what its boxes show", () => {
  const used = new Set();
  const pairs = Array.from({ length: 10_000 }, () => {
    const query = randomPart("query", 1, used);
    return [textOf(query), textOf(bracketed(query))];
  });
  const unused = Object.keys(GRAMMAR)
    .flatMap(formsOf)
    .filter((form) => !used.has(form));
  assert.deepEqual(unused, []);

  const database = newDatabase();
  for (const definition of DEFINITIONS) database.sql(`SELECT mimsy('define ${definition}')`);
  const readings = JSON.parse(
    database.sql(`
      SET client_min_messages = warning;
      CREATE FUNCTION reading(query text) RETURNS text LANGUAGE plpgsql AS $$ BEGIN
        RETURN mimsy.sql(query);
      EXCEPTION WHEN OTHERS THEN RETURN 'error: ' || SQLERRM; END $$;
      SELECT json_agg(json_build_array(reading(pair ->> 0), reading(pair ->> 1)))
      FROM json_array_elements($json$${JSON.stringify(pairs)}$json$) AS pair`),
  );
  // Many a random query is well formed but means nothing, and then both must be errors.
  const isMalformed = (reading) => /^error: expected .* found ("|the end)/.test(reading);
  const meaning = (reading) => reading.replace(/^error: .*/s, "error");
  const wrong = readings.flatMap(([plain, full], i) =>
    isMalformed(plain) || meaning(plain) !== meaning(full) ? [pairs[i][0]] : [],
  );
  wrong.sort((a, b) => a.length - b.length);
  assert.deepEqual(wrong.slice(0, 8), []);
  assert.ok(readings.filter(([sql]) => sql.includes("SELECT")).length > 200);
});
