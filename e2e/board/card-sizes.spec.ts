import { readFileSync } from "node:fs";
import { AGENT_CARDS, PLAIN, PLAN, SOURCE } from "./agent-cards.ts";
import { type BoardTab, card, expect, PATH, png, test } from "./fixtures.ts";

/** For each card in the DOM, by how many pixels it is taller than its content, and whether it hides some sideways. */
function measured(board: BoardTab) {
  return board.surface.locator("[data-card-id]").evaluateAll((cards: HTMLElement[]) =>
    cards.map((each) => {
      const body = each.querySelector<HTMLElement>(".card-body") as HTMLElement;
      body.style.bottom = "auto";
      const content = body.offsetHeight;
      body.style.bottom = "";
      const isWider = [...body.querySelectorAll("*")].some(
        (part) => getComputedStyle(part).overflowX === "auto" && part.scrollWidth > part.clientWidth + 1,
      );
      return { id: each.dataset.cardId, content, spare: each.offsetHeight - content, isWider };
    }),
  );
}

/** Puts Inter where a system's own font would be found, ahead of this machine's. */
async function installInter(board: BoardTab): Promise<void> {
  for (const [weight, name] of [
    ["100 500", "400Regular"],
    ["501 900", "700Bold"],
  ]) {
    const bytes = readFileSync(new URL(import.meta.resolve(`@expo-google-fonts/inter/${name}/Inter_${name}.ttf`)));
    await board.page.evaluate(
      async ([weight, data]) => {
        const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
        document.fonts.add(await new FontFace("Inter", bytes, { weight }).load());
      },
      [weight, bytes.toString("base64")],
    );
  }
}

test("P5: each kind of card that an agent adds is the size of what the browser draws, in a wide font and a narrow one", async ({
  board,
  page,
  desk,
}) => {
  desk.write("portrait.png", png(390, 844, [200, 0, 0]));
  desk.write("wide.png", png(1200, 300, [0, 0, 200]));
  desk.write("plan.md", PLAN);
  desk.write("app.ts", SOURCE);
  desk.write("quarterly-report-of-the-billing-service.zip", "PK");
  // On one spot, so that all are in view at once.
  const ops = Object.entries(AGENT_CARDS).map(([id, content]) => ({ op: "add", id, ...content, x: 0, y: 0 }));
  await desk.call("canvas_add_text", { board: PATH, content: PLAIN, markdown: false });
  expect(await desk.call("canvas_edit", { board: PATH, ops })).toMatchObject({ isError: false });
  await desk.request("viewport.set", { path: PATH, viewport: { x: 0, y: 0, zoom: 1 } });
  await board.open();
  await expect(page.locator("[data-card-id]")).toHaveCount(ops.length + 1);
  await expect(page.locator(".md-diagram img")).toHaveCount(3);
  await expect(page.locator(".md-error")).toHaveCount(1);
  await expect(page.locator(".katex")).toHaveCount(3);
  await expect(board.card("lines")).toContainText("value70");
  const loaded = (images: HTMLImageElement[]) => images.filter((image) => image.naturalWidth > 0).length;
  await expect.poll(() => page.locator("[data-embed] > img").evaluateAll(loaded)).toBe(6);
  await page.evaluate(() => document.fonts.ready);

  for (const font of ["the system's", "Inter"]) {
    if (font === "Inter") await installInter(board);
    const sizes = await measured(board);
    expect
      .soft(
        sizes.filter(({ spare, isWider }) => spare < 0 || isWider),
        `too small in ${font}`,
      )
      .toEqual([]);
    // A narrow font saves a line in some paragraphs, and no more.
    expect
      .soft(
        sizes.filter(({ spare, content }) => spare > 40 + content * 0.2),
        `too large in ${font}`,
      )
      .toEqual([]);
    expect(await board.idsWith("data-more")).toEqual([]);
  }
  await expect(board.card("tags")).toContainText("— press");
  await expect(board.card("frontMatter").getByText("cssclasses")).toBeHidden();
});

test("P5: a card that is too small says so, and fits in one step that can be undone", async ({ board, desk }) => {
  desk.write("plan.md", `# C# and F#\n\n${"A line.\n\n".repeat(8)}`);
  await board.start([
    card("long", 40, 80, { text: AGENT_CARDS.lists.text, width: 240 }),
    card("wide", 320, 80, { text: "| Alphabetical | Numerical | Chronological |\n|-|-|-|", height: 200 }),
    card("page", 320, 420, { type: "file", file: "plan.md", subpath: "#C# and F#", width: 260, height: 120 }),
    card("snug", 620, 420, { text: "Fits", height: 40 }),
    card("far", 9000, 0, { text: AGENT_CARDS.flow.text, width: 300 }),
  ]);
  await expect.poll(() => board.idsWith("data-more")).toEqual(["long", "page", "wide"]);
  await expect(board.card("page").locator("header")).toHaveText("plan › C# and F#");

  await board.card("long").getByRole("button", { name: "Show all" }).click();
  await expect.poll(() => board.idsWith("data-more")).toEqual(["page", "wide"]);
  await board.press("ControlOrMeta+z");
  await board.expectSaved({ long: { height: 80 } });

  await board.press("ControlOrMeta+a", "Shift+F");
  await expect.poll(() => board.idsWith("data-more")).toEqual([]);
  for (const { id, spare } of await measured(board)) expect(Math.abs(spare), id).toBeLessThanOrEqual(2);
  await expect.poll(() => board.saved().nodes.find(({ id }) => id === "far")?.height).toBeGreaterThan(600);
});
