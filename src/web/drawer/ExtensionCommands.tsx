import { useEffect } from "preact/compat";
import { useCommands } from "../ui/commands.ts";
import { extensionCommands, sendMessage } from "./actions.ts";
import { followDrawer, refreshExtensions, useDrawer } from "./store.ts";

/** Puts trusted extensions' commands in the palette for as long as it is mounted. */
export default function ExtensionCommands({ openDrawer }: { openDrawer(): void }) {
  const extensions = useDrawer((state) => state.extensions);
  const agent = useDrawer((state) => state.settings.agent);
  useEffect(() => void followDrawer().then(refreshExtensions), []);
  useCommands(
    extensionCommands(extensions, agent).map(({ name, description }) => ({
      id: `extension.${name}`,
      title: description ? `/${name}: ${description}` : `/${name}`,
      badge: "Extension",
      run() {
        openDrawer();
        return sendMessage(`/${name}`);
      },
    })),
  );
  return null;
}
