// Typing queries.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./support.js";

test("every example gives rows", async (t) => {
  const { page, click } = await open(t);
  const examples = page.getByLabel("Examples").getByRole("button");
  assert.equal(await examples.count(), 9);
  for (let i = 0; i < 9; i++) {
    await examples.nth(i).click();
    await page.locator(".panel, [role=cell]").first().waitFor();
    assert.equal(await page.getByRole("alert").count(), 0);
    await click("Examples");
  }
});

test("the editor colours, completes and underlines", async (t) => {
  const { page, editor, sees } = await open(t);
  await editor.pressSequentially("select the 3 day aver");
  await page.getByRole("option", { name: "average" }).click();
  await editor.pressSequentially(" of close of brk");
  await page.getByRole("option", { name: "BRK-B" }).click();
  assert.equal(await editor.textContent(), 'select the 3 day average of close of "BRK-B"');
  assert.equal(await page.locator(".word-aggregate").textContent(), "average");
  assert.equal(await page.locator(".word-property").textContent(), "close");

  // The first is found without running, and after a character that takes two UTF-16 units.
  const underlined = page.locator(".cm-lintRange-error");
  await editor.fill('select ibm as "📈📈", close of imb when ibm is up');
  await underlined.filter({ hasText: /^imb$/ }).waitFor();
  await editor.press("Control+Enter");
  await sees('Did you mean "ibm"?');
  assert.match(await page.getByRole("alert").textContent(), /unknown symbol "imb"/);
});

test("markup stays text, and a formula is not one in CSV", async (t) => {
  const { page, run, tab, sees, cells, download, editor, click } = await open(t);
  await sees("<img src=x onerror=alert(1)>");
  await run('for each stock select close as "<b>x", -close as "@y" when date is 1/1/89');
  await sees("6 rows");
  assert.equal((await cells(1))[0], "<script>");
  const csv = await download();
  assert.equal(csv[0], "symbol,date,<b>x,'@y");
  assert.match(csv[2], /^'=1\+2,1989-01-01,[\d.]+,-[\d.]+$/);
  await tab("Chart");
  await page.locator(".plot").getByText("<b>x").waitFor();
  assert.equal(await page.locator("body script, main img, aside img, b").count(), 0);

  await editor.fill("select close of");
  await page.getByLabel("Find a symbol").fill("scr");
  await sees("<script>");
  await click("Insert <script>");
  assert.equal(await editor.textContent(), 'select close of "<script>"');
});
