import { shell } from "../changes/view.ts";
import { expect, test } from "../harness/index.ts";
import { caretAfter, expectFile, gateRequests, lineWith, openPage, saveMark, selectEndOf } from "./editor.ts";

const PATH = "pay.py";
const SOURCE = "def charge(card):\r\n\tfee = low\r\n\treturn fee\r\n";

test("W5: a shell's edit to the line being typed in a source file is a conflict that outlasts a restart", async ({
  desk,
  page,
}) => {
  const gate = await gateRequests(page);
  await openPage(desk, page, SOURCE, PATH);
  await selectEndOf(page, "low");
  gate.shut();
  await page.keyboard.type("high");
  shell(desk, `sed -e s/low/none/ -e s/card/order/ ${PATH} > new; mv new ${PATH}`);
  gate.open();
  const conflict = page.getByRole("region", { name: "Conflict" });
  await expect(conflict.locator("mark")).toHaveText(["fee = high", "fee = none"]);
  await desk.stop();
  await desk.open(page, PATH);
  await conflict.getByRole("button", { name: "Keep mine" }).click();
  await expectFile(desk, SOURCE.replace("low", "high").replace("card", "order"), PATH);
});

test("W5: a source file's draft is merged with what a shell did meanwhile", async ({ desk, page, context }) => {
  await openPage(desk, page, SOURCE, PATH);
  await desk.kill();
  await caretAfter(page, "return fee");
  await page.keyboard.type(" + 1");
  await page.close();
  desk.write(PATH, `import os\r\n${SOURCE}`);
  const tab = await context.newPage();
  await desk.open(tab, PATH);
  await expect(lineWith(tab, "return")).toContainText("fee + 1");
  await expect(saveMark(tab)).toHaveText("Saved");
  expect(desk.read(PATH)).toBe(`import os\r\n${SOURCE.replace("return fee", "return fee + 1")}`);
});
