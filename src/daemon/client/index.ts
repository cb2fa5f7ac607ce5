export { type FoundProject, findProject, isFileSystemRoot, lastOpenedProject, namedFolder } from "../project/find.ts";
export { knownProjects, logFile, type Project } from "../project/registry.ts";
export { readTokens, sameSecret, sign } from "../project/tokens.ts";
export { DaemonClient } from "./client.ts";
export { Presence } from "./presence.ts";
