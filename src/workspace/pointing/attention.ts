import { afterMove, type DocumentPath } from "../../model/document.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { EventBus } from "../events.ts";

export interface Pane {
  tab: string;
  pane: string;
  path: DocumentPath;
  selection: Pointer | null;
  selectedAt: number;
}

/** What each pane shows and has selected: the one source of “this page” (P6). */
export class Attention {
  /** The pane last used comes last. */
  #panes: Pane[] = [];

  constructor(events: EventBus) {
    events.on("document.moved", ({ from, to }) => {
      for (const pane of this.#panes) {
        pane.path = afterMove(pane.path, from, to);
        pane.selection &&= { ...pane.selection, path: pane.path };
      }
    });
  }

  report(tab: string, name: string, path: DocumentPath | null, given: Pointer | null, used: boolean): void {
    const index = this.#panes.findIndex((each) => each.tab === tab && each.pane === name);
    const [old] = index < 0 ? [] : this.#panes.splice(index, 1);
    if (path === null) return;
    const selection = given?.path === path ? given : null;
    const isSame = old && JSON.stringify(old.selection) === JSON.stringify(selection);
    const pane = { tab, pane: name, path, selection, selectedAt: isSame ? old.selectedAt : Date.now() };
    this.#panes.splice(used ? this.#panes.length : Math.max(index, 0), 0, pane);
  }

  dropTab(tab: string): void {
    this.#panes = this.#panes.filter((pane) => pane.tab !== tab);
  }

  /** One pane of a tab; without a name, the one last used there. */
  pane(tab: string, name?: string): Pane | undefined {
    return this.#panes.findLast((each) => each.tab === tab && (name === undefined || each.pane === name));
  }

  lastUsed(): Pane | undefined {
    return this.#panes.at(-1);
  }
}
