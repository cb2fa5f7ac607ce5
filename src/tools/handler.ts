import type { z } from "zod";
import type { DocumentPath } from "../model/document.ts";
import type { Desk } from "../workspace/desk/desk.ts";
import type { LateText, Picture } from "../workspace/kinds/kind.ts";
import type { ToolDefinition } from "./definitions/definition.ts";

/** What a tool may ask of the process that runs it. */
export interface Host {
  showInBrowser(
    path: DocumentPath | undefined,
    options: { mayCarryTicket: boolean },
  ): Promise<{ opened: boolean; url: string; signsIn?: boolean }>;
}

export interface ToolContext {
  desk: Desk;
  host: Host;
  /** On a later page of output: what the handler gave as `resume` with the page before. */
  resume?: string;
}

/** Runs once everything before it has been served. */
export interface Mark {
  whenServed(): void;
}

/** With the most bytes that it may come to, where there is a budget. */
type Late = LateText & { bytes?: number };

export type ReadyPart = string | Picture | Mark;

export type Part = ReadyPart | Late;

/** All of it, however long: the dispatcher cuts it into pages. Each string is one or more whole lines. */
export type Output = string | { parts: Part[]; details?: Record<string, unknown>; resume?: string };

export type Handlers<Definitions extends readonly ToolDefinition[]> = {
  [D in Definitions[number] as D["name"]]: (
    args: z.infer<D["input"]>,
    context: ToolContext,
  ) => Output | Promise<Output>;
};
