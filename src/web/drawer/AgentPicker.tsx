import { configure } from "./actions.ts";
import { QuietSelect } from "./QuietSelect.tsx";
import { useDrawer } from "./store.ts";

/** Shown only in a project that has agents. */
export function AgentPicker() {
  const agents = useDrawer((state) => state.extensions?.agents) ?? [];
  const agent = useDrawer((state) => state.settings.agent);
  if (agents.length === 0 && agent === null) return null;
  function pick(id: string) {
    const hasModel = agents.find((each) => each.id === id)?.model !== undefined;
    configure({ agent: id || null, ...(hasModel && { model: null }) });
  }
  return (
    <QuietSelect
      aria-label="Agent"
      className="ml-auto max-w-32 shrink-0"
      value={agent ?? ""}
      onChange={({ target }) => pick(target.value)}
    >
      <option value="">Default agent</option>
      {agent !== null && !agents.some(({ id }) => id === agent) && <option value={agent}>Missing: {agent}</option>}
      {agents.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </QuietSelect>
  );
}
