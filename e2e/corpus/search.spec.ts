import { existsSync } from "node:fs";
import { join } from "node:path";
import { quality } from "../../bench/suites/search.ts";
import { withServers } from "../../bench/tools/servers.ts";
import { expect, test } from "../harness/index.ts";

const folder = join(process.env.CORPUS ?? "", "scifact");

test("knowledge_query ranks SciFact's documents with an nDCG@10 of at least 0.68", async () => {
  test.skip(!existsSync(folder), "The corpus has no scifact folder.");
  test.setTimeout(300_000);
  const [row] = await withServers((prepare) => quality(prepare, folder));
  expect(row?.ours).toBeGreaterThanOrEqual(0.68);
});
