import { hasLink } from "../../model/link.ts";
import { hasDrafts } from "../page/drafts.ts";
import { transport } from "../transport.ts";
import { isTextField } from "../ui/shortcuts.ts";
import { showFailure } from "../ui/toast.ts";
import { onNavigate, openLink, openPointer } from "./navigation.ts";
import { followAddress } from "./panes/address.ts";
import { followAttention } from "./panes/attention.ts";
import { goTo } from "./panes/store.ts";
import { useProject } from "./project.ts";
import { followTree } from "./tree/store.ts";

function followPastedLink(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  if (event.defaultPrevented || isTextField(event.target) || !hasLink(text)) return;
  event.preventDefault();
  void openLink(text);
}

/** A file dropped where nothing takes it would make the browser leave the app to show that file. */
function refuseStrayDrop(event: DragEvent): void {
  if (event.defaultPrevented || isTextField(event.target) || !event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.dataTransfer.dropEffect = "none";
}

/** Sets the shell going as soon as the project is known, since tabs are stored by project. */
export function startShell(): void {
  const stopWaiting = useProject.subscribe(({ id }) => {
    if (id === "") return;
    stopWaiting();
    onNavigate(goTo);
    followAddress();
    followAttention();
    followTree();
    if (hasDrafts(id)) import("../page/sessions.ts").then(({ recoverDrafts }) => recoverDrafts(id)).catch(showFailure);
    transport.on("reference.open", ({ pointer }) => openPointer(pointer, { focus: false }));
    window.addEventListener("paste", followPastedLink);
    window.addEventListener("dragover", refuseStrayDrop);
  });
}
