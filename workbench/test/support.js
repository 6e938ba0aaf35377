// What the tests share: a database, `mimsy serve` and a browser. They run under with-server.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const PATIENCE = 60_000;
let databases = 0;

function psql(database, input) {
  const options = ["-XqAt", "-vON_ERROR_STOP=1", database];
  return execFileSync("psql", options, {
    input,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 1e8,
  }).trim();
}

export async function waitUntil(condition) {
  for (const deadline = Date.now() + PATIENCE; !(await condition()); await sleep(20)) {
    assert.ok(Date.now() < deadline, `never true: ${condition}`);
  }
}

export function newDatabase(setup = readFileSync(new URL("market.sql", import.meta.url))) {
  const name = `workbench_${process.pid}_${++databases}`;
  psql("postgres", `CREATE DATABASE ${name}`);
  psql(name, setup);
  return { name, sql: (text) => psql(name, text), admin: (text) => psql("postgres", text) };
}

/** Runs the client until the test ends. */
export async function serve(t, database, ...options) {
  const client = spawn("mimsy", ["serve", "-d", database.name, ...options], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exit = once(client, "exit");
  const stop = () => client.kill() && exit;
  t.after(stop);
  const [printed] = await Promise.race([once(client.stdout, "data"), exit]);
  const url = new URL(/http:\S+/.exec(printed)[0]);
  return { url, token: url.hash.split("=")[1], stop };
}

/** The path of the first of these programs that is installed. */
export function findProgram(...names) {
  const script =
    'for name; do command -v "$name" && exit; done; echo "no $1 is installed" >&2; exit 1';
  return execFileSync("sh", ["-c", script, "sh", ...names], { encoding: "utf8" }).trim();
}

export function launch() {
  const executablePath = findProgram(process.env.CHROMIUM ?? "chromium");
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

export const open = (...args) => openWith(launch, ...args);

/**
 * Opens the workbench. The test fails if the page throws, raises an alert, breaks its content
 * security policy or asks for anything from elsewhere.
 */
export async function openWith(launchBrowser, t, database = newDatabase(), ...options) {
  const client = await serve(t, database, ...options);
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(PATIENCE);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  const isBreach = (text) => /Content.Security|Trusted/i.test(text);
  page.on("console", (line) => isBreach(line.text()) && faults.push(line.text()));
  page.on("request", (r) => new URL(r.url()).origin !== client.url.origin && faults.push(r.url()));
  t.after(async () => {
    await browser.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(client.url.href);
  await page.getByRole("banner").getByText(database.name).waitFor();

  const editor = page.getByLabel("Query text");
  const click = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
  return {
    page,
    client,
    database,
    editor,
    click,
    tab: (name) => page.getByRole("tab", { name }).click(),
    sees: (text) => page.getByText(text).first().waitFor(),
    async cells(row) {
      const cells = page.locator(`[aria-rowindex="${row + 1}"] [role=cell]`);
      await cells.first().waitFor();
      return cells.allTextContents();
    },
    /** Points at a place of the chart, from 0 to 1, until its readout matches. */
    async readsAt(place, pattern) {
      const readout = page.getByRole("tooltip");
      await waitUntil(async () => {
        const rule = await page.locator(".panel > path:not([class])").last().boundingBox();
        if (!rule) return false;
        for (const up of [20, 21]) await page.mouse.move(rule.x + place * rule.width, rule.y - up);
        return pattern.test((await readout.allTextContents()).join());
      });
    },
    async run(query) {
      await editor.fill(query);
      await click("Run");
    },
    async download(type = "CSV") {
      const [file] = await Promise.all([page.waitForEvent("download"), click(`Download ${type}`)]);
      return readFileSync(await file.path(), "utf8")
        .trimEnd()
        .split("\n");
    },
  };
}
