import { CircleAlert } from "lucide-react";
import { useState } from "react";
import type { PageSession, SessionState } from "../../../model/page/session.ts";
import { lookOf } from "../../kinds.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { copyText, showFailure } from "../../ui/toast.ts";

function describe({ phase, failure, unsaved }: SessionState): string | undefined {
  const kept = unsaved ? " Your typing is kept here." : "";
  if (phase === "missing") return `This file is no longer on disk.${kept} ${failure?.message ?? ""}`;
  if (phase === "unreadable") return `Read-only. ${failure?.message}${kept}`;
  return failure && `Not saved. ${failure.message}${kept}`;
}

/** Why the page cannot be read or saved, with the ways out. */
export function Problem({ session, state }: { session: PageSession; state: SessionState }) {
  const [confirming, setConfirming] = useState(false);
  const problem = describe(state);
  if (!problem) return null;
  const discard = () => {
    setConfirming(false);
    session.discard();
  };
  return (
    <div role="alert" className="flex shrink-0 flex-wrap items-center gap-2 border-y bg-danger/6 px-3 py-1.5">
      <CircleAlert size={14} className="text-danger" />
      <span className="wrap-anywhere min-w-48 flex-1">{problem}</span>
      {state.phase !== "missing" && (
        <Button size="sm" onClick={() => (state.phase === "page" ? session.save() : session.reopen())}>
          Try again
        </Button>
      )}
      {state.phase === "missing" && lookOf(state.path).isMarkdown && (
        <Button size="sm" onClick={() => session.recreate()}>
          Save it again
        </Button>
      )}
      {state.unsaved && (
        <>
          <Button size="sm" onClick={() => copyText(session.text(), "Text copied").catch(showFailure)}>
            Copy the text
          </Button>
          <Button size="sm" variant="danger" onClick={() => setConfirming(true)}>
            Discard my typing
          </Button>
        </>
      )}
      {confirming && (
        <Dialog
          title="Discard your unsaved typing?"
          description="It is in no file and not in the history, so it cannot be brought back."
          onClose={() => setConfirming(false)}
          actions={
            <Button variant="danger" onClick={discard}>
              Discard
            </Button>
          }
        />
      )}
    </div>
  );
}
