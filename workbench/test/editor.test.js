// The editor's completion, and typing over coloured text.
import assert from "node:assert/strict";
import { test } from "node:test";
import { newDatabase, open } from "./support.js";

test("completion offers what the parser expects, and near misses", async (t) => {
  const { page, editor } = await open(t);
  async function offered(text) {
    await editor.fill(text);
    await editor.press("Escape");
    await editor.press("Control+Space");
    await page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)").waitFor();
    return page.locator(".cm-completionLabel").allTextContents();
  }
  assert.deepEqual((await offered("select close of s")).sort(), ["SP500"]);
  assert.deepEqual(await offered("select close of imb"), ["IBM"]);
  assert.deepEqual(await offered("select close of sp5000"), ["SP500"]);
  assert.deepEqual(await offered("select close of IBM wh"), ["when"]);
  assert.deepEqual(await offered("for each stock in do"), ["dow"]);
  assert.ok((await offered("which stocks are above their 20 day aver")).includes("average"));
});

test("a completed symbol is quoted if it is also a property", async (t) => {
  const database = newDatabase();
  database.sql("INSERT INTO prices VALUES ('HIGH', '1990-01-02', 2, 3, 1, 10)");
  const { page, editor } = await open(t, database);
  await editor.pressSequentially("select hig");
  await page.getByRole("option").filter({ hasText: /^HIGH/ }).click();
  assert.equal(await editor.textContent(), 'select "HIGH"');
});

test("Enter after a new name starts a line", async (t) => {
  const { page, editor } = await open(t);
  const asked = page.waitForResponse((reply) =>
    /"select IBM \/ DEC as "/.test(reply.request().postData()),
  );
  await editor.fill("select IBM / DEC as ");
  await editor.pressSequentially("ratio");
  await asked;
  await editor.press("Enter");
  const lines = await page.locator(".cm-line").allTextContents();
  assert.deepEqual(lines, ["select IBM / DEC as ratio", ""]);
});

test("coloured text is typed over within the content security policy", async (t) => {
  const { page, editor } = await open(t);
  for (const key of ["x", "Backspace", "Enter", "Control+x"]) {
    await editor.fill("select close\nof IBM");
    await editor.press("Control+a");
    await editor.press(key);
    await editor.pressSequentially("y");
    assert.match(await editor.textContent(), /^x?y$/);
  }
  await editor.fill("select close of IBM");
  await page.locator(".word-property").dblclick();
  await page.keyboard.type("low");
  assert.equal(await editor.textContent(), "select low of IBM");
});
