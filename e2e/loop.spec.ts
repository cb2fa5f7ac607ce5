import { expect, png, test } from "./board/fixtures.ts";

/** A tenth of a second of silence. */
function wav(): Buffer {
  const header = "52494646 44030000 57415645 666d7420 10000000 01000100 401f0000 401f0000 01000800 64617461 20030000";
  return Buffer.concat([Buffer.from(header.replaceAll(" ", ""), "hex"), Buffer.alloc(800, 128)]);
}

test("an agent puts five kinds of card on the board, and gets back the two that the person picks (P1, P7)", async ({
  board,
  page,
  desk,
}) => {
  desk.write("chart.png", png(240, 160, [20, 120, 200]));
  desk.write("jingle.wav", wav());
  desk.write("figures.csv", "quarter,sales\n");
  const agent = await desk.mcp();
  const add = async (tool: string, args: object) => {
    const { text, isError } = await agent.call(tool, args);
    expect(isError, text).toBeFalsy();
    return board.card(/\bid=(\S+)/.exec(text)?.[1] ?? "");
  };
  const plain = await add("canvas_add_text", { content: "Plain *aardvark*", markdown: false });
  await board.open();
  await expect(plain).toHaveText("Plain *aardvark*");

  const markdown = await add("canvas_add_text", { content: "## Badger\n\n- [x] done", markdown: true });
  const image = await add("canvas_add_image", { url: "chart.png" });
  const audio = await add("canvas_add_media", { kind: "audio", url: "jingle.wav" });
  const file = await add("canvas_add_file", { path: "figures.csv" });
  await expect.poll(() => board.saved().nodes.length).toBe(5);
  await expect(async () => {
    await page.getByRole("button", { name: "Zoom to fit" }).click();
    await expect(file).toBeInViewport({ timeout: 2000 });
  }).toPass();
  await expect(markdown.getByRole("heading", { name: "Badger" })).toBeVisible();
  await expect(image.locator("img")).toHaveJSProperty("naturalWidth", 240);
  await expect(audio.locator("audio")).toHaveJSProperty("duration", 0.1);
  await expect(file.getByRole("link", { name: "Download figures.csv" })).toBeVisible();

  await markdown.getByRole("heading").click();
  await image.click({ modifiers: ["Shift"] });
  await board.selectionBar.getByRole("button", { name: "Add a note" }).click();
  await page.getByLabel("Note for the agent").fill("compare these");
  await board.selectionBar.getByRole("button", { name: "Add to chat" }).click();
  const queued = page.getByRole("list", { name: "Queue" }).getByRole("listitem");
  await expect(queued).toHaveCount(1);

  const pulled = await agent.call("canvas_pull", {});
  for (const wanted of ["Badger", "chart.png", "compare these"]) expect(pulled.text).toContain(wanted);
  expect(pulled.text).not.toMatch(/aardvark|jingle|figures/);
  expect(pulled.content.filter(({ type }) => type === "image")).toHaveLength(1);
  await expect(queued).toHaveCount(0);
  await expect.poll(() => board.idsWith('data-mark="queued"')).toEqual([]);
});
