import { AppWindow, ShieldAlert } from "lucide-react";
import type { ReactNode } from "preact/compat";
import { cardName } from "../../../model/board/card.ts";
import type { Card } from "../../../model/board/types.ts";
import type { DocumentPath } from "../../../model/document.ts";
import { useBlocked } from "../../mock-up/BlockedList.tsx";
import { Stage } from "../../mock-up/Stage.tsx";
import type { Sandbox } from "../../mock-up/sandbox.ts";
import { useSandbox } from "../../mock-up/use-sandbox.ts";
import { openDocument } from "../../navigation.ts";
import { Button } from "../../ui/Button.tsx";
import { OpenButton } from "./OpenButton.tsx";

/** An upright card shows it as a phone would, and any other as a desktop would. */
const widthFor = ({ width, height }: Card) => Math.max(width, height > width ? 390 : 1024);

/** An HTML file, rendered. The board keeps the mouse. `fallback` stands in for one that cannot be. */
export default function MockUpCard({ card, path, fallback }: { card: Card; path: DocumentPath; fallback: ReactNode }) {
  const { sandbox, failure, isUnreadable, reload } = useSandbox(path);
  if (failure || isUnreadable) return fallback;
  return (
    <div className="flex h-full flex-col">
      <header className="flex h-9 shrink-0 items-center border-b pr-1 pl-3.5 text-muted text-sm">
        <AppWindow size={14} />
        <span className="mx-2 flex-1 truncate font-medium" title={path}>
          {cardName(card)}
        </span>
        {sandbox && <BlockedCount sandbox={sandbox} />}
        <OpenButton card={card} />
      </header>
      {sandbox && <Stage sandbox={sandbox} width={widthFor(card)} isLive={false} reload={reload} />}
    </div>
  );
}

function BlockedCount({ sandbox }: { sandbox: Sandbox }) {
  const blocked = useBlocked(sandbox);
  if (blocked.length === 0) return null;
  const hint = `${blocked[0]?.text} Open it to see more.`;
  return (
    <Button
      size="sm"
      variant="ghost"
      icon={ShieldAlert}
      hint={hint}
      onClick={() => openDocument(sandbox.rendering.path)}
    >
      {blocked.length} blocked
    </Button>
  );
}
