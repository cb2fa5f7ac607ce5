import { X } from "lucide-react";
import { type ReactNode, useState } from "preact/compat";
import { type Root, typedPath } from "../../model/document.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Result } from "../../model/wire/index.ts";
import { useProject } from "../connection/project.ts";
import { tell, transport, useAnswer } from "../connection/transport.ts";
import { acceptHostName, hostOf } from "../media/hosts.ts";

import { EDITORS, type EditorName, useEditorChoice } from "../open-in-editor.ts";

import { Button, IconButton } from "../ui/Button.tsx";
import { ConfirmButton, Dialog } from "../ui/Dialog.tsx";
import { FailureText, Input, Select, useSubmit } from "../ui/form.tsx";
import { chooseTheme, type ThemeChoice, useThemeChoice } from "../ui/theme.ts";
import { toast } from "../ui/toast.ts";
import { count, printBytes } from "../ui/wording.ts";

export default function SettingsDialog({ onClose }: { onClose(): void }) {
  const version = useProject((project) => project.version);
  return (
    <Dialog wide title="Settings" description={`onlythis ${version}`} onClose={onClose}>
      <div className="divide-y">
        <ThemeSettings />
        <EditorSettings />
        <WakingSettings />
        <RootSettings />
        <HostSettings />
        <HistorySettings />
        <Section title="LightRAG">
          <LightRagSettings />
        </Section>
      </div>
    </Dialog>
  );
}

function ThemeSettings() {
  const choice = useThemeChoice();
  return (
    <Section
      title="Theme"
      control={
        <Select
          aria-label="Theme"
          value={choice}
          onChange={(event) => chooseTheme(event.currentTarget.value as ThemeChoice)}
        >
          <option value="system">As the system</option>
          <option value="light">Light</option>
          <option value="dark">Dark</option>
        </Select>
      }
    />
  );
}

function EditorSettings() {
  const { name } = useEditorChoice();
  const choose = (name: string) => useEditorChoice.setState({ name: name as EditorName });
  return (
    <Section
      title="Code editor"
      about="Where Open in editor takes a source file."
      control={
        <Select aria-label="Code editor" value={name} onChange={(event) => choose(event.currentTarget.value)}>
          {Object.entries(EDITORS).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      }
    />
  );
}

function WakingSettings() {
  const { value, failure } = useAnswer("waking.get", {}, ["waking.changed"]);
  return (
    <Section
      title="Waking Codex"
      about={
        failure?.message ??
        "Lets Send and a verdict start a turn in Codex, in this project. A thread that you have cleared or just quit runs that turn unseen."
      }
      control={
        <Select
          aria-label="Waking Codex"
          disabled={!value}
          value={value?.wakesCodex ? "on" : "off"}
          onChange={({ currentTarget }) => tell("waking.set", { wakesCodex: currentTarget.value === "on" })}
        >
          <option value="off">Off</option>
          <option value="on">On</option>
        </Select>
      }
    />
  );
}

function HistorySettings() {
  const { value: usage, failure } = useAnswer("history.usage", {}, ["history.cleared"]);
  const size =
    usage && `${count(usage.receipts, "receipt")}, using ${printBytes(usage.bytes)} of ${printBytes(usage.capBytes)}.`;
  return (
    <Section
      title="History"
      about={
        failure?.message ??
        `${size ?? ""} Changes are kept for ${LIMITS.changeDays} days, and what agents were served for ${LIMITS.servedDays}.`
      }
      control={
        <ConfirmButton
          label="Clear the history"
          question="Clear the history for good?"
          consequence="Your documents stay as they are, but no earlier change can be undone afterwards."
          onConfirm={() => tell("history.clear", {})}
        />
      }
    />
  );
}

function RootSettings() {
  const roots = useProject((project) => project.roots);
  return (
    <Section title="Allowed folders" about="You and your agents can open and search these. A new one starts read-only.">
      <Rows>
        {roots.map((root) => (
          <RootRow key={root.folder} {...root} />
        ))}
      </Rows>
      <AddForm
        label="Folder to allow"
        placeholder="The full path of a folder, such as an Obsidian vault"
        button="Allow"
        add={(folder) => transport.request("roots.allow", { folder: typedPath(folder), writable: false })}
      />
    </Section>
  );
}

function RootRow({ name, folder, writable, isProject }: Root) {
  const allow = (writable: boolean) => tell("roots.allow", { folder, writable });
  const remove = () => tell("roots.remove", { folder });
  return (
    <li>
      <span title={folder} className="flex-1 truncate">
        {name} <span className="ml-1 text-faint text-xs">{folder}</span>
      </span>
      {isProject ? (
        <span className="shrink-0 pr-1.5 text-faint text-xs">This project</span>
      ) : (
        <>
          <Select
            aria-label={`Rights in ${name}`}
            className="shrink-0 text-xs"
            value={writable ? "write" : "read"}
            onChange={(event) => allow(event.currentTarget.value === "write")}
          >
            <option value="read">Read only</option>
            <option value="write">Read and write</option>
          </Select>
          <IconButton label={`Stop allowing ${name}`} icon={X} onClick={remove} />
        </>
      )}
    </li>
  );
}

function HostSettings() {
  const { value: hosts, failure } = useAnswer("hosts.list", {}, ["hosts.changed"]);
  return (
    <Section
      title="Accepted hosts"
      about={`Remote images load only from hosts that you accept, with “Load from” on the image. If a host passes its images on to another, accept that one here. Mock-ups can load from these hosts too, and their scripts can send to them. ${hosts?.length === 0 ? "There are none yet." : ""}`}
    >
      <Rows>
        {hosts?.map((host) => (
          <li key={host}>
            <span className="flex-1 truncate">{host}</span>
            <IconButton
              label={`Stop loading from ${host}`}
              icon={X}
              onClick={() => tell("hosts.set", { host, accepted: false })}
            />
          </li>
        ))}
      </Rows>
      <FailureText failure={failure} />
      <AddForm
        label="Host to accept"
        placeholder="A host, such as example.com"
        button="Accept"
        add={(typed) => acceptHostName(hostOf(typed) ?? typed.toLowerCase())}
      />
    </Section>
  );
}

interface AddFormProps {
  label: string;
  placeholder: string;
  button: string;
  add(typed: string): Promise<unknown>;
}

function AddForm({ label, placeholder, button, add }: AddFormProps) {
  const [typed, setTyped] = useState("");
  const { onSubmit, failure } = useSubmit(() => add(typed.trim()).then(() => setTyped("")));
  return (
    <>
      <form onSubmit={onSubmit} className="flex gap-2">
        <Input
          aria-label={label}
          placeholder={placeholder}
          className="flex-1"
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
        />
        <Button type="submit" disabled={typed.trim() === ""}>
          {button}
        </Button>
      </form>
      <FailureText failure={failure} />
    </>
  );
}

interface SectionProps {
  title: string;
  about?: ReactNode;
  /** A control beside the title. */
  control?: ReactNode;
  children?: ReactNode;
}

function Section({ title, about, control, children }: SectionProps) {
  return (
    <section aria-label={title} className="space-y-2 py-4 first:pt-0 last:pb-0">
      <div className="flex items-center gap-4">
        <div className="min-w-0 flex-1">
          <h3 className="font-medium">{title}</h3>
          {about && <p className="text-faint text-xs">{about}</p>}
        </div>
        {control}
      </div>
      {children}
    </section>
  );
}

function Rows({ children }: { children: ReactNode }) {
  return (
    <ul className="divide-y rounded-md border *:flex *:h-9 *:items-center *:gap-2 *:pr-1 *:pl-2.5 empty:hidden">
      {children}
    </ul>
  );
}

function LightRagSettings() {
  const loaded = useAnswer("lightrag.get", {});
  const [justSaved, setSaved] = useState<Result<"lightrag.get">>();
  const [typedUrl, setUrl] = useState<string>();
  const [key, setKey] = useState<string>();
  const saved = justSaved ?? loaded.value;
  const url = typedUrl ?? saved?.url ?? "";

  const { onSubmit, failure } = useSubmit(async () => {
    const settings = await transport.request("lightrag.set", { url, key });
    setSaved(settings);
    setUrl(undefined);
    setKey(undefined);
    toast(settings.url ? "Searches now also ask LightRAG" : "LightRAG is off");
  });

  return (
    <form className="flex flex-col gap-2" onSubmit={onSubmit}>
      <p className="text-faint text-xs">
        If you run LightRAG, searches in all your projects are sent to it too, and what it finds in your files joins the
        results. Leave the URL empty to search locally only.
      </p>
      <div className="flex flex-wrap gap-2">
        <Input
          aria-label="LightRAG URL"
          placeholder="http://localhost:9621"
          className="flex-2 basis-48"
          value={url}
          onChange={({ currentTarget }) => setUrl(currentTarget.value)}
        />
        <Input
          type="password"
          aria-label="LightRAG API key"
          placeholder={saved?.hasKey && url === saved.url && key === undefined ? "Key saved" : "API key, if any"}
          className="flex-1 basis-28"
          value={key ?? ""}
          onChange={({ currentTarget }) => setKey(currentTarget.value)}
        />
        <Button type="submit" disabled={typedUrl === undefined && key === undefined}>
          Save
        </Button>
      </div>
      <FailureText failure={failure ?? (saved ? undefined : loaded.failure)} />
    </form>
  );
}
