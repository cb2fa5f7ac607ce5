import {
  AlignCenterHorizontal,
  AlignCenterVertical,
  AlignEndHorizontal,
  AlignEndVertical,
  AlignHorizontalSpaceBetween,
  AlignStartHorizontal,
  AlignStartVertical,
  AlignVerticalSpaceBetween,
  ArrowLeftRight,
  ArrowRight,
  BoxSelect,
  Cable,
  Copy,
  CopyPlus,
  Download,
  FileText,
  Frame,
  Image,
  LayoutGrid,
  type LucideIcon,
  Magnet,
  Map as MapIcon,
  Maximize,
  Minus,
  Network,
  Palette,
  Plus,
  Redo2,
  Repeat2,
  ScanSearch,
  Scissors,
  Search,
  SquareArrowOutUpRight,
  SquareDashed,
  StickyNote,
  TextCursorInput,
  Trash2,
  Type,
  Undo2,
  UnfoldVertical,
  Unlink,
} from "lucide-react";
import { isPictureCard } from "../../../model/board/framed-pictures.ts";
import { COLOR_NAMES } from "../../../model/paint/palette.ts";
import { IS_EMBEDDED, whenServed } from "../../connection/transport.ts";
import type { Command } from "../../ui/commands.ts";
import type { BoardEditor } from "../editor.ts";
import { chooseFiles, frameSelection, writeCard } from "./create.ts";
import type { ExportFormat } from "./export.ts";
import {
  align,
  colorSelection,
  connectSelection,
  distribute,
  duplicateSelection,
  fitToContent,
  openItem,
  removeSelection,
  reverseEdges,
  setArrowheads,
  tidy,
} from "./selection.ts";

export interface BoardCommand extends Command {
  icon: LucideIcon;
  enabled: boolean;
  otherShortcut?: string;
  /** The browser itself turns the shortcut into a clipboard event. */
  isNative?: boolean;
}

export type BoardCommands = ReturnType<typeof boardCommands>;

function command(
  title: string,
  icon: LucideIcon,
  enabled: boolean,
  run: () => unknown,
  shortcut?: string,
): BoardCommand {
  return { id: `board ${title}`, title, icon, enabled, run, shortcut, badge: "Board" };
}

function viewCommands(editor: BoardEditor) {
  const { camera, scene, state } = editor;
  const hasCards = scene.board.cards.size > 0;

  const fitSelection = () => camera.glideToFit(scene.boxAround(state.selection), 1.25);
  const what = state.selection.size > 0 ? "selection" : "board";
  const exportAs = (name: string, format: ExportFormat) =>
    command(`Export ${what} as ${name}`, Download, hasCards && !IS_EMBEDDED, async () => {
      // Spelled out, so that the build for chats leaves the module out.
      if (import.meta.env.MODE !== "embed")
        await (await whenServed(() => import("./export.ts"))).exportBoard(editor, format);
    });
  const toggleMinimap = () => editor.set({ showsMinimap: !state.showsMinimap });
  const toggleSnapping = () => editor.set({ snaps: !state.snaps });
  return {
    zoomIn: { ...command("Zoom in", Plus, true, camera.zoomIn, "Mod+="), otherShortcut: "=" },
    zoomOut: { ...command("Zoom out", Minus, true, camera.zoomOut, "Mod+-"), otherShortcut: "-" },
    actualSize: command("Zoom to 100%", ScanSearch, true, () => camera.glideToZoom(1), "Shift+0"),
    fit: command("Zoom to fit", Maximize, hasCards, () => camera.glideToFit(scene.bounds()), "Shift+1"),
    fitSelection: command("Zoom to selection", ScanSearch, state.selection.size > 0, fitSelection, "Shift+2"),
    find: command("Find on this board", Search, true, () => editor.set({ outline: {} }), "Mod+F"),
    selectAll: command("Select all cards", BoxSelect, hasCards, () => editor.select(scene.board.cards.keys()), "Mod+A"),
    minimap: command(`${state.showsMinimap ? "Hide" : "Show"} the minimap`, MapIcon, true, toggleMinimap, "M"),
    snapping: command(`Turn snapping ${state.snaps ? "off" : "on"}`, Magnet, editor.isWritable, toggleSnapping),
    exportPng: exportAs("PNG", "png"),
    exportSvg: exportAs("SVG", "svg"),
    exportMarkdown: exportAs("Markdown", "md"),
  };
}

function addCommands(editor: BoardEditor) {
  const { isWritable, undoStack } = editor;
  const mayBrowse = isWritable && !IS_EMBEDDED;

  const drawFrame = () => editor.set({ tool: editor.state.tool === "frame" ? "select" : "frame" });
  const redo = command("Redo", Redo2, isWritable && undoStack.canRedo, () => editor.undoOrRedo("redo"), "Mod+Shift+Z");
  return {
    addCard: command("Add a card", StickyNote, isWritable, () => writeCard(editor, editor.landingPoint()), "N"),
    addPage: command("Add a page or file", FileText, mayBrowse, () => editor.set({ picking: {} }), "P"),
    addMedia: command("Add from this computer", Image, mayBrowse, () => chooseFiles(editor), "I"),
    drawFrame: command("Draw a frame", Frame, isWritable, drawFrame, "F"),
    undo: command("Undo", Undo2, isWritable && undoStack.canUndo, () => editor.undoOrRedo("undo"), "Mod+Z"),
    redo: { ...redo, otherShortcut: "Mod+Y" },
  };
}

function selectionCommands(editor: BoardEditor) {
  const { isWritable, scene } = editor;
  const { selection } = editor.state;
  const cards = editor.selectedCards().length;
  const [only = ""] = selection.size === 1 ? selection : [];
  const card = scene.board.cards.get(only);
  const [mayEdit, mayEditCards] = [isWritable && selection.size > 0, isWritable && cards > 0];
  const mayEditEdges = isWritable && selection.size > cards;
  const opens = card?.type === "file" || card?.type === "link";
  const nameTitle = card && card.type !== "group" ? "Edit title" : "Edit label";
  const clipboard = (title: string, icon: LucideIcon, enabled: boolean, key: string) => {
    const run = () => {
      editor.focus();
      // The asynchronous clipboard cannot hold a type of our own in every browser.
      document.execCommand(title.toLowerCase());
    };
    return { ...command(title, icon, enabled, run, `Mod+${key}`), isNative: true };
  };
  const color = (name: string, value: string | null) =>
    command(`Colour: ${name}`, Palette, mayEdit, () => colorSelection(editor, value));
  const fittable = editor.selectedCards().filter(({ type }) => type !== "group");
  const fit = () => fitToContent(editor, fittable);
  const relink = () => editor.set({ picking: { relink: only } });
  return {
    open: opens
      ? command("Open", SquareArrowOutUpRight, true, () => openItem(editor, only), "Enter")
      : command("Edit", TextCursorInput, isWritable && only !== "", () => openItem(editor, only), "Enter"),
    rename: command(
      nameTitle,
      Type,
      isWritable && only !== "",
      () => editor.startEditing({ id: only, part: "name" }),
      "F2",
    ),
    fitContent: command("Fit to content", UnfoldVertical, isWritable && fittable.length > 0, fit, "Shift+F"),
    pointIn: command(
      "Point at a part",
      SquareDashed,
      !!card && isPictureCard(card) && !IS_EMBEDDED,
      () => editor.set({ pointingIn: editor.state.selection }),
      "R",
    ),
    relink: command("Relink", Unlink, isWritable && card?.type === "file" && !IS_EMBEDDED, relink),
    copy: clipboard("Copy", Copy, cards > 0, "C"),
    cut: clipboard("Cut", Scissors, mayEditCards, "X"),
    duplicate: command("Duplicate", CopyPlus, mayEditCards, () => duplicateSelection(editor), "Mod+D"),
    remove: {
      ...command("Delete", Trash2, mayEdit, () => removeSelection(editor), "Delete"),
      otherShortcut: "Backspace",
    },
    frame: command("Wrap in a frame", Frame, mayEditCards, () => frameSelection(editor), "Mod+G"),
    connect: command("Connect in order", Cable, isWritable && cards > 1, () => connectSelection(editor), "C"),
    noArrow: command("No arrowhead", Minus, mayEditEdges, () => setArrowheads(editor, "none")),
    oneArrow: command("Arrowhead at the end", ArrowRight, mayEditEdges, () => setArrowheads(editor, "one")),
    twoArrows: command("Arrowheads at both ends", ArrowLeftRight, mayEditEdges, () => setArrowheads(editor, "both")),
    reverse: command("Reverse direction", Repeat2, mayEditEdges, () => reverseEdges(editor)),
    noColor: color("none", null),
    ...Object.fromEntries(Object.entries(COLOR_NAMES).map(([value, name]) => [name, color(name.toLowerCase(), value)])),
  };
}

function arrangeCommands(editor: BoardEditor) {
  const cards = editor.isWritable ? editor.selectedCards() : [];
  const mayTidy = cards.length > 1 || cards[0]?.type === "group";
  const aligning = (where: string, icon: LucideIcon, axis: "x" | "y", share: number) =>
    command(`Align ${where}`, icon, cards.length > 1, () => align(editor, axis, share));
  const spacing = (how: string, icon: LucideIcon, axis: "x" | "y") =>
    command(`Distribute ${how}`, icon, cards.length > 2, () => distribute(editor, axis));
  return {
    tidy: command("Tidy", LayoutGrid, mayTidy, () => tidy(editor, "right"), "T"),
    tidyDown: command("Tidy downwards", Network, mayTidy, () => tidy(editor, "down"), "Shift+T"),
    alignLeft: aligning("left", AlignStartVertical, "x", 0),
    alignCentre: aligning("centres", AlignCenterVertical, "x", 0.5),
    alignRight: aligning("right", AlignEndVertical, "x", 1),
    alignTop: aligning("top", AlignStartHorizontal, "y", 0),
    alignMiddle: aligning("middles", AlignCenterHorizontal, "y", 0.5),
    alignBottom: aligning("bottom", AlignEndHorizontal, "y", 1),
    distributeAcross: spacing("horizontally", AlignHorizontalSpaceBetween, "x"),
    distributeDown: spacing("vertically", AlignVerticalSpaceBetween, "y"),
  };
}

/** All that can be done to the board as it is now. Keys, the palette, toolbars and menus all draw on this. */
export const boardCommands = (editor: BoardEditor) => ({
  ...addCommands(editor),
  ...selectionCommands(editor),
  ...arrangeCommands(editor),
  ...viewCommands(editor),
});
