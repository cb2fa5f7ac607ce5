/** Claude Code matches a watched file's hook by its name alone. */
export const BELL = "onlythis_bell";

export const bellsFolder = (home: string): string => `${home}/bells`;

/**
 * The file that a session of Claude Code watches, and that is there for as long as it does. Writing to it wakes the
 * session, so no process of ours has to wait.
 */
export const bellOf = (home: string, session: string): string =>
  `${bellsFolder(home)}/${session.replace(/[^\w-]/g, "_")}/${BELL}`;
