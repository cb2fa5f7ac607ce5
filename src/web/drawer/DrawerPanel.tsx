import { useEffect } from "react";
import { whenOnline } from "../connection/online.ts";
import { Composer } from "./composer/Composer.tsx";
import { ExtensionNotices } from "./extensions/ExtensionNotices.tsx";
import { Folds } from "./folds/Folds.tsx";
import { followDrawer, refreshExtensions, refreshModels, useDrawer } from "./store.ts";
import { TopBar } from "./TopBar.tsx";
import { Timeline } from "./timeline/Timeline.tsx";
import { Welcome } from "./Welcome.tsx";

export default function DrawerPanel() {
  const chat = useDrawer((state) => state.chat);
  const entries = useDrawer((state) => state.entries);

  useEffect(() => {
    void followDrawer();
    // Someone who comes back to the window may have edited an extension.
    window.addEventListener("focus", refreshExtensions);
    const stopFollowing = whenOnline(() => void Promise.all([refreshModels(), refreshExtensions()]));
    return () => {
      window.removeEventListener("focus", refreshExtensions);
      stopFollowing();
    };
  }, []);

  return (
    <section aria-label="Agent drawer" className="flex h-full min-h-0 min-w-0 flex-col">
      <TopBar />
      <Folds />
      <ExtensionNotices />
      {entries?.length === 0 ? <Welcome /> : <Timeline key={chat} entries={entries ?? []} />}
      <Composer />
    </section>
  );
}
