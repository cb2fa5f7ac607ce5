import { execFileSync } from "node:child_process";
import which from "which";

export const canInstallPackages = (): boolean =>
  process.getuid?.() === 0 && which.sync("apt-get", { nothrow: true }) !== null;

/** Runs an installer, with all that it prints on standard error. */
export function runInstaller(command: string, ...args: string[]): void {
  execFileSync(command, args, { stdio: ["ignore", 2, 2], env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}

export function installDebianPackages(...names: string[]): void {
  const patience = ["-o", "Acquire::Retries=5", "-o", "DPkg::Lock::Timeout=300"];
  runInstaller("apt-get", ...patience, "update", "-qq");
  runInstaller("apt-get", ...patience, "install", "-qq", "--yes", "--no-install-recommends", ...names);
}
