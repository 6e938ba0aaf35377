// The builder: making queries with the mouse alone, and changing those that were typed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./support.js";

async function openBuilder(t) {
  const bench = await open(t);
  const { page, click, editor } = bench;
  await click("Builder");
  const group = (name) => page.getByRole("group", { name, exact: true });
  const button = (name, within) => group(within).getByRole("button", { name, exact: true });
  const settled = () => page.locator('.builder[aria-busy="false"]').waitFor();
  const text = async () => (await editor.locator(".cm-line").allTextContents()).join("\n");

  /** Steps are apart by " | ". Each is a button of the palette, "GROUP: BUTTON", "@PART" or "!ACTION". */
  async function build(steps) {
    for (const step of steps.split(/\s+\|\s+/)) {
      await settled();
      if (step.startsWith("@")) await button(step.slice(1), "Sentence").last().click();
      else if (step.startsWith("!")) await click(step.slice(1), page.locator(".builder"));
      else if (step.includes(": ")) await button(...step.split(": ").reverse()).click();
      else await button(step, "Palette").last().click();
    }
    await settled();
    return text();
  }
  async function builds(steps, expected) {
    assert.equal(await build(`!Start again | ${steps}`), expected);
    const count = bench.database.sql(`SELECT count(*) FROM mimsy($$${expected}$$)`);
    assert.ok(Number(count) > 0, `no rows: ${expected}`);
  }
  async function changes(typed, steps, expected) {
    await editor.fill(typed);
    assert.equal(await build(steps), expected);
  }
  return { ...bench, group, button, settled, text, build, builds, changes };
}

const IBM = "Series | close | IBM";
const DEC = "Series | close | DEC";

test("the thesis' example is built and run", async (t) => {
  const { build, click, sees, cells, database } = await openBuilder(t);
  const text = await build(`A / B | Aggregate | 30 | average | Series | close | SP500 | Number | 2
    | @+ when | Crosses | ${IBM} | ${DEC}`);
  assert.equal(
    text,
    "select the 30 day average of close of SP500 / 2 when close of IBM crosses close of DEC",
  );
  await sees("Ready to run");
  await click("Run");
  const rows = database.sql(`SELECT date, value FROM mimsy('${text}')`).split("\n");
  await sees(`${rows.length} rows`);
  const [date, value] = await cells(1);
  assert.equal(date, rows[0].split("|")[0]);
  assert.ok(Math.abs(value - rows[0].split("|")[1]) < 1e-4);
});

test("attributes take arithmetic, nested aggregates, offsets, names and repeats", async (t) => {
  const { builds } = await openBuilder(t);
  await builds(
    `A * B | A + B | ${IBM} | Number | Keys: - | Keys: 1 | Keys: . | Keys: 5 | Typed: -1.5
      | Series | low | BRK-B`,
    'select (close of IBM + -1.5) * low of "BRK-B"',
  );
  await builds(
    `Ago | Aggregate | 5 | average | Aggregate | week | Number: 2 | max | ${IBM} | month | Number: 1
      | @Change the 5 day average of the 2 week max of close of IBM 1 month ago | as | x | Typed: x`,
    "select the 5 day average of the 2 week max of close of IBM 1 month ago as x",
  );
  await builds(
    `${IBM} | @of | repeat around | 2 | 5 | @+ series | Portfolio | value | pair | @select | graph`,
    "graph close of IBM repeated from previous 2 days to next 5 days, portfolio value of pair",
  );
});

test("conditions, atoms and backtests are built", async (t) => {
  const { page, build, builds } = await openBuilder(t);
  await builds(
    `${IBM} | @+ when | A and B | A or B | Is up | ${IBM} | A > B | ${IBM} | ${DEC} | Not | Before
      | 1990 | Mar | Day: 4 | @Change close of IBM is up | percentage | Number: 1`,
    "select close of IBM when (close of IBM is up more than 1% or close of IBM > close of DEC)" +
      " and not date is before 1990-03-04",
  );
  await builds(
    `@+ backtest | IBM | Is up | Each stock's property | close | @+ stop loss | Number: 5`,
    "backtest IBM buy when close is up, stop loss 5%",
  );
  await build(`!Start again | @+ for each stock | @for each stock | in a group | dow
    | Each stock's property | close | @+ when | Atom`);
  await page.getByLabel("Entry").fill("news(Symbol, Date, _)");
  await page.getByLabel("Entry").press("Enter");
  assert.equal(
    await build("@close"),
    'for each stock in dow select close when "news(Symbol, Date, _)"',
  );
});

test("what is typed stays, through clicks, undoing and a reload", async (t) => {
  const { page, editor, build, changes, text } = await openBuilder(t);
  await build(IBM);
  const typed = "SELECT  low of DEC -- mine\n  limit 3";
  await changes(typed, "@low | high", "SELECT  high of DEC -- mine\n  limit 3");
  assert.equal(await build("!Undo"), typed);
  await build("!Redo | @limit | !Remove");
  await editor.press("Control+z");
  assert.equal(await text(), "SELECT  high of DEC -- mine\n  limit 3");
  await build("@+ save");
  await page.reload();
  assert.equal(await build("x | Typed: x"), "SELECT  high of DEC -- mine\n  limit 3 save as x");
});

test("a question shows its reading, and a mistake shows no boxes", async (t) => {
  const { page, editor, group, changes, sees, text, database } = await openBuilder(t);
  const question = "what is the 20 day moving average of IBM?";
  const reading = database.sql(`SELECT mimsy.reading($$${question}$$)`).split("\n")[0];
  await changes(question, "@20 day", question);
  await sees("Read as this");
  await changes(question, "@20 day | Number: 50", reading.replace("20", "50"));

  await editor.fill("select close of IBM +");
  await page.locator(".builder").getByText("expected a series").waitFor();
  assert.equal(await group("Sentence").count(), 0);
  await editor.fill("select close of imb");
  await page.locator(".builder").getByText('unknown symbol "imb"').waitFor();
  assert.equal(await page.getByText("Ready to run").count(), 0);

  await page.getByRole("complementary").getByText("DEC", { exact: true }).click();
  await group("Sentence").getByText("DEC").first().waitFor();
  assert.match(await text(), /DEC/);
});

test("boxes that are out of date change nothing", async (t) => {
  const { page, editor, button, changes, text } = await openBuilder(t);
  await changes("select close of IBM", "@IBM", "select close of IBM");
  await page.route("**/api/tree", () => {});
  await editor.fill("select low of SP500");
  await button("DEC", "Palette").click({ force: true });
  await button("+ when", "Sentence").click({ force: true });
  assert.equal(await text(), "select low of SP500");
});

test("a period or a date keeps what was not changed", async (t) => {
  const { changes, build, group } = await openBuilder(t);
  const max = (window) => `select the ${window} max of IBM`;
  await changes(max("3 month"), "@3 month | Number: 6", max("6 month"));
  await changes(max("30 day"), "@30 day | week", max("30 week"));
  const on = (date) => `select IBM when date is ${date}`;
  await changes(on('"2 Jan 2019"'), '@"2 Jan 2019" | Day: 9', on("2019-01-09"));
  await changes("select IBM", "@+ when | In a year", on("in [year]"));
  const labels = await group("Year").getByRole("button").allTextContents();
  assert.deepEqual(labels.slice(-3), ["1989", "1990", "1991"]);
  assert.equal(await build("1990"), on("in 1990"));
});

test("a side, an operand, a wrapper or a first item goes, and the rest stays", async (t) => {
  const { changes } = await openBuilder(t);
  await changes(
    "select IBM when IBM > 1 and DEC < 2",
    "@Change IBM > 1 | !Remove",
    "select IBM when DEC < 2",
  );
  await changes("select 2 * (IBM + DEC)", "@2 | !Remove", "select IBM + DEC");
  await changes("select the 5 day max of IBM", "@max | !Remove", "select IBM");
  await changes(
    "select IBM when not IBM > 1",
    "@not | Keep only: IBM > 1",
    "select IBM when IBM > 1",
  );
  await changes("select IBM as a, DEC", "@IBM | !Remove", "select DEC");
});

test("Run names a gap that is left, and only what can run is offered", async (t) => {
  const { page, build, button, click } = await openBuilder(t);
  await build("Series | close");
  await click("Run");
  await page.getByRole("alert").getByText("the symbol has yet to be chosen").waitFor();
  await build("!Start again");
  assert.equal(await button("Rank", "Palette").count(), 0);
  assert.equal(await button("+ top", "Sentence").count(), 0);
  assert.equal(
    await build("@+ for each stock | Rank | Each stock's property | close | @+ top"),
    "for each stock select the rank of close top [count] by [series]",
  );
});

test("random clicks always end in a query that runs", async (t) => {
  const { page, group, build, settled, text, database } = await openBuilder(t);
  let seed = 1993;
  async function clickAny(buttons) {
    const count = await buttons.count();
    seed = (seed * 48271) % 2147483647;
    if (count > 0) await buttons.nth(seed % count).click();
    await settled();
  }
  const offers = page.locator(
    ".palette button:not(.key), .actions button:enabled:text-is('Remove')",
  );
  const gaps = page.locator(".sentence .gap");
  const firstOf = new Map([
    ["name", () => `n${seed}`],
    ["atom", () => "news(_, Date, _)"],
  ]);
  for (let round = 0; round < 4; round++) {
    await build("!Start again");
    for (let step = 0; step < 12 || (await gaps.count()) > 0; step++) {
      assert.ok(step < 200, await text());
      if ((await gaps.count()) === 0) await clickAny(group("Sentence").getByRole("button"));
      const sort = await page.evaluate(
        () => window.document.querySelector(".gap[aria-pressed=true]")?.dataset.sort,
      );
      if (firstOf.has(sort)) await page.getByLabel("Entry").fill(firstOf.get(sort)());
      await settled();
      // Late clicks take the simplest kinds, so that the query stops growing.
      const isLate = step >= 12 && ["series", "condition"].includes(sort);
      await clickAny(isLate ? offers.getByText(/^(Series|Is up)$/) : offers);
    }
    const query = await text();
    assert.doesNotThrow(() => database.sql(`SELECT count(*) FROM mimsy($$${query}$$)`), query);
  }
});

test("nothing runs off the side of a phone", async (t) => {
  const { page, changes } = await openBuilder(t);
  await page.setViewportSize({ width: 390, height: 800 });
  const query = "select the 30 day average of (close of IBM - low of DEC) when date is 1990-01-02";
  for (const part of ["@1990-01-02", "@IBM", "@the"]) {
    await changes(query, part, query);
    const outside = await page
      .locator(".builder :is(button, input)")
      .evaluateAll((all) => all.filter((one) => one.getBoundingClientRect().right > 390).length);
    assert.equal(outside, 0);
  }
});
