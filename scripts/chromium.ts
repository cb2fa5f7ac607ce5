import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium, type LaunchOptions } from "@playwright/test";
import { canInstallPackages, installDebianPackages, runInstaller } from "./debian.ts";

const COMMANDS = ["chromium", "google-chrome", "google-chrome-stable", "chromium-browser"];

const APPLICATIONS = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  ...[process.env.PROGRAMFILES, process.env.LOCALAPPDATA].flatMap((folder) =>
    folder ? join(folder, "Google/Chrome/Application/chrome.exe") : [],
  ),
];

function onPath(command: string): string[] {
  return (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, command));
}

/** `CHROME_PATH`, else the system's Chrome or Chromium, else Playwright's own. */
function findChromium(): string | undefined {
  const candidates = [...COMMANDS.flatMap(onPath), ...APPLICATIONS, chromium.executablePath()];
  return process.env.CHROME_PATH || candidates.find((path) => existsSync(path));
}

export function installChromiumIfMissing(): void {
  if (findChromium()) return;
  console.error("Found no Chrome or Chromium, so installing one.");
  const playwright = fileURLToPath(import.meta.resolve("@playwright/test/cli"));
  if (canInstallPackages()) installDebianPackages("chromium", "fonts-liberation");
  else runInstaller(process.execPath, playwright, "install", "chromium");
}

/** How tests, benchmarks and screenshots start the browser. */
export function launchOptions(): LaunchOptions {
  return { executablePath: findChromium(), args: ["--disable-quic"] };
}
