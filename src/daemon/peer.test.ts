import { once } from "node:events";
import { connect, createServer } from "node:net";
import { endianness } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { isFromAnotherUser, ownerIn } from "./peer.ts";

const ENDS = { localAddress: "127.0.0.1", localPort: 0x1000, remoteAddress: "127.0.0.1", remotePort: 0xabcd };
const row = (from, to, user, inode = 7) =>
  `  0: ${from} ${to} 01 00000000:00000000 00:00000000 00000000 ${user} 0 ${inode} 1`;

test.runIf(endianness() === "LE")("A1: a connection's owner is that of its very other end, while it is open", () => {
  const others = [
    row("0100007F:1000", "0100007F:ABCD", 1000),
    row("0200007F:ABCD", "0100007F:1000", 1001),
    row("0100007F:ABCD", "0100007F:1001", 1002),
    row("0100007F:ABCD", "0100007F:1000", 0, 0),
  ];
  expect(ownerIn(others, ENDS)).toBeUndefined();
  for (const before of ["", "0000000000000000FFFF0000"])
    expect(ownerIn([...others, row(`${before}0100007F:ABCD`, `${before}0100007F:1000`, 1003)], ENDS)).toBe(1003);
});

test("A1: one's own connection is not taken for another user's", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const client = connect(server.address().port, "127.0.0.1");
  onTestFinished(() => {
    client.destroy();
    server.close();
  });
  const [socket] = await once(server, "connection");
  expect(await isFromAnotherUser(socket)).toBe(false);
});
