// The main paths, in Firefox. The other tests use Chromium.
import assert from "node:assert/strict";
import { test } from "node:test";
import playwright from "playwright-core";
import { findProgram, openWith, waitUntil } from "./support.js";

// Playwright's `firefox` needs a patched build. This drives an ordinary one, over WebDriver BiDi.
const launch = () =>
  playwright._bidiFirefox.launch({
    executablePath: findProgram("firefox-esr", "firefox"),
    // Firefox would otherwise call its makers' servers. The workbench's address is a number.
    firefoxUserPrefs: { "network.dns.disabled": true },
  });

test("the main paths work in Firefox", async (t) => {
  const { page, editor, database, click, run, tab, sees, cells, readsAt } = await openWith(
    launch,
    t,
  );
  assert.match(await page.evaluate("navigator.userAgent"), /Firefox/);

  await t.test("clicks in the builder write a query", async () => {
    await click("Builder");
    const palette = page.getByRole("group", { name: "Palette", exact: true });
    for (const choice of ["Series", "close", "IBM"]) await click(choice, palette);
    await waitUntil(async () => (await editor.textContent()) === "select close of IBM");
    await click("Builder");
  });

  await t.test("a file is previewed, and then loaded", async () => {
    await click("Load files…", page.getByRole("banner"));
    const dialog = page.getByRole("dialog");
    const buffer = Buffer.from("Date,Close\n2020-01-02,10.5\n2020-01-03,12\n2020-01-06,11\n");
    await dialog
      .locator("input[type=file]")
      .setInputFiles({ name: "ACME.csv", mimeType: "text/csv", buffer });
    await sees("2020-01-02 to 2020-01-06");
    await click("Load", dialog);
    await sees("Kept 1 of 1 file: 3 rows added.");
    await click("Done", dialog);
    assert.equal(database.sql("SELECT sum(close) FROM prices WHERE symbol = 'ACME'"), "33.5");
  });

  await t.test("a query has a table and a chart", async () => {
    await run("select acme as price");
    assert.deepEqual(await cells(1), ["2020-01-02", "10.5"]);
    await tab("Chart");
    await readsAt(0.99, /^2020-01-06.*price 11$/);
  });

  await t.test("a reload restores the query and its answer", async () => {
    await page.reload();
    await readsAt(0.01, /^2020-01-02.*price 10.5$/);
    assert.equal(await editor.textContent(), "select acme as price");
  });
});
