import { X } from "lucide-react";
import { useState } from "react";
import type { Root } from "../../model/document.ts";
import { useProject } from "../shell/project.ts";
import { transport } from "../transport.ts";
import { Button } from "../ui/Button.tsx";
import { FailureText } from "../ui/FailureText.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { Input } from "../ui/Input.tsx";
import { Select } from "../ui/Select.tsx";
import { useSubmit } from "../ui/submit.ts";
import { showFailure } from "../ui/toast.ts";
import { Rows, Section } from "./Section.tsx";

export function RootSettings() {
  const roots = useProject((project) => project.roots);
  const [folder, setFolder] = useState("");
  const { onSubmit, failure } = useSubmit(async () => {
    await transport.request("roots.allow", { folder: folder.trim(), writable: false });
    setFolder("");
  });
  return (
    <Section title="Allowed folders" about="You and your agents can open and search these. A new one starts read-only.">
      <Rows>
        {roots.map((root) => (
          <RootRow key={root.folder} {...root} />
        ))}
      </Rows>
      <form onSubmit={onSubmit} className="flex gap-2">
        <Input
          aria-label="Folder to allow"
          placeholder="The full path of a folder, such as an Obsidian vault"
          className="flex-1"
          value={folder}
          onChange={(event) => setFolder(event.target.value)}
        />
        <Button type="submit" disabled={folder.trim() === ""}>
          Allow
        </Button>
      </form>
      <FailureText failure={failure} />
    </Section>
  );
}

function RootRow({ name, folder, writable, isProject }: Root) {
  const allow = (writable: boolean) => transport.request("roots.allow", { folder, writable }).catch(showFailure);
  const remove = () => transport.request("roots.remove", { folder }).catch(showFailure);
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
            onChange={(event) => allow(event.target.value === "write")}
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
