import { App, type McpUiHostContext } from "@modelcontextprotocol/ext-apps";
import { create } from "zustand";
import { applyTheme } from "../ui/theme.ts";

/** A board has no height of its own, so in the flow of a chat it asks for this one. */
const INLINE_HEIGHT = 520;

export const app = new App(
  { name: "onlythis", version: "1" },
  { availableDisplayModes: ["inline", "fullscreen"] },
  { autoResize: false },
);

export const useHost = create<McpUiHostContext>(() => ({}));

function follow(news: McpUiHostContext): void {
  useHost.setState(news);
  const { theme, displayMode = "inline" } = useHost.getState();
  applyTheme(theme ?? "system");
  if (displayMode === "inline") void app.sendSizeChanged({ height: INLINE_HEIGHT });
}

export async function connectToHost(): Promise<void> {
  app.addEventListener("hostcontextchanged", follow);
  await app.connect();
  follow(app.getHostContext() ?? {});
}

export async function toggleFullscreen(): Promise<void> {
  const isFullscreen = useHost.getState().displayMode === "fullscreen";
  const { mode } = await app.requestDisplayMode({ mode: isFullscreen ? "inline" : "fullscreen" });
  follow({ displayMode: mode });
}
