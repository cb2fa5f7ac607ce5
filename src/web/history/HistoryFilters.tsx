import type { Conversation, Receipt, ReceiptKind } from "../../model/receipt.ts";
import type { HistoryFilter } from "../../model/wire/history.ts";
import { usePointing } from "../pointing/store.ts";
import { Select } from "../ui/form.tsx";

const AUTHORS: Record<Conversation["kind"], string> = {
  mcp: "Agent clients",
  drawer: "Built-in agent",
  shell: "Command line",
  person: "You",
  outside: "Other programs",
};

const KINDS: Record<ReceiptKind, string> = {
  change: "Changes",
  read: "Reads",
  refusal: "Refusals",
  note: "Notes",
  action: "Other calls",
};

/** Listed among the kinds, though it is a filter of its own. */
const STRAY = "outsideFence";

interface HistoryFiltersProps {
  filter: HistoryFilter;
  receipts: Receipt[];
  onChange(filter: HistoryFilter): void;
}

export function HistoryFilters({ filter, receipts, onChange }: HistoryFiltersProps) {
  const activePath = usePointing(({ activePane }) => activePane?.path);
  const named = receipts.flatMap(({ changes, pointers }) => [...changes, ...pointers].map(({ path }) => path));
  const paths = [...new Set([activePath, filter.path, ...named.sort()])].filter((path) => path !== undefined);
  const fields = [
    { key: "path", label: "Document", any: "All files", options: paths.map((path) => [path, path]) },
    { key: "author", label: "Author", any: "Anyone", options: Object.entries(AUTHORS) },
    { key: "kind", label: "Kind", any: "All kinds", options: [...Object.entries(KINDS), [STRAY, "Outside the fence"]] },
  ] as const;
  const shown = { ...filter, kind: filter.outsideFence ? STRAY : filter.kind };
  function choose(key: (typeof fields)[number]["key"], value: string) {
    const isStray = key === "kind" ? value === STRAY : filter.outsideFence;
    onChange({
      ...filter,
      [key]: key === "kind" && isStray ? undefined : value || undefined,
      outsideFence: isStray || undefined,
    });
  }
  return (
    <div className="grid shrink-0 grid-cols-3 gap-1.5 px-2 py-1.5 text-xs">
      {fields.map(({ key, label, any, options }) => (
        <Select
          key={key}
          aria-label={label}
          value={shown[key] ?? ""}
          onChange={(event) => choose(key, event.currentTarget.value)}
        >
          <option value="">{any}</option>
          {options.map(([value, title]) => (
            <option key={value} value={value}>
              {title}
            </option>
          ))}
        </Select>
      ))}
    </div>
  );
}
