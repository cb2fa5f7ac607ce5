// Apart from `drafts.ts`, so that the shell can ask whether there are drafts without loading the code that reads them.
export const prefixOf = (project: string) => `onlythis.draft.${project}.`;

export const draftKeys = (project: string) =>
  Object.keys(localStorage).filter((key) => key.startsWith(prefixOf(project)));

export const hasDrafts = (project: string): boolean => draftKeys(project).length > 0;
