export { type FoundProject, findProject, isFileSystemRoot, lastOpenedProject, namedFolder } from "../project/find.ts";
export { isRecordedAlive, knownProjects, logFile, type Project, wasOpened } from "../project/registry.ts";
export { judgeSignature, readTokens, sign } from "../project/tokens.ts";
export { DaemonClient } from "./client.ts";
export { Presence } from "./presence.ts";
