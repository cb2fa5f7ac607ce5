import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { Refusal } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import type { ToolResult } from "../../model/tool.ts";
import type { Question } from "../../model/wire/conversation.ts";
import type { Method, Params, Result } from "../../model/wire/index.ts";
import { requestTooLarge } from "../body.ts";
import { isOutdated } from "../installation.ts";
import { type DaemonRecord, logFile, type Project } from "../project/registry.ts";
import { readTokens, type Tokens } from "../project/tokens.ts";
import { type Exchange, readAnswer, send, Unreachable } from "./http.ts";
import { launchDaemon } from "./launch.ts";
import { Line } from "./line.ts";
import { runningDaemon, stopDaemon } from "./probe.ts";

export type Connection = DaemonRecord & { tokens: Tokens };

/** Few, so that a request which itself brings the daemon down ends in an error. */
const ATTEMPTS = 3;

/** Talks to one project's daemon, starting it when it is needed and again when it has died. */
export class DaemonClient {
  readonly project: Project & { checkout?: string };
  private connection: Promise<Connection> | undefined;
  private line: Line | undefined;

  constructor(project: DaemonClient["project"]) {
    this.project = project;
  }

  /** Starts nothing. */
  running(): Promise<DaemonRecord | undefined> {
    return runningDaemon(this.project);
  }

  connect(): Promise<Connection> {
    this.connection ??= this.reuseOrLaunch().catch((error: unknown) => {
      this.forget();
      throw error;
    });
    return this.connection;
  }

  /** Makes the next request check who is listening before it sends a token there. */
  forget(): void {
    this.connection = undefined;
  }

  /** Whether there was one to stop. */
  async stop(): Promise<boolean> {
    this.forget();
    const record = await this.running();
    if (record) await stopDaemon(this.project, record);
    return record !== undefined;
  }

  /** As the agent that all shells and scripts share. */
  callTool(tool: string, args: unknown): Promise<ToolResult> {
    const { checkout = this.project.root } = this.project;
    const headers = { "idempotency-key": randomUUID() };
    return this.post(`/api/tools/${encodeURIComponent(tool)}?${new URLSearchParams({ worktree: checkout })}`, args, {
      as: "agent",
      headers,
    });
  }

  /** As the person. */
  async request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    return (await this.post<{ result: Result<M> }>(`/api/requests/${method}`, params)).result;
  }

  /** A request is sent again if the daemon goes away under it, so one that writes must carry a call id (W6). */
  post<T>(
    path: string,
    value: unknown,
    { as = "person", ...options }: { as?: keyof Tokens } & Pick<Exchange, "headers" | "signal"> = {},
  ): Promise<T> {
    return this.deliver(value, options.signal, async ({ port, tokens }, body) =>
      readAnswer<T>(await send(port, { ...options, path, body, token: tokens[as] })),
    );
  }

  /** Like `post`, for a conversation's tool calls and hooks. Its line keeps this process alive. */
  ask<T>(question: Question, signal: AbortSignal): Promise<T> {
    return this.deliver(question, signal, ({ port, tokens }, json) => {
      if (!this.line?.isOpen) this.line = new Line(port, tokens.person);
      return this.line.ask(json, signal) as Promise<T>;
    });
  }

  private async deliver<T>(
    value: unknown,
    signal: AbortSignal | undefined,
    exchange: (connection: Connection, body: string) => Promise<T>,
  ): Promise<T> {
    const body = JSON.stringify(value);
    if (Buffer.byteLength(body) > LIMITS.requestBytes) throw requestTooLarge();
    for (let attempt = 1; ; attempt++) {
      const connection = await this.connect();
      const { pid } = connection;
      signal?.throwIfAborted();
      try {
        return await exchange(connection, body);
      } catch (error) {
        if (!(error instanceof Unreachable)) throw error;
        // Another request may have connected again meanwhile, to its successor or to the very daemon that has gone.
        const known = this.connection;
        if ((await known?.catch(() => undefined))?.pid === pid && this.connection === known) this.forget();
        if (attempt === ATTEMPTS) {
          throw new Refusal("INTERNAL", `Cannot reach the daemon: ${error.message}.`, `See ${logFile(this.project)}.`);
        }
      }
    }
  }

  private async reuseOrLaunch(): Promise<Connection> {
    const { root } = this.project;
    // A port that does not answer may now be another program's. Launch anyway: the lock stops a second daemon.
    let record = await this.running().catch(() => undefined);
    if (record && isOutdated(record.build)) {
      await stopDaemon(this.project, record, { isReplaced: true });
      record = undefined;
    }
    if (!existsSync(root)) throw new Refusal("NOT_FOUND", `The project ${root} has been moved or deleted.`);
    record ??= await launchDaemon(this.project);
    const tokens = readTokens(this.project);
    if (tokens) return { ...record, tokens };
    throw new Refusal(
      "UNREADABLE",
      "The project's tokens cannot be read.",
      `End process ${record.pid} to get new ones.`,
    );
  }
}
