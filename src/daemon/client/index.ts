export { thisBuild } from "../installation.ts";
export { type FoundProject, findProject, isFileSystemRoot, lastOpenedProject, namedFolder } from "../project/find.ts";
export { homeFolder } from "../project/home.ts";
export { logFile } from "../project/record.ts";
export { knownProjects, type Project } from "../project/registry.ts";
export { readTokens, sameSecret, sign } from "../project/tokens.ts";
export { DaemonClient } from "./client.ts";
export { Presence } from "./presence.ts";
