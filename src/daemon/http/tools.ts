import { toFailure } from "../../model/errors.ts";
import type { Conversation } from "../../model/receipt.ts";
import { failedResult, type ToolResult } from "../../model/tool.ts";
import { catalog } from "../../tools/definitions/index.ts";
import { dispatch, type Host } from "../../tools/dispatch.ts";
import { readBody } from "../body.ts";
import type { Uses } from "../services.ts";
import { callIdOf, cancellationOf, nameIn, queryOf, type Routes, statusOf } from "./exchange.ts";

export type ShellServices = Uses<"workspace" | "host" | "drawer" | "admitCheckout">;

const SHELL: Conversation = { id: "shell", kind: "shell", client: "shell", startedAt: Date.now() };

/** A tool call in the conversation that the CLI and scripts share. It may name an extension's tool. */
export async function callFromShell(
  daemon: ShellServices,
  tool: string,
  args: unknown,
  { id, folder, signal }: { id?: string; folder?: string; signal: AbortSignal },
): Promise<ToolResult> {
  const isOurs = catalog.some(({ name }) => name === tool);
  const extra = isOurs ? undefined : await (await daemon.drawer())?.extensions.tool(tool);
  // A ticket is worth the person's token, so the agents' token never earns one.
  const host: Host = { showInBrowser: (path) => daemon.host.showInBrowser(path, { mayCarryTicket: false }) };
  const conversation = { ...SHELL, folder: daemon.admitCheckout(folder) };
  return dispatch(daemon.workspace, {
    id: id && `shell:${id}`,
    tool,
    args,
    caller: { conversation, signal },
    host,
    extra,
  });
}

export function toolRoutes(daemon: ShellServices): Routes {
  return {
    "POST /api/tools/*": async (exchange) => {
      let args: unknown;
      try {
        args = await readBody(exchange.incoming);
      } catch (error) {
        const failure = toFailure(error);
        exchange.outgoing.statusCode = statusOf(failure.code);
        return failedResult(failure);
      }
      return callFromShell(daemon, nameIn(exchange), args, {
        id: callIdOf(exchange),
        folder: queryOf(exchange, "worktree"),
        signal: await cancellationOf(exchange),
      });
    },
  };
}
