// Finding symbols and what has been saved, and the frame of the page on a narrow screen.
import assert from "node:assert/strict";
import { test } from "node:test";
import { newDatabase, open, waitUntil } from "./support.js";

function withSymbols(symbols, more = "") {
  const database = newDatabase();
  database.sql(`
    INSERT INTO prices (symbol, date, close) SELECT symbol, '1991-09-27', 7 FROM unnest(ARRAY[${symbols.map((symbol) => `'${symbol}'`)}]) AS symbol;
    ${more}`);
  return database;
}

const entryOf = (page, name) =>
  page.locator(".entry", { has: page.locator(`strong:text-is(${JSON.stringify(name)})`) });
const choose = (page, name) => entryOf(page, name).getByRole("button").first().click();

test("a search puts the ticker first, ignores accents and punctuation, and outlasts a reload", async (t) => {
  const database = withSymbols(
    ["AAT", "KO", "NSRGY", "T", "TA"],
    `INSERT INTO mimsy.master VALUES ('KO', '{"name": "The Coca-Cola Company"}'), ('NSRGY', '{"name": "Nestlé S.A."}')`,
  );
  const { page, tab, sees } = await open(t, database);
  const listed = () => page.locator(".entry strong").allTextContents();
  for (const [search, expected] of [
    ["t", ["T", "TA", "KO", "<script>", "AAT", "NSRGY"]],
    ["coca cola", ["KO"]],
    ["brk.b", ["BRK-B"]],
    ["=", ["=1+2"]],
    ["nestle", ["NSRGY"]],
  ]) {
    await page.getByLabel("Find a symbol").fill(search);
    assert.deepEqual(await listed(), expected);
  }
  await tab("Portfolios");
  await page.reload();
  await sees("2 holdings");
  await tab("Symbols");
  assert.deepEqual(await listed(), ["NSRGY"]);
});

test("a symbol that is inserted or clicked is read as that symbol", async (t) => {
  const symbols = ["LOW", "OPEN", "ALL", "MAX", "RSI", "RET", "MACD", "ADX", "7203", "GE (1)"];
  const database = withSymbols(symbols, "ALTER TABLE prices ADD open float8");
  const { page, editor, click } = await open(t, database);
  for (const symbol of symbols) {
    await page.getByLabel("Find a symbol").fill(symbol);
    // Standing alone, a quoted name that ends in brackets is an atom.
    const property = symbol.endsWith(")") ? " close of" : "";
    await editor.fill(`for each stock in (ibm) select close * 0 +${property}`);
    await click(`Insert ${symbol}`);
    const valueOf = async () =>
      database.sql(`SELECT value FROM mimsy($$${await editor.textContent()}$$)`);
    assert.equal(await valueOf(), "7", symbol);
    await choose(page, symbol);
    await editor.getByText("graph").waitFor();
    assert.equal(await valueOf(), "7", symbol);
  }
});

test("a click on a symbol graphs what it has values for", async (t) => {
  const database = withSymbols(
    ["FUND"],
    "ALTER TABLE prices ADD rate float8; INSERT INTO prices (symbol, date, rate) VALUES ('DGS10', '1990-01-02', 8)",
  );
  database.sql(
    "SELECT mimsy.load(E'Period,Filed,EPS\\n1990-03-31,1990-05-01,4', 'FILER', feed => 'fundamentals')",
  );
  const { page, editor } = await open(t, database);
  for (const [symbol, query] of [
    ["IBM", "graph high of IBM, low of IBM, close of IBM, volume of IBM"],
    ["FUND", "graph close of FUND"],
    ["DGS10", 'graph "rate" of DGS10'],
    ["FILER", 'graph "eps" of FILER'],
  ]) {
    await choose(page, symbol);
    await waitUntil(async () => (await editor.textContent()) === query);
    assert.notEqual(database.sql(`SELECT count(*) FROM mimsy($$${query}$$)`), "0");
  }
});

test("a click on a symbol charts it, whichever tab was last looked at", async (t) => {
  const { page, tab, cells } = await open(t);
  for (const symbol of ["IBM", "DEC", "DEC"]) {
    await choose(page, symbol);
    await page.getByRole("tab", { name: "Chart", selected: true }).waitFor();
    await tab("Table");
    await cells(1);
  }
});

test("all that has been saved is listed, does something, and can be dropped", async (t) => {
  const database = newDatabase();
  const definitions = {
    mid: "define mid as (high + low) / 2",
    gap: "define gap(x, n = 3) as x - the n day average of x",
    root: "define portfolio root as value ^ 0.5",
  };
  for (const command of [
    ...Object.values(definitions),
    "define tier as close in bands (cheap below 55, dear)",
    'select ibm / dec save as "strength"',
    'for each stock select close - low save as "cushion"',
    'select ibm, dec save as "two <b>"',
    'for each stock select close when date is latest save as view "newest"',
    "watch rising as for each stock select close when close is up",
  ]) {
    database.sql(`SELECT mimsy($$${command}$$)`);
  }
  const { page, editor, tab, click } = await open(t, database);
  await tab("Saved");
  for (const [name, text] of Object.entries(definitions)) {
    await choose(page, name);
    assert.equal(await editor.textContent(), text);
  }
  for (const name of ["tier", "strength", "cushion", "rising", "dow", "fund"]) {
    await choose(page, name);
    const query = await editor.textContent();
    assert.ok(query.includes(name === "rising" ? "is up" : name), query);
    assert.notEqual(database.sql(`SELECT count(*) FROM mimsy($$${query}$$)`), "0");
  }
  for (const [name, rows] of [
    ["two <b>", 200],
    ["newest", 6],
  ]) {
    await choose(page, name);
    await page.getByRole("table", { name }).waitFor();
    assert.equal(await page.getByRole("dialog").getByRole("row").count(), rows + 1);
    await click("Close");
  }

  for (const name of [
    "mid",
    "gap",
    "root",
    "slow",
    "tier",
    "strength",
    "cushion",
    "two <b>",
    "newest",
    "rising",
  ]) {
    await entryOf(page, name)
      .getByRole("button", { name: /^Delete/ })
      .click();
    await click("Really delete");
    await entryOf(page, name).waitFor({ state: "detached" });
  }
  assert.equal(
    database.sql("SELECT name FROM mimsy.list_objects() WHERE dataset IS NOT NULL"),
    "pair",
  );
});

test("deleting one thing never drops another of the same name", async (t) => {
  const database = newDatabase();
  database.sql(`
    SELECT mimsy('define twin as 2 * close'), mimsy('select ibm, dec save as "twin"');
    SELECT mimsy('define portfolio pair as 2 * value')`);
  const { tab, click, sees } = await open(t, database);
  await tab("Saved");
  for (const [button, other] of [
    ["definition twin", "saved result"],
    ["portfolio property pair", "portfolio"],
  ]) {
    await click(`Delete ${button}`);
    await click("Really delete");
    await sees(`is also that of a ${other},`);
    await click("Cancel");
  }
  assert.equal(
    database.sql("SELECT count(*) FROM mimsy.list_objects() WHERE name IN ('twin', 'pair')"),
    "4",
  );
});

test("nothing runs off the side at 390 px", async (t) => {
  const { page, tab, click, sees } = await open(t);
  await page.setViewportSize({ width: 390, height: 780 });
  async function assertFits() {
    const wide = await page
      .locator(
        "html, .masthead, main, .toolbar, .ledger, .holdings, aside, aside .long-list, dialog",
      )
      .evaluateAll((all) =>
        all
          .filter(
            (box) => box.scrollWidth > box.clientWidth || box.getBoundingClientRect().right > 390,
          )
          .map((box) => `${box.tagName}.${box.className}`),
      );
    assert.deepEqual(wide, []);
  }
  await assertFits();
  await click("Load files…");
  await assertFits();
  await click("Close");
  await click("Builder");
  await click("Sidebar");
  await click("Rename or remove IBM");
  await assertFits();
  await click("Close");
  await tab("Portfolios");
  await click("Edit pair");
  await assertFits();
  await click("Close");
  await choose(page, "pair");
  await sees("cost basis");
  assert.ok(await page.getByRole("complementary").isHidden());
  for (const name of ["Table", "Summary", "SQL", "Chart"]) {
    await tab(name);
    await assertFits();
  }
});
