import { mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Desk, expect, test } from "../harness/index.ts";
import { raw } from "./probes.ts";

async function urlOf(desk: Desk, target: string): Promise<string> {
  const [reference] = await desk.request("media.resolve", { from: "board.canvas", targets: [target], as: "card" });
  if (reference?.state !== "ready") throw new Error(JSON.stringify(reference));
  return reference.url;
}

test("Range gives the last bytes, clamps an end past the file, and refuses a start past it", async ({ desk }) => {
  desk.write("clip.mp4", "0123456789");
  const { port } = await desk.start();
  const url = await urlOf(desk, "clip.mp4");
  expect(await raw(port, url)).toMatchObject({
    status: 200,
    body: "0123456789",
    headers: { "content-type": "video/mp4", "accept-ranges": "bytes" },
  });
  expect(await raw(port, url, { range: "bytes=-5" })).toMatchObject({ status: 206, body: "56789" });
  expect(await raw(port, url, { range: "bytes=8-99" })).toMatchObject({
    status: 206,
    body: "89",
    headers: { "content-range": "bytes 8-9/10" },
  });
  expect(await raw(port, url, { range: "bytes=10-" })).toMatchObject({
    status: 416,
    headers: { "content-range": "bytes */10" },
  });
});

test("A1: a signed URL opens one file, and only while the path gate allows it", async ({ desk }) => {
  desk.write("a.png", "a");
  desk.write("b.png", "b");
  const outside = desk.write("../photos/c.png", "c");
  const { port } = await desk.start();
  const url = await urlOf(desk, "a.png");
  expect((await raw(port, url.replace("a.png", "b.png"))).status).toBe(403);
  expect((await raw(port, "/media?path=a.png")).status).toBe(403);

  const { folder } = await desk.request("roots.allow", { folder: join(desk.folder, "photos"), writable: false });
  const allowed = await urlOf(desk, outside);
  expect((await raw(port, allowed)).body).toBe("c");
  await desk.request("roots.remove", { folder });
  expect((await raw(port, allowed)).status).toBe(403);

  rmSync(join(desk.project, "a.png"));
  mkdirSync(join(desk.project, "a.png"));
  expect(await raw(port, url)).toMatchObject({ body: expect.stringContaining("folder") });
});

test("odd names download under their own name", async ({ desk }) => {
  const { port } = await desk.start();
  for (const name of [
    "a #1 100% 'b' (😀).bin",
    `${"计".repeat(82)}.bin`,
    ...(process.platform === "win32" ? [] : ['why?"\r\n.bin']),
  ]) {
    desk.write(name, "bytes");
    const { body, headers } = await raw(port, await urlOf(desk, name));
    expect(body).toBe("bytes");
    expect(decodeURIComponent(headers["content-disposition"] ?? "")).toBe(`attachment; filename*=UTF-8''${name}`);
  }
});

test("A5: no project file runs script in our origin, opened or loaded as a script", async ({ desk, page }) => {
  const script = "localStorage.setItem('ran', 'yes')";
  desk.write(
    "a.svg",
    `<svg xmlns="http://www.w3.org/2000/svg"><title>quiet</title><script>document.title='ran';${script}</script></svg>`,
  );
  desk.write("a.html", `<script>${script}</script>`);
  desk.write("a.js", script);
  const { url } = await desk.start();

  await page.goto(url + (await urlOf(desk, "a.svg")));
  expect(await page.title()).toBe("quiet");
  await page.goto(url);
  await expect(page.addScriptTag({ url: await urlOf(desk, "a.js") })).rejects.toThrow();
  const download = page.waitForEvent("download");
  await page.evaluate((address) => location.assign(address), await urlOf(desk, "a.html"));
  expect((await download).suggestedFilename()).toBe("a.html");
  expect(await page.evaluate(() => localStorage.getItem("ran"))).toBeNull();
});

test("two uploads of one name make two files, and a name cannot choose the folder", async ({ desk }) => {
  const { url, tokens } = await desk.start();
  const upload = async (name: string, body: string) => {
    const address = `${url}/api/attachments?${new URLSearchParams({ for: "page.md", name })}`;
    return (
      await fetch(address, { method: "POST", headers: { authorization: `Bearer ${tokens.person}` }, body })
    ).json();
  };
  const saved = [
    await upload("image.png", "one"),
    await upload("image.png", "two"),
    await upload("../../image.png", "three"),
  ];
  expect(saved.map(({ path }) => desk.read(path))).toEqual(["one", "two", "three"]);
  for (const { path } of saved) expect(path).toMatch(/^attachments\/[^/]+$/);
});

test("A2: no spelling of a path leads a route out of the roots, or to a key file", async ({ desk }) => {
  const secret = desk.write("../project-old/secret.md", "Zanzibar");
  desk.write(".env", "Zanzibar");
  symlinkSync(join(desk.folder, "project-old"), join(desk.project, "out"), "junction");
  const { port } = await desk.start();

  for (const path of [
    secret,
    "../project-old/secret.md",
    "a/../../project-old/secret.md",
    "out/secret.md",
    ".env",
    "./a/../.env",
    "a.md\0",
  ]) {
    const query = encodeURIComponent(path);
    const answers = [
      await desk.post(`/api/attachments?name=a.png&for=${query}`, "bytes"),
      await desk.post(`/api/nodes?board=${query}.canvas`, { kind: "text", content: "x" }, "agent"),
      await desk.post("/api/open", { file: path }),
    ];
    expect(
      answers.map(({ status }) => status === 400 || status === 403),
      path,
    ).toEqual([true, true, true]);
    await expect(urlOf(desk, path), path).rejects.toThrow(/needs-grant|refused|not a file's path/);
    expect((await raw(port, `/media?path=${query}`)).status).toBe(403);
  }
  expect(
    (
      await desk.post(
        `/api/tools/file_read?worktree=${encodeURIComponent(dirname(secret))}`,
        { path: "secret.md" },
        "agent",
      )
    ).status,
  ).toBe(403);
  expect(readdirSync(dirname(secret))).toEqual(["secret.md"]);
});
