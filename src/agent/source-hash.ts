import { createHash } from "node:crypto";

export const sourceHash = (source: string): string => createHash("sha256").update(source).digest("hex");
