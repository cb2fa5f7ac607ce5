import { mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { card } from "../../src/model/board/testing/boards.ts";
import { decodeImage, makeImage } from "../../src/workspace/pictures/testing/images.ts";
import { expect, test } from "../harness/index.ts";
import { addCard, referenceTo, savedBoard } from "./saved.ts";

const png = makeImage(300, 150);
const dataUrl = `data:image/png;base64,${png.toString("base64")}`;

test("each kind of source becomes the card that it should", async ({ desk }) => {
  const shot = desk.write("art/shot.png", png);
  desk.write("plan.md", "# Plan\n\n## Risks\n");
  desk.write("clip", "moving pictures");
  expect(await addCard(desk, "canvas_add_image", { url: shot })).toMatchObject({
    file: "art/shot.png",
    width: 300,
    height: 150,
  });
  expect(await addCard(desk, "canvas_add_file", { path: "plan.md#Risks" })).toMatchObject({
    file: "plan.md",
    subpath: "#Risks",
  });
  expect(await addCard(desk, "canvas_add_media", { kind: "video", url: "clip" })).toMatchObject({
    file: "clip",
    media: "video",
  });
  const atHome = desk.write("../home/pic.png", png);
  expect(await addCard(desk, "canvas_add_image", { url: "~/pic.png" })).toMatchObject({ file: atHome });
  const remote = "https://images.invalid/photo?id=1";
  expect(await addCard(desk, "canvas_add_image", { url: remote })).toMatchObject({
    type: "link",
    url: remote,
    media: "image",
  });

  const first = await addCard(desk, "canvas_add_image", { url: dataUrl });
  await addCard(desk, "canvas_add_image", { url: dataUrl });
  expect(first).toMatchObject({ type: "file", file: `attachments/${readdirSync(join(desk.project, "attachments"))}` });
  expect(desk.read("board.canvas")).not.toContain("base64");
});

test("a source that cannot be shown is refused with its cause", async ({ desk }) => {
  desk.write("notes/words.txt", "words");
  desk.write(".env", "KEY=1");
  symlinkSync(join(desk.project, ".env"), join(desk.project, "harmless.txt"));
  const { stateFolder } = await desk.start();
  for (const [tool, args, cause] of [
    ["canvas_add_file", { path: "gone.pdf" }, /^NOT_FOUND.*gone\.pdf/],
    ["canvas_add_file", { path: "notes" }, /^INVALID.*a folder/],
    ["canvas_add_file", { path: ".env" }, /^OUTSIDE_ROOTS/],
    ["canvas_add_file", { path: "harmless.txt" }, /^OUTSIDE_ROOTS/],
    ["canvas_add_file", { path: join(stateFolder, "tokens.json") }, /^OUTSIDE_ROOTS/],
    ["canvas_add_image", { url: "notes/words.txt" }, /^INVALID.*not an image/],
    ["canvas_add_image", { url: "data:text/html,<p>" }, /^INVALID.*text\/html/],
    ["canvas_add_image", { url: "data:image/png;base64,???" }, /^INVALID.*base64/],
  ] as const) {
    expect((await desk.call(tool, args)).text).toMatch(cause);
  }
  expect(await referenceTo(desk, "notes")).toMatchObject({
    state: "refused",
    message: expect.stringContaining("a folder"),
  });
  expect(await referenceTo(desk, "harmless.txt")).toMatchObject({ state: "refused" });
});

test("A3 a file outside the roots is granted alone, and a model sees it only once the person queues it", async ({
  desk,
}) => {
  const [shown, sibling] = ["shown.png", "sibling.png"].map((name) =>
    desk.write(`../elsewhere/${name}`, makeImage(3136, 200)),
  );
  const { id } = await addCard(desk, "canvas_add_image", { url: shown });
  await desk.stop();
  expect(await referenceTo(desk, shown)).toMatchObject({ state: "ready", mime: "image/png" });
  expect(await referenceTo(desk, sibling)).toEqual({ state: "needs-grant", path: sibling });

  const imagesOf = ({ content }: Awaited<ReturnType<typeof desk.call>>) =>
    content.filter((block) => block.type === "image");
  const read = await desk.call("link_read", { link: `onlythis://project/board.canvas#${id}` });
  expect([read.text.includes(`${shown}`), imagesOf(read)]).toEqual([true, []]);
  await desk.request("queue.add", { pointers: [{ kind: "cards", path: "board.canvas", ids: [id] }], callId: "queue" });
  const pulled = await desk.call("canvas_pull");
  expect(imagesOf(pulled).map(decodeImage)).toMatchObject([{ width: 1568, height: 100 }]);
  expect(pulled.text).toContain(shown);
});

test("A3 a cloned board grants nothing, even when its card is put back, until the person says yes", async ({
  desk,
}) => {
  const file = desk.write("../elsewhere/private.png", png);
  const cloned = { ...card("a", 0, 0), type: "file", text: undefined, file } as const;
  desk.write("board.canvas", JSON.stringify({ nodes: [cloned] }));
  await desk.request("board.edit", {
    path: "board.canvas",
    ops: [{ op: "add", ...cloned, id: "copy" }],
    callId: "paste",
  });
  expect(await referenceTo(desk, file)).toMatchObject({ state: "needs-grant" });
  await desk.request("media.grant", { path: file });
  expect(await referenceTo(desk, file)).toMatchObject({ state: "ready" });
  await expect(desk.request("media.grant", { path: desk.write("../elsewhere/id_rsa", "key") })).rejects.toThrow(/keys/);
});

test("relink mends a card whose file has moved, and changes nothing else", async ({ desk }) => {
  const old = desk.write("old.png", png);
  const before = await addCard(desk, "canvas_add_image", { url: "old.png", title: "Logo" });
  rmSync(old);
  desk.write("art/new.png", png);
  expect(await referenceTo(desk, before.file)).toEqual({ state: "missing", path: "old.png" });
  expect((await desk.call("canvas_relink", { id: before.id, path: "nowhere.png" })).text).toMatch(/^NOT_FOUND/);
  await desk.call("canvas_relink", { id: before.id, path: "art/new.png" });
  expect(savedBoard(desk).nodes).toEqual([{ ...before, file: "art/new.png" }]);
});

test("in a vault, card paths and wikilinks start from the folder that holds .obsidian", async ({ desk }) => {
  mkdirSync(join(desk.project, "vault/.obsidian"), { recursive: true });
  for (const path of ["vault/art/a b.png", "art/a b.png", "vault/deep/down/Café.md".normalize("NFD")])
    desk.write(path, png);
  const board = "vault/boards/plan.canvas";
  expect((await addCard(desk, "canvas_add_image", { url: "vault/art/a b.png", board })).file).toBe("art/a b.png");
  expect(await referenceTo(desk, "art/a b.png", board)).toMatchObject({ path: "vault/art/a b.png" });
  const namesake = await addCard(desk, "canvas_add_image", { url: "art/a b.png", board });
  expect(await referenceTo(desk, namesake.file, board)).toMatchObject({ path: "art/a b.png" });
  expect((await addCard(desk, "canvas_add_image", { url: dataUrl, board })).file).toMatch(/^attachments\//);

  const pathsOf = async (as: "url" | "wikilink", ...targets: string[]) =>
    (await desk.request("media.resolve", { from: "vault/boards/page.md", targets, as })).map(
      (found) => found.state === "ready" && found.path.normalize(),
    );
  await expect
    .poll(() => pathsOf("wikilink", "a b.png|200", "Café#Menu", "down/café", "up/Café"))
    .toEqual(["vault/art/a b.png", "vault/deep/down/Café.md", "vault/deep/down/Café.md", false]);
  expect(await pathsOf("url", "../art/a%20b.png?raw", "/art/a%20b.png")).toEqual([
    "vault/art/a b.png",
    "vault/art/a b.png",
  ]);
});

test("a changed source shows at once", async ({ desk, page }) => {
  const file = desk.write("../elsewhere/live.png", png);
  await addCard(desk, "canvas_add_image", { url: file, title: "Live" });
  await desk.open(page, "board.canvas");
  const widthShown = () =>
    page.locator("[data-card-id] img").evaluate((image: HTMLImageElement) => image.naturalWidth / image.naturalHeight);
  await expect.poll(widthShown).toBe(2);
  desk.write(file, makeImage(100, 100));
  await expect.poll(widthShown).toBe(1);
});

test("A5 accepted hosts are remembered, and only a host can be accepted", async ({ desk }) => {
  await desk.request("hosts.set", { host: "images.invalid:8443", accepted: true });
  await expect(desk.request("hosts.set", { host: "images.invalid/path", accepted: true })).rejects.toThrow(
    /not a host/,
  );
  await desk.stop();
  expect(await desk.request("hosts.list", {})).toEqual(["images.invalid:8443"]);
  await desk.request("hosts.set", { host: "images.invalid:8443", accepted: false });
  expect(await desk.request("hosts.list", {})).toEqual([]);
});
