import { Unplug } from "lucide-react";
import { Banner } from "../ui/Banner.tsx";
import { Code } from "../ui/Code.tsx";
import { useConnectionStatus } from "./answer.ts";

export function OfflineBanner() {
  if (useConnectionStatus() !== "offline") return null;
  return (
    <Banner label="Connection" icon={Unplug} tone="danger">
      <b className="font-medium">The daemon is not answering. Reconnecting…</b> Your edits wait in this tab. If it has
      stopped, ask your agent to open the board, or run <Code>onlythis start</Code>.
    </Banner>
  );
}
