import type { SyntaxNode } from "@lezer/common";
import { pairTags, tagsIn } from "../../../model/markdown/html-tags.ts";
import type { Decorator } from "./decorator.ts";
import { BreakWidget } from "./plain-widgets.ts";
import { InlineWidget } from "./widgets.ts";

/** Draws each pair of tags among a node's children as the renderer does, with all that stands between them. */
export function drawTagsIn(paint: Decorator, parent: SyntaxNode): void {
  const { groups } = pairTags(parent.getChildren("HTMLTag"), (tag) => tagsIn(paint.text(tag)));
  for (const [{ from }, { to }] of groups) {
    const range = { from, to };
    if (paint.showsSource(range)) continue;
    const source = paint.text(range).replace(/\n[ \t]*(>[ \t]*)+(?=.)/g, "\n");
    if (!/^<br[ /]*>$/i.test(source)) paint.cover(range, new InlineWidget(source, paint.definitions));
    else paint.cover(range, paint.text({ from: to, to: paint.lineAt(to).to }).trim() ? new BreakWidget() : undefined);
  }
}
