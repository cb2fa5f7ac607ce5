import { expect, test } from "../harness/index.ts";
import { afterReload, coloursIn, frameOf, pick } from "./view.ts";

const PATH = "site/shop.html";
const ROW = `<li><span>Tea</span> <button>Buy</button></li>`;
const SHOP = `<!doctype html><title>Shop</title><link rel="stylesheet" href="css/shop.css">
<h1><img src="/logo.svg" alt=""> Shop</h1>
<ul>
  ${ROW}
  ${ROW}
</ul>
<script type="module" src="shop.js"></script>
`.replaceAll("\n", "\r\n");
const square = (side: number) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${side}" height="${side}"><rect width="99" height="99" fill="teal"/></svg>`;

test.beforeEach(({ desk }) => {
  desk.write(PATH, SHOP);
  desk.write(
    "site/css/shop.css",
    `@import "base.css"; button { background: blue; color: white; border: 0; padding: 8px 24px }`,
  );
  desk.write("site/css/base.css", "body { font-family: sans-serif } li { padding: 8px }");
  desk.write("site/logo.svg", square(20));
  desk.write(
    "site/shop.js",
    `import { list } from "./list.js"; localStorage.setItem("a", "b");
list.append(list.firstElementChild.cloneNode(true)); list.insertAdjacentHTML("afterend", '<img id="late" src="logo.svg">')`,
  );
  desk.write("site/list.js", `export const list = document.querySelector("ul");`);
});

test("P1: a person picks a button, remarks on it under Only change this, and sees the agent's edit", async ({
  desk,
  page,
}, info) => {
  desk.write(
    "site/css/base.css",
    "ul { position: relative } ul::after { content: ''; position: absolute; inset: 0; background: #f008; pointer-events: none }",
  );
  await desk.open(page, PATH);
  const frame = frameOf(page);
  const second = frame.getByRole("button").nth(1);
  const toolbar = page.getByRole("toolbar", { name: "Picked element" });
  await afterReload(() => expect(second).toHaveCSS("background-color", "rgb(0, 0, 255)"));
  await pick(page, second);
  await expect(toolbar).toContainText("<button> · Line 5");
  await page.keyboard.press("ArrowUp");
  await expect(toolbar).toContainText("<li> · Line 5");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ControlOrMeta+Shift+m");
  await expect(page.locator("[data-mark=fenced]")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+Alt+m");
  await page.getByRole("textbox", { name: "Note for the agent" }).fill("Say Order");
  await page.screenshot({ path: info.outputPath("note.png") });
  await page.keyboard.press("Enter");
  await expect(page.locator("[data-pin=queued]")).toBeVisible();

  const agent = await desk.mcp();
  const { text, content } = await agent.call("canvas_pull");
  expect(text).toContain("picked this <button> element");
  // Its blue and its white word, and nothing of the red that lies over it.
  const picture = await coloursIn(page, content);
  const { width, height } = await second.evaluate((each) => ({ width: each.offsetWidth, height: each.offsetHeight }));
  expect(picture).toEqual({ width: 2 * width, height: 2 * height, hasBlue: true, hasWhite: true, hasRed: false });
  expect(text).toMatch(/<button>Buy<\/button>.*Say Order|Say Order.*<button>Buy<\/button>/s);
  expect(text).not.toContain("Tea");
  const link = /onlythis:\S+/.exec(text)?.[0];
  const outside = await agent.call("file_patch", {
    path: PATH,
    edits: [{ old: "Shop</h1>", new: "Store</h1>" }],
  });
  expect(outside.text).toContain("OUTSIDE_FENCE");
  const inside = await agent.call("file_patch", { path: link, edits: [{ old: "Buy", new: "Order" }] });
  expect(inside.isError, inside.text).toBe(false);
  await afterReload(() => expect(frame.getByRole("button")).toHaveText(["Buy", "Order"]));
  await expect(page.locator("[data-mark=picked]")).toBeVisible();
  expect(desk.read(PATH)).toBe(SHOP.replace(/Buy(?!.*Buy)/s, "Order"));
  await page.screenshot({ path: info.outputPath("edited.png") });
});

test("a mock-up follows its files, has widths, source and a card, and tells what a script made", async ({
  desk,
  page,
}, info) => {
  await desk.open(page, PATH);
  const frame = frameOf(page);
  await afterReload(() => expect(frame.locator("h1 img")).toHaveJSProperty("naturalWidth", 20));
  desk.write("site/logo.svg", square(30));
  await afterReload(() => expect(frame.locator("h1 img")).toHaveJSProperty("naturalWidth", 30));
  desk.write("site/css/base.css", "body { font-family: sans-serif } li { padding: 12px }");
  await afterReload(() => expect(frame.locator("li").first()).toHaveCSS("padding", "12px"));
  await page.getByRole("button", { name: "Phone width" }).click();
  await afterReload(() => expect(frame.locator("html")).toHaveJSProperty("clientWidth", 390));
  await page.screenshot({ path: info.outputPath("phone.png") });
  await page.getByRole("button", { name: "Desktop width" }).click();
  await afterReload(() => expect(frame.locator("html")).toHaveJSProperty("clientWidth", 1280));

  const blocked = page.getByRole("region", { name: "Blocked" });
  await expect(blocked).toContainText("Its scripts are off. They include site/list.js, site/shop.js.");
  await afterReload(() => expect(frame.locator("li")).toHaveCount(2));
  await blocked.getByRole("button", { name: "Allow scripts" }).click();
  await afterReload(() => expect(frame.locator("#late")).toHaveJSProperty("naturalWidth", 30));
  await expect(blocked).toBeHidden();
  await pick(page, frame.getByRole("button").nth(2));
  const toolbar = page.getByRole("toolbar", { name: "Picked element" });
  await expect(toolbar).toContainText("<button> Buy was made by a script, in <ul> · Lines 3–6");
  await page.screenshot({ path: info.outputPath("made.png") });
  await toolbar.getByRole("button", { name: "Add to chat" }).click();
  await expect(page.locator("[data-mark=queued]")).toBeVisible();
  const free = await desk.call("canvas_peek");
  expect(free.text).toMatch(/<ul>.*<\/ul>.*an element that a script made.*"<button> Buy"/s);
  expect(free.content.map(({ type }) => type)).toContain("image");
  await toolbar.getByRole("button", { name: "Only this" }).click();
  await expect(page.locator("[data-mark=fenced]")).toBeVisible();
  const fenced = await desk.call("canvas_peek");
  expect(fenced.text).toContain("Its picture is left out under Only this");
  expect(fenced.content.map(({ type }) => type)).not.toContain("image");
  await desk.request("fence.lift", {});

  await page.keyboard.press("ControlOrMeta+e");
  await page.locator(".cm-line", { hasText: "<h1>" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type("Open daily");
  await page.screenshot({ path: info.outputPath("source.png") });
  await page.keyboard.press("ControlOrMeta+e");
  await afterReload(() => expect(frame.locator("body")).toContainText("Open daily"));

  await desk.call("canvas_edit", {
    board: "wall.canvas",
    ops: [
      { op: "add", file: PATH },
      { op: "add", file: `${PATH}#L3-L6` },
    ],
  });
  await desk.open(page, "wall.canvas");
  await afterReload(() => expect(frame.locator("li")).toHaveCount(3));
  await expect(page.locator(".card-code")).toContainText("<ul>");
  desk.write("site/css/base.css", "li { padding: 30px }");
  await afterReload(() => expect(frame.locator("li").first()).toHaveCSS("padding", "30px"));
  await page.screenshot({ path: info.outputPath("card.png") });
});

test("a mock-up as agents write them runs, says what it could not do, and is drawn as it looks", async ({
  desk,
  page,
}) => {
  desk.write(
    "site/icons.svg",
    `<svg xmlns="http://www.w3.org/2000/svg"><symbol id="a"><rect width="9" height="9"/></symbol></svg>`,
  );
  desk.write(
    PATH,
    `<style>header { background: linear-gradient(blue, blue) } button { all: unset; pointer-events: none } .icon { fill: red }</style>
<header><button disabled @click="a" x-on:focus="b"><svg width="20" height="20"><use class="icon" href="icons.svg#a"/></svg> Save</button></header>
<p>${'<img src="logo.svg">'.repeat(20)}</p>
<script>
document.cookie = "a=1"; history.pushState(null, "", "/tab#b"); alert(document.cookie + location.hash); confirm("Sure?");
open("next.html"); fetch("data.json").catch(() => {}); document.querySelector("p").style.backgroundImage = "url(logo.svg)";
</script>`,
  );
  await desk.request("scripts.set", { path: PATH, files: [] });
  const fetched: string[] = [];
  page.on("request", (request) => request.url().includes("/media?") && fetched.push(request.url()));
  await desk.open(page, PATH);
  const frame = frameOf(page);
  const blocked = page.getByRole("region", { name: "Blocked" });
  await expect(blocked.locator("span", { hasText: "." })).toHaveText([
    "A link to next.html was not followed.",
    "It tried to show the message “a=1#b”.",
    "Its question “Sure?” was cancelled.",
    "It asked for data.json as it ran. A mock-up cannot fetch files.",
  ]);
  await expect(frame.locator("p")).toHaveCSS("background-image", /^url\("data:image\/svg/);
  // Once for a rendering, and not once for each use.
  expect(fetched.filter((url) => url.includes("logo.svg")).length).toBeLessThan(20);

  await pick(page, frame.getByRole("button"));
  const toolbar = page.getByRole("toolbar", { name: "Picked element" });
  await expect(toolbar).toContainText("<button> · Line 2");
  await toolbar.getByRole("button", { name: "Add to chat" }).click();
  await expect(page.locator("[data-mark=queued]")).toBeVisible();
  const { content } = await desk.call("canvas_peek");
  expect(await coloursIn(page, content)).toMatchObject({ hasBlue: true, hasRed: true, hasWhite: false });
});

test("P1: under Only this, an element's picture has no words from outside it, then or now", async ({ desk, page }) => {
  const RED = `<b style="color: red">Outside</b>`;
  const file = (inside: string) => `<body style="background: #123">
<svg height="30"><g id="chart"><text y="25" font-size="30" fill="red">Outside</text><rect width="9" height="9" fill="blue"/></g></svg>
<div><template shadowrootmode="open"><p style="padding: 60px 0 0"><svg height="30"><use href="#chart"/></svg><slot></slot></p></template>${RED}</div>
<h1 style="padding: 60px 0 0"><svg height="30"><use href="#chart"/></svg>
${inside}
</h1>`;
  desk.write(PATH, file(""));
  await desk.open(page, PATH);
  const frame = frameOf(page);
  const toolbar = page.getByRole("toolbar", { name: "Picked element" });
  async function queue(tag: string): Promise<void> {
    await pick(page, frame.locator(tag));
    await expect(toolbar).toContainText(`<${tag}>`);
    await toolbar.getByRole("button", { name: "Add to chat" }).click();
    await expect(page.locator("[data-mark=queued]")).toBeVisible();
  }
  await queue("h1");
  await toolbar.getByRole("button", { name: "Only this" }).click();
  await expect(page.locator("[data-mark=fenced]")).toBeVisible();
  const pulled = async () => coloursIn(page, (await desk.call("canvas_pull")).content);
  expect(await pulled()).toMatchObject({ hasBlue: true, hasRed: false });
  await expect(page.locator("[data-mark=queued]")).toBeHidden();
  await queue("p");
  expect(await pulled()).toMatchObject({ hasRed: false });

  desk.write(PATH, file(RED));
  await afterReload(() => expect(frame.locator("h1")).toContainText("Outside"));
  await expect(page.locator("[data-mark=queued]")).toBeHidden();
  await queue("h1");
  desk.write(PATH, file("") + RED);
  await afterReload(() => expect(frame.locator("body > b")).toBeVisible());
  const { text, content } = await desk.call("canvas_pull");
  expect(text).toContain("the element has changed since it was drawn");
  expect(content.map(({ type }) => type)).not.toContain("image");

  // A frame that cannot load shows the page's colour, and not white. It loads once the daemon is back.
  await expect(page.getByRole("application")).toHaveAttribute("aria-busy", "false");
  await desk.kill();
  const failed = page.waitForEvent("requestfailed", (request) => request.url().includes("/mock-up?"));
  await page.getByRole("button", { name: "Reload the mock-up" }).click();
  await failed;
  await expect(page.locator("iframe")).toHaveCSS("background-color", "rgb(17, 34, 51)");
  await desk.start();
  await afterReload(() => expect(frame.locator("h1")).toBeVisible());
});

for (const ending of ["Enter", "Escape", "Discard this draft"])
  test(`P9: after a note ends by ${ending}, the toolbar goes when its row can no longer be told`, async ({
    desk,
    page,
  }) => {
    const list = (...names: string[]) => `<ul>\n${names.map((name) => ROW.replace("Tea", name)).join("\n")}\n</ul>\n`;
    desk.write(PATH, list("Tea", "Milk"));
    await desk.open(page, PATH);
    const rows = frameOf(page).getByRole("listitem");
    await afterReload(() => expect(rows).toHaveCount(2));
    await pick(page, rows.first());
    await page.getByRole("button", { name: "Add a note" }).click();
    await page.getByRole("textbox", { name: "Note for the agent" }).fill("Say which");
    await (ending.includes(" ") ? page.getByRole("button", { name: ending }).click() : page.keyboard.press(ending));
    const toolbar = page.getByRole("toolbar", { name: "Picked element" });
    await expect(toolbar.getByRole("button", { name: "Add a note" })).toBeVisible();
    await expect(page.locator("[data-pin=queued]")).toHaveCount(ending === "Enter" ? 1 : 0);

    desk.write(PATH, list("Green tea", "Black tea", "Milk"));
    await afterReload(() => expect(rows).toHaveCount(3));
    await expect(toolbar).toBeHidden();
    if (ending === "Enter") await expect(page.getByText("The passage has been deleted or replaced.")).toBeVisible();
  });

test("a note that is being written stays when an edit takes its element away", async ({ desk, page }) => {
  await desk.open(page, PATH);
  const heading = frameOf(page).getByRole("heading");
  await afterReload(() => expect(heading).toBeVisible());
  await pick(page, heading);
  await page.getByRole("button", { name: "Add a note" }).click();
  await page.keyboard.type("Too big");
  desk.write(PATH, SHOP.replace(/<h1>.*\r\n/, ""));
  const toolbar = page.getByRole("toolbar", { name: "Picked element" });
  await expect(toolbar).toContainText("before the file changed");
  await expect(toolbar.getByRole("textbox")).toHaveValue("Too big");
});
