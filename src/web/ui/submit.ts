import { type SyntheticEvent, useState } from "react";
import { type Failure, toFailure } from "../../model/errors.ts";

/** A form's submit handler, and why it last failed. */
export function useSubmit(action: () => Promise<unknown>) {
  const [failure, setFailure] = useState<Failure>();
  const onSubmit = (event: SyntheticEvent) => {
    event.preventDefault();
    setFailure(undefined);
    action().catch((error) => setFailure(toFailure(error)));
  };
  return { onSubmit, failure };
}
