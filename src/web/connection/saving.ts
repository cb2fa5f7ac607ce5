import { type Failure, Refusal } from "../../model/errors.ts";

/** Gets an editor's edits on disk now, or says why it cannot. */
type Saver = () => Promise<Failure | undefined>;

const savers = new Set<Saver>();

/** Gives the way to withdraw it. */
export function offerSaver(save: Saver): () => void {
  savers.add(save);
  return () => void savers.delete(save);
}

/** Resolves once all that the person has done in this tab is on disk. */
export async function saveAll(): Promise<void> {
  const failure = (await Promise.all(Array.from(savers, (save) => save()))).find(Boolean);
  if (failure) throw new Refusal(failure.code, "Your last edits must be saved first.", failure.message);
}
