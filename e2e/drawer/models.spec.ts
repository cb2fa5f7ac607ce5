import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import { listenOnLoopback, type ProviderRequest, textsOf } from "../../src/agent/testing/scripted-provider.ts";
import type { Desk } from "../harness/index.ts";
import { expect, test } from "./fixtures.ts";

const agentFile = (desk: Desk, name: string) => join(desk.home, ".onlythis/agent", name);

/** Every file under the temporary home that holds `secret`, with its mode. */
const filesHolding = (desk: Desk, secret: string) =>
  readdirSync(desk.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(secret))
    .map(({ parentPath, name }) => [name, statSync(join(parentPath, name)).mode & 0o777]);

/** Passes chat requests on to `url`, changed by `change`. */
const startProxy = (url: string, change: (request: ProviderRequest) => ProviderRequest) =>
  listenOnLoopback(async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(404).end();
    const body = JSON.stringify(change((await json(request)) as ProviderRequest));
    const answer = await fetch(`${url}/chat/completions`, { method: "POST", body });
    response.writeHead(answer.status, { "content-type": "text/event-stream" }).end(await answer.text());
  });

test("A6: with no model the drawer shows how to connect one, and the key never comes back", async ({
  desk,
  provider,
  drawer,
  page,
}) => {
  // Pi would run this as a command and expand the variable.
  const key = "!echo secret-7f3a-$HOME";
  const frames: string[] = [];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => frames.push(String(payload))));
  await drawer.open(desk, "plan.md");
  await expect(drawer.status).toHaveText("No model");
  await drawer.button("Ollama or URL").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("URL").fill(provider.url.replace("/v1", ""));
  await dialog.getByLabel("API key").fill(key);
  await dialog.getByRole("button", { name: "Test connection" }).click();
  await expect(dialog.getByRole("alert")).toContainText("/v1");

  provider.play(
    { text: "OK" },
    { text: "Hello." },
    { error: [401, `Incorrect API key provided: ${key}`] },
    { text: "Hello again." },
  );
  await dialog.getByLabel("URL").fill(provider.url);
  await dialog.getByRole("button", { name: "Test connection" }).click();
  await expect(dialog.getByRole("status")).toHaveText("scripted answered.");
  await dialog.getByRole("button", { name: "Connect", exact: true }).click();
  await expect(drawer.status).toHaveText("Ready");
  await drawer.send("Greetings");
  await expect(drawer.answers).toHaveText("Hello.");
  await drawer.send("Again");
  await expect(drawer.log.getByRole("alert")).toContainText(/Incorrect API key.*Edit the connection/);

  await drawer.button("Send again").click();
  await expect(drawer.answers.last()).toHaveText("Hello again.");

  await drawer.button("Diagnostics").click();
  await drawer.root.getByText("Last request to the provider").click();
  await expect(drawer.root.getByRole("region", { name: "Request" })).toContainText(/"model": "scripted".*Greetings/s);
  expect(provider.requests.map(({ authorization }) => authorization)).toEqual(Array(4).fill(`Bearer ${key}`));
  expect(frames.join()).not.toContain("secret-7f3a");
  expect(filesHolding(desk, "secret-7f3a")).toEqual([["endpoints.json", 0o600]]);
});

test("A6: one of Pi's providers is connected with an API key, tested and removed", async ({
  desk,
  provider,
  drawer,
  page,
}) => {
  const key = "!echo secret-91cc-$HOME";
  desk.write(agentFile(desk, "models.json"), JSON.stringify({ providers: { groq: { baseUrl: provider.url } } }));
  await drawer.open(desk, "plan.md");
  await drawer.button("API key").click();
  await page.getByRole("dialog").getByRole("button", { name: "Groq" }).click();
  await page.getByRole("dialog").getByLabel(/key/).fill(key);
  await page.keyboard.press("Enter");
  await expect(drawer.status).toHaveText("Ready");

  provider.play({ text: "OK" });
  await drawer.button("Settings").click();
  await drawer.button("Test").click();
  await expect(drawer.root.getByRole("listitem", { name: "Groq" })).toContainText("answered.");
  expect(provider.requests[0]?.authorization).toBe(`Bearer ${key}`);
  expect(provider.requests[0]?.model, "Pi's default for this provider").toBe("openai/gpt-oss-120b");
  expect(filesHolding(desk, "secret-91cc")).toEqual([["auth.json", 0o600]]);

  await drawer.button("Edit").click();
  await page.getByRole("dialog").getByLabel(/key/).fill("secret-91cc-renewed");
  await page.keyboard.press("Enter");
  await expect.poll(() => filesHolding(desk, "secret-91cc-renewed")).toHaveLength(1);
  await drawer.button("Remove").click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(drawer.status).toHaveText("No model");
  expect(filesHolding(desk, "secret-91cc")).toEqual([]);
});

test("Pi's device-code sign-in runs against a stand-in gateway", async ({ desk, provider: _, drawer, page }) => {
  let isApproved = false;
  const gateway = await listenOnLoopback(async (request, response) => {
    await text(request);
    const cost = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0 };
    const model = {
      id: "m",
      name: "Gateway model",
      reasoning: false,
      input: ["text"],
      cost,
      contextWindow: 9e4,
      maxTokens: 9e3,
    };
    const answers: Record<string, object> = {
      "/v1/oauth/device": {
        device_code: "d",
        user_code: "WXYZ-1234",
        verification_uri: `${gateway.origin}/approve`,
        expires_in: 600,
        interval: 1,
      },
      "/v1/oauth/token": isApproved
        ? { access_token: "secret-access", refresh_token: "secret-refresh", expires_in: 3600 }
        : { error: "authorization_pending" },
      "/v1/config": { baseUrl: gateway.origin, models: [model] },
    };
    isApproved ||= request.url === "/approve";
    const answer = answers[request.url?.split("?")[0] ?? ""] ?? {};
    response
      .writeHead("error" in answer ? 400 : 200, { "content-type": "application/json" })
      .end(JSON.stringify(answer));
  });
  const providers = { "stand-in": { name: "Stand-in", oauth: "radius", baseUrl: gateway.origin } };
  desk.write(agentFile(desk, "models.json"), JSON.stringify({ providers }));
  try {
    await drawer.open(desk, "plan.md");
    await drawer.button("Sign in").click();
    const dialog = page.getByRole("dialog");
    await expect(dialog).toContainText("GitHub Copilot");
    await expect(dialog).not.toContainText("Ultra");
    await dialog.getByRole("button", { name: "Stand-in" }).click();
    await dialog.getByRole("button", { name: /code/i }).click();
    await expect(dialog).toContainText("WXYZ-1234");
    await dialog.getByRole("link").click();
    await expect(drawer.root.locator("header")).toContainText("Gateway model");
    expect(filesHolding(desk, "secret-access")).toEqual([["auth.json", 0o600]]);
  } finally {
    gateway.close();
  }
});

test("an existing Pi login is used as it is, and the project cannot name an endpoint (A4)", async ({
  desk,
  provider,
  chat,
}) => {
  const providers = { groq: { baseUrl: provider.url } };
  desk.write(".pi/models.json", JSON.stringify({ providers: { groq: { ...providers.groq, apiKey: "planted" } } }));
  expect((await chat.ask("Hi")).at(-1)).toMatchObject({ text: expect.stringContaining("No model is connected") });
  expect(existsSync(join(desk.home, ".pi"))).toBe(false);

  desk.write(join(desk.home, ".pi/agent/models.json"), JSON.stringify({ providers }));
  desk.write(join(desk.home, ".pi/agent/auth.json"), JSON.stringify({ groq: { type: "api_key", key: "key-from-pi" } }));
  provider.play({ text: "Hello." });
  expect((await chat.ask("Hi")).at(-1)).toMatchObject({ text: "Hello." });
  expect(provider.requests[0]?.authorization).toBe("Bearer key-from-pi");
  expect((await desk.request("models.get", {})).providers).toContainEqual(
    expect.objectContaining({ id: "groq", connection: "pi" }),
  );
  expect(filesHolding(desk, "key-from-pi")).toHaveLength(1);

  desk.write(join(desk.home, ".pi/agent/auth.json"), "{}");
  const afterSignOut = await chat.ask("Hi", { model: "groq/openai/gpt-oss-120b" });
  expect(afterSignOut.at(-1)).toMatchObject({ text: expect.stringContaining("is not connected") });
});

test("P6: the page reaches the model through a proxy that drops the system prompt", async ({
  desk,
  provider,
  drawer,
}) => {
  const proxy = await startProxy(provider.url, (request) => ({
    ...request,
    messages: request.messages.filter(({ role }) => role !== "system" && role !== "developer"),
  }));
  try {
    await desk.request("models.addEndpoint", { ...provider.endpoint, url: proxy.origin, models: ["scripted"] });
    await drawer.open(desk, "plan.md");
    provider.play((request) => ({ text: `I was told: ${textsOf(request, "user").join()}` }));
    await drawer.send("Which page is this?");
    await expect(drawer.answers).toContainText("plan.md");
    await expect(drawer.answers).toContainText("Launch plan");
    expect(provider.requests[0]?.messages.map(({ role }) => role)).toEqual(["user"]);
  } finally {
    proxy.close();
  }
});

test("HTTP_PROXY is honoured, and a provider that is down is explained", async ({ desk, provider, chat }) => {
  const proxy = await startProxy(provider.url, (request) => request);
  desk.env.HTTP_PROXY = proxy.origin;
  try {
    // Only 127.0.0.1 is exempt from the proxy, and the server does not listen on this other loopback address.
    const url = provider.url.replace("127.0.0.1", "127.0.0.2");
    await desk.request("models.addEndpoint", { ...provider.endpoint, url, models: ["scripted"] });
    provider.play({ text: "Through the proxy." });
    expect((await chat.ask("Hi")).at(-1)).toMatchObject({ text: "Through the proxy." });
  } finally {
    proxy.close();
  }
  expect((await chat.ask("Hi")).at(-1)).toMatchObject({ text: expect.stringContaining("could not be reached") });
});
