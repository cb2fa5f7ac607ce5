// /decision records a decision and its reason in decisions.md. It needs no model.
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { defineExtension } from "onlythis/extension-kit";

const LOG = "decisions.md";

export default defineExtension((api) => {
  api.registerCommand("decision", {
    description: `Record a decision in ${LOG}`,
    handler: async (args, { ui, cwd }) => {
      const decision = args || (await ui.input("What was decided?", "Use one database"));
      if (!decision) return;
      const reason = await ui.input("Why?");
      if (reason === undefined) return;
      const status = await ui.select("How firm is it?", ["Proposed", "Accepted"]);
      if (!status || !(await ui.confirm(`Add it to ${LOG}?`, `${status}: ${decision}`))) return;

      const file = join(cwd, LOG);
      const title = existsSync(file) ? "" : "# Decisions\n";
      appendFileSync(file, `${title}\n## ${decision}\n\n${status} on ${new Date().toLocaleDateString("sv")}. ${reason}\n`);
      ui.notify(`Added to ${LOG}.`);
    },
  });
});
