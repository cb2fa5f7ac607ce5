import { clsx } from "clsx";
import { ChevronRight, Copy } from "lucide-react";
import { type ComponentType, useState } from "preact/compat";
import type { ReceiptId } from "../../model/receipt.ts";
import { useAnswer } from "../connection/transport.ts";
import { ReceiptRow } from "../history/ReceiptRow.tsx";
import { Button } from "../ui/Button.tsx";
import { FailureText } from "../ui/form.tsx";
import { LongText } from "../ui/LongText.tsx";
import { copyText } from "../ui/toast.ts";
import { Connections } from "./models/Connections.tsx";
import { RECEIPTS_SHOWN, type SectionName, useDrawer } from "./store.ts";
import { TrustSettings } from "./trust.tsx";

function Settings() {
  return (
    <>
      <h2 className="mb-1.5 font-medium">Models</h2>
      <Connections />
      <h2 className="mt-4 mb-1 font-medium">Extensions</h2>
      <TrustSettings />
    </>
  );
}

const SECTIONS: Record<SectionName, ComponentType> = { Settings, Receipts, Tools, Diagnostics };

export function Sections() {
  const open = useDrawer((state) => state.section);
  const Content = open && SECTIONS[open];
  return (
    <>
      <div className="flex gap-0.5 overflow-hidden border-b px-1.5 pb-1">
        {(Object.keys(SECTIONS) as SectionName[]).map((section) => (
          <button
            key={section}
            type="button"
            aria-expanded={section === open}
            onClick={() => useDrawer.setState({ section: section === open ? undefined : section })}
            className="flex h-6 items-center gap-0.5 rounded-md pr-1.5 pl-0.5 text-faint text-xs hover:bg-hover aria-expanded:text-ink"
          >
            <ChevronRight size={12} className={clsx(section === open && "rotate-90")} />
            {section}
          </button>
        ))}
      </div>
      {Content && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        <section aria-label={open} tabIndex={0} className="max-h-[55%] shrink-0 overflow-y-auto border-b p-3">
          <Content />
        </section>
      )}
    </>
  );
}

function Receipts() {
  const receipts = useDrawer((state) => state.receipts);
  const [opened, setOpened] = useState<ReceiptId>();
  const known = new Map(receipts.map((receipt) => [receipt.id, receipt]));
  if (receipts.length === 0)
    return <p className="text-faint">Each read, change and refusal in this chat appears here.</p>;
  return (
    <>
      <ul className="-m-1.5">
        {receipts.map((receipt) => (
          <ReceiptRow key={receipt.id} receipt={receipt} known={known} opened={opened} onOpen={setOpened} />
        ))}
      </ul>
      {receipts.length === RECEIPTS_SHOWN && <p className="mt-2 text-faint text-xs">Older ones are in the history.</p>}
    </>
  );
}

function Tools() {
  const settings = useDrawer((state) => state.settings);
  const { value: tools = [], failure } = useAnswer("drawer.tools", { settings }, [
    "extensions.changed",
    "fence.changed",
  ]);
  if (failure) return <FailureText failure={failure} />;
  return (
    <ul className="flex flex-col gap-2 text-xs">
      {tools
        .toSorted((a, b) => Number(!a.source) - Number(!b.source))
        .map(({ name, description, source, withheld }) => (
          <li key={name} className="wrap-anywhere">
            <span className="font-medium">{name}</span>
            {source && <span className="text-faint"> from {source}</span>}
            {withheld && <p className="text-danger">Withheld in Plan mode and under a fence.</p>}
            <p className="text-faint">{description}</p>
          </li>
        ))}
    </ul>
  );
}

function Diagnostics() {
  const chat = useDrawer((state) => state.chat);
  const { value, failure } = useAnswer("drawer.diagnostics", { chat }, ["drawer.chat"]);
  if (!value) return <FailureText failure={failure} />;
  const { pid, lastCrash, request } = value;
  return (
    <div className="flex flex-col gap-2 text-muted text-xs">
      <p>{pid ? `The agent runs in process ${pid}.` : "The agent is not running. Your next message starts it."}</p>
      {lastCrash && <p className="text-danger">{lastCrash} The daemon's log has what it printed.</p>}
      {request ? (
        <details>
          <summary className="cursor-default">Last request to the provider, less its keys</summary>
          <div className="my-1.5 flex items-center gap-2">
            <p className="wrap-anywhere flex-1 text-faint">{request.url}</p>
            <Button size="sm" icon={Copy} onClick={() => copyText(request.body, "Request copied")}>
              Copy
            </Button>
          </div>
          <LongText label="Request" text={request.body} />
        </details>
      ) : (
        <p className="text-faint">Once this chat sends a request to a provider, it can be read here.</p>
      )}
    </div>
  );
}
