import { clsx } from "clsx";
import { useState } from "react";
import { toFailure } from "../../../model/errors.ts";

/** Runs one request at a time, and gives a line that says how it went. */
export function useAttempt() {
  const [outcome, setOutcome] = useState<{ text: string; state: "pending" | "done" | "failed" }>();
  async function attempt(meanwhile: string, work: () => Promise<unknown>): Promise<void> {
    setOutcome({ text: meanwhile, state: "pending" });
    try {
      const said = await work();
      setOutcome(typeof said === "string" ? { text: said, state: "done" } : undefined);
    } catch (error) {
      setOutcome({ text: toFailure(error).message, state: "failed" });
    }
  }
  const colours = { pending: "text-faint", done: "text-added", failed: "text-danger" };
  const line = outcome && (
    <p
      role={outcome.state === "failed" ? "alert" : "status"}
      className={clsx("wrap-anywhere text-xs", colours[outcome.state])}
    >
      {outcome.text}
    </p>
  );
  return { attempt, line, isPending: outcome?.state === "pending" };
}
