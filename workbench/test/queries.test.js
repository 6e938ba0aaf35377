// Typing queries, and looking at their answers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { newDatabase, open } from "./support.js";

test("every example gives rows", async (t) => {
  const { page, click } = await open(t);
  const examples = page.getByLabel("Examples").getByRole("button");
  assert.equal(await examples.count(), 9);
  for (let i = 0; i < 9; i++) {
    await examples.nth(i).click();
    await page.getByText(/^[1-9][\d,]* rows? in/).waitFor();
    assert.equal(await page.getByRole("alert").count(), 0);
    await click("Examples");
  }
});

test("the editor colours, completes and underlines", async (t) => {
  const { page, editor, sees } = await open(t);
  await editor.pressSequentially("select the 3 day aver");
  await page.getByRole("option", { name: "average" }).click();
  await editor.pressSequentially(" of close of brk");
  await page.getByRole("option", { name: "BRK-B" }).click();
  assert.equal(await editor.textContent(), 'select the 3 day average of close of "BRK-B"');
  assert.equal(await page.locator(".word-aggregate").textContent(), "average");
  assert.equal(await page.locator(".word-property").textContent(), "close");

  // The first is found without running, and after a character that takes two UTF-16 units.
  const underlined = page.locator(".cm-lintRange-error");
  await editor.fill('select ibm as "📈📈", close of imb when ibm is up');
  await underlined.filter({ hasText: /^imb$/ }).waitFor();
  await editor.press("Control+Enter");
  await sees('Did you mean "ibm"?');
  assert.match(await page.getByRole("alert").textContent(), /unknown symbol "imb"/);
});

test("an answer has a table, a summary, SQL and notices", async (t) => {
  const { page, run, tab, sees, cells, click, download, database } = await open(t);
  const query = "select close of ibm when the next 1 day move of ibm > 0";
  await run(query);
  await sees("the next 1 day move of ibm");
  assert.equal(await page.locator(".note.notice").count(), 1);
  await click("close_of_ibm");
  await click(/close_of_ibm/);
  await page.locator('[aria-sort="descending"]').waitFor();
  const [count, most] = database
    .sql(`SELECT count(*), max(value) FROM mimsy('${query}')`)
    .split("|");
  assert.equal(Number((await cells(1))[1]), Number(most));

  await tab("SQL");
  assert.equal(
    await page.locator("pre").textContent(),
    database.sql(`SELECT mimsy.sql('${query}')`),
  );
  await tab("Summary");
  await sees("baseline");
  assert.equal((await cells(1))[1], count);
  assert.match((await download())[1], RegExp(`^,close of ibm,0,${count},`));
});

test("a backtest has statistics, trades and orders", async (t) => {
  const { run, tab, sees, cells, download, database } = await open(t);
  const query = "backtest ibm buy when close is down, sell after 2 days, stop loss 5%";
  const ask = (columns, report) =>
    database.sql(`SELECT ${columns} FROM mimsy.${report}('${query}')`);
  await run(query);
  await sees("this backtest has no costs");
  await sees("max_drawdown");
  assert.ok((await cells(1)).includes(`${ask("round(100 * cagr::numeric, 2)", "backtest")}%`));
  await tab("Trades");
  await sees("entry_price");
  assert.equal((await cells(1))[2], ask("min(entry_date)", "trades"));
  assert.match((await download())[1], /^IBM,long,/);
  await tab("Orders");
  await sees("action");
});

test("a chart zooms, and shows a study by step and a screen by symbol", async (t) => {
  const { page, run, click, sees } = await open(t);
  await run("graph ibm, volume of ibm as traded");
  await sees("traded (right)");
  const { x, y, width } = await page.locator(".u-over").boundingBox();
  const date = page.locator(".u-value").first();
  async function expectAtLeftEdge(pattern) {
    await page.mouse.move(x + 50, y + 50);
    await page.mouse.move(x + 2, y + 50);
    await date.filter({ hasText: pattern }).waitFor();
  }
  await expectAtLeftEdge(/^1989-01/);
  await page.mouse.move(x + width / 2, y + 50);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.75, y + 50, { steps: 3 });
  await page.mouse.up();
  await expectAtLeftEdge(/^1990-05/);
  await click("Reset zoom");
  await expectAtLeftEdge(/^1989-01/);

  await run(
    "for each stock graph close repeated from previous 2 days to next 2 days when close is up",
  );
  await sees("The mean of the events at each step");
  await expectAtLeftEdge(/^-2$/);
  await run("for each stock graph close when date is latest");
  await sees("6 rows in");
  await expectAtLeftEdge(/^<script>$/);
});

test("markup stays text, and a formula is not one in CSV", async (t) => {
  const { page, run, tab, sees, cells, download, editor, click } = await open(t);
  await sees("<img src=x onerror=alert(1)>");
  await run('for each stock select close as "<b>x", -close as "@y" when date is 1/1/89');
  await sees("6 rows in");
  assert.equal((await cells(1))[0], "<script>");
  const csv = await download();
  assert.equal(csv[0], "symbol,date,<b>x,'@y");
  assert.match(csv[2], /^'=1\+2,1989-01-01,[\d.]+,-[\d.]+$/);
  await tab("Chart");
  await page.locator(".u-legend").getByText("<b>x").waitFor();
  assert.equal(await page.locator("body script, main img, aside img, b").count(), 0);

  await editor.fill("select close of");
  await page.getByLabel("Find a symbol").fill("scr");
  await sees("<script>");
  await click("Insert <script>");
  assert.equal(await editor.textContent(), 'select close of "<script>"');
});

test("a large answer is drawn in part, and CSV has what is past the limit", async (t) => {
  const database = newDatabase(`
    CREATE EXTENSION mimsy;
    CREATE TABLE prices USING fastarray AS
    SELECT 'S' || 100 + s AS symbol, date '1990-01-01' + n AS date, n::float8 AS close
    FROM generate_series(0, 99) AS s, generate_series(0, 2599) AS n;
    SELECT mimsy.attach('prices');`);
  const { page, run, sees, cells, download } = await open(t, database);
  await run("for each stock select close when close < 1000");
  await sees("100,000 rows in");
  await page.locator(".table .long-list").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await page.locator('[aria-rowindex="100001"]').waitFor();
  assert.deepEqual(await cells(100_000), ["S199", "1992-09-26", "999"]);
  assert.ok((await page.getByRole("row").count()) < 100);

  await run("for each stock select close");
  await sees("There are more than these 250,000 rows");
  const csv = await download();
  assert.equal(csv.length, 260_001);
  assert.equal(csv.at(-1), "S199,1997-02-12,2599");
});
