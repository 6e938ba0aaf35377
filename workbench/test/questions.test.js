// Asking in everyday English: the reading, percentages, names and the order of rows.
import assert from "node:assert/strict";
import { test } from "node:test";
import { newDatabase, open } from "./support.js";

const PRICES = `
  CREATE TABLE prices (symbol text, date date, close float8) USING fastarray;
  INSERT INTO prices VALUES ('CAT', '2024-01-02', 100), ('CAT', '2024-01-03', 105.23),
    ('IBM', '2024-01-02', 200), ('IBM', '2024-01-03', 150),
    ('T', '2024-01-02', 50), ('T', '2024-01-03', 50.02);
  SELECT mimsy.attach('prices');
  INSERT INTO mimsy.master VALUES ('CAT', '{"name": "Caterpillar"}'), ('T', '{"name": "<b>AT&T"}');`;

const smallMarket = () => newDatabase(`CREATE EXTENSION mimsy; ${PRICES}`);

test("the reading is shown as text, and can be put in the editor", async (t) => {
  const { page, run, click, sees, editor, database } = await open(t, smallMarket());
  const reading = page.getByLabel("Reading");
  const question = "what's CAT's return in 2024";
  const exact = database.sql(`SELECT mimsy.reading($$${question}$$)`);
  await run(question);
  assert.equal(await reading.locator("code").textContent(), exact);
  await click("Put in editor");
  assert.equal(await editor.textContent(), exact);
  await click("Run");
  await reading.waitFor({ state: "detached" });
  await editor.press("Control+z");
  assert.equal(await editor.textContent(), question);

  await run('select ibm as "<b>x" when pcmove of ibm < -0.05');
  assert.match(await reading.locator(".remark").textContent(), /^This series is in percent/);
  assert.equal(await page.locator("b").count(), 0);
  await run('watch "w" as which stocks are up today');
  await sees('watch "w" as for each stock');
  await run("define step as close minus yesterday's close");
  await sees("define step as close - close 1 day ago");
});

test("a screen has names, percentages and its order, and CSV has plain numbers", async (t) => {
  const { page, run, sees, cells, download, click } = await open(t, smallMarket());
  await run(
    "for each stock select ret, close / 2 as half, pcmove of close as gain\n when date is latest order by ret",
  );
  await sees("3 rows");
  const rows = () => Promise.all([1, 2, 3].map(cells));
  const expected = [
    ["IBM", "", "2024-01-03", "-25.00%", "75.000", "-25.00%"],
    ["T", "<b>AT&T", "2024-01-03", "0.04%", "25.010", "0.04%"],
    ["CAT", "Caterpillar", "2024-01-03", "5.23%", "52.615", "5.23%"],
  ];
  assert.deepEqual(await rows(), expected);
  assert.equal(await page.locator("b").count(), 0);
  assert.deepEqual((await download()).slice(0, 2), [
    "symbol,date,ret,half,gain",
    "IBM,2024-01-03,-0.25,75,-25",
  ]);
  for (let i = 0; i < 3; i++) await click(/half$/);
  assert.deepEqual(await rows(), expected);
});

test("a summary has percentages if all its attributes share their unit", async (t) => {
  const { page, run, cells } = await open(t, smallMarket());
  await run("for each stock summarize ret");
  await page.getByRole("cell", { name: "-25.00%" }).waitFor();
  assert.deepEqual((await cells(1)).slice(7, 10), ["-25.00%", "5.23%", "66.67%"]);
  await run("for each stock summarize ret, close");
  await page.getByRole("cell", { name: "close" }).waitFor();
  assert.deepEqual((await cells(1)).slice(7, 10), ["-0.25", "0.0523", "66.67%"]);
});

test("a role sees only the names that it may read", async (t) => {
  const [reader, other] = ["reader", "other"].map((role) => `${role}_${process.pid}`);
  const database = smallMarket();
  database.sql(`
    CREATE ROLE ${reader} LOGIN; CREATE ROLE ${other};
    GRANT SELECT ON prices TO ${reader}, ${other};
    SET ROLE ${other};
    INSERT INTO mimsy.master VALUES ('IBM', '{"name": "Private"}', 'own');`);
  const { run, sees, cells } = await open(t, database, "-U", reader);
  await run("for each stock select ret");
  await sees("3 rows");
  assert.deepEqual([(await cells(1))[1], (await cells(2))[1]], ["Caterpillar", ""]);
});

test("a chart goes by date, whatever the order of the rows", async (t) => {
  const { run, sees, tab, cells, readsAt } = await open(t, smallMarket());
  await run("for each stock select close order by close desc");
  await sees("6 rows");
  assert.deepEqual(await cells(3), ["CAT", "Caterpillar", "2024-01-03", "105.23"]);
  await tab("Chart");
  await readsAt(0.05, /^2024-01-02CAT: close 100IBM: close 200T: close 50$/);
});

test("an apostrophe starts no string, and Enter takes no word unasked", async (t) => {
  const { page, editor } = await open(t, smallMarket());
  await editor.fill("what's CAT's close if stocks' close didn't fall as 'x'");
  assert.deepEqual(await page.locator(".word-string").allTextContents(), ["'x'"]);
  assert.deepEqual(await page.locator(".word-symbol").allTextContents(), ["CAT"]);
  await editor.fill("CAT's volatility");
  assert.equal(await page.locator(".word-statistic").textContent(), "volatility");

  await editor.fill("");
  await editor.pressSequentially("CAT's aver");
  const option = page.getByRole("option", { name: "average" });
  await option.waitFor();
  await editor.press("Enter");
  assert.deepEqual(await page.locator(".cm-line").allTextContents(), ["CAT's aver", ""]);
  await editor.pressSequentially("aver");
  await option.waitFor();
  // The editor ignores a choice made just as the list appears.
  await page.waitForTimeout(200);
  await editor.press("Tab");
  assert.equal(await page.locator(".cm-line").last().textContent(), "average");
});

test("Enter runs a question that ends in a question mark", async (t) => {
  const { page, editor } = await open(t, smallMarket());
  await editor.fill("select ibm -- why?");
  await editor.press("Enter");
  assert.equal(await page.locator(".cm-line").count(), 2);
  await editor.fill("what's CAT's close?");
  const [sent] = await Promise.all([page.waitForRequest("**/api/run"), editor.press("Enter")]);
  assert.equal(sent.postDataJSON().query, "what's CAT's close?");
});

test("an error is marked in the question or its reading, and offers both readings", async (t) => {
  const { page, run, editor } = await open(t, smallMarket());
  const underlined = page.locator(".cm-lintRange-error");
  const underlinedText = async () => (await underlined.allTextContents()).join("");
  await run("what's CAT's close flibbertigibbet in 2024");
  await page.getByRole("alert").waitFor();
  assert.equal(await underlinedText(), "flibbertigibbet");

  await run("what is the 0 day average of ibm");
  assert.equal(await page.getByRole("alert").locator("mark").textContent(), "0");
  assert.equal(await underlinedText(), "what is the 0 day average of ibm");

  await run("what is the close of ibm and the sharpe ratio");
  const second = page.locator(".offer").nth(1);
  await second.getByRole("button").click();
  assert.equal(await editor.textContent(), await second.locator("code").textContent());
  assert.match(await editor.textContent(), /^select .* over all days/);
});
