import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { create, type Font } from "fontkitten";
import { estimateGlyphWidth, type GlyphWidth } from "../../model/board/text-layout.ts";

export const SHIPPED_FAMILY = "Inter";

/** Latin, Greek and Cyrillic. */
const SHIPPED = [
  import.meta.resolve("@expo-google-fonts/inter/400Regular/Inter_400Regular.ttf"),
  import.meta.resolve("@expo-google-fonts/inter/600SemiBold/Inter_600SemiBold.ttf"),
];

export const EMOJI_FAMILY = "Noto Emoji";
const EMOJI_FILE = import.meta.resolve("@expo-google-fonts/noto-emoji/400Regular/NotoEmoji_400Regular.ttf");
/** Signs that are also plain letters, such as ©, ↔ and ▶, are emoji only where they ask to be. */
export const EMOJI = /\p{RGI_Emoji}|[\p{Extended_Pictographic}--[\u00a0-\u21ff▶◀]]/gv;

/** The shipped font would draw `->` as an arrow and `3x4` as a product. An unseen letter between keeps them as written. */
export const withoutLigatures = (text: string): string =>
  text.replace(/[-=<](?=[-=<>])/g, "$&\u200c").replace(/(?<=\d ?)(?=[x*] ?\d)/g, "\u200a");

let shippedFonts: Font[] | undefined;

/** The widths of the shipped font, which also stands in for code, so that a line strikes the very words that it should. */
export const shippedGlyphWidth: GlyphWidth = (character, style) => {
  shippedFonts ??= SHIPPED.map((url) => create(readFileSync(new URL(url))) as Font);
  const [font, code] = [shippedFonts[style.bold ? 1 : 0], character.codePointAt(0) ?? 0];
  if (!font?.hasGlyphForCodePoint(code) || /\p{Emoji_Presentation}|\ufe0f/u.test(character))
    return estimateGlyphWidth(character, style);
  return font.glyphForCodePoint(code).advanceWidth / font.unitsPerEm;
};

interface Script {
  letters: RegExp;
  /** As fontconfig names it. */
  language: string;
  macOS: string[];
  windows: string[];
}

const ARIAL_UNICODE = "Supplemental/Arial Unicode.ttf";
const SCRIPTS: Script[] = [
  {
    letters: /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\u3000-\u303f\uff00-\uffef]/u,
    language: "zh-cn",
    macOS: ["Hiragino Sans GB.ttc", "STHeiti Light.ttc", ARIAL_UNICODE],
    windows: ["msyh.ttc", "YuGothR.ttc", "simsun.ttc"],
  },
  { letters: /\p{Script=Hangul}/u, language: "ko", macOS: ["AppleSDGothicNeo.ttc"], windows: ["malgun.ttf"] },
  { letters: /\p{Script=Arabic}/u, language: "ar", macOS: ["GeezaPro.ttc"], windows: ["segoeui.ttf"] },
  { letters: /\p{Script=Hebrew}/u, language: "he", macOS: [ARIAL_UNICODE], windows: ["segoeui.ttf"] },
  { letters: /\p{Script=Devanagari}/u, language: "hi", macOS: [ARIAL_UNICODE], windows: ["Nirmala.ttf"] },
  { letters: /\p{Script=Thai}/u, language: "th", macOS: [ARIAL_UNICODE], windows: ["LeelawUI.ttf"] },
];

function findSystemFont({ language, macOS, windows }: Script): string | undefined {
  if (process.platform === "darwin") return macOS.map((name) => join("/System/Library/Fonts", name)).find(existsSync);
  if (process.platform === "win32") {
    return windows.map((name) => join(process.env.SystemRoot ?? "C:\\Windows", "Fonts", name)).find(existsSync);
  }
  const { stdout } = spawnSync("fc-match", ["--format=%{file}", `sans-serif:lang=${language}`], {
    encoding: "utf8",
    timeout: 5000,
  });
  return stdout && existsSync(stdout) ? stdout : undefined;
}

const systemFonts = new Map<Script, string | undefined>();

/** The shipped font, and the system's for each other script in the text. Those are large, so none is read unneeded. */
export function fontsFor(text: string): Uint8Array[] {
  const files = SCRIPTS.filter(({ letters }) => letters.test(text)).flatMap((script) => {
    if (!systemFonts.has(script)) systemFonts.set(script, findSystemFont(script));
    return systemFonts.get(script) ?? [];
  });
  const shipped = text.includes(EMOJI_FAMILY) ? [...SHIPPED, EMOJI_FILE] : SHIPPED;
  return [...shipped.map((url) => new URL(url)), ...new Set(files)].map((file) => readFileSync(file));
}
