import lzString from "lz-string";

type Raw = Record<string, unknown>;

export const element = (id: string, type: string, more: Raw = {}): Raw => ({
  id,
  type,
  x: 0,
  y: 0,
  width: 100,
  height: 50,
  ...more,
});

export const textElement = (id: string, text: string, more: Raw = {}): Raw =>
  element(id, "text", { text, originalText: text, ...more });

export const scene = (elements: unknown[], more: Raw = {}): string =>
  JSON.stringify({ type: "excalidraw", version: 2, elements, ...more });

/** As Obsidian's plugin saves a scene: compressed and wrapped, below a Markdown copy of its texts. */
export function obsidianDrawing(json: string, texts: Record<string, string> = {}): string {
  const listed = Object.entries(texts).map(([id, text]) => `${text} ^${id}\n\n`);
  const packed = lzString.compressToBase64(json).replace(/.{256}/g, "$&\n\n");
  return `---\n\nexcalidraw-plugin: parsed\n\n---\n\n# Excalidraw Data\n\n## Text Elements\n${listed.join("")}%%\n## Drawing\n\`\`\`compressed-json\n${packed}\n\`\`\`\n%%`;
}

/** Two frames, and a note that lies across the first without naming it. */
export const twoFrames = (title = "Sign in"): string =>
  scene([
    element("login", "frame", { name: "Login", width: 420, height: 260 }),
    element("button", "rectangle", {
      x: 40,
      y: 40,
      width: 160,
      height: 60,
      frameId: "login",
      backgroundColor: "#a5d8ff",
    }),
    textElement("caption", title, { x: 85, y: 58, width: 70, height: 25, containerId: "button" }),
    textElement("aside", "Stray note", { x: 250, y: 180, height: 25 }),
    element("billing", "frame", { name: "Billing", x: 520, width: 420, height: 260 }),
    textElement("price", "Price list", { x: 560, y: 60, height: 25, frameId: "billing" }),
  ]);
