// Charts, and the views of backtests and tear sheets.
import assert from "node:assert/strict";
import { test } from "node:test";
import { newDatabase, open } from "./support.js";

test("a study's chart has the summary's means, from all of its rows", async (t) => {
  // The stocks that come last gain the most, so the first 250,000 rows would have a lower mean.
  const database = newDatabase(`
    CREATE EXTENSION mimsy;
    CREATE TABLE prices USING fastarray AS
    SELECT 'S' || 100 + s AS symbol, date '1990-01-01' + n AS date, 1 + s * n::float8 AS close
    FROM generate_series(0, 9) AS s, generate_series(0, 999) AS n;
    SELECT mimsy.attach('prices');`);
  const { run, tab, readsAt } = await open(t, database);
  const study = "the move of close since the event as gain repeated for 60 days";
  await run(`for each stock summarize ${study}`);
  await tab("Chart");
  await readsAt(0.999, /^step 60mean of gain 270baseline 270$/);
  await run(`for each stock graph ${study}`);
  await readsAt(0.999, /^step 60gain .* 270/);
});

test("a summary's means are by key, beside the baseline", async (t) => {
  const { run, tab, readsAt, database } = await open(t);
  const query = "summarize ibm as v by month";
  const [mean, baseline] = database
    .sql(`SELECT mean, baseline FROM mimsy.summary('${query}') WHERE key = 'January'`)
    .split("|")
    .map((number) => Number(Number(number).toPrecision(6)));
  await run(query);
  await tab("Chart");
  await readsAt(0.04, RegExp(`^Januarymean of v ${mean}baseline ${baseline}$`));
});

test("years apart have a gap, and three scales have three panels", async (t) => {
  const { page, run, sees } = await open(t);
  await run("graph ibm when date is in 1989 or date is in 1991");
  assert.equal((await page.locator(".panel .line").getAttribute("d")).match(/M/g).length, 2);
  await run("graph ibm, volume of ibm, the 14 day rsi of ibm as strength");
  await page.locator(".plot").getByText("strength").waitFor();
  const kinds = await page
    .locator(".panel")
    .evaluateAll((panels) => panels.map((panel) => panel.lastChild.getAttribute("class")));
  assert.deepEqual(kinds, ["line", "bars", "line"]);

  await run("for each stock graph close when date is latest");
  await sees("close on 1991-09-27");
});

test("a trace can be hidden, and the picture is saved as it is shown", async (t) => {
  const { page, run, readsAt, download } = await open(t);
  await run("graph ibm, dec");
  const top = async () => (await page.locator(".panel").boundingBox()).y;
  const before = await top();
  await readsAt(0.5, /ibm .*dec /);
  assert.equal(await top(), before);
  await page.locator('[data-trace="0"]').click();
  await readsAt(0.5, /^[\d-]+dec [\d.]+$/);
  assert.equal((await download("SVG")).join("").match(/class="line"/g).length, 3);
});

test("a backtest has its statistics beside its chart, and trades and orders", async (t) => {
  const { page, run, tab, sees, cells, download, database } = await open(t);
  const query = "backtest ibm buy when close is down, sell after 2 days, stop loss 5%";
  const ask = (columns, report) =>
    database.sql(`SELECT ${columns} FROM mimsy.${report}('${query}')`);
  await run(query);
  await sees("this backtest has no costs");
  const cagr = `${ask("round(100 * cagr::numeric, 2)", "backtest")}%`;
  assert.equal(await page.locator("tr:has(th:text-is('cagr')) td").first().textContent(), cagr);
  await page.locator(".panel .buys").waitFor();
  assert.equal(await page.locator(".panel").count(), 3);
  await tab("Statistics");
  assert.ok((await cells(1)).includes(cagr));
  await tab("Trades");
  await sees("entry_price");
  assert.equal((await cells(1))[2], ask("min(entry_date)", "trades"));
  assert.match((await download())[1], /^IBM,long,/);
  await tab("Orders");
  await sees(/^\d rows?$/);
});

test("a sweep is a heat map, and a factor has its sheet", async (t) => {
  const { page, run, tab, database } = await open(t);
  await run(`backtest ibm buy when close > the n day average of close, sell after m days,
    for n in (5, 10, 20), for m in (2, 4), costs 1 bp`);
  await tab("Sweep");
  await page.locator(".chosen").waitFor();
  assert.equal(await page.locator(".cell").count(), 6);

  const query = "for each stock analyze ret over 1 and 5 days by quartile";
  await run(query);
  const ic = await page.locator("tr:has(th:text-is('ic')) td").first().textContent();
  const exact = database.sql(
    `SELECT value FROM mimsy.factor('${query}') WHERE statistic = 'ic' AND horizon = 1`,
  );
  assert.equal(ic, Number(exact).toFixed(3));
  await page.locator(".plot").getByText("q4").waitFor();
});
