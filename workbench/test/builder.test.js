// Building queries with the mouse alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./support.js";

async function openBuilder(t, database) {
  const bench = await open(t, database);
  const { page, click, editor } = bench;
  await click("Builder");
  const group = (name) => page.getByRole("group", { name, exact: true });
  const button = (name, within) => group(within).getByRole("button", { name, exact: true });

  /** Steps are apart by " | ". One is a button in the palette, or "GROUP: BUTTON", or "@PART". */
  async function build(steps) {
    for (const step of steps.split(/\s+\|\s+/)) {
      if (step.startsWith("@")) await button(step.slice(1), "Sentence").last().click();
      else if (step.includes(": ")) await button(...step.split(": ").reverse()).click();
      else await button(step, "Palette").first().click();
    }
    return editor.textContent();
  }
  async function builds(steps, text) {
    await click("Start again");
    assert.equal(await build(steps), text);
    const count = bench.database.sql(`SELECT count(*) FROM mimsy($$${text}$$)`);
    assert.ok(Number(count) > 0, `no rows: ${text}`);
  }
  return { ...bench, build, builds };
}

const IBM = "Series | close | IBM";
const DEC = "Series | close | DEC";

test("the thesis' example is built, run and charted", async (t) => {
  const { page, build, click, tab, sees, cells, database } = await openBuilder(t);
  const text = await build(`A ÷ B | Aggregate | 30 | average | Series | close | SP500 | Number | 2
    | @+ when | Cross | ${IBM} | crosses | ${DEC}`);
  assert.equal(
    text.toLowerCase(),
    "select the 30 day average of close of sp500 / 2 when close of ibm crosses close of dec",
  );
  await click("Run");
  const rows = database.sql(`SELECT date, value FROM mimsy('${text}')`).split("\n");
  await sees(`${rows.length} rows`);
  const [date, value] = await cells(1);
  assert.equal(date, rows[0].split("|")[0]);
  assert.ok(Math.abs(value - rows[0].split("|")[1]) < 1e-4);

  await tab("Chart");
  await page.waitForFunction(() => {
    const canvas = window.document.querySelector("canvas");
    const pixels = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    const isLine = (red, i) => i % 4 === 0 && pixels[i + 2] - red > 100;
    return pixels?.filter(isLine).length > 500;
  });
});

test("attributes take arithmetic, nested aggregates, offsets, names and repeats", async (t) => {
  const { builds } = await openBuilder(t);
  await builds(
    `A × B | A + B | ${IBM} | Number | Keys: - | Keys: 1 | Keys: . | Keys: 5 | OK | Series | low | BRK-B`,
    'select (close of IBM + -1.5) * low of "BRK-B"',
  );
  await builds(
    `Ago | Aggregate | 5 | average | Aggregate | week | 2 | max | ${IBM} | month | 1 | @+ as | x | OK`,
    "select the 5 day average of the 2 week max of close of IBM 1 month ago as x",
  );
  await builds(
    `${IBM} | @+ repeat | From … to … | Previous | 2 | Next | 5
      | @+ attribute | A value | Portfolio | value | pair | @select | graph`,
    "graph close of IBM repeated from previous 2 days to next 5 days, portfolio value of pair",
  );
});

test("conditions take intervals, dates, logic and atoms", async (t) => {
  const { builds } = await openBuilder(t);
  await builds(
    `${IBM} | @+ when | A and B | A or B | Change | ${IBM} | is up | Comparison | ${IBM} | > | ${DEC}
      | Not | Date | Before | 1990 | Mar | Day: 4 | @+ amount | A percentage | more than | 1
      | @+ interval | From … to … | Previous | 1 | Current day | @+ interval | Over a period | 3`,
    "select close of IBM when (close of IBM is up more than 1% over 3 days or close of IBM > close of DEC" +
      ' from the previous 1 day to the current day) and not date is before "4 Mar 1990"',
  );
  await builds(
    `@+ for each stock | @+ in | A group | dow | Each stock's property | close | @+ when | Atom
      | n | e | w | s | OK | The stock | @+ column | The date | @+ column | Anything`,
    'for each stock in dow select close when "news(Symbol, Date, _)"',
  );
});

test("a part is changed, wrapped or removed, and that is undone", async (t) => {
  const { build, click, editor } = await openBuilder(t);
  assert.equal(await build(`A + B | ${IBM} | Number | 2 | @IBM | DEC`), "select close of DEC + 2");
  const sum = "select close of DEC - 2";
  assert.equal(await build("@+ | Change it to: A − B"), sum);
  const average = "select the 5 day sum of (close of DEC - 2)";
  assert.equal(await build("@- | Put it in: Aggregate | 5 | sum"), average);
  await build("@-");
  await click("Remove");
  assert.equal(await editor.textContent(), "select the 5 day sum of [?]");
  for (let i = 0; i < 4; i++) await click("Undo");
  assert.equal(await editor.textContent(), sum);
  for (let i = 0; i < 3; i++) await click("Redo");
  assert.equal(await editor.textContent(), average);
});
