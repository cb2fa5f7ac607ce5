import type { ExtensionsState } from "../../model/wire/drawer.ts";

export interface SlashCommand {
  name: string;
  description: string;
  /** The extension's file. */
  source?: string;
}

const BUILT_IN: SlashCommand[] = [
  { name: "compact", description: "Summarise earlier messages to make room" },
  { name: "new", description: "Start a new chat" },
];

export const extensionCommands = (extensions: ExtensionsState | undefined, agent: string | null): SlashCommand[] =>
  extensions?.commands.filter((command) => command.agent === undefined || command.agent === agent) ?? [];

export const slashCommands = (extensions: ExtensionsState | undefined, agent: string | null): SlashCommand[] => [
  ...extensionCommands(extensions, agent),
  ...BUILT_IN,
];
