import { hasLink } from "../model/link.ts";
import { connectToDaemon } from "./connection/browser.ts";
import { followProject, useProject } from "./connection/project.ts";
import { setTransport, transport } from "./connection/transport.ts";
import { followAddress, pathInUrl } from "./layout/address.ts";
import { followAttention } from "./layout/attention.ts";
import { keepCaretInActivePane } from "./layout/caret.ts";
import { goTo } from "./layout/store.ts";
import { followHosts } from "./media/hosts.ts";
import { onNavigate, openLink, openPointer } from "./navigation.ts";
import { draftKeys } from "./page/drafts.ts";
import { keepDrafts } from "./pointing/drafts.ts";
import { followPointing } from "./pointing/store.ts";
import { followReviews } from "./reviews/store.ts";
import { loadViewOf } from "./shell/Panes.tsx";
import { App } from "./shell/Shell.tsx";
import { followTree } from "./shell/tree/store.ts";
import { isTextField } from "./ui/commands.ts";
import { draw } from "./ui/draw.ts";
import { leaveKeysToInputMethod } from "./ui/input-method.ts";
import { followTheme } from "./ui/theme.ts";
import { showFailure } from "./ui/toast.ts";
import "./theme.css";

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
function startShell(): void {
  const stopWaiting = useProject.subscribe(({ id }) => {
    if (id === "") return;
    stopWaiting();
    onNavigate(goTo);
    followAddress();
    followAttention();
    keepCaretInActivePane();
    followTree();
    followReviews();
    if (draftKeys(id).length > 0)
      import("./page/sessions.ts").then(({ recoverDrafts }) => recoverDrafts(id)).catch(showFailure);
    transport.on("reference.open", ({ pointer }) => openPointer(pointer, { focus: false }));
    window.addEventListener("paste", followPastedLink);
    window.addEventListener("dragover", refuseStrayDrop);
  });
}

// Before there is a transport to wait for, so that the view loads during the sign-in and is drawn with the shell.
const asked = pathInUrl();
if (asked) loadViewOf(asked);

leaveKeysToInputMethod();
if (!CSS.supports("field-sizing", "content"))
  void import("./ui/field-sizing.ts").then(({ growFields }) => growFields());
followTheme();
setTransport(connectToDaemon());
followHosts();
followProject();
followPointing();
keepDrafts();
startShell();

draw(<App />);
