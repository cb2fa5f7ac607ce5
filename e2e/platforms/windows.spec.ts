import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../harness/index.ts";
import { windowsNode } from "./install.ts";

test("Windows: the daemon, the command line and the MCP server, under Wine", async ({ desk }) => {
  const env = {
    PATH: desk.env.PATH,
    HOME: desk.home,
    LANG: "C.UTF-8",
    WINEPREFIX: join(desk.folder, "wine"),
    WINEARCH: "win64",
    WINEDEBUG: "-all",
    // No .NET, no browser engine and no desktop menus.
    WINEDLLOVERRIDES: "mscoree=;mshtml=;winemenubuilder.exe=",
  };
  const log = join(desk.folder, "output");
  // Node under Wine cannot write to a pipe of Linux's.
  const output = openSync(log, "a");
  const run = async (command: string, ...args: string[]) => {
    const child = spawn(command, args, { env, stdio: ["ignore", output, output], timeout: 200_000 });
    return (await once(child, "exit"))[0];
  };
  const wine = async (...args: string[]) => expect(await run("wine", ...args), readFileSync(log, "utf8")).toBe(0);
  try {
    await wine("winecfg", "-v", "win10");
    await wine(windowsNode, `Z:${join(import.meta.dirname, "on-windows.ts")}`);
    expect(readFileSync(log, "utf8")).toContain("Passed on win32");
  } finally {
    // Ends the programs of this prefix alone.
    await run("wineserver", "--kill");
    await run("wineserver", "--wait");
    closeSync(output);
  }
});
