import { randomUUID } from "node:crypto";
import { onTestFinished, vi } from "vitest";
import type { ChatSettings } from "../../../model/wire/drawer.ts";
import { openTestWorkspace } from "../../../workspace/testing/workspace.ts";
import { Drawer } from "../drawer.ts";

export const settings: ChatSettings = {
  mode: "build",
  model: null,
  agent: null,
  budget: { dollars: 1, turns: 9 },
  fence: null,
};

export function openDrawer(files: Record<string, string> = {}) {
  const { workspace, folder, projectRoot, write } = openTestWorkspace(files);
  vi.stubEnv("HOME", folder);
  vi.stubEnv("PI_CODING_AGENT_DIR", folder);
  const drawer = new Drawer({ workspace, host: { plainUrl: () => "" } });
  onTestFinished(async () => {
    vi.useRealTimers();
    vi.unstubAllEnvs();
    await drawer.close();
  });
  const send = (chat: string, text: string) =>
    drawer.send({ chat, text, chips: [], settings, page: null, selection: null, callId: randomUUID() }, "tab");
  const create = () => {
    const chat = drawer.chats.create({ id: randomUUID(), settings, startedAt: 0 });
    chat.accept("call", "Title");
    return chat;
  };
  return { workspace, drawer, send, create, projectRoot, write };
}
