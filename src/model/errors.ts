import type { z } from "zod";

export type ErrorCode =
  | "FRAME_SCOPE_UNAVAILABLE"
  | "POINTER_GONE"
  | "NOTHING_OPEN"
  | "NOTHING_SELECTED"
  | "OUTSIDE_ROOTS"
  | "OUTSIDE_FENCE"
  | "READ_ONLY"
  | "NOT_FOUND"
  | "NO_MATCH"
  | "AMBIGUOUS"
  | "CONFLICT"
  | "UNREADABLE"
  | "SAVE_FAILED"
  | "INVALID"
  | "TOO_LARGE"
  | "RATE_LIMITED"
  | "CANCELLED"
  | "INTERNAL";

/** A failure as it crosses a process boundary. */
export interface Failure {
  code: ErrorCode;
  message: string;
  /** How much of the message is the cause, if a next step follows. */
  causeLength?: number;
  /** Where a file that cannot be read is at fault. */
  line?: number;
}

/** The one error type. Its message names the cause, then the next step. */
export class Refusal extends Error implements Failure {
  readonly code: ErrorCode;
  causeLength?: number;
  line?: number;

  constructor(code: ErrorCode, cause: string, nextStep?: string) {
    super(nextStep ? `${cause} ${nextStep}` : cause);
    this.name = "Refusal";
    this.code = code;
    if (nextStep) this.causeLength = cause.length;
  }

  static from({ code, message, causeLength, line }: Failure, prefix = ""): Refusal {
    const places = { line, causeLength: causeLength && prefix.length + causeLength };
    return Object.assign(new Refusal(code, prefix + message), places);
  }
}

export function toFailure(error: unknown): Failure {
  if (error instanceof Refusal)
    return { code: error.code, message: error.message, causeLength: error.causeLength, line: error.line };
  return { code: "INTERNAL", message: error instanceof Error ? error.message : String(error) };
}

/** Without the next step, for a reader whom that does not address. */
export const causeOf = ({ message, causeLength }: Failure): string => message.slice(0, causeLength);

/** The value of `attempt`, or undefined if it is refused. Faults still throw. */
export function unlessRefused<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** The same for work that is under way. */
export const unlessRejected = <T>(work: Promise<T>): Promise<T | undefined> =>
  work.catch((error) =>
    unlessRefused(() => {
      throw error;
    }),
  );

/** The system's reason, such as `ENOSPC: no space left on device`, without the paths that Node appends to it. */
export const systemReason = (error: unknown): string => toFailure(error).message.replace(/, \w+( '.*)?$/s, "");

/** The value of `attempt`, or undefined if it throws anything. For reading what may be missing or damaged. */
export function orNothing<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

const describe = ({ path, message }: z.core.$ZodIssue) => (path.length > 0 ? `${path.join(".")}: ${message}` : message);

/** `value` as the schema reads it. If it does not fit, the refusal names `what` was asked and the fields at fault. */
export function checked<T>(what: string, schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new Refusal("INVALID", `${what}: ${parsed.error.issues.slice(0, 5).map(describe).join("; ")}.`);
}
