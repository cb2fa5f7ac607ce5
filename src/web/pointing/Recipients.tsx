import { onDemand } from "../connection/on-demand.tsx";
import { useProject } from "../connection/project.ts";
import { Code } from "../ui/Banner.tsx";
import { Button } from "../ui/Button.tsx";
import { Boundary } from "../ui/EmptyState.tsx";
import { copyText } from "../ui/toast.ts";
import { usePointing } from "./store.ts";

const RecipientList = onDemand(() => import("./RecipientList.tsx"), { early: true });

export function Recipients() {
  const hasAny = usePointing(({ queue }) => queue.conversations.length > 0 || !!queue.absent);
  return <Boundary>{hasAny ? <RecipientList /> : <NoAgent />}</Boundary>;
}

function NoAgent() {
  const hasDrawer = useProject((project) => project.drawer);
  const install = useProject(({ command }) => `${command} install`);
  return (
    <div className="shrink-0 border-t px-3.5 py-2.5 text-faint text-xs">
      <p>
        No agent is connected. Run <Code>{install}</Code> once, then start Claude Code or Codex in this project.
        {hasDrawer && " Or chat here, under Agent."}
      </p>
      <Button size="sm" className="mt-1.5" onClick={() => copyText(install, "Command copied")}>
        Copy the command
      </Button>
    </div>
  );
}
