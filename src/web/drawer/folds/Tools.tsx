import { useAnswer } from "../../connection/answer.ts";
import { FailureText } from "../../ui/FailureText.tsx";
import { useDrawer } from "../store.ts";

export function Tools() {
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
