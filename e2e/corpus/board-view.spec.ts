import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { diffLines } from "diff";
import { expect, test } from "../board/fixtures.ts";

const folder = join(process.env.CORPUS ?? "", "canvas");
const names = process.env.CORPUS ? readdirSync(folder).filter((name) => name.endsWith(".canvas")) : [];

for (const name of names) {
  test(`${name} opens and draws, is unchanged by opening, and then differs only in the card moved (W3)`, async ({
    board,
    page,
    desk,
  }) => {
    const original = readFileSync(join(folder, name), "utf8");
    const file = desk.write(name, original);
    const writtenAt = statSync(file).mtimeMs;
    await board.open(name);
    const before = original.trim() ? board.saved() : { nodes: [] };
    const card = before.nodes.findLast(({ type }) => type !== "group");
    if (!card) {
      await expect(page.getByText("This board is empty")).toBeVisible();
      expect(desk.read(name)).toBe(original);
      return;
    }

    const { x, y, zoom } = await board.viewport();
    const middleOf = (box: typeof card): [number, number] => [
      (box.x + box.width / 2) * zoom + x,
      (box.y + box.height / 2) * zoom + y,
    ];
    const [ground, ...middles] = await board.paintAtAll([
      [3, 3],
      ...before.nodes.filter(({ type }) => type !== "group").map(middleOf),
    ]);
    expect(middles.filter((pixel) => String(pixel) === String(ground))).toEqual([]);
    await expect(page.getByText("cannot be shown")).toHaveCount(0);
    expect([desk.read(name), statSync(file).mtimeMs]).toEqual([original, writtenAt]);

    // Near a corner, clear of any link or button in the card.
    const from: [number, number] = [
      card.x * zoom + x + Math.min(8, (card.width * zoom) / 2),
      card.y * zoom + y + Math.min(8, (card.height * zoom) / 2),
    ];
    await board.drag(from, [from[0] + 40, from[1] + 30]);
    await expect.poll(() => desk.read(name)).not.toBe(original);
    const after = board.saved();
    const moved = after.nodes.find(({ id }) => id === card.id);
    expect(moved?.x).toBeGreaterThan(card.x);
    expect(after).toEqual({
      ...before,
      nodes: before.nodes.map((each) => (each === card ? { ...card, x: moved?.x, y: moved?.y } : each)),
    });
    const withoutPlaces = (text: string) => text.replace(/("[xy]":\s*)-?[\d.]+/g, "$1");
    expect(withoutPlaces(desk.read(name))).toBe(withoutPlaces(original));
    const changedLines = diffLines(original, desk.read(name)).filter(({ added }) => added);
    expect(changedLines.reduce((sum, { count }) => sum + count, 0)).toBeLessThanOrEqual(2);
  });
}
