import { expect } from "../harness/index.ts";
import { chatModelFolder, embeddingModelFolder } from "./install.ts";
import { test } from "./servers.ts";

/** Ollama refuses tools to a model whose template has no place for them, and this one's own has none. */
const MODELFILE = `FROM ${chatModelFolder}
TEMPLATE """<|im_start|>system
{{ .System }}{{ range .Tools }}
{{ . }}{{ end }}<|im_end|>
{{ range .Messages }}{{ if ne .Role "system" }}<|im_start|>{{ .Role }}
{{ .Content }}{{ range .ToolCalls }}<tool_call>{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}</tool_call>{{ end }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
"""
PARAMETER seed 1
PARAMETER num_thread 1
`;

test("a real Ollama is connected, streams, stops, overflows and recovers", async ({ desk, ollama, drawer, page }) => {
  const lastNotice = drawer.log.getByRole("alert").last();
  /** What a model this small says is of no use, and it may never end, so its first words will do. */
  async function expectWords(action: () => Promise<unknown>) {
    const before = await drawer.answers.count();
    await action();
    await expect(drawer.answers.nth(before)).toContainText(/\w/, { timeout: 300_000 });
    await drawer.composer.press("Escape");
    await expect(drawer.status).toHaveText("Ready");
  }

  await test.step("connect, and list the models that can chat", async () => {
    await ollama.create("smol", MODELFILE);
    await ollama.create("minilm", `FROM ${embeddingModelFolder}`);
    await drawer.open(desk, "plan.md");
    await drawer.button("Ollama or URL").click();
    await page.getByRole("dialog").getByLabel("URL").fill(`${ollama.origin}/v1`);
    await page.getByRole("dialog").getByRole("button", { name: "Connect", exact: true }).click();
    await expect(drawer.root.getByRole("combobox", { name: "Model" }).getByRole("option")).toHaveText(["smol:latest"]);
  });

  await test.step("a context of 4,096 tokens is found out, and nothing is sent", async () => {
    await ollama.restart({ OLLAMA_CONTEXT_LENGTH: "4096" });
    await drawer.send("Write a very long story about a printer.");
    await expect(lastNotice).toContainText(/4,096 tokens.*OLLAMA_CONTEXT_LENGTH/, { timeout: 60_000 });
    expect(ollama.server?.log()).not.toContain("/v1/chat/completions");
  });

  await test.step("with more, the same message streams, and Stop keeps its text", async () => {
    await ollama.restart({ OLLAMA_CONTEXT_LENGTH: "8192" });
    await expectWords(() => drawer.button("Send again").click());
    await expect(drawer.answers.last()).toHaveText(/\w.*Stopped$/s);
    await expect.poll(() => ollama.server?.log(), "the server's request has ended").toContain("/v1/chat/completions");
  });

  await test.step("a message that Ollama would cut goes back to the composer, and the chat goes on", async () => {
    const long = "The printer is slow. ".repeat(2_000).trim();
    await drawer.send(long);
    await expect(lastNotice).toContainText("has room for about");
    await expect(drawer.composer).toHaveValue(long);
    await expectWords(() => drawer.send("Say hello."));
    expect(ollama.server?.log()).not.toMatch(/truncating input/);
  });

  await test.step("a server that has gone is explained, and the message is sent again once it is back", async () => {
    await ollama.server?.stop();
    await drawer.send("Say goodbye.");
    await expect(lastNotice).toContainText("could not be reached");
    await expect(lastNotice).not.toContainText("ECONN");
    await ollama.restart({ OLLAMA_CONTEXT_LENGTH: "8192" });
    await expectWords(() => drawer.button("Send again").click());
    await drawer.button("Settings").click();
    await drawer.button("Test").click();
    await expect(drawer.root).toContainText("smol:latest answered.", { timeout: 60_000 });
  });
});
