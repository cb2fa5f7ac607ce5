import { Fence, Focus, Link, MessageSquarePlus } from "lucide-react";
import { printLink } from "../../model/link.ts";
import type { Pointer } from "../../model/pointer.ts";
import { joinPictures } from "../../model/remark.ts";
import { useProject } from "../connection/project.ts";
import { IS_EMBEDDED, requestOnce, tell, transport } from "../connection/transport.ts";
import { useCommands } from "../ui/commands.ts";
import { focusWhenShown } from "../ui/focus.ts";
import type { MenuItem } from "../ui/Menu.tsx";
import { copyText, showFailure, toast } from "../ui/toast.ts";
import { editDraft, sendDraft, useDrafts } from "./drafts.ts";
import { illustrationOf } from "./illustrations.ts";
import { foundOf, liftedHere, usePointing } from "./store.ts";
import { showInPanel } from "./threads.ts";

/** Each action shows its own outcome, and never rejects. */
async function act(pointers: Pointer[], action: () => Promise<void>): Promise<void> {
  if (pointers.length === 0) toast("Select a passage or some cards first.");
  else await action().catch(showFailure);
}

const copyLink = (pointers: Pointer[]): Promise<void> =>
  act(pointers, async () => {
    const links = pointers.map((pointer) => printLink(pointer, useProject.getState().roots));
    // Together, because a browser lets a page copy only straight after a click.
    await Promise.all([
      transport.request("pointer.offer", { pointers }),
      copyText(links.join("\n"), links.length === 1 ? "Link copied" : "Links copied"),
    ]);
  });

const addToChat = (pointers: Pointer[]): Promise<void> =>
  act(pointers, async () => {
    await requestOnce("queue.add", { pointers, ...(await illustrationOf(pointers)) });
    toast("Added to the queue");
  });

export function queueDraft(key: string): Promise<void> {
  const { pointers = [] } = useDrafts.getState()[key] ?? {};
  return act(pointers, async () => {
    await sendDraft(key, ({ illustration, ...draft }) => {
      const pictures = joinPictures(illustration?.pictures, draft.pictures);
      return transport.request("queue.add", { ...draft, pointers, marks: illustration?.marks, pictures });
    });
    toast("Added to the queue");
  });
}

export const REMARK_SHORTCUT = "Mod+Alt+M";

/** Beside the selection where that has a toolbar, and else in the panel. */
function startRemark(pointers: PointerSource): unknown {
  const view = IS_EMBEDDED ? document : document.activeElement?.closest("[data-document]");
  const button = view?.querySelector<HTMLElement>("[data-starts-remark]");
  if (button) return button.click();
  return actOn(pointers, (found) =>
    act(found, async () => {
      const key = crypto.randomUUID();
      editDraft(key, { pointers: found, illustration: await illustrationOf(found) });
      showInPanel(key);
      if (!IS_EMBEDDED) focusWhenShown("[data-panel=queue] [aria-current=true] textarea");
    }),
  );
}

/** The fence's two strengths. */
export const STRENGTHS = [
  { writesOnly: false, label: "Only this", icon: Focus, means: "read and change nothing else" },
  {
    writesOnly: true,
    label: "Only change this",
    icon: Fence,
    means: "change nothing else, but read and run freely",
  },
] as const;

const [ONLY_THIS, ONLY_CHANGE_THIS] = STRENGTHS;

const fenceTo = (pointers: Pointer[], writesOnly: boolean): Promise<void> =>
  act(pointers, () => transport.request("fence.set", { pointers, writesOnly }));

const fenceAction = ({ label, icon, writesOnly }: (typeof STRENGTHS)[number], shortcut: string) => ({
  label,
  icon,
  shortcut,
  act: (pointers: Pointer[]) => fenceTo(pointers, writesOnly),
});

export const switchFence = (writesOnly: boolean): Promise<void> => tell("fence.switch", { writesOnly });

export const liftFence = (): Promise<void> =>
  transport.request("fence.lift", {}).then(() => liftedHere.emit(), showFailure);

/** It may wait, because pointing first saves what the person has typed (P4). */
export type PointerSource = () => Pointer[] | Promise<Pointer[]>;

export const POINTER_ACTIONS = {
  add: { label: "Add to chat", icon: MessageSquarePlus, shortcut: "Mod+Shift+L", act: addToChat },
  link: { label: "Copy link", icon: Link, shortcut: "Mod+Shift+C", act: copyLink },
  fence: fenceAction(ONLY_THIS, "Mod+Shift+O"),
  fenceWrites: fenceAction(ONLY_CHANGE_THIS, "Mod+Shift+M"),
};

export async function actOn(pointers: PointerSource, act: (pointers: Pointer[]) => Promise<void>): Promise<void> {
  try {
    await act(await pointers());
  } catch (error) {
    showFailure(error);
  }
}

export const pointerMenuItems = (pointers: PointerSource): MenuItem[] =>
  Object.values(POINTER_ACTIONS).map(({ label, icon, act }) => ({ label, icon, run: () => actOn(pointers, act) }));

/** Puts the actions in the palette and on their shortcuts. A view enables it while it is active. */
export function usePointerCommands(pointers: PointerSource, enabled: boolean): void {
  const commands = Object.entries(POINTER_ACTIONS).map(([name, { label, shortcut, act }]) => ({
    id: `pointer.${name}`,
    title: label,
    shortcut,
    run: () => actOn(pointers, act),
  }));
  const remark = {
    id: "pointer.remark",
    title: "Add a note",
    shortcut: REMARK_SHORTCUT,
    run: () => startRemark(pointers),
  };
  useCommands([...commands, remark], enabled);
}

const queued = () => usePointing.getState().queue.items;

export const removeFromQueue = (ids: number[]): Promise<void> => tell("queue.remove", { ids });

export const clearQueue = (): Promise<void> => removeFromQueue(queued().map(({ id }) => id));

export const fenceToQueue = (writesOnly: boolean): Promise<void> => fenceTo(foundOf(queued()), writesOnly);

export function useQueueCommands(): void {
  const hasQueue = usePointing(({ queue }) => queue.items.length > 0);
  const hasFence = usePointing(({ fence }) => fence.lost || fence.pointers.length > 0);
  useCommands(
    [
      ...STRENGTHS.map(({ label, writesOnly }) => ({
        id: writesOnly ? "queue.fenceWrites" : "queue.fence",
        title: `${label}: fence agents to the queue`,
        run: () => fenceToQueue(writesOnly),
      })),
      { id: "queue.clear", title: "Clear the queue", run: clearQueue },
    ],
    hasQueue,
  );
  useCommands([{ id: "fence.lift", title: "Lift the fence", run: liftFence }], hasFence);
  const { writesOnly, pointers } = usePointing(({ fence }) => fence);
  const other = writesOnly ? ONLY_THIS : ONLY_CHANGE_THIS;
  useCommands(
    [{ id: "fence.switch", title: `Switch the fence to ${other.label}`, run: () => switchFence(other.writesOnly) }],
    pointers.length > 0,
  );
}
