// Cancelling, and losing the database or the client.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, waitUntil } from "./support.js";

const SLOW = "select the 3 day slow of ibm";

function sleepers({ name, admin }) {
  return admin(
    `SELECT count(*) FROM pg_stat_activity WHERE datname = '${name}' AND wait_event = 'PgSleep'`,
  );
}

function disconnect({ name, admin }) {
  admin(`SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = '${name}'`);
}

test("a query stops in the database when it is cancelled, or its page closes", async (t) => {
  const { page, run, click, sees, database } = await open(t);
  await run(SLOW);
  await waitUntil(() => sleepers(database) === "1");
  await click("Cancel");
  await sees("Cancelled.");
  await waitUntil(() => sleepers(database) === "0");
  await run("select ibm");
  await sees("1,000 rows");

  await run(SLOW);
  await waitUntil(() => sleepers(database) === "1");
  await page.close();
  await waitUntil(() => sleepers(database) === "0");
});

test("a lost connection is a message, and is made again", async (t) => {
  const { page, run, sees, database } = await open(t);
  disconnect(database);
  await run("select ibm");
  await sees("1,000 rows");

  await run(SLOW);
  await waitUntil(() => sleepers(database) === "1");
  database.admin(`ALTER DATABASE ${database.name} ALLOW_CONNECTIONS false`);
  disconnect(database);
  await sees("There is no connection to the database");
  await sees("not currently accepting connections");
  database.admin(`ALTER DATABASE ${database.name} ALLOW_CONNECTIONS true`);
  await page.getByText("There is no connection").waitFor({ state: "detached" });
  await run("select ibm when date is in 1989");
  await sees("365 rows");
});

test("a stopped client is a message, and its query stops too", async (t) => {
  const { run, sees, editor, client, database } = await open(t);
  await run(SLOW);
  await waitUntil(() => sleepers(database) === "1");
  await client.stop();
  await sees("cannot reach mimsy serve");
  assert.equal(await editor.textContent(), SLOW);
  await waitUntil(() => sleepers(database) === "0");
});
