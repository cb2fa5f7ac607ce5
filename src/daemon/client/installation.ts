// Apart from the rest of the client, so that the MCP server can say what it is before it loads any networking.
export { COMMAND, embeddedViewFile, thisBuild } from "../installation.ts";
export { keepHeapSmall, SMALLEST_HEAP } from "../lifecycle/memory.ts";
export { isAlive } from "../project/alive.ts";
