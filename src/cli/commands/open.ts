import { realpathSync, statSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { dirname, sep } from "node:path";
import type { Command } from "commander";
import { isUnderSsh, openBrowser } from "../../daemon/browser.ts";
import { DaemonClient, type FoundProject, findProject } from "../../daemon/client/index.ts";
import { unlessRefused } from "../../model/errors.ts";

/** A file belongs to the project that we stand in if it lies there, and otherwise to the one around it. */
function projectOfFile(file: string, named: string | undefined): FoundProject {
  const here = unlessRefused(() => findProject({ named }));
  return here && file.startsWith(here.checkout + sep) ? here : findProject({ named, workingFolder: dirname(file) });
}

function sshAdvice(port: string): string {
  const address = process.env.SSH_CONNECTION?.split(" ")[2] ?? hostname();
  return `On your own machine, run this and then open the URL:\n  ssh -L ${port}:127.0.0.1:${port} -N ${userInfo().username}@${address}\n`;
}

export function addOpenAction(program: Command): void {
  program
    .argument("[path]", "a folder to open as the project, or a file to open in its project")
    .option("--no-open", "print the URL, and open no browser")
    .action(async (path: string | undefined, { project: named, open }: { project?: string; open: boolean }) => {
      const stats = path === undefined ? undefined : statSync(path, { throwIfNoEntry: false });
      if (path !== undefined && !stats)
        program.error(`error: '${path}' is not a command, a folder or a file. See onlythis --help.`);
      const file = path !== undefined && stats?.isFile() ? realpathSync.native(path) : undefined;
      const project = file ? projectOfFile(file, named) : findProject({ named: named ?? path });

      const { toOpen, toPrint } = await new DaemonClient(project).post<{ toOpen: string; toPrint: string }>(
        "/api/open",
        { file, checkout: project.checkout },
      );
      console.log(`onlythis serves ${project.root}`);
      if (isUnderSsh()) console.log(sshAdvice(new URL(toPrint).port));
      console.log(`${toPrint}\nThis link signs one browser in, within five minutes.`);
      if (open && !(await openBrowser(toOpen)) && !isUnderSsh())
        console.error("No browser could be opened here. Open the link yourself.");
    });
}
