// Starting `mimsy serve`, and whom it answers.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { newDatabase, open, serve } from "./support.js";

const database = newDatabase();

async function send({ url }, path, headers, body) {
  const sent = request(new URL(path, url), { method: body ? "POST" : "GET", headers });
  const [response] = await once(sent.end(body), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test("data needs the token, and the workbench's own Host and Origin", async (t) => {
  const client = await serve(t, database);
  const { port, origin } = client.url;
  const own = { Authorization: `Bearer ${client.token}`, Origin: origin };
  const create = (headers) => send(client, "/api/run", headers, '{"query": "create made ibm 1 1"}');
  const made = () => database.sql("SELECT count(*) FROM mimsy.portfolios WHERE name = 'made'");
  for (const headers of [
    {},
    { Origin: origin },
    { ...own, Authorization: "Bearer " },
    { ...own, Authorization: `Bearer ${"0".repeat(client.token.length)}` },
    { ...own, Host: `elsewhere.example:${port}` },
    { ...own, Host: `localhost.example:${port}` },
    { ...own, Host: "127.0.0.1" },
    { ...own, Origin: "http://elsewhere.example" },
    { ...own, Origin: "http://127.0.0.1:1" },
    { ...own, Origin: "null" },
  ]) {
    assert.equal((await create(headers)).status, 403, JSON.stringify(headers));
  }
  assert.equal(made(), "0");
  assert.equal((await send(client, "/", { Host: `elsewhere.example:${port}` })).status, 403);
  assert.equal((await send(client, "/api/symbols", {})).status, 404);
  assert.equal((await create({ ...own, Host: `localhost:${port}` })).status, 200);
  assert.equal(made(), "1");
});

test("a malformed request is refused, and the next is answered", async (t) => {
  const client = await serve(t, database);
  const post = (path, body) =>
    send(client, path, { Authorization: `Bearer ${client.token}` }, body);
  for (const body of ["{", "[]", '{"query": 1}']) {
    assert.equal((await post("/api/run", body)).status, 400);
  }
  assert.equal((await post("/api/nothing", "{}")).status, 404);
  assert.match((await post("/api/run", "{}")).body, /expected \\"select/);
  assert.match((await post("/api/run", '{"query": "select ibm\\u0000"}')).body, /zero byte/);
  assert.match((await post("/api/symbols", "{}")).body, /"IBM"/);
});

test("it listens on loopback, with a strict policy and a new token each time", async (t) => {
  const [client, other] = [await serve(t, database), await serve(t, database)];
  assert.match(client.token, /^[0-9a-f]{32}$/);
  assert.notEqual(client.token, other.token);
  const policy = (await send(client, "/", {})).headers["content-security-policy"];
  assert.match(policy, /^default-src 'none'; script-src 'self';/);
  assert.doesNotMatch(policy, /unsafe|\*/);

  const port = Number(client.url.port).toString(16).toUpperCase().padStart(4, "0");
  const listeners = readFileSync("/proc/net/tcp", "utf8").match(
    RegExp(`\\w+(?=:${port} 0+:0+ 0A)`, "g"),
  );
  assert.deepEqual(listeners, ["0100007F"]);
});

test("--port is taken if it is free, and never shared", async (t) => {
  const first = await serve(t, database);
  const { port } = first.url;
  const second = spawnSync("mimsy", ["serve", "-d", database.name, "--port", port]);
  assert.equal(second.status, 1);
  assert.match(
    `${second.stderr}`,
    RegExp(`could not listen on port ${port}: Address already in use`),
  );
  await first.stop();
  assert.equal((await serve(t, database, "--port", port)).url.port, port);
});

test("it says what it lacks: the extension, or the page", (t) => {
  assert.match(
    `${spawnSync("mimsy", ["serve", "-d", "template1"]).stderr}`,
    /CREATE EXTENSION mimsy/,
  );
  const folder = mkdtempSync(`${tmpdir()}/mimsy-`);
  t.after(() => rmSync(folder, { recursive: true }));
  // So deep that the page's place, relative to the programs, is inside the folder.
  const programs = `${folder}/usr/lib/postgresql/version/bin`;
  mkdirSync(programs, { recursive: true });
  for (const name of ["mimsy", "mimsy-serve"]) {
    copyFileSync(`../build/${name}`, `${programs}/${name}`);
  }
  const result = spawnSync(`${programs}/mimsy`, ["serve", "-d", database.name]);
  assert.equal(result.status, 1);
  assert.match(`${result.stderr}`, /make workbench/);
});

test("a page with the wrong token says so, and shows no data", async (t) => {
  const { page, client, sees } = await open(t, database);
  await page.goto(`${client.url.origin}/#token=wrong`);
  await sees("lacks the right token");
  assert.equal(await page.getByText("IBM").count(), 0);
});
