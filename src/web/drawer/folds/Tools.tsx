import { useEffect, useState } from "react";
import type { OfferedTool } from "../../../model/wire/drawer.ts";
import { transport } from "../../transport.ts";
import { showFailure } from "../../ui/toast.ts";
import { useDrawer } from "../store.ts";

export function Tools() {
  const settings = useDrawer((state) => state.settings);
  const [tools, setTools] = useState<OfferedTool[]>([]);
  useEffect(() => void transport.request("drawer.tools", { settings }).then(setTools, showFailure), [settings]);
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
