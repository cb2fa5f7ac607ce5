import { ListChecks, type LucideIcon, Network, PenLine, Search, Text } from "lucide-react";
import { useEffect } from "preact/compat";
import { stopAll, whenOnline } from "../connection/transport.ts";
import { focusComposer } from "./actions.ts";
import { Composer } from "./composer/Composer.tsx";
import { Connections } from "./models/Connections.tsx";
import { Sections } from "./Sections.tsx";
import { followDrawer, refreshExtensions, refreshModels, useDrawer } from "./store.ts";
import { TopBar } from "./TopBar.tsx";
import { Timeline } from "./timeline/Timeline.tsx";
import { ExtensionNotices } from "./trust.tsx";

export default function DrawerPanel() {
  const chat = useDrawer((state) => state.chat);
  const entries = useDrawer((state) => state.entries);

  useEffect(() => {
    void followDrawer();
    // Someone who comes back to the window may have edited an extension.
    window.addEventListener("focus", refreshExtensions);
    const stopFollowing = whenOnline(() => void Promise.all([refreshModels(), refreshExtensions()]));
    return stopAll(stopFollowing, () => window.removeEventListener("focus", refreshExtensions));
  }, []);

  return (
    <section aria-label="Agent drawer" className="flex h-full min-h-0 min-w-0 flex-col">
      <TopBar />
      <Sections />
      <ExtensionNotices />
      {entries?.length === 0 ? <Welcome /> : <Timeline key={chat} entries={entries ?? []} />}
      <Composer />
    </section>
  );
}

const EXAMPLES: [LucideIcon, string][] = [
  [Text, "Summarise this page"],
  [PenLine, "Tighten the wording of my selection"],
  [ListChecks, "Add a checklist of next steps to this page"],
  [Network, "Turn this page into a board"],
  [Search, "Find related notes and cite them"],
];

function tryExample(draft: string): void {
  useDrawer.setState({ draft });
  focusComposer();
}

/** A chat with no messages. */
function Welcome() {
  const needsModel = useDrawer(({ models, section }) => models?.models.length === 0 && section !== "Settings");
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-6 overflow-y-auto p-3">
      {needsModel && (
        <div>
          <h2 className="font-medium">Connect a model</h2>
          <p className="mb-2.5 text-faint">Keys stay on this machine. If you use Pi, its login appears by itself.</p>
          <Connections />
        </div>
      )}
      <div className="mt-auto">
        <h2 className="font-medium">Ask about this page</h2>
        <p className="text-faint">The agent is told which page is open. Its changes can be undone.</p>
        <ul aria-label="Examples" className="-mx-1.5 mt-2">
          {EXAMPLES.map(([Icon, example]) => (
            <li key={example}>
              <button
                type="button"
                onClick={() => tryExample(example)}
                className="flex w-full items-center gap-2 rounded-md px-1.5 py-1 text-left text-muted hover:bg-hover hover:text-ink"
              >
                <Icon size={14} className="text-faint" />
                {example}
              </button>
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}
