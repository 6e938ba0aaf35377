// Changing the database: loading files, editing portfolios, and commands.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { newDatabase, open } from "./support.js";

const GOOD = "Date,Close,Remark\n2020-01-02,1.5,fine\n2020-01-03,2,good\n";

async function drop(page, name, contents) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new window.DataTransfer();
      transfer.items.add(new window.File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [name, [...Buffer.from(contents)]],
  );
  await page.dispatchEvent(".cm-content", "drop", { dataTransfer });
}

test("a dropped file is shown, and then loaded", async (t) => {
  const { page, click, sees, editor, database } = await open(
    t,
    newDatabase("CREATE EXTENSION mimsy"),
  );
  await sees("no prices yet");
  await drop(page, "ACME.csv.gz", gzipSync(GOOD));
  await sees("It would give 2 rows added");
  await sees("Remark");
  assert.equal(database.sql("SELECT to_regclass('prices')"), "");
  await click("Load");
  await sees("Loaded: 2 rows added");
  await click("Done");
  assert.equal(database.sql("SELECT symbol, sum(close) FROM prices GROUP BY 1"), "ACME|3.5");
  assert.equal(await editor.locator(".cm-placeholder").count(), 1);
  await page.getByRole("button", { name: "ACME 2020-01-02 to 2020-01-03" }).click();
  await sees("2 rows in");
});

test("a bad file is explained, and options can mend it", async (t) => {
  const { page, click, sees, database } = await open(t);
  await drop(page, "wide.csv", Buffer.from(`\ufeff${GOOD}`, "utf16le"));
  await sees("not a file of UTF-8 text");
  await drop(page, "bad.csv", `${GOOD}2020-01-06,oops,bad\n`);
  await sees('bad.csv, line 4: column "Close": "oops" is not a number');
  assert.ok(await page.getByRole("button", { name: "Load", exact: true }).isDisabled());
  await page.getByText("Options").click();
  await page.getByRole("dialog").getByLabel("Symbol").fill("it's");
  await page.getByLabel("Skip bad rows").check();
  await sees("1 rejected");
  await click("Load");
  await sees("Loaded: 2 rows added, 0 changed, 0 unchanged, 1 rejected");
  assert.equal(database.sql("SELECT count(*) FROM prices WHERE symbol = 'it''s'"), "2");
});

test("a portfolio is made, edited, charted and deleted", async (t) => {
  const { page, click, tab, sees, database } = await open(t);
  const name = 'My "best"';
  const holdings = () =>
    database.sql(
      `SELECT symbol, shares, price, date FROM mimsy.holdings WHERE portfolio = '${name}' ORDER BY 2`,
    );
  const saved = async (button = "Save") => {
    await click(button);
    await page.getByRole("dialog").waitFor({ state: "detached" });
  };
  async function fill(fields) {
    for (const [label, value] of Object.entries(fields)) {
      await page.getByLabel(label, { exact: true }).fill(value);
    }
  }
  await tab("Portfolios");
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
  assert.equal(holdings(), "<script>|-2|50|1990-03-01\nIBM|10.5|9.25|");

  await click(`Edit ${name}`);
  await click("Remove holding 1");
  await fill({ "Shares 1": "7" });
  await saved();
  assert.equal(holdings(), "IBM|7|9.25|");
  await click(`${name} 1 holding`);
  await sees("1,000 rows in");

  await click(`Edit ${name}`);
  await click("Delete");
  await saved("Really delete");
  assert.equal(holdings(), "");
});

test("a command is carried out, and its name becomes known", async (t) => {
  const { page, run, sees } = await open(t);
  await run("define spread as high - low");
  await sees("Done in");
  await page.locator(".word-property", { hasText: "spread" }).waitFor();
});
