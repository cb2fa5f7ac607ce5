import { KeyRound, Unplug } from "lucide-react";
import { Banner, Code } from "../ui/Banner.tsx";
import { useConnectionStatus } from "./answer.ts";

export function SignedOut() {
  return (
    <main className="fixed inset-0 z-80 grid place-items-center bg-panel p-6">
      <div className="floating w-full max-w-sm p-6">
        <KeyRound size={20} className="text-faint" />
        <h1 className="mt-3 font-semibold text-base">This browser is not signed in</h1>
        <p className="mt-1 text-muted">A sign-in link works once, for five minutes. To get a new one, either:</p>
        <ul className="mt-3 list-disc space-y-1.5 pl-4 marker:text-faint">
          <li>
            ask your agent to “open the board”, which calls <Code>canvas_open</Code>, or
          </li>
          <li>
            run <Code>onlythis</Code> in the project's folder.
          </li>
        </ul>
        <p className="mt-3 text-faint">This tab then carries on by itself.</p>
      </div>
    </main>
  );
}

export function OfflineBanner() {
  if (useConnectionStatus() !== "offline") return null;
  return (
    <Banner label="Connection" icon={Unplug} tone="danger">
      <b className="font-medium">The daemon is not answering. Reconnecting…</b> Your edits wait in this tab. If it has
      stopped, ask your agent to open the board, or run <Code>onlythis start</Code>.
    </Banner>
  );
}
