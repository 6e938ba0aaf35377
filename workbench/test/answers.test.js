// An answer's tables: what they show, sort and download, and what they outlast.
import assert from "node:assert/strict";
import { test } from "node:test";
import { newDatabase, open, waitUntil } from "./support.js";

test("an answer has a table, a summary, SQL and notices", async (t) => {
  const { page, run, tab, sees, cells, click, download, database } = await open(t);
  const query = "select close of ibm when the next 1 day move of ibm > 0";
  await run(query);
  await cells(1);
  assert.match(await page.locator(".note.notice").textContent(), /reads the future/);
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

test("an answer too long to scroll through is sorted and downloaded whole", async (t) => {
  const database = newDatabase(`
    CREATE EXTENSION mimsy;
    CREATE TABLE prices USING fastarray AS
    SELECT 'S' || 100 + s AS symbol, date '1990-01-01' + n AS date, s * 1e4::float8 + n AS close
    FROM generate_series(0, 99) AS s, generate_series(0, 2599) AS n;
    SELECT mimsy.attach('prices');`);
  const { page, run, sees, cells, click, download } = await open(t, database);
  await run("for each stock select close");
  await sees("260,000 rows");
  await sees("scrolls through the first 250,000 rows");
  await page.locator(".table .long-list").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  assert.deepEqual(await cells(250_000), ["S196", "1991-02-04", "960,399"]);
  assert.ok((await page.getByRole("row").count()) < 100);

  await click("close");
  await click(/close/, page.getByRole("table"));
  await page.locator('[aria-sort="descending"]').waitFor();
  assert.deepEqual(await cells(1), ["S199", "1997-02-12", "992,599"]);
  const csv = await download();
  assert.deepEqual(
    [csv.length, csv[1], csv.at(-1)],
    [260_001, "S199,1997-02-12,992599", "S100,1990-01-01,0"],
  );
});

test("CSV has the rows on screen, though the data has since been corrected", async (t) => {
  const { run, cells, download, database } = await open(t);
  await run("select ibm when date is in 1989");
  const [date, close] = await cells(1);
  database.sql("UPDATE prices SET close = 1");
  const row = (await download())[1].split(",");
  assert.deepEqual([row[0], Number(row[1])], [date, Number(close)]);
});

test("a reload restores the answer, its tab, its sort and its zoom", async (t) => {
  const { page, run, tab, cells, click, readsAt, editor } = await open(t);
  await run("select ibm as price");
  await click("price");
  await page.locator('[aria-sort="ascending"]').waitFor();
  const cheapest = await cells(1);
  await tab("Chart");
  await readsAt(0.5, /^1990-05/);
  await page.mouse.down();
  await readsAt(0.75, /^1991-01/);
  await page.mouse.up();
  await readsAt(0.02, /^1990-05/);

  await page.reload();
  await readsAt(0.02, /^1990-05/);
  assert.equal(await editor.textContent(), "select ibm as price");
  await click("Reset zoom");
  await readsAt(0.02, /^1989-01/);
  await tab("Table");
  assert.deepEqual(await cells(1), cheapest);
});

test("a typo or a cancel leaves the last answer", async (t) => {
  const { page, run, sees, cells, click } = await open(t);
  await run("select ibm");
  const first = await cells(1);
  await run("select imb");
  await sees('unknown symbol "imb"');
  assert.match(await page.getByLabel("Last answer").textContent(), /select ibm/);
  await run("select the 3 day slow of ibm");
  await click("Cancel");
  await sees("Cancelled.");
  assert.deepEqual(await cells(1), first);
});

test("a summary shows its baseline, explains its words, and keeps its keys in order", async (t) => {
  const { page, run, sees, cells, click } = await open(t);
  await run("summarize the pcmove of the 3 day average of close of ibm by month");
  await sees("how many standard errors");
  const { x, width } = await page.getByRole("columnheader", { name: "baseline" }).boundingBox();
  assert.ok(x + width < page.viewportSize().width);
  await click("key");
  await click(/key/);
  await waitUntil(async () => (await cells(2))[0] === "November");
});

test("large numbers are shown whole", async (t) => {
  const { page, run, cells } = await open(t);
  await run("select ibm, volume of ibm * 1e10 as v");
  assert.equal((await cells(1))[2], "10,000,000,000,000");
  const cut = await page
    .getByRole("cell")
    .evaluateAll((all) => all.filter((cell) => cell.scrollWidth > cell.clientWidth).length);
  assert.equal(cut, 0);
});

test("a tab that failed for want of the database can be tried again", async (t) => {
  const { page, run, tab, cells, click, database } = await open(t);
  await run("select ibm");
  await cells(1);
  database.admin(`ALTER DATABASE ${database.name} ALLOW_CONNECTIONS false`);
  database.admin(
    `SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = '${database.name}'`,
  );
  await tab("Summary");
  await page.getByRole("button", { name: "Try again" }).waitFor();
  database.admin(`ALTER DATABASE ${database.name} ALLOW_CONNECTIONS true`);
  await click("Try again");
  assert.equal((await cells(1))[1], "1,000");
  await waitUntil(async () => (await page.getByRole("alert").count()) === 0);
});
