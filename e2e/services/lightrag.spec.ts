import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { listenOnLoopback } from "../../src/agent/testing/scripted-provider.ts";
import { expect } from "../harness/index.ts";
import { cite, writeAll } from "../search/searching.ts";
import { embeddingModelFolder, lightRagPython } from "./install.ts";
import { freePort, test } from "./servers.ts";

const KEY = "services-key-1234";
const TUSKS = "Walruses have long tusks, and dive beneath Arctic ice for clams.";
const filler = (topic: string) =>
  Array.from({ length: 25 }, (_, week) => `In week ${week + 1} the ${topic} was checked, and nothing was amiss.`).join(
    "\n\n",
  );

const PAGES = {
  "notes/zoo log.md": `# Log\n\n${filler("boiler")}\n\n## Enclosure\n\nFeeding starts at nine.\n\n${TUSKS}\n\nThe gate needs paint.\n`,
  "notes/money.md": "# Money\n\nEach employee earns ninety thousand crowns a year.\n",
  "archive/money.md": "# Money\n\nThe bakery sells sourdough loaves and rye rolls.\n",
  "中文.md": "# 计划\n\n明年的预算已经批准，所有部门都可以开始招聘新的员工。\n",
  ".private/diary.md": "My hidden violin lessons continue each Tuesday evening.\n",
};

/** Only LightRAG's graph needs a language model, and our queries do not use the graph. This one finds no entities. */
const startExtractor = () =>
  listenOnLoopback((_request, response) => {
    const choices = [{ index: 0, message: { role: "assistant", content: "<|COMPLETE|>" }, finish_reason: "stop" }];
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ choices }));
  });

test("a real LightRAG's chunks come back as citations that open their passage and obey the gates", async ({
  desk,
  ollama,
  serve,
  page,
}) => {
  writeAll(desk, PAGES);
  await ollama.create("minilm", `FROM ${embeddingModelFolder}\nPARAMETER num_thread 1`);
  const extractor = await startExtractor();
  extractor.server.unref();
  const port = await freePort();
  const rag = await serve({
    name: "lightrag",
    command: [
      lightRagPython,
      join(import.meta.dirname, "lightrag_server.py"),
      "--host",
      "127.0.0.1",
      "--port",
      `${port}`,
    ],
    port,
    env: {
      PYTHONUNBUFFERED: "1",
      LIGHTRAG_API_KEY: KEY,
      LLM_BINDING: "openai",
      LLM_BINDING_HOST: extractor.origin,
      LLM_BINDING_API_KEY: "none",
      LLM_MODEL: "scripted",
      EMBEDDING_BINDING: "openai",
      EMBEDDING_BINDING_HOST: `${ollama.origin}/v1`,
      EMBEDDING_BINDING_API_KEY: "none",
      EMBEDDING_MODEL: "minilm",
      EMBEDDING_DIM: "384",
      CHUNK_SIZE: "400",
      CHUNK_OVERLAP_SIZE: "50",
    },
  });
  const ask = (route: string, body?: object) =>
    fetch(rag.origin + route, {
      headers: { "x-api-key": KEY, "content-type": "application/json" },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
  const held = async (query: string) => (await ask("/query/data", { query, mode: "naive" })).text();

  await test.step("fill it from the project's pages, as the manual says", async () => {
    const manual = readFileSync(join(import.meta.dirname, "../../docs/search.md"), "utf8");
    const [loop = ""] = /^find \..*?^done$/ms.exec(manual) ?? [];
    const env = { ...desk.env, LIGHTRAG_URL: rag.origin, LIGHTRAG_API_KEY: KEY };
    const { stdout } = await promisify(execFile)("sh", ["-c", loop], { cwd: desk.project, env });
    expect(stdout.match(/"success"/g), stdout).toHaveLength(5);
    // The manual's loop leaves hidden pages out, but another way of filling it may not.
    await ask("/documents/text", { text: PAGES[".private/diary.md"], file_source: "diary.md" });
    const processed = async () => (await (await ask("/documents/status_counts")).json()).status_counts.processed;
    await expect.poll(processed, { timeout: 180_000 }).toBe(6);
  });

  await test.step("a query that shares no word with its passage finds it", async () => {
    expect((await cite(desk, "polar marine mammal")).links).toEqual([]);
    await desk.request("lightrag.set", { url: rag.origin, key: KEY });
    const { links } = await cite(desk, "polar marine mammal");
    expect((await desk.call("link_read", { link: links[0] })).text).toContain(TUSKS);
    expect((await cite(desk, "bread")).links[0]).toContain("archive/money.md");
    expect((await cite(desk, "staff salary")).links[0]).toContain("notes/money.md");

    await desk.open(page, "plan.md");
    await expect(page.getByText("We ship on Monday.")).toBeVisible();
    await page.keyboard.press("ControlOrMeta+Shift+F");
    await page.getByRole("combobox", { name: "Search" }).fill("polar marine mammal");
    await page.getByRole("option").filter({ hasText: TUSKS }).click();
    await expect(page.locator(".cm-content").getByText(TUSKS)).toBeInViewport();
  });

  await test.step("short queries are answered, and a wrong key is named", async () => {
    expect(await held("ox")).toContain("too short");
    for (const query of ["预算", "预", "ox", "x"]) expect((await cite(desk, query)).text).not.toContain("LightRAG");
    expect((await cite(desk, "预算")).text).toContain("明年的预算");
    await desk.request("lightrag.set", { url: rag.origin, key: "wrong" });
    expect((await cite(desk, "bread")).text).toContain("LightRAG did not accept the key");
    await desk.request("lightrag.set", { url: rag.origin, key: KEY });
  });

  await test.step("A2, P8: what is hidden, rewritten, or outside the path or the fence is not served", async () => {
    expect(await held("musical instrument practice")).toContain("violin");
    expect((await cite(desk, "musical instrument practice")).text).not.toMatch(/violin|diary/);
    expect((await cite(desk, "staff salary", { path: "archive" })).text).not.toContain("ninety");
    desk.write("archive/money.md", "# Money\n\nThat shop has closed for good.\n");
    expect(await held("bread")).toContain("sourdough");
    expect((await cite(desk, "bread")).text).not.toContain("sourdough");
    await desk.cli("fence", "onlythis://project/plan.md");
    expect((await cite(desk, "polar marine mammal")).links).toEqual([]);
  });
  extractor.close();
});
