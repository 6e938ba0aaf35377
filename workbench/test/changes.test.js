// Changing the database: editing portfolios, renaming and removing symbols, and commands.
import assert from "node:assert/strict";
import { test } from "node:test";
import { newDatabase, open, waitUntil } from "./support.js";

async function openPortfolios(t, database) {
  const bench = await open(t, database);
  const { page, click } = bench;
  await bench.tab("Portfolios");
  return {
    ...bench,
    holdings: (name) =>
      bench.database.sql(
        `SELECT symbol, shares, price, date FROM mimsy.holdings WHERE portfolio = '${name}' ORDER BY 2`,
      ),
    async saved(button = "Save") {
      await click(button);
      await page.getByRole("dialog").first().waitFor({ state: "detached" });
    },
    async fill(fields) {
      for (const [label, value] of Object.entries(fields)) {
        await page.getByLabel(label, { exact: true }).fill(value);
      }
    },
  };
}

test("a portfolio is made, edited, renamed, copied and deleted", async (t) => {
  const { page, click, sees, holdings, saved, fill } = await openPortfolios(t);
  const name = 'My "best"';
  await click("New portfolio…");
  await click("Add a holding");
  await fill({ Name: "pair", "Symbol 1": "imb", "Shares 1": "10.5", "Price paid 1": "9.25" });
  await fill({ "Symbol 2": "<script>", "Shares 2": "-2", "Price paid 2": "50" });
  await fill({ "Bought on (optional) 2": "1990-03-01" });
  await click("Save");
  await sees("already exists");
  await fill({ Name: name });
  await click("Save");
  await sees('unknown symbol "imb"');
  await fill({ "Symbol 1": "ibm" });
  await saved();
  assert.equal(holdings(name), "<script>|-2|50|1990-03-01\nIBM|10.5|9.25|");

  await click(`Edit ${name}`);
  await click("Remove holding 1");
  await fill({ Name: "pair", "Shares 1": "7", "Currency (optional)": "USD" });
  await click("Save");
  await sees('portfolio "pair" already exists');
  await fill({ Name: "kept", "Symbol 1": "imb" });
  await click("Save");
  await sees('unknown symbol "imb"');
  assert.equal(holdings("kept"), "");
  await fill({ "Symbol 1": "ibm" });
  await saved();
  assert.deepEqual([holdings(name), holdings("kept")], ["", "IBM|7|9.25|"]);
  await click("kept 1 holding, in USD");
  await page.getByRole("table", { name: "Positions" }).getByText("64.75").waitFor();

  await click("Edit kept");
  await fill({ Name: "twin" });
  await saved("Save a copy");
  await page.getByRole("button", { name: "twin 1 holding, in USD" }).waitFor();
  await click("Edit kept");
  await click("Delete");
  await saved("Really delete");
  assert.deepEqual([holdings("kept"), holdings("twin")], ["", "IBM|7|9.25|"]);
});

test("a date or a price that could be misread gets a message", async (t) => {
  const { click, sees, holdings, saved, fill } = await openPortfolios(t);
  const before = holdings("pair");
  await click("Edit pair");
  for (const [label, wrong, right] of [
    ["Price paid 1", "12,50", "12.50"],
    ["Shares 1", "1,000", "1000"],
    ["Bought on (optional) 1", "06/01/15", ""],
    ["Bought on (optional) 1", "0015-06-01", "2015-6-1"],
  ]) {
    await fill({ [label]: wrong });
    await click("Save");
    await sees(`Holding 1 has "${wrong}"`);
    await fill({ [label]: right });
  }
  assert.equal(holdings("pair"), before);
  await saved();
  assert.equal(holdings("pair"), "IBM|10|50|\nDEC|1000|12.5|2015-06-01");
});

test("two tabs do not overwrite each other's portfolio", async (t) => {
  const first = await openPortfolios(t);
  const second = await openPortfolios(t, first.database);
  for (const [i, { click, fill }] of [first, second].entries()) {
    await click("Edit pair");
    await fill({ [`Shares ${i + 1}`]: "99" });
  }
  await first.saved();
  await second.click("Save");
  await second.sees("has been changed since it was read");
  await second.click("Delete");
  await second.click("Really delete");
  await second.sees("has been changed since it was read");
  assert.equal(first.holdings("pair"), "IBM|10|50|\nDEC|99|40|");
  await second.click("Discard mine and open the latest");
  await second.fill({ "Shares 2": "100" });
  await second.saved();
  assert.equal(first.holdings("pair"), "DEC|99|40|\nIBM|100|50|");
});

test("a slip of the hand neither deletes a portfolio nor discards a form", async (t) => {
  const { page, click, holdings, saved, fill } = await openPortfolios(t);
  await click("Edit pair");
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });

  await click("Edit pair");
  await page.getByRole("button", { name: "Delete" }).dblclick();
  // This is the second click of a double click, if the new button were under the pointer.
  await page.getByRole("button", { name: "Really delete" }).hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await click("Cancel");

  await fill({ "Shares 1": "77" });
  const question = page.getByRole("dialog", { name: "Discard your changes?" });
  for (const state of ["visible", "detached", "visible"]) {
    await page.keyboard.press("Escape");
    await question.waitFor({ state });
  }
  await click("Keep editing");
  page.removeAllListeners("dialog");
  const warning = page.waitForEvent("dialog");
  await page.evaluate("setTimeout(() => location.reload())");
  await (await warning).dismiss();
  await saved();
  assert.equal(holdings("pair"), "IBM|10|50|\nDEC|77|40|");

  await click("New portfolio…");
  await fill({ Name: "never" });
  await click("Close");
  await saved("Discard");
});

test("a ledger shows its totals, positions and entries, and outlasts a rename", async (t) => {
  const { page, click, tab, database, saved, fill, run, sees } = await openPortfolios(t);
  database.sql(`
    SELECT mimsy.load(E'Date,Close\\n2020-01-02,10\\n2020-01-03,12\\n2020-01-06,15', 'ACME');
    SELECT mimsy('create ira');
    SELECT mimsy('deposit 1000 on 2020-01-02 in ira');
    SELECT mimsy('buy 50 acme at 10 on 2020-01-02 fee 5 in ira');
    SELECT mimsy('sell 20 acme at 12 on 2020-01-03 in ira')`);
  await click("Refresh");
  await click("Edit ira");
  await fill({ Name: "my pension" });
  await saved();
  await click("my pension ledger of 3 lines");
  const rowsOf = async (name) => {
    const table = page.getByRole("table", { name });
    await table.waitFor();
    return (await table.getByRole("row").allInnerTexts()).map((row) => row.trim().split(/\t+/));
  };
  assert.deepEqual(await rowsOf("Positions"), [
    ["symbol", "shares", "value", "cost basis", "unrealised", "realised"],
    ["ACME", "30", "450.00", "300.00", "150.00", "40.00"],
  ]);
  await sees("my pension on 2020-01-06");
  assert.deepEqual(await page.locator(".totals dd").allTextContents(), [
    ...["1,185.00", "735.00", "185.00", "40.00", "150.00", "0.00", "5.00"],
  ]);
  await tab("Entries");
  assert.deepEqual((await rowsOf("Entries")).slice(1), [
    ["2020-01-03", "sell", "ACME", "-20", "12.00"],
    ["2020-01-02", "buy", "ACME", "50", "10.00", "5.00"],
    ["2020-01-02", "deposit", "1,000.00"],
  ]);
  database.sql("SELECT mimsy.load(E'Date,Close\\n2020-01-07,16', 'ACME')");
  await click("Run");
  await sees("1,215.00");
  await run("select acme");
  await page.getByRole("region", { name: "Portfolio" }).waitFor({ state: "detached" });
});

test("a symbol is renamed, and removed once no portfolio holds it", async (t) => {
  const { page, click, sees, database } = await open(t);
  const symbols = () => database.sql("SELECT DISTINCT symbol FROM prices WHERE symbol LIKE 'D%'");
  await click("Rename or remove DEC");
  await page.getByLabel("New symbol").fill("ibm");
  await click("Rename");
  await sees('there is already a symbol "IBM"');
  await page.getByLabel("New symbol").fill("DIGITAL");
  await page.getByLabel("Keep DEC as an alias").check();
  await click("Rename");
  await sees("DEC is now DIGITAL.");
  await click("Done");
  assert.equal(database.sql("SELECT alias, symbol FROM mimsy.alias"), "DEC|DIGITAL");

  await click("Rename or remove DIGITAL");
  await click("Remove…");
  await click("Really remove");
  await sees('portfolio "pair" holds "DIGITAL"');
  assert.equal(symbols(), "DIGITAL");
  database.sql("SELECT mimsy('drop pair')");
  await click("Remove…");
  await click("Really remove");
  await sees("DIGITAL has been removed");
  assert.equal(symbols(), "");
  await waitUntil(async () => (await page.locator(".entry").count()) === 5);
});

test("splits that were loaded under a wrong name are listed, and can be removed", async (t) => {
  const database = newDatabase();
  database.sql("SELECT mimsy.load(E'Date,Split\\n1990-01-02,2', 'RAWB_SPLITS')");
  const { click, sees } = await open(t, database);
  await click("Rename or remove RAWB_SPLITS");
  await click("Remove…");
  await click("Really remove");
  await sees("RAWB_SPLITS has been removed.");
  assert.equal(database.sql("SELECT mimsy.symbols_without_prices()"), "");
});

test("a role that may only read is told so, and changes no symbol or portfolio", async (t) => {
  const reader = `reader_${process.pid}`;
  const database = newDatabase();
  database.sql(`
    CREATE ROLE ${reader} LOGIN; GRANT SELECT ON prices TO ${reader};
    SELECT mimsy.publish('pair'), mimsy('create secret (ibm 1 1)')`);
  const { page, tab, click, sees } = await open(t, database, "-U", reader);
  await click("Rename or remove SP500");
  await click("Remove…");
  await click("Really remove");
  await sees("permission denied");
  await click("Close");
  await tab("Portfolios");
  assert.deepEqual(await page.locator(".entry strong").allTextContents(), ["pair"]);
  await click("Edit pair");
  await page.getByLabel("Shares 1").fill("99");
  await click("Save");
  await sees('must be owner of portfolio "pair"');
  assert.equal(database.sql("SELECT count(*) FROM prices WHERE symbol = 'SP500'"), "1000");
  assert.equal(database.sql("SELECT max(shares) FROM mimsy.holdings"), "10");
});

test("a command is carried out, and its name becomes known", async (t) => {
  const { page, run, sees } = await open(t);
  await run("define spread as high - low");
  await sees("Done in");
  await page.locator(".word-property", { hasText: "spread" }).waitFor();
});
