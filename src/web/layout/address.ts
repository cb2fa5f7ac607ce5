import { create } from "zustand";
import { afterMove, CHANGES, type DocumentPath } from "../../model/document.ts";
import { documentName } from "../../model/kinds.ts";
import { useProject } from "../connection/project.ts";
import { resolveTarget, transport } from "../connection/transport.ts";
import { followMove, parseLayout, printLayout } from "./layout.ts";
import { activePath, goTo, useLayout } from "./store.ts";

/** What the tab's title says before the document's name, to a person who is looking at another tab. */
export const useTitleMark = create(() => "");

export const pathInUrl = () => new URLSearchParams(location.search).get("doc") || undefined;

const urlOf = (path: DocumentPath) => `/?doc=${encodeURIComponent(path).replaceAll("%2F", "/")}`;

/** The daemon's one spelling of a typed path, which may be absolute, pass a symlink or be in another Unicode form. */
async function spellingOf(typed: string): Promise<DocumentPath> {
  // An empty URL means the document that it is in, and resolving it reads no content.
  const itself = await resolveTarget(typed, "", "url");
  return itself && itself.state !== "refused" ? itself.path : typed;
}

/** Restores the tabs, then keeps them, the URL and the title in step: each document is a step of Back. */
export function followAddress(): void {
  const { id, roots } = useProject.getState();
  const storageKey = `onlythis.tabs.${id}`;
  const moves: { from: DocumentPath; to: DocumentPath }[] = [];

  // `sessionStorage` is this browser tab's own. `localStorage` starts a new tab where the last one was.
  useLayout.setState(parseLayout(sessionStorage.getItem(storageKey) ?? localStorage.getItem(storageKey)));
  const asked = pathInUrl();
  if (asked) goTo({ path: asked });

  const entitle = () => {
    const [path, mark] = [activePath(), useTitleMark.getState()];
    const names = [mark && `● ${mark}`, path && documentName(path), roots[0]?.name ?? "onlythis"];
    document.title = names.filter(Boolean).join(" · ");
  };
  useTitleMark.subscribe(entitle);
  const record = (isStep: boolean) => {
    for (const storage of [sessionStorage, localStorage])
      storage.setItem(storageKey, printLayout(useLayout.getState()));
    const path = activePath();
    if (path === undefined) return;
    entitle();
    if (path === pathInUrl()) return;
    // An entry remembers how many moves it has seen, so that Back finds a document that was renamed since.
    history[isStep && pathInUrl() ? "pushState" : "replaceState"]({ moves: moves.length }, "", urlOf(path));
  };
  let isFollowing = false;
  const follow = (change: () => void) => {
    isFollowing = true;
    change();
    isFollowing = false;
  };
  record(false);
  useLayout.subscribe((layout, before) => record(!isFollowing && layout.panes !== before.panes));

  const renameTabs = (from: string, to: DocumentPath) => {
    if (from !== to) follow(() => useLayout.setState((layout) => followMove(layout, from, to)));
  };
  if (asked && asked !== CHANGES) spellingOf(asked).then((path) => renameTabs(asked, path), console.warn);
  transport.on("document.moved", (move) => {
    moves.push(move);
    renameTabs(move.from, move.to);
  });
  window.addEventListener("popstate", () => {
    const then = pathInUrl();
    if (!then) return;
    const path = moves.slice(history.state?.moves ?? 0).reduce((at, { from, to }) => afterMove(at, from, to), then);
    follow(() => goTo({ path }));
  });
}
