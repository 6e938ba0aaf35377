// Loading files: what the dialog shows beforehand, its options, and what it says was kept.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { newDatabase, open, waitUntil } from "./support.js";

const closes = (first, second) => `Date,Close\n2020-01-02,${first}\n2020-01-03,${second}\n`;
const GOOD = closes(10, 11);
const BATCH = { "A.csv": GOOD, "B.csv": GOOD, "C.csv": GOOD };

async function openLoading(t, database = newDatabase("CREATE EXTENSION mimsy"), ...options) {
  const workbench = await open(t, database, ...options);
  const { page } = workbench;
  const folder = mkdtempSync(join(tmpdir(), "mimsy-files-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const dialog = page.getByRole("dialog");
  const card = (name) => dialog.getByRole("region", { name, exact: true });
  const write = (files) =>
    Object.entries(files).map(([name, contents]) => {
      writeFileSync(join(folder, name), contents);
      return join(folder, name);
    });
  const settled = () => waitUntil(async () => (await dialog.locator(".busy").count()) === 0);
  return {
    ...workbench,
    dialog,
    card,
    write,
    settled,
    shows: (name, text) => card(name).getByText(text).first().waitFor(),
    stored: () => database.sql("SELECT symbol, sum(close) FROM prices GROUP BY 1 ORDER BY 1"),
    named: (status) =>
      dialog
        .getByRole("listitem", { name: status, exact: true })
        .locator("button")
        .allTextContents(),
    async choose(files) {
      if ((await dialog.count()) === 0)
        await workbench.click("Load files…", page.getByRole("banner"));
      const [chooser] = await Promise.all([
        page.waitForEvent("filechooser"),
        dialog.getByText("click to choose them").click(),
      ]);
      await chooser.setFiles(write(files));
      await dialog.getByRole("region").first().waitFor();
      await settled();
    },
    async field(name, label) {
      const details = card(name).locator("fieldset details");
      if ((await details.getAttribute("open")) === null) await details.locator("summary").click();
      return card(name).getByLabel(label, { exact: true });
    },
    load: () => workbench.click("Load", dialog),
  };
}

async function facts(card) {
  const names = await card.locator("dt").allTextContents();
  const values = await card.locator("dd").allTextContents();
  return Object.fromEntries(names.map((name, i) => [name, values[i].trim()]));
}

function zipOf(files) {
  const script = `
import io, json, sys, zipfile
out = io.BytesIO()
with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
    for name, text in json.load(sys.stdin).items():
        archive.writestr(name, text)
sys.stdout.buffer.write(out.getvalue())`;
  return execFileSync("python3", ["-c", script], { input: JSON.stringify(files) });
}

test("a file that is dropped from disk is shown, and only then kept", async (t) => {
  const { page, write, card, shows, load, click, sees, database, stored } = await openLoading(t);
  const files = write({
    "ACME.csv.gz": gzipSync("Date,Close,Note\n2020-01-02,1.5,a\n2020-01-03,2,b"),
  });
  const devtools = await page.context().newCDPSession(page);
  const box = await page.getByLabel("Query text").boundingBox();
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    const data = { items: [], files, dragOperationsMask: 1 };
    await devtools.send("Input.dispatchDragEvent", { type, x: box.x + 9, y: box.y + 9, data });
  }
  await shows("ACME.csv.gz", 'column "Note" is not loaded');
  assert.deepEqual(await facts(card("ACME.csv.gz")), {
    Symbol: "ACME new",
    Kind: "stock",
    Feed: "prices",
    Dates: "2020-01-02 to 2020-01-03",
    Rows: "2 rows to add",
  });
  assert.equal(database.sql("SELECT to_regclass('prices')"), "");
  await load();
  await sees("Kept 1 of 1 file: 2 rows added.");
  await click("Done");
  assert.equal(stored(), "ACME|3.5");
  assert.doesNotMatch(await page.getByLabel("Query text").textContent(), /2020-01-02|ACME/);
  await page.getByRole("button", { name: /^ACME/ }).first().waitFor();
});

test("a typed symbol belongs to its file alone", async (t) => {
  const { choose, field, shows, load, sees, click, card, stored } = await openLoading(t);
  await choose({ "A.csv": closes(1, 1), "B.csv": closes(2, 2) });
  await (await field("A.csv", "Symbol")).fill("it's <b>");
  await click("Copy to 1 similar file", card("A.csv"));
  await shows("A.csv", "it's <b>");
  await load();
  await sees("Kept 2 of 2 files: 4 rows added.");
  await choose({ "C.csv": closes(3, 3) });
  await load();
  await sees("Kept 3 of 3 files");
  assert.equal(stored(), "B|4\nC|6\nit's <b>|2");
});

test("a file's name gives its symbol, or else the dialog asks", async (t) => {
  const { choose, card, shows, load, sees, click, named, database, stored } = await openLoading(t);
  database.sql(`SELECT mimsy.load('${GOOD}', s) FROM unnest('{GE,RAWB}'::text[]) s`);
  const nasdaq = "HistoricalData_1742371234567.csv";
  await choose({
    "RAWB_splits.csv": "Date,Stock Splits\n2020-01-03,2:1\n",
    "GE (1).csv": closes(10, 12),
    "ge.csv": closes(10, 12),
    [nasdaq]: closes(5, 5),
    "tiingo_KO_2020.csv": closes(7, 7),
  });
  assert.equal((await facts(card("RAWB_splits.csv"))).Symbol, "RAWB already stored");
  assert.equal((await facts(card("ge.csv"))).Symbol, "GE already stored");
  await shows("GE (1).csv", "1 stored day of GE would be replaced.");
  await shows("ge.csv", "GE (1).csv is of the same symbol");
  assert.deepEqual(await named("Needs a symbol"), [nasdaq, "tiingo_KO_2020.csv"]);
  assert.equal((await facts(card(nasdaq))).Dates, "2020-01-02 to 2020-01-03");
  await load();
  await sees("Kept 3 of 5 files");
  assert.equal(stored(), "GE|22\nRAWB|21");
  assert.equal(database.sql("SELECT symbol, split FROM prices_actions WHERE split > 0"), "RAWB|2");

  await card(nasdaq).getByLabel("Symbol").pressSequentially("TSLA", { delay: 150 });
  await click("Use KO");
  await load();
  await sees("Kept 5 of 5 files");
  assert.equal(stored(), "GE|22\nKO|14\nRAWB|21\nTSLA|10");
});

test("a file that is corrected and chosen again is read again", async (t) => {
  const { choose, write, card, shows, load, sees, dialog, stored } = await openLoading(t);
  await choose({ "A.csv": closes(1, "oops") });
  await shows("A.csv", 'line 3: column "Close": "oops" is not a number');
  assert.ok(await dialog.getByRole("button", { name: "Load", exact: true }).isDisabled());
  await choose({ "A.csv": closes(1, 1.25) });
  await shows("A.csv", "Ready");
  assert.equal(await card("A.csv").getByRole("alert").count(), 0);
  write({ "A.csv": closes(700, 800) });
  await load();
  await sees("Kept 1 of 1 file");
  assert.equal(stored(), "A|2.25");
});

test("hints name the dialog's own fields, which mend the file", async (t) => {
  const { choose, field, shows, load, sees, dialog, settled, stored } = await openLoading(t);
  await choose({
    "BAD.csv": `${GOOD}2020-01-06,--raw\n`,
    "DAY.csv": "Date,Close\n01/02/2020,1\n02/02/2020,1\n",
    "WIN.csv": Buffer.from(`\ufeff${GOOD}`, "utf16le"),
    "BARE.csv": "4,2020-01-02\n5,2020-01-03\n",
    "ODD.csv": "Date,Close,Mid,Junk\n2020-01-02,1,30,4\n",
  });
  await shows("BAD.csv", '"--raw" is not a number');
  await shows("BAD.csv", "set “Skip bad rows”.");
  await shows("DAY.csv", "Set “Date order” to mdy or dmy.");
  await shows("WIN.csv", "Name its encoding with “Encoding”");
  await shows("BARE.csv", "with “Columns” (date) and “Columns” (close).");
  assert.doesNotMatch(await dialog.textContent(), /[^"]--|in SQL/);
  await (await field("BAD.csv", "Skip bad rows")).check();
  await (await field("DAY.csv", "Date order")).selectOption("dmy");
  await (await field("WIN.csv", "Encoding")).fill("UTF-16");
  await (await field("BARE.csv", "Read 1 as")).selectOption("close");
  await (await field("ODD.csv", "Read Mid as")).selectOption("close");
  await (await field("ODD.csv", "Read Junk as")).selectOption("another name…");
  await (await field("ODD.csv", "Name for Junk")).fill("score");
  await settled();
  await shows("DAY.csv", "2020-02-01 to 2020-02-02");
  await load();
  await sees("Kept 5 of 5 files: 9 rows added, 1 rejected.");
  assert.equal(stored(), "BAD|21\nBARE|9\nDAY|2\nODD|30\nWIN|21");
});

test("each feed has its own options", async (t) => {
  const { choose, field, card, shows, load, sees, settled, database } = await openLoading(t);
  await choose({
    "A.csv": GOOD,
    "eps.csv": "Symbol,Period,EPS\nA,2019-12-31,2\n",
    "fx.csv": "Date,GBP,JPY,CHF\n2020-01-02,0.8,110,0.9\n",
    "mine.csv": "Date,Action,Symbol,Quantity,Price\n2020-01-02,Buy,A,5,10\n",
  });
  await (await field("A.csv", "Kind")).selectOption("fund");
  await (await field("A.csv", "Currency")).fill("GBP");
  await (await field("eps.csv", "Feed")).selectOption("fundamentals");
  await (await field("eps.csv", "Lag")).fill("45 days");
  await (await field("fx.csv", "Feed")).selectOption("rates");
  await (await field("fx.csv", "Base currency")).fill("USD");
  await (await field("mine.csv", "Group or portfolio")).fill("pension");
  await settled();
  for (const [name, label] of [
    ["A.csv", "Lag"],
    ["eps.csv", "Dividends"],
    ["mine.csv", "Table"],
  ]) {
    assert.equal(await (await field(name, label)).count(), 0);
  }
  assert.equal((await facts(card("A.csv"))).Kind, "fund");
  assert.equal((await facts(card("eps.csv"))).Known, "2020-02-14");
  assert.equal((await facts(card("fx.csv"))).Symbols, "USDCHF=X, USDGBP=X, USDJPY=X all new");
  const { Portfolio, Dates } = await facts(card("mine.csv"));
  assert.deepEqual([Portfolio, Dates], ["pension", "2020-01-02"]);
  await load();
  await sees("Kept 4 of 4 files");
  assert.equal(
    database.sql("SELECT details->>'kind' FROM mimsy.master WHERE symbol = 'A'"),
    "fund",
  );

  await choose({ "A (1).csv": "Date,Close\n2020-01-02,10\n" });
  await (await field("A (1).csv", "Purge: delete these rows instead")).check();
  await shows("A (1).csv", "1 stored day of A would be deleted.");
  await load();
  await sees("; 1 row deleted.");
  assert.equal(database.sql("SELECT date FROM prices WHERE symbol = 'A'"), "2020-01-03");
});

test("a zip archive's files are listed apart, and a workbook's sheet can be chosen", async (t) => {
  const { choose, field, shows, load, sees, stored } = await openLoading(t);
  const cell = (text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
  const sheet = (close) =>
    `<worksheet><sheetData><row>${cell("Date")}${cell("Close")}</row>` +
    `<row>${cell("2020-01-02")}${cell(close)}</row></sheetData></worksheet>`;
  const book = zipOf({
    "xl/workbook.xml":
      '<workbook><sheets><sheet name="old" r:id="a"/><sheet name="new" r:id="b"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels":
      '<Relationships><R Id="a" Type="/worksheet" Target="a.xml"/><R Id="b" Type="/worksheet" Target="b.xml"/></Relationships>',
    "xl/a.xml": sheet(1),
    "xl/b.xml": sheet(2),
  });
  await choose({
    "all.zip": zipOf({ "A.csv": closes(1, 1), "in/B.csv": closes(2, 2) }),
    "BOOK.xlsx": book,
    "bomb.csv.gz": gzipSync(Buffer.alloc(101e6, "1")),
  });
  await shows("bomb.csv.gz", "more than 100 MB");
  await (await field("all.zip/in/B.csv", "Symbol")).fill("BEE");
  await (await field("BOOK.xlsx", "Sheet")).selectOption("new");
  await load();
  await sees("Kept 3 of 4 files");
  assert.equal(stored(), "A|2\nBEE|4\nBOOK|2");
});

function waiting({ name, admin }, event) {
  const condition = `datname = '${name}' AND query = 'COMMIT' AND wait_event = '${event}'`;
  return waitUntil(() => admin(`SELECT count(*) FROM pg_stat_activity WHERE ${condition}`) === "1");
}

// Runs `statement` in each transaction that stores a row of B, as it commits.
function onStoringB(database, statement) {
  database.sql(`
    SELECT mimsy.load('${GOOD}', 'OLD');
    CREATE TABLE seen (symbol text);
    CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
      AS $$ BEGIN INSERT INTO seen VALUES (NEW.symbol); RETURN NEW; END $$;
    CREATE TRIGGER note BEFORE INSERT ON prices FOR EACH ROW EXECUTE FUNCTION note();
    CREATE FUNCTION act() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN ${statement}; RETURN NULL; END $$;
    CREATE CONSTRAINT TRIGGER act AFTER INSERT ON seen INITIALLY DEFERRED
      FOR EACH ROW WHEN (NEW.symbol = 'B') EXECUTE FUNCTION act()`);
}

/** Holds B's commit at a lock, where it can still be undone. Gives the function that lets it go. */
async function holdBeforeCommit(t, database) {
  onStoringB(database, "PERFORM pg_advisory_xact_lock(1)");
  const holder = spawn("psql", ["-XqAt", database.name], { stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => holder.kill());
  holder.stdin.write("SELECT 1 FROM pg_advisory_lock(1);\n");
  await once(holder.stdout, "data");
  return () => holder.stdin.end();
}

/** Holds B's commit once it is written, by making it wait for a standby that there is not. */
async function holdAfterCommit(t, database) {
  onStoringB(database, "SET LOCAL synchronous_commit = on");
  const { admin } = database;
  t.after(() =>
    admin(`ALTER SYSTEM RESET synchronous_standby_names; ALTER SYSTEM RESET synchronous_commit;
           SELECT pg_reload_conf()`),
  );
  admin(`ALTER SYSTEM SET synchronous_commit = local;
         ALTER SYSTEM SET synchronous_standby_names = absent; SELECT pg_reload_conf()`);
  await waitUntil(() => admin("SHOW synchronous_standby_names") === "absent");
}

function disconnectCommit({ name, admin }) {
  admin(`SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity
         WHERE datname = '${name}' AND query = 'COMMIT' AND state = 'active'`);
}

test("a cancel that beats a commit undoes its file, and Load then does the rest", async (t) => {
  const { choose, load, click, sees, named, database, stored, dialog } = await openLoading(t);
  const release = await holdBeforeCommit(t, database);
  await choose(BATCH);
  await load();
  await waiting(database, "advisory");
  await click("Cancel", dialog);
  await sees("cancelled, and undone");
  await sees("cancelled before this file");
  assert.deepEqual([await named("Kept"), await named("Not kept")], [["A.csv"], ["B.csv", "C.csv"]]);
  assert.equal(stored(), "A|21\nOLD|21");
  release();
  await load();
  await sees("Kept 3 of 3 files: 6 rows added.");
  assert.equal(stored(), "A|21\nB|21\nC|21\nOLD|21");
});

const STOPS = {
  "a cancel": ({ click, dialog }) => click("Cancel", dialog),
  "a click on Close": ({ click, dialog }) => click("Close", dialog),
  Escape: ({ page }) => page.keyboard.press("Escape"),
};
for (const [name, stop] of Object.entries(STOPS)) {
  test(`${name} that comes too late for a commit says that its file was kept`, async (t) => {
    const workbench = await openLoading(t);
    const { choose, load, sees, named, database, stored } = workbench;
    await holdAfterCommit(t, database);
    await choose(BATCH);
    await load();
    await waiting(database, "SyncRep");
    await stop(workbench);
    await sees("cancelled before this file");
    await sees("Kept 2 of 3 files: 4 rows added.");
    assert.deepEqual(
      [await named("Kept"), await named("Not kept")],
      [["A.csv", "B.csv"], ["C.csv"]],
    );
    assert.equal(stored(), "A|21\nB|21\nOLD|21");
  });
}

test("after a connection is lost in a commit, the database is asked what it kept", async (t) => {
  for (const [hold, event, kept] of [
    [holdBeforeCommit, "advisory", ["A"]],
    [holdAfterCommit, "SyncRep", ["A", "B", "C"]],
  ]) {
    const { choose, load, settled, named, database } = await openLoading(t);
    await hold(t, database);
    await choose(BATCH);
    await load();
    await waiting(database, event);
    disconnectCommit(database);
    await settled();
    assert.deepEqual(
      await named("Kept"),
      kept.map((symbol) => `${symbol}.csv`),
    );
    assert.deepEqual(await named("Unknown"), []);
    assert.equal(database.sql("SELECT DISTINCT symbol FROM seen ORDER BY 1"), kept.join("\n"));
  }
});

test("if the database cannot be asked the fate is unknown, and Load returns with it", async (t) => {
  const { choose, load, sees, shows, named, database, stored } = await openLoading(t);
  const release = await holdBeforeCommit(t, database);
  await choose(BATCH);
  await load();
  await waiting(database, "advisory");
  database.admin(`ALTER DATABASE ${database.name} ALLOW_CONNECTIONS false;
    SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity
    WHERE datname = '${database.name}' AND application_name = 'mimsy'`);
  await shows("B.csv", "may or may not have been kept");
  await shows("B.csv", "not currently accepting connections");
  assert.deepEqual([await named("Unknown"), await named("Not kept")], [["B.csv"], ["C.csv"]]);
  release();
  database.admin(`ALTER DATABASE ${database.name} ALLOW_CONNECTIONS true`);
  await load();
  await sees("Kept 3 of 3 files");
  assert.equal(stored(), "A|21\nB|21\nC|21\nOLD|21");
});

test("if the client stops in a commit, the fate is unknown", async (t) => {
  const { choose, load, sees, named, database, client } = await openLoading(t);
  await holdBeforeCommit(t, database);
  await choose(BATCH);
  await load();
  await waiting(database, "advisory");
  await client.stop();
  await sees("connection was lost before this file");
  await sees("Kept 1 of 3 files: 2 rows added. 1 more may have been kept.");
  assert.deepEqual(await named("Unknown"), ["B.csv"]);
});

test("a role that may not write is told so beforehand, and loads once it may", async (t) => {
  const database = newDatabase();
  const role = `${database.name}_reader`;
  database.sql(`CREATE ROLE ${role} LOGIN; GRANT SELECT ON prices TO ${role}`);
  const { choose, shows, click, load, sees } = await openLoading(t, database, "-U", role);
  await choose({ "IBM.csv": GOOD });
  await shows("IBM.csv", "permission denied");
  database.sql(`GRANT INSERT ON prices TO ${role}`);
  await click("Check again");
  await load();
  await sees("Kept 1 of 1 file: 2 rows added.");
});

test("Escape keeps the form, and a long batch fits a phone with its failures in view", async (t) => {
  const { page, choose, field, dialog, click, sees, load, settled } = await openLoading(t);
  await page.setViewportSize({ width: 390, height: 760 });
  const long = `${"a_long_name_".repeat(6)}.csv`;
  const many = Array.from({ length: 12 }, (_, i) => [`S${i}.csv`, GOOD]);
  await choose({ ...Object.fromEntries(many), [long]: GOOD, "BAD.csv": closes(1, "oops") });
  await (await field("S0.csv", "Symbol")).fill("KEEP");
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press("Escape");
  await sees("Close without loading 14 files?");
  await click("Stay");
  assert.equal(await (await field("S0.csv", "Symbol")).inputValue(), "KEEP");
  await load();
  await sees("Kept 12 of 14 files: 24 rows added.");
  await settled();

  const failure = await dialog.getByRole("button", { name: "BAD.csv", exact: true }).boundingBox();
  assert.ok(failure.y > 0 && failure.y + failure.height < 760);
  const outside = await dialog.evaluate((element) =>
    [...element.querySelectorAll("button, input, select, .note")]
      .filter(
        (control) => control.getBoundingClientRect().right > element.getBoundingClientRect().right,
      )
      .map((control) => control.outerHTML),
  );
  assert.deepEqual(outside, []);
  assert.ok((await dialog.boundingBox()).width < 390);
  await click("Close", dialog);
  await click("Close anyway");
  await dialog.waitFor({ state: "detached" });
});
