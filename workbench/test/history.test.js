// The history of queries, and those that are kept by name.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { newDatabase, open, serve, waitUntil } from "./support.js";

// This goes last, since a test's servers write in its home until they have stopped.
const homes = mkdtempSync(join(tmpdir(), "mimsy-homes-"));
after(() => rmSync(homes, { recursive: true }));

/** Gives the servers that the test starts from now on XDG folders of their own. */
function newHome() {
  const home = mkdtempSync(join(homes, "home-"));
  process.env.XDG_DATA_HOME = join(home, "data");
  process.env.XDG_STATE_HOME = join(home, "state");
  return {
    home,
    queries: join(home, "data/mimsy/queries"),
    history: join(home, "state/mimsy/history.jsonl"),
  };
}

async function post({ url, token }, action, body = {}) {
  const response = await fetch(new URL(`api/${action}`, url), {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  const lines = (await response.text()).split("\n").filter(Boolean);
  return Object.assign({}, ...lines.map((line) => JSON.parse(line)));
}

const textsIn = async (client) => (await post(client, "history")).rows.map(([text]) => text);
const modeOf = (path) => statSync(path).mode & 0o777;

test("what was run or replaced is in the history of the next server", async (t) => {
  const { history } = newHome();
  const first = await open(t);
  await first.editor.fill("half an idea");
  await first.page.getByRole("button", { name: /^Show me the 10 worst/ }).click();
  await first.run("select ibm when date is latest");
  await first.editor.fill("<b>another</b> idea");
  await first.page.getByRole("button", { name: /^DEC / }).click();
  await waitUntil(async () => (await textsIn(first.client)).length === 5);
  await first.client.stop();
  assert.equal(modeOf(history), 0o600);

  const { page, editor, tab, click, client } = await open(t, first.database);
  await tab("History");
  await page.locator(".entry").first().waitFor();
  const entries = await page.locator(".entry > :first-child").allTextContents();
  const expected = [
    /^graph .*DEC\d/,
    /^<b>another<.b> ideaNot run/,
    /latest\d/,
    /^Show me/,
    /^half an ideaNot run/,
  ];
  expected.forEach((pattern, i) => assert.match(entries[i], pattern));

  await editor.fill("a third idea");
  await page.getByRole("button", { name: /^half an idea/ }).click();
  assert.equal(await editor.textContent(), "half an idea");
  await page.getByLabel("Search the history").fill("idea");
  await click("Forget half an idea");
  await page.getByRole("button", { name: /^half an idea/ }).waitFor({ state: "detached" });
  assert.ok(!(await textsIn(client)).includes("half an idea"));
  assert.deepEqual(await page.locator(".entry span").allTextContents(), [
    "a third idea",
    "<b>another</b> idea",
  ]);
});

test("text that is replaced while the history cannot be written waits in the page", async (t) => {
  const { home } = newHome();
  writeFileSync(join(home, "state"), "This file is where a folder should be.");
  const { page, editor, tab, click, sees, client } = await open(t);
  await editor.fill("half an idea");
  await page.getByRole("button", { name: /^DEC / }).click();
  await sees("Answered in");
  await page.reload();
  await tab("History");
  await sees("Not a directory");
  await sees("half an idea");
  rmSync(join(home, "state"));
  await click("Refresh");
  await waitUntil(async () => (await textsIn(client)).includes("half an idea"));
});

test("a kept query is a private file that the client can run", async (t) => {
  const { queries } = newHome();
  const { page, editor, tab, click, sees, database, client } = await open(t);
  async function keep(text, name, button) {
    await editor.fill(text);
    await click("Keep…");
    await page.getByRole("combobox", { name: /^Name/ }).fill(name);
    await click(button);
  }
  const closed = () => page.getByRole("dialog").waitFor({ state: "detached" });
  const file = join(queries, "Bäume & co.mimsy");
  await keep("select 1 + ibm", "Bäume & co", "Keep");
  await closed();
  await keep("select 0 * ibm + 42 as answer\n  when date is latest", "Bäume & co", "Replace");
  await closed();
  assert.deepEqual(await textsIn(client), ["select 1 + ibm"]);
  assert.deepEqual([modeOf(file), modeOf(queries)], [0o600, 0o700]);
  assert.match(
    execFileSync("mimsy", ["-d", database.name, "-f", file], { encoding: "utf8" }),
    /42/,
  );

  await keep("select dec", "../outside", "Keep");
  await sees("no slash");
  await click("Close");
  await tab("Saved");
  await click("Run Bäume & co");
  await sees("1 row");
  await waitUntil(async () => (await textsIn(client)).includes("select dec"));
  await click("Delete query Bäume & co");
  await click("Really delete");
  await closed();
  assert.deepEqual(readdirSync(queries), []);
});

test("no name leads out of the folder of queries", async (t) => {
  const { home, queries } = newHome();
  const client = await serve(t, newDatabase());
  await post(client, "queries.put", { name: "first", text: "select ibm" });
  const outside = join(queries, "../outside.mimsy");
  writeFileSync(outside, "untouched");
  for (const name of [
    "",
    "..",
    "../outside",
    join(home, "x"),
    "a/b",
    "a\0b",
    "a\nb",
    "x".repeat(201),
  ]) {
    for (const action of ["queries.put", "queries.delete"]) {
      const { error } = await post(client, action, { name, text: "x", replacing: "true" });
      assert.match(error.message, /no slash/);
    }
  }
  assert.equal(readFileSync(outside, "utf8"), "untouched");
  assert.deepEqual(readdirSync(queries), ["first.mimsy"]);
});

test("two servers lose none of each other's queries", async (t) => {
  const { history } = newHome();
  const database = newDatabase();
  const clients = [await serve(t, database), await serve(t, database)];
  const texts = Array.from({ length: 12 }, (_, i) => `select ${i}`);
  const all = (action) =>
    Promise.all(texts.map((text, i) => post(clients[i % 2], action, { name: "one", text })));
  await all("history.put");
  appendFileSync(history, '{"damaged\n');
  assert.deepEqual((await textsIn(clients[0])).sort(), [...texts].sort());
  assert.equal((await all("queries.put")).filter(({ error }) => !error).length, 1);
});

test("many runs push no draft out of the history", async (t) => {
  const { history } = newHome();
  const client = await serve(t, newDatabase());
  await post(client, "history.put", { text: "a draft" });
  const runs = Array.from({ length: 500 }, (_, i) =>
    JSON.stringify({ text: `run ${i}`, time: 1, run: true }),
  );
  writeFileSync(history, `${runs.join("\n")}\n${readFileSync(history)}`);
  await post(client, "history.put", { text: "the latest", run: "true" });
  const texts = await textsIn(client);
  assert.deepEqual([texts[0], ...texts.slice(-2)], ["the latest", "run 498", "a draft"]);
});
