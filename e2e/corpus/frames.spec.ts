import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Card } from "../../src/model/board/types.ts";
import { type Desk, expect, test } from "../harness/index.ts";

function filesIn(folder: string, ending: string): [name: string, text: string][] {
  const corpus = process.env.CORPUS;
  const names = corpus ? readdirSync(join(corpus, folder)).filter((name) => name.endsWith(ending)) : [];
  return names.map((name) => [name, readFileSync(join(corpus ?? "", folder, name), "utf8")]);
}

/** Compares with the plainest reading of the file: a member's words are all there, and no stranger's own words are. */
async function checkFrame(desk: Desk, name: string, id: string, members: string[], strangers: string[]): Promise<void> {
  const link = `onlythis://project/${encodeURIComponent(name)}#${encodeURIComponent(id)}`;
  const read = JSON.parse((await desk.cli("read", link, "--json")).stdout);
  expect(read, link).toMatchObject({ ok: true, readScope: "frame-only", scopeAudit: { outsideTextIncluded: false } });
  const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();
  const [served, inside] = [squeezed(read.promptableText), squeezed(members.join(" "))];
  for (const words of members.map(squeezed)) expect(served, link).toContain(words);
  for (const words of strangers.map(squeezed)) {
    if (words.length > 12 && !inside.includes(words)) expect(served, link).not.toContain(words);
  }
}

const isInside = ({ x, y, width, height }: Card, frame: Card) =>
  x >= frame.x && y >= frame.y && x + width <= frame.x + frame.width && y + height <= frame.y + frame.height;

const withoutPlaces = (json: string) => json.replace(/("[xy]"\s*:\s*)-?[\d.]+/g, "$1");

test("W3 in every board, an agent's move of any card changes two numbers, and its members' if it is a frame", async ({
  desk,
}) => {
  for (const [board, original] of filesIn("canvas", ".canvas")) {
    const nodes: Card[] = JSON.parse(original.trim() || "{}").nodes ?? [];
    desk.write(board, original);
    expect((await desk.call("canvas_nodes", { board })).details.cards, board).toHaveLength(nodes.length);
    for (const card of nodes) {
      const { id, x, y } = card;
      await desk.call("canvas_edit", { board, ops: [{ op: "update", id, x: 987654, y: 456789 }] });
      expect(desk.read(board), board).not.toBe(original);
      if (card.type === "group") {
        const places = nodes.map((each) =>
          isInside(each, card) ? [each.x + 987654 - x, each.y + 456789 - y] : [each.x, each.y],
        );
        expect(
          JSON.parse(desk.read(board)).nodes.map((each: Card) => [each.x, each.y]),
          board,
        ).toEqual(places);
        expect(withoutPlaces(desk.read(board)), board).toBe(withoutPlaces(original));
      } else expect(desk.read(board).replace("987654", `${x}`).replace("456789", `${y}`), board).toBe(original);
      desk.write(board, original);
    }
  }
});

test("P3 every frame of every board resolves to its members", async ({ desk }) => {
  let checked = 0;
  for (const [name, text] of filesIn("canvas", ".canvas")) {
    const nodes: Card[] = JSON.parse(text.trim() || "{}").nodes ?? [];
    desk.write(name, text);
    for (const frame of nodes.filter(({ type }) => type === "group")) {
      const wordsOf = (cards: Card[]) => cards.map((card) => card.text ?? card.label ?? card.url ?? card.file ?? "");
      await checkFrame(
        desk,
        name,
        frame.id,
        wordsOf(nodes.filter((card) => isInside(card, frame))),
        wordsOf(nodes.filter((card) => !isInside(card, frame))),
      );
      checked++;
    }
  }
  expect(checked).toBeGreaterThan(0);
});

test("P3 every drawing opens, and each of its frames resolves to its members", async ({ desk, page }) => {
  let checked = 0;
  for (const [name, text] of filesIn("excalidraw", ".excalidraw")) {
    const all: Record<string, string | undefined>[] = JSON.parse(text).elements;
    const frames = all.filter(({ type, isDeleted }) => (type === "frame" || type === "magicframe") && !isDeleted);
    desk.write(name, text);
    await desk.open(page, name);
    await expect(page.getByRole("application").locator("svg rect").first()).toBeAttached();
    await expect(page.getByRole("region", { name: "Frames" }).getByRole("listitem")).toHaveCount(frames.length);
    for (const { id = "" } of frames) {
      const isMember = (each: (typeof all)[number]) =>
        !each.isDeleted && (all.find((other) => other.id === each.containerId) ?? each).frameId === id;
      const wordsOf = (some: typeof all) => some.map((each) => each.originalText ?? each.text ?? "");
      await checkFrame(desk, name, id, wordsOf(all.filter(isMember)), wordsOf(all.filter((each) => !isMember(each))));
      checked++;
    }
  }
  expect(checked).toBeGreaterThan(0);
});
