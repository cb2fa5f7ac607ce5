import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const homeFolder = (): string => resolve(process.env.ONLYTHIS_HOME || join(homedir(), ".onlythis"));

/** Node's compiled code for our own files, for a quicker start. Safe to delete. */
export const compileCacheFolder = (): string => join(homeFolder(), "cache");
