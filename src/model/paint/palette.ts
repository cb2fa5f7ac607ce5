import type { Insets } from "../board/content/insets.ts";
import type { LaidOut } from "../board/content/layout.ts";
import type { Measures } from "../board/content/lines.ts";
import type { Size } from "../board/geometry.ts";
import type { GlyphWidth } from "../board/text-layout.ts";
import type { Card } from "../board/types.ts";
import type { CalloutTone } from "../markdown/syntax.ts";

export type Theme = "light" | "dark";

/** The colours of one card, edge or frame. All are `#rrggbb`, or `#rrggbbaa` for `wash`. */
interface Tint {
  fill: string;
  border: string;
  /** Edges, and cards too small to have a border. */
  line: string;
  label: string;
  /** Stand-ins for lines of text. */
  greek: string;
  /** A frame's see-through inside. */
  wash: string;
}

export interface Palette {
  background: string;
  dots: string;
  ink: string;
  muted: string;
  /** Callouts and links, as in `markdown.css`. */
  tones: Record<CalloutTone, string>;
  /** The ground of highlighted words. */
  marker: string;
  /** JSON Canvas colours are presets `"1"` to `"6"` or hex. Anything else is the neutral tint. */
  tint(color: string | undefined): Tint;
}

export const COLOR_NAMES = { 1: "Red", 2: "Orange", 3: "Yellow", 4: "Green", 5: "Cyan", 6: "Purple" } as const;

const THEMES = {
  light: {
    background: "#f5f5f7",
    dots: "#d4d4d9",
    ink: "#1f2024",
    muted: "#63666e",
    tones: { note: "#1c5fb8", good: "#1c7040", warning: "#8f5200", bad: "#b42b35", quiet: "#50505a" },
    marker: "#f5c51847",
    neutral: { fill: "#ffffff", border: "#d3d4d9", line: "#a3a6ae", label: "#63666e", greek: "#e3e4e8" },
    presets: ["#e5484d", "#ee7c22", "#d9a800", "#2fa463", "#12a5b8", "#8e5cd9"],
  },
  dark: {
    background: "#141417",
    dots: "#303237",
    ink: "#e6e7ea",
    muted: "#9b9fa8",
    tones: { note: "#86b4f5", good: "#82c99a", warning: "#e2b56b", bad: "#f2918f", quiet: "#b0b0ba" },
    marker: "#f5c51847",
    neutral: { fill: "#212226", border: "#3d3f46", line: "#666a74", label: "#9b9fa8", greek: "#383a40" },
    presets: ["#f2686c", "#f0954a", "#dfc04a", "#4cc285", "#46c2d1", "#a983ee"],
  },
};

function mix(base: string, added: string, share: number): string {
  const channel = (color: string, at: number) => Number.parseInt(color.slice(at, at + 2), 16);
  const blend = (at: number) => Math.round(channel(base, at) * (1 - share) + channel(added, at) * share);
  return `#${[1, 3, 5].map((at) => blend(at).toString(16).padStart(2, "0")).join("")}`;
}

function makePalette({ neutral, presets, ...colors }: (typeof THEMES)[Theme]): Palette {
  const plain: Tint = { ...neutral, wash: `${neutral.line}12` };
  const tints = new Map<string, Tint>();

  function hueOf(color: string): string | undefined {
    if (/^[1-6]$/.test(color)) return presets[Number(color) - 1];
    if (/^#[\da-f]{3}$/i.test(color)) return color.replace(/\w/g, "$&$&");
    return /^#[\da-f]{6}([\da-f]{2})?$/i.test(color) ? color.slice(0, 7) : undefined;
  }

  const tintOf = (hue: string): Tint => ({
    fill: mix(neutral.fill, hue, 0.09),
    border: mix(neutral.fill, hue, 0.75),
    line: hue,
    label: mix(hue, colors.ink, 0.4),
    greek: mix(neutral.greek, hue, 0.22),
    wash: `${hue}14`,
  });

  return {
    ...colors,
    tint(color) {
      if (typeof color !== "string") return plain;
      let tint = tints.get(color);
      if (!tint) {
        const hue = hueOf(color);
        tint = hue ? tintOf(hue) : plain;
        tints.set(color, tint);
      }
      return tint;
    },
  };
}

export const PALETTES: Record<Theme, Palette> = { light: makePalette(THEMES.light), dark: makePalette(THEMES.dark) };

/** All that decides how a board's items become shapes. */
export interface Look {
  palette: Palette;
  /** Screen pixels to a board unit. Detail drops and labels grow as it falls. */
  zoom: number;
  glyphWidth?: GlyphWidth;
  /** A zoom is under way, and all will be painted again when it rests. Cards show their titles alone. */
  isDraft?: boolean;
  /** A draft of so many cards that the small ones go without titles. */
  isCrowded?: boolean;
  /** Whether an element lies over the card, or will before the card is seen. Its words are then not painted. */
  isCovered?(card: Card): boolean;
  /** For a painter that paints the same cards again: where their layouts are kept. A card that changes is a new object. */
  layouts?: Map<Card, LaidOut>;
  /** The text that a page card or a code card shows. */
  textOf?(card: Card): string | undefined;
  /** What the pictures, diagrams, formulas and embedded pages in a card's text show. */
  insetsOf?(card: Card): Insets | undefined;
  colored?: Measures["colored"];
  /** Whether the paragraphs of a page card run on over single line breaks. */
  reflows?(card: Card): boolean | undefined;
  /** Why a file card has nothing to show, if its file or its part of it is gone. */
  lossOf?(card: Card): string | undefined;
  /** False while an image card has no pixels to show; it then shows its name. */
  hasPicture?(card: Card): boolean;
  /** The size in pixels of the image that is a frame's background. It is not drawn until that is known. */
  pictureSizeOf?(image: Card): Size | undefined;
}

/** Below this zoom body text is too small to read, and a card shows its title alone. */
export const READING_ZOOM = 0.45;

/** The size in board units of a label that is `size` up close, and never under `pixels` on screen. */
export const legibleSize = (size: number, pixels: number, zoom: number): number => Math.max(size, pixels / zoom);
