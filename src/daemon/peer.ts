import { readFile } from "node:fs/promises";
import type { Socket } from "node:net";
import { endianness, release } from "node:os";

type Ends = Pick<Socket, "localAddress" | "localPort" | "remoteAddress" | "remotePort">;

const hex = (number: number, digits: number) => number.toString(16).toUpperCase().padStart(digits, "0");

/** An IPv4 address and a port, as Linux prints them. */
function printed(address = "", port = 0): string {
  const bytes = address.split(".").map((byte) => hex(Number(byte), 2));
  return `${(endianness() === "LE" ? bytes.reverse() : bytes).join("")}:${hex(port, 4)}`;
}

/** What an IPv6 socket puts before an IPv4 address. */
const MAPPED = /^0{16}(FFFF0000|0000FFFF)/;

/** Who holds the other end of a connection, by the rows of `/proc/net/tcp`. One that is closed has no inode. */
export function ownerIn(rows: string[], ends: Ends): number | undefined {
  const [theirs, ours] = [printed(ends.remoteAddress, ends.remotePort), printed(ends.localAddress, ends.localPort)];
  for (const row of rows) {
    const [, from = "", to = "", , , , , user, , inode] = row.trim().split(/\s+/);
    if (from.replace(MAPPED, "") === theirs && to.replace(MAPPED, "") === ours && inode !== "0") return Number(user);
  }
  return undefined;
}

async function connections(): Promise<string[]> {
  const tables = await Promise.all(
    ["tcp", "tcp6"].map((name) => readFile(`/proc/net/${name}`, "latin1").catch(() => "")),
  );
  return tables.flatMap((table) => table.trim().split("\n").slice(1));
}

/** The list is not read at one instant, so it can miss a row while other connections close. */
const TRIES = 3;

/** Whether a connection may come from another user of this machine, where the system can tell: only Linux does. */
export async function isFromAnotherUser(ends: Ends): Promise<boolean> {
  if (process.platform !== "linux") return false;
  for (let tries = 0; tries < TRIES; tries++) {
    const rows = await connections();
    if (rows.length === 0) return false;
    const owner = ownerIn(rows, ends);
    // Root can read the tokens anyway, and relays for a browser outside a virtual machine.
    if (owner !== undefined) return owner !== 0 && owner !== process.geteuid?.();
  }
  // Under WSL, the other end may be on Windows.
  return !/microsoft/i.test(release());
}
